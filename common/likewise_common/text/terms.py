"""Terms as numbers. A term is a stem or a pair of adjacent stems, with stop words in capitals."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from likewise_common.rpc.arrays import Integers, Sparse
from likewise_common.text.words import stems, words

_QUOTES = re.compile("[\"'‘’‚“”„«»]")
_BLANK_DIGEST = hashlib.blake2b(digest_size=8)


class Kind(IntEnum):
    HEADING = -1  # a word of the heading that a sentence stands under
    STOP = 0  # a stop word, or a pair of them
    WORD = 1
    HALF_PAIR = 2  # a word and a stop word
    PAIR = 3


class Terms(NamedTuple):
    hashes: Integers
    kinds: Integers
    counts: Sparse  # sentences by terms


def count_terms(texts: Sequence[Sequence[str]], language: str = "") -> list[Terms]:
    """For each text, given as its sentences: its stems in the order in which they come, and then its pairs.

    Each distinct word is stemmed once, and each distinct pair spelt once, since that is where the time goes.
    """
    written = [words(sentence, language) for text in texts for sentence in text]
    spellings = list(dict.fromkeys(chain.from_iterable(written)))
    numbered: dict[str, int] = {}
    numbers = [numbered.setdefault(stem, len(numbered)) for stem in stems(spellings, language)]
    number_of, spelt = dict(zip(spellings, numbers, strict=True)), list(numbered)
    found = np.fromiter(map(number_of.__getitem__, chain.from_iterable(written)), np.int64)
    rows = np.repeat(np.arange(len(written), dtype=np.int32), list(map(len, written)))
    tops = np.cumsum([0, *map(len, texts)])
    owners = np.repeat(np.arange(len(texts)), np.diff(tops))[rows]

    # A single is a stem of one text, and is known by the place where it first comes.
    _, places, singles = np.unique(owners * len(spelt) + found, return_index=True, return_inverse=True)
    places, singles = np.sort(places), places.argsort().argsort()[singles]
    adjacent = rows[1:] == rows[:-1]
    firsts, seconds, paired = _distinct_pairs(singles[:-1][adjacent], singles[1:][adjacent])
    lefts, rights, spellings_of_pairs = _distinct_pairs(found[places[firsts]], found[places[seconds]])
    all_hashes = hashes(
        chain(spelt, (f"{spelt[a]} {spelt[b]}" for a, b in zip(lefts.tolist(), rights.tolist(), strict=True)))
    )

    terms = np.append(found[places], len(spelt) + spellings_of_pairs)
    their_owners = owners[np.append(places, places[firsts])]
    order = their_owners.argsort(kind="stable")
    columns = order.argsort().astype(np.int32)[np.append(singles, len(places) + paired)]
    cells = (np.append(rows, rows[1:][adjacent]), columns)
    counts = Sparse.of(csr_array((np.ones(len(columns), np.float32), cells), shape=(len(written), len(terms))))
    own_hashes, kinds = all_hashes[terms[order]], _kinds(spelt, lefts, rights)[terms[order]]
    edges = their_owners[order].searchsorted(np.arange(len(texts) + 1))
    return [
        Terms(own_hashes[start:end], kinds[start:end], own)
        for (start, end), own in zip(pairwise(edges.tolist()), counts.blocks(tops, edges), strict=True)
    ]


def _distinct_pairs(firsts: Integers, seconds: Integers) -> tuple[Integers, Integers, Integers]:
    """Their two halves, ascending, and which of them each given pair is."""
    width = seconds.max(initial=0) + 1
    codes, numbers = np.unique(firsts * width + seconds, return_inverse=True)
    return codes // width, codes % width, numbers


def _kinds(spelt: Sequence[str], firsts: Integers, seconds: Integers) -> Integers:
    """Of the stems, and then of these pairs of them."""
    is_word = np.array([not stem.isupper() for stem in spelt], np.int8)
    # A stop word beside a number is no concept either.
    has_small = np.array([stem != stem.upper() for stem in spelt], bool)
    of_pairs = np.where(is_word[firsts] & is_word[seconds], Kind.PAIR, Kind.HALF_PAIR).astype(np.int8)
    of_pairs[(of_pairs == Kind.HALF_PAIR) & ~has_small[firsts] & ~has_small[seconds]] = Kind.STOP
    return np.append(is_word, of_pairs)


def kind_of(term: str) -> Kind:
    if term.isupper():
        return Kind.STOP
    first, _, second = term.partition(" ")
    if not second:
        return Kind.WORD
    return Kind.HALF_PAIR if first.isupper() or second.isupper() else Kind.PAIR


def hashes(texts: Iterable[str]) -> Integers:
    """The same in every process, and a tenth of the strings' size."""
    digests = []
    for text in texts:
        digest = _BLANK_DIGEST.copy()  # twice as fast as making one
        digest.update(text.encode())
        digests.append(digest.digest())
    return np.frombuffer(b"".join(digests), "<i8")


def fingerprints(sentences: Iterable[str]) -> Integers:
    """Equal for sentences that differ only in case, spacing or quotation marks."""
    return hashes(
        " ".join(_QUOTES.sub("", unicodedata.normalize("NFKC", text)).casefold().split()) for text in sentences
    )


def look_up(vocabulary: Integers, wanted: Integers) -> Integers:
    """Where each wanted hash stands in an ascending vocabulary, or -1."""
    if not len(vocabulary):
        return np.full(len(wanted), -1)
    found = np.searchsorted(vocabulary, wanted).clip(max=len(vocabulary) - 1)
    return np.where(vocabulary[found] == wanted, found, -1)
