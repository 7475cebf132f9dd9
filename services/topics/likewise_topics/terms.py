"""A sentence's words and terms. A language is an ISO 639-1 code, or empty for English."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex
import Stemmer
from scipy.sparse import csr_array

from likewise_common.content import UNSPACED, segmented
from likewise_topics.stop_words import stop_words

_ASCII_WORD = re.compile(r"\w{2,40}")
# Unlike the standard library's, this \w takes in the marks that are the vowels of Indian scripts.
_WORD = regex.compile(r"\w{2,40}")
_WRITTEN_WORD = regex.compile(r"[\w\xad]+")
_RUN = re.compile(f"({UNSPACED.pattern})")
_per_thread = threading.local()


class Text(NamedTuple):
    sentences: Sequence[str]
    language: str = ""


def words(sentence: str, language: str = "") -> list[str]:
    if sentence.isascii():
        return _ASCII_WORD.findall(sentence.lower())
    if UNSPACED.search(sentence):
        return [word for word, _, _ in located_words(sentence, language)]
    return _spaced_words(sentence, language)


def located_words(sentence: str, language: str = "") -> list[tuple[str, int, int]]:
    """The words, each with its start and end in the sentence as it is written."""
    return list(_located(sentence, language))


def stems(sentence_words: Iterable[str], language: str = "") -> list[str]:
    """Stop words come out in capitals, so that "will" is never taken for the stem of "wills"."""
    stem, stops = _stemmer(language or "en"), stop_words(language or "en")
    return [word.upper() if word in stops else stem(word) for word in sentence_words]


def is_topical(stem: str) -> bool:
    return not stem.isupper() and (stem.isalpha() or bool(regex.fullmatch(r"\p{L}[\p{L}\p{M}]*", stem)))


def count_terms(sentences: Sequence[str], language: str = "") -> tuple[list[str], csr_array]:
    """The terms that occur, which are stems and adjacent pairs of them, and a matrix of sentences by terms."""
    columns: dict[str, int] = {}
    offsets, indexes, counts = [0], list[int](), list[int]()
    for sentence in sentences:
        single = stems(words(sentence, language), language)
        terms = Counter([*single, *map(" ".join, pairwise(single))])
        indexes += (columns.setdefault(term, len(columns)) for term in terms)
        counts += terms.values()
        offsets.append(len(indexes))
    parts = (np.array(counts, np.float32), np.array(indexes, np.int32), np.array(offsets, np.int32))
    return list(columns), csr_array(parts, shape=(len(sentences), len(columns)))


def _located(sentence: str, language: str) -> Iterator[tuple[str, int, int]]:
    start = 0
    for place, run in enumerate(_RUN.split(sentence)):
        if place % 2:
            for left, right in segmented(run):
                for word in _markable([_plain(run[left:right])], language):
                    yield word, start + left, start + right
        else:
            for match in _WRITTEN_WORD.finditer(run):
                for word in _spaced_words(match[0], language):
                    yield word, start + match.start(), start + match.end()
        start += len(run)


def _spaced_words(text: str, language: str) -> list[str]:
    return _markable(_WORD.findall(_plain(text)), language)


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\xad", "").lower()


def _markable(found: list[str], language: str) -> list[str]:
    """A script without capitals cannot mark its stop words, so they are no words at all."""
    stops = stop_words(language or "en")
    return [word for word in found if word not in stops or word.upper().isupper()]


def _stemmer(language: str) -> Callable[[str], str]:
    stemmers = vars(_per_thread)  # a stemmer is not thread-safe
    if language not in stemmers:
        try:
            stemmers[language] = Stemmer.Stemmer(language).stemWord
        except KeyError:  # the language has none, and may need none
            stemmers[language] = str
    return stemmers[language]  # type: ignore[no-any-return]
