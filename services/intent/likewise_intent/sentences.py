"""The table of sentences that a summary's PaQL ranges over."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from likewise.v1.intent_pb2 import Summary
from likewise.v1.solver_pb2 import Column
from likewise_common.arrays import Floats, Integers, pack, pack_sparse
from likewise_common.rpc.columns import PackedTable
from likewise_intent.corpus import Corpus
from likewise_intent.paql import TABLE

# The columns that a method or feedback sets anew for each summary.
VARYING = ("merit", "rank", "rejected")


class Sentences:
    """A row for each sentence that is not blank, in reading order."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.sources = np.flatnonzero(corpus.words)  # each row's sentence in the corpus

    def packed(self, varying: dict[str, Floats | Integers], concept_weights: Floats | None) -> PackedTable:
        """Concepts cost more than all other columns together, so without weights no row holds any."""
        columns = {name: Column(numbers=pack(values[self.sources])) for name, values in varying.items()}
        if concept_weights is None:
            return self._fixed + PackedTable(TABLE, columns | {"concepts": _sets(csr_array((len(self.sources), 0)))})
        weights = Column(weights=pack(concept_weights.astype(np.float32)))
        return self._fixed + self._concepts + PackedTable(TABLE, columns | {"concepts": weights})

    def sentence(self, row: int, merit: Floats) -> Summary.Sentence:
        source = self.sources[row]
        document, index = self.corpus.place(source)
        text, start = document.sentences[index], int(document.starts[index])
        return Summary.Sentence(
            document=document.id,
            document_name=document.name,
            section=document.section(index),
            index=index,
            start=start,
            end=start + len(text),
            text=text,
            score=float(merit[source]),
            topics=document.topic_scores[index].tolist(),
        )

    @cached_property
    def _concepts(self) -> PackedTable:
        return PackedTable(TABLE, {"concepts": _sets(self.corpus.concepts.holders[self.sources])})

    @cached_property
    def _fixed(self) -> PackedTable:
        corpus, sources, documents = self.corpus, self.sources, self.corpus.documents
        owners, rows = corpus.owners[sources], np.arange(len(sources))

        def labels(values: list[str]) -> Column:
            distinct, codes = np.unique(np.array(values, object), return_inverse=True)
            return Column(labels=Column.Labels(codes=pack(codes[owners]), labels=distinct.tolist()))

        topic_scores = np.vstack([document.topic_scores for document in documents])[sources]
        numbers: dict[str, Floats | Integers] = {
            "id": rows,
            "position": corpus.positions[sources],
            "words": corpus.words[sources],
            "duplicate_group": corpus.duplicate_groups[sources],
            **{f"topic_{n}": scores for n, scores in enumerate(topic_scores.T, 1)},
        }
        leaning = np.concatenate([document.leans_back for document in documents])[sources]
        follows = np.diff(owners, prepend=-1) == 0
        columns = {
            "requires": Column(links=pack(np.where(leaning & follows, rows - 1, -1))),
            "document": labels([document.id for document in documents]),
            "document_name": labels([document.name for document in documents]),
            **{name: Column(numbers=pack(values)) for name, values in numbers.items()},
        }
        return PackedTable(TABLE, columns)


def empty_table(topic_count: int) -> PackedTable:
    """Every column and no row, to check a PaQL against."""
    nothing = pack(np.empty(0, int))
    numbers = ["id", "position", "words", "duplicate_group", *VARYING, *(f"topic_{n + 1}" for n in range(topic_count))]
    columns = {name: Column(numbers=nothing) for name in numbers}
    columns |= {name: Column(labels=Column.Labels(codes=nothing)) for name in ("document", "document_name")}
    return PackedTable(TABLE, columns | {"requires": Column(links=nothing), "concepts": _sets(csr_array((0, 0)))})


def _sets(holders: csr_array) -> Column:
    members = pack_sparse(holders.astype(np.int8))
    return Column(sets=Column.Sets(members=members, weights=pack(np.zeros(holders.shape[1], np.int8))))
