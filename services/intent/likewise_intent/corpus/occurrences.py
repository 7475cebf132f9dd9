"""Which sentences hold which terms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np
from scipy.sparse import csr_array

from likewise_common.rpc.arrays import Floats, Integers, Sparse
from likewise_common.text.terms import Kind, look_up
from likewise_intent.corpus.document import Document


@dataclass(frozen=True, eq=False)
class Occurrences:
    vocabulary: Integers  # ascending
    kinds: Integers
    document_frequency: Integers
    sentence_frequency: Integers
    cells: Sparse  # sentences by terms

    def __len__(self) -> int:
        return len(self.vocabulary)

    @cached_property
    def counts(self) -> csr_array:
        return self.cells.matrix()

    @cached_property
    def holders(self) -> csr_array:
        return self.cells._replace(data=np.ones_like(self.cells.data)).matrix()

    @cached_property
    def per_sentence(self) -> Integers:
        return self.cells.indptr[1:] - self.cells.indptr[:-1]

    @cached_property
    def idf(self) -> Floats:
        return np.asarray(np.log(len(self.cells.indptr) / (0.5 + self.sentence_frequency)), np.float32)

    def summed_by_term(self, of_sentences: Floats) -> Floats:
        """`holders.T @ of_sentences`, without the cost of making the matrix."""
        return np.asarray(np.bincount(self.cells.indices, of_sentences.repeat(self.per_sentence), len(self)), float)

    def summed_by_sentence(self, of_terms: Floats) -> Floats:
        """And `holders @ of_terms`."""
        sums = np.add.reduceat(np.append(of_terms[self.cells.indices], 0), self.cells.indptr[:-1])
        return np.asarray(sums * (self.per_sentence > 0))

    def marking(self, terms: Integers) -> Floats:
        """1 for each of these terms, and 0 for the others."""
        marks, found = np.zeros(len(self), np.float32), look_up(self.vocabulary, terms)
        marks[found[found >= 0]] = 1
        return marks

    def of(self, row: int) -> Integers:
        return self.cells.indices[self.cells.indptr[row] : self.cells.indptr[row + 1]]


def occurrences(corpora: Sequence[Sequence[Document]], kinds: Sequence[Kind]) -> list[Occurrences]:
    """Of these kinds of terms, in each list of documents."""
    documents = [document for corpus in corpora for document in corpus]
    all_kinds = np.concatenate([document.term_kinds for document in documents])
    kept = np.flatnonzero((all_kinds == np.array(kinds, np.int8)[:, None]).any(axis=0))
    vocabulary, columns = np.unique(np.concatenate([own.terms for own in documents])[kept], return_inverse=True)
    edges = np.array([0, len(vocabulary)])
    if len(corpora) > 1:  # each gets columns of its own
        ends = np.cumsum([sum(len(document.terms) for document in corpus) for corpus in corpora])
        codes, columns = np.unique(ends.searchsorted(kept, "right") * len(vocabulary) + columns, return_inverse=True)
        edges = codes.searchsorted(np.arange(len(corpora) + 1) * len(vocabulary))
        vocabulary = vocabulary[codes % max(1, len(vocabulary))]
    their_kinds = np.empty(len(vocabulary), all_kinds.dtype)
    their_kinds[columns[::-1]] = all_kinds[kept[::-1]]  # the first document's, should two differ
    numbers = np.full(len(all_kinds), -1, np.int32)
    numbers[kept] = columns
    cells = _renumbered(Sparse.diagonal([document.cells for document in documents]), numbers, len(vocabulary))
    in_documents, in_sentences = (np.bincount(own, minlength=len(vocabulary)) for own in (columns, cells.indices))
    blocks = cells.blocks(np.cumsum([0, *(sum(map(len, corpus)) for corpus in corpora)]), edges)
    return [
        Occurrences(vocabulary[own], their_kinds[own], in_documents[own], in_sentences[own], block)
        for own, block in zip(starmap(slice, pairwise(edges.tolist())), blocks, strict=True)
    ]


def _renumbered(cells: Sparse, numbers: Integers, width: int) -> Sparse:
    """`numbers` has a new column for each column, or -1 to drop it."""
    columns = numbers[cells.indices]
    kept = np.flatnonzero(columns >= 0)
    offsets = kept.searchsorted(cells.indptr).astype(np.int32)
    matrix = Sparse(cells.data[kept], columns[kept], offsets, width).matrix(np.float32)
    matrix.sort_indices()
    return Sparse.of(matrix)
