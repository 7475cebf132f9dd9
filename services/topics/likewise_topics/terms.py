"""A sentence's words and terms."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import Stemmer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

# scikit-learn's list lacks some function words, and holds some that are the very subject of a document.
STOP_WORDS = (ENGLISH_STOP_WORDS | {"did", "didn", "does", "doesn", "don", "isn", "just", "ll", "shall", "ve"}) - {
    *("amount", "bill", "call", "cry", "detail", "fire", "front", "interest", "mill", "mine", "name", "system"),
}

_WORD = re.compile(r"\w{2,40}")
_WRITTEN_WORD = re.compile(r"[\w\xad\u0300-\u036f]+")
_per_thread = threading.local()


def words(sentence: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", sentence).replace("\xad", "").lower())


def located_words(sentence: str) -> list[tuple[str, int, int]]:
    """The words, each with its start and end in the sentence as it is written."""
    return [(word, *match.span()) for match in _WRITTEN_WORD.finditer(sentence) for word in words(match[0])]


def stems(sentence_words: Iterable[str]) -> list[str]:
    """Stop words come out in capitals, so that "will" is never taken for the stem of "wills"."""
    if not hasattr(_per_thread, "stemmer"):  # a stemmer is not thread-safe
        _per_thread.stemmer = Stemmer.Stemmer("english")
    stem = _per_thread.stemmer.stemWord
    return [word.upper() if word in STOP_WORDS else stem(word) for word in sentence_words]


def is_topical(stem: str) -> bool:
    return stem.isalpha() and not stem.isupper()


def count_terms(sentences: Sequence[str]) -> tuple[list[str], csr_array]:
    """The terms that occur, which are stems and adjacent pairs of them, and a matrix of sentences by terms."""
    columns: dict[str, int] = {}
    offsets, indexes, counts = [0], list[int](), list[int]()
    for sentence in sentences:
        single = stems(words(sentence))
        terms = Counter([*single, *map(" ".join, pairwise(single))])
        indexes += (columns.setdefault(term, len(columns)) for term in terms)
        counts += terms.values()
        offsets.append(len(indexes))
    parts = (np.array(counts, np.float32), np.array(indexes, np.int32), np.array(offsets, np.int32))
    return list(columns), csr_array(parts, shape=(len(sentences), len(columns)))
