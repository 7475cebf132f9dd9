"""What the examples' words say of a sentence."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from likewise_common.rpc.arrays import Floats, Integers
from likewise_common.text.terms import look_up
from likewise_intent.corpus.document import Document, Example
from likewise_intent.scoring.ridge import Ridge, Sample

PENALTY = 4
# A term that only one example chose counts for 1 less this as a key, and one that three chose for 3 less this.
_CHANCE = 0.7


class Wording:
    """It depends on the example documents alone, so that what else the collection holds cannot change a summary."""

    def __init__(self, examples: Sequence[Example], rows: Sequence[Integers], sample: Sample) -> None:
        """`rows` are each document's sentences in the sample."""
        documents = [example.document for example in examples]
        self._vocabulary, columns = np.unique(np.concatenate([d.terms for d in documents]), return_inverse=True)
        held = [np.bincount(d.term_counts.indices, minlength=len(d.terms)) for d in documents]
        holders = np.bincount(columns, np.concatenate(held), len(self._vocabulary))
        self._idf = (1 + np.log((1 + sum(map(len, documents))) / (1 + holders))).astype(np.float32)
        vectors = [self.vectors(document) for document in documents]
        self._sample = sample
        self._vectors = sparse.vstack([own[kept] for own, kept in zip(vectors, rows, strict=True)], format="csr")
        self._transposed = self._vectors.T.tocsr()
        self._ridge = Ridge(sample, (self._vectors @ self._transposed).toarray(), PENALTY)
        self._keys = _Keys(examples, vectors)
        self._weights = self._weights_without(None)

    def vectors(self, document: Document) -> sparse.csr_array:
        """TF-IDF. A term that no example document has is left out, but still counts in the vector's length."""
        counts, sizes = document.cells, np.diff(document.cells.indptr)
        order, ascending = document.sorted_terms  # which are found several times as fast
        columns = look_up(self._vocabulary, ascending)[order]
        values = (1 + np.log(counts.data, dtype=np.float32)) * np.append(self._idf, self._idf.max(initial=1))[columns]
        rows = np.arange(len(document)).repeat(sizes)
        values /= np.sqrt(np.bincount(rows, values**2))[rows]
        known = columns >= 0
        offsets = np.append(0, np.bincount(rows[known], minlength=len(document)).cumsum())
        return sparse.csr_array((values[known], columns[known], offsets), shape=(len(document), len(self._idf)))

    def scores(self, vectors: sparse.csr_array, without: int | None) -> tuple[Floats, Floats]:
        """By all its terms, and by the key terms that it holds, however long it is."""
        coefficients, intercept, keys = self._weights if without is None else self._weights_without(without)
        return vectors @ coefficients + intercept, np.sqrt(vectors.sign() @ keys)

    def margins(self, vectors: sparse.csr_array, without: int | None) -> Floats:
        return self._sample.nearness((vectors @ self._transposed).toarray(), without)[1]

    def pull_of(self, terms: Integers) -> Floats:
        """How much each of these terms speaks for a sentence that holds it."""
        found = look_up(self._vocabulary, terms)
        return np.append(self._weights[0] * self._idf, 0)[found]

    def size_in_bytes(self) -> int:
        return 24 * len(self._vocabulary) + 24 * int(self._vectors.nnz) + self._keys.size_in_bytes()

    def _weights_without(self, example: int | None) -> tuple[Floats, float, Floats]:
        keys = np.zeros(len(self._vocabulary), np.float32)
        keys[self._keys.columns] = self._keys.weights(example)
        return *self._ridge.linear(self._vectors, example), keys


class _Keys:
    """Key terms are those that several examples chose, and that are rare in the rest of their documents."""

    def __init__(self, examples: Sequence[Example], vectors: Sequence[sparse.csr_array]) -> None:
        chosen = [own[example.chosen] for example, own in zip(examples, vectors, strict=True)]
        self.columns = np.unique(np.concatenate([own.indices for own in chosen]))

        def holders(each: Sequence[sparse.csr_array]) -> Floats:
            counts = [np.bincount(own.indices, minlength=own.shape[1])[self.columns] for own in each]
            return np.array(counts, np.float32)

        # Examples by terms: how many of its chosen sentences hold each, and how many of all.
        self._in_chosen, self._in_all = holders(chosen), holders(vectors)
        self._sizes = np.array([(len(example.chosen), len(example.document)) for example in examples])

    def weights(self, without: int | None) -> Floats:
        """Those of an average example's chosen sentences sum to 1."""
        counted = np.arange(len(self._sizes)) != without
        in_chosen, (chosen, sentences) = self._in_chosen[counted], self._sizes[counted].sum(axis=0)
        precision = in_chosen.sum(axis=0) / (self._in_all[counted].sum(axis=0) + 1)
        lift = np.log((precision * sentences / chosen).clip(1))
        weights = ((in_chosen > 0).sum(axis=0) - _CHANCE).clip(0) * lift**2
        totals = (in_chosen[self._sizes[counted, 0] > 0] > 0) @ weights
        return np.asarray(weights / max(1e-6, totals.mean()))

    def size_in_bytes(self) -> int:
        return 2 * self._in_all.nbytes
