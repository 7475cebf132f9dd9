"""What sets the examples' chosen sentences apart from the rest of their documents."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from likewise_common.arrays import Floats, Integers
from likewise_intent.corpus.document import Document, Example
from likewise_intent.corpus.terms import places

# Beyond these, more sentences only cost time.
MAX_UNCHOSEN = 20_000
MAX_COMPARED = 1_000
RIVALS = 300


class Likeness(NamedTuple):
    """By one measure, for each sentence of a document."""

    logit: Floats  # that it would be chosen
    to_each: Floats  # sentences by examples: its cosine to the nearest sentence that the example chose
    to_rival: Floats  # its cosine to the nearest sentence that was passed over


class Classifier:
    """Two class-balanced logistic regressions: one on TF-IDF terms, and one on embeddings in their context.

    It depends on the example documents alone, so that what else the collection holds cannot change a summary.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        stride = 1 + sum(len(example.document) for example in examples) // MAX_UNCHOSEN
        samples = [
            (example.document, np.union1d(example.chosen, np.arange(0, len(example.document), stride)))
            for example in examples
        ]
        chosen = np.concatenate([np.isin(rows, e.chosen) for e, (_, rows) in zip(examples, samples, strict=True)])

        self._vocabulary = np.unique(np.concatenate([document.terms for document, _ in samples]))
        counts = sparse.vstack([self._counts(document)[rows] for document, rows in samples], format="csr")
        self._idf = 1 + np.log((1 + len(chosen)) / (1 + np.bincount(counts.indices, minlength=counts.shape[1])))
        vectors = self._tf_idf(counts)
        self._terms = _fit(vectors, chosen)
        self._meaning = _fit(np.vstack([_in_context(document)[rows] for document, rows in samples]), chosen)

        # The rivals are the sentences that were passed over although they are most like the chosen ones.
        embeddings = np.vstack([document.embeddings[rows] for document, rows in samples]).astype(np.float32)
        kept, others = np.flatnonzero(chosen)[:: 1 + chosen.sum() // MAX_COMPARED], np.flatnonzero(~chosen)
        rivals = others[np.argsort(-(embeddings[others] @ embeddings[kept].T).max(axis=1), kind="stable")[:RIVALS]]
        owners = np.repeat(np.arange(len(samples)), [len(rows) for _, rows in samples])[kept]
        self._groups = np.append(np.unique(owners, return_index=True)[1], len(kept))
        self._embeddings = embeddings[np.append(kept, rivals)]
        self._vectors = sparse.csr_array(vectors[np.append(kept, rivals)].T, dtype=np.float32)

    def by_terms(self, document: Document) -> Likeness:
        vectors = self._tf_idf(self._counts(document)).astype(np.float32)
        return self._likeness(vectors @ self._terms[:-1] + self._terms[-1], vectors, self._vectors)

    def by_meaning(self, document: Document) -> Likeness:
        logits = _in_context(document) @ self._meaning[:-1] + self._meaning[-1]
        return self._likeness(logits, document.embeddings.astype(np.float32), self._embeddings.T)

    def pull_of(self, terms: Integers) -> Floats:
        """How much each of these terms speaks for a sentence that holds it."""
        found = places(self._vocabulary, terms)
        return np.where(found >= 0, self._terms[found] * self._idf[found], 0)

    def size_in_bytes(self) -> int:
        return 28 * len(self._vocabulary) + self._embeddings.nbytes + 8 * int(self._vectors.nnz) + 10_000

    def _likeness(self, logits: Floats, vectors: Floats | sparse.csr_array, compared: Floats) -> Likeness:
        parts = []
        for start in range(0, len(logits), 5_000):
            cosines: Any = vectors[start : start + 5_000] @ compared
            parts.append(
                np.maximum.reduceat(cosines.toarray() if sparse.issparse(cosines) else cosines, self._groups, 1)
            )
        nearest = np.vstack(parts)
        return Likeness(logits, nearest[:, :-1], nearest[:, -1])

    def _counts(self, document: Document) -> sparse.csr_array:
        columns = places(self._vocabulary, document.terms).astype(np.int32)
        entries = document.term_counts.tocoo()
        known = columns[entries.col] >= 0
        cells = (entries.row[known], columns[entries.col[known]])
        return sparse.csr_array((entries.data[known], cells), shape=(len(document), max(1, len(self._vocabulary))))

    def _tf_idf(self, counts: sparse.csr_array) -> sparse.csr_array:
        weights = (1 + np.log(counts.data)) * self._idf[counts.indices]
        return normalize(sparse.csr_array((weights, counts.indices, counts.indptr), shape=counts.shape))


def can_learn_from(examples: Sequence[Example]) -> bool:
    return any(len(example.chosen) < len(example.document) for example in examples)


def _fit(features: Floats | sparse.csr_array, chosen: np.ndarray) -> Floats:
    """The coefficients, and the intercept last."""
    model = LogisticRegression(class_weight="balanced", max_iter=300).fit(features, chosen)
    return np.append(model.coef_, model.intercept_).astype(model.coef_.dtype)


def _in_context(document: Document) -> Floats:
    """Taking away the document's mean leaves what a sentence says beyond which document it is in."""
    embeddings = document.embeddings.astype(np.float32)
    embeddings -= embeddings.mean(axis=0)
    return np.hstack([embeddings, neighbours(embeddings)])


def neighbours(values: Floats) -> Floats:
    """The mean of the values before and after each."""
    total = np.zeros_like(values)
    total[1:] += values[:-1]
    total[:-1] += values[1:]
    return total / 2
