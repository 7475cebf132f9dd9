"""What sets the examples' chosen sentences apart from the rest of their documents."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from likewise_common.arrays import Floats
from likewise_intent.document import Document, Example
from likewise_intent.scales import standardized
from likewise_intent.terms import places

TERMS_WEIGHT = 0.7
NEIGHBOURS_WEIGHT = 0.5
# Examples longer than this are made of passages, so a sentence gains from good neighbours.
SHORT_EXAMPLE = 3
# Beyond this many, more unchosen sentences only cost time.
MAX_UNCHOSEN = 20_000


class Classifier:
    """Two class-balanced logistic regressions: one on TF-IDF terms, and one on embeddings in their context.

    It depends on the example documents alone, so that what else the collection holds cannot change a summary.
    """

    def __init__(self, examples: Sequence[Example]) -> None:
        self._smooths = np.mean([len(example.chosen) for example in examples]) > SHORT_EXAMPLE
        stride = 1 + sum(len(example.document) for example in examples) // MAX_UNCHOSEN
        samples = [
            (example.document, np.union1d(example.chosen, np.arange(0, len(example.document), stride)))
            for example in examples
        ]
        chosen = np.concatenate([np.isin(rows, e.chosen) for e, (_, rows) in zip(examples, samples, strict=True)])

        self._vocabulary = np.unique(np.concatenate([document.terms for document, _ in samples]))
        counts = sparse.vstack([self._counts(document)[rows] for document, rows in samples], format="csr")
        self._idf = 1 + np.log((1 + len(chosen)) / (1 + np.bincount(counts.indices, minlength=counts.shape[1])))
        self._terms = _fit(self._tf_idf(counts), chosen)
        self._meaning = _fit(np.vstack([_in_context(document)[rows] for document, rows in samples]), chosen)

    def score(self, document: Document) -> tuple[Floats, float]:
        """Each sentence's score, and the confidence that the document holds what the examples chose."""
        terms = self._tf_idf(self._counts(document)) @ self._terms[:-1] + self._terms[-1]
        meaning = _in_context(document) @ self._meaning[:-1] + self._meaning[-1]
        scores = standardized(meaning) + TERMS_WEIGHT * standardized(terms)
        if self._smooths:
            scores = scores + NEIGHBOURS_WEIGHT * _neighbours(scores)
        # Standardizing makes some sentence of every document look good, so confidence comes from the raw scores.
        return scores, float(expit((meaning + terms).max()))

    def size_in_bytes(self) -> int:
        return 24 * len(self._vocabulary) + 10_000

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
    return np.hstack([embeddings, _neighbours(embeddings)])


def _neighbours(values: Floats) -> Floats:
    """The mean of the values before and after each."""
    total = np.zeros_like(values)
    total[1:] += values[:-1]
    total[:-1] += values[1:]
    return total / 2
