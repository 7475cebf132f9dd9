"""The methods. Each gives every sentence a merit, and says which bounds its query has."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from likewise_common.arrays import Floats
from likewise_common.errors import InvalidError, quoted
from likewise_intent import bounds
from likewise_intent.classifier import standardized
from likewise_intent.document import Document
from likewise_intent.wish import Wish

WHOLE_SENTENCE_WORDS = 10


@dataclass(frozen=True)
class Merit:
    values: Floats  # for the documents' sentences, one document after another
    confidence: float


@dataclass(frozen=True)
class Method:
    merit: Callable[[Wish, Sequence[Document]], Merit]
    topic_bounds: Callable[[Wish, int | None], bounds.Bounds] = lambda _wish, _length: {}
    # False where the topic bounds alone give the length.
    counts_sentences: bool = True


def _learned(wish: Wish, documents: Sequence[Document]) -> Merit:
    if wish.classifier is None:
        # A fragment that merely names the subject lies close to the centroid, and says nothing.
        centroid, words = _centroid(wish, documents), np.concatenate([document.words for document in documents])
        return Merit(centroid.values * (words / WHOLE_SENTENCE_WORDS).clip(0.1, 1) ** 2, centroid.confidence)
    scores, confidences = zip(*map(wish.classifier.score, documents), strict=True)
    return Merit(_positive(np.concatenate(scores)), max(confidences))


def _centroid(wish: Wish, documents: Sequence[Document]) -> Merit:
    centroid = wish.centroid
    if centroid is None:
        centroid = np.sum([document.embeddings.sum(axis=0, dtype=np.float32) for document in documents], axis=0)
    direction = centroid / (np.linalg.norm(centroid) or 1)
    cosines = np.concatenate([document.embeddings.astype(np.float32) @ direction for document in documents])
    return Merit(_positive(cosines), 1.0 if wish.centroid is None else float(cosines.max().clip(0, 1)))


def _lead(wish: Wish, documents: Sequence[Document]) -> Merit:
    positions = np.concatenate([np.arange(len(document)) for document in documents])
    return Merit(1 - positions / (positions.max() + 1), _learned(wish, documents).confidence)


def _word_frequency(wish: Wish, documents: Sequence[Document]) -> Merit:
    if wish.length is None:
        raise InvalidError("The method sudocu takes its bounds from examples. Give an intent that has some.")
    frequencies = np.concatenate([document.word_frequency for document in documents])
    return Merit(frequencies, _learned(wish, documents).confidence)


def _positive(scores: Floats) -> Floats:
    """Into (0, 1], in the same order.

    Every sentence then adds something, so a length is filled; but ordinary ones add little, so that under a word
    limit two of them do not push out a good one.
    """
    values = np.logaddexp(0, standardized(scores.astype(float)) - 1) + 1e-3
    return np.asarray(values / values.max())


METHODS = {
    "auto": Method(_learned, bounds.wide),
    "sudocu": Method(_word_frequency, bounds.smallest_to_largest, counts_sentences=False),
    "centroid": Method(_centroid),
    "lead": Method(_lead),
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InvalidError(f"There is no method {quoted(name)}. Use one of: {', '.join(METHODS)}.")
    return METHODS[name]
