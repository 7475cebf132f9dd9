"""Terms as numbers. A term is a stem or a pair of adjacent stems, with stop words in capitals, as topics spells it."""

import hashlib
from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from likewise_common.arrays import Integers

HEADING_MARK = "§"


class Kind(IntEnum):
    HEADING = -1  # a word of the heading that a sentence stands under
    STOP = 0  # a stop word, or a pair of them
    WORD = 1
    HALF_PAIR = 2  # a word and a stop word
    PAIR = 3


def kind_of(term: str) -> Kind:
    if term.startswith(HEADING_MARK):
        return Kind.HEADING
    if term.isupper():
        return Kind.STOP
    first, _, second = term.partition(" ")
    if not second:
        return Kind.WORD
    return Kind.HALF_PAIR if first.isupper() or second.isupper() else Kind.PAIR


def hashes(texts: Iterable[str]) -> Integers:
    """The same in every process, and a tenth of the strings' size."""
    return np.frombuffer(b"".join([hashlib.blake2b(text.encode(), digest_size=8).digest() for text in texts]), "<i8")


def places(vocabulary: Integers, wanted: Integers) -> Integers:
    """Where each wanted hash stands in an ascending vocabulary, or -1."""
    if not len(vocabulary):
        return np.full(len(wanted), -1)
    found = np.searchsorted(vocabulary, wanted).clip(max=len(vocabulary) - 1)
    return np.where(vocabulary[found] == wanted, found, -1)
