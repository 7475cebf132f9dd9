"""A trained topic model, and the scores that it gives to sentences."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.special import digamma

from likewise.v1.topics_pb2 import Topic
from likewise_common.arrays import Floats

TOP_WORDS = 10
# Sievert and Shirley (2014) rank a topic's words by p(w|t) / p(w)^0.4, which sinks words common to all topics.
_COMMON_WORD_PENALTY = 0.4
_INFERENCE_STEPS = 25
_INFERENCE_ROWS = 2_000


@dataclass(frozen=True)
class Model:
    stems: list[str]
    spellings: list[str]
    counts: Floats  # of each stem, in the whole collection
    topic_words: Floats  # topics by stems: LDA's variational parameter lambda

    @property
    def prior(self) -> float:
        """Both of LDA's Dirichlet priors, at gensim's default."""
        return 1 / len(self.topic_words)

    def score(self, terms: Sequence[str], term_counts: csr_array) -> tuple[Floats, Floats]:
        """Each sentence's topic scores, and its summed word frequency."""
        columns = np.array([self._columns.get(term, -1) for term in terms], int)
        known = np.flatnonzero(columns >= 0)
        counts, columns = term_counts[:, known], columns[known]
        weights = self._word_weights[columns]
        parts = [
            _infer(counts[start : start + _INFERENCE_ROWS], weights, self.prior)
            for start in range(0, counts.shape[0], _INFERENCE_ROWS)
        ]
        return np.vstack(parts), counts @ (self.counts[columns] / self.counts.max(initial=1))

    @cached_property
    def topics(self) -> list[Topic]:
        topics = []
        for number, weights in enumerate(self.topic_words, 1):
            seen = (weights - self.prior).clip(0) * np.array(list(map(bool, self.stems)))
            best = np.argsort(-seen / self.counts**_COMMON_WORD_PENALTY, kind="stable")[:TOP_WORDS]
            words = [
                Topic.Word(word=self.spellings[stem], weight=round(float(weights[stem] / weights.sum()), 5))
                for stem in best
                if seen[stem] > 0.01
            ]
            label = ", ".join(word.word for word in words[:3]) or "(no words)"
            topics.append(Topic(column=f"topic_{number}", label=label, words=words))
        return topics

    def limited_to(self, spellings: Mapping[str, str]) -> "Model":
        """Without the stems that have no spelling here. Their weights stay, so that no other text's scores move."""
        stems = [stem if stem in spellings else "" for stem in self.stems]
        return replace(self, stems=stems, spellings=[spellings.get(stem, "") for stem in stems])

    def to_bytes(self) -> bytes:
        """An .npz archive, with nothing pickled."""
        file = io.BytesIO()
        np.savez_compressed(
            file,
            stems=np.array(self.stems, str),
            spellings=np.array(self.spellings, str),
            counts=self.counts,
            topic_words=self.topic_words,
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Model":
        with np.load(io.BytesIO(data)) as saved:
            return cls(saved["stems"].tolist(), saved["spellings"].tolist(), saved["counts"], saved["topic_words"])

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {stem: column for column, stem in enumerate(self.stems)}

    @cached_property
    def _word_weights(self) -> Floats:
        weights = self.topic_words.astype(float)
        return np.asarray(np.exp(digamma(weights) - digamma(weights.sum(axis=1, keepdims=True))).T)


def _infer(counts: csr_array, word_weights: Floats, prior: float) -> Floats:
    """The E step of Hoffman et al. (2010), for all sentences at once.

    gensim's own starts from random numbers, loops in Python, and gives unknown text a uniform vector.
    """
    rows = np.repeat(np.arange(counts.shape[0]), np.diff(counts.indptr))
    entry_weights = word_weights[counts.indices]
    assigned = np.ones((counts.shape[0], word_weights.shape[1]))
    scaled = counts.astype(float)
    for _ in range(_INFERENCE_STEPS):
        mix = np.exp(digamma(assigned + prior))
        scaled.data = counts.data / (np.einsum("et,et->e", mix[rows], entry_weights) + 1e-200)
        assigned = mix * (scaled @ word_weights)
    # Leaving the prior out keeps a sentence's score for a topic that it does not touch at 0.
    return np.asarray(assigned / assigned.sum(axis=1, keepdims=True).clip(1e-12))
