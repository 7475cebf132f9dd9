"""The table of sentences that a summary's PaQL ranges over."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, vstack

from likewise.v1.solver_pb2 import Column
from likewise.v1.types_pb2 import Array
from likewise_common.rpc.arrays import Floats, Integers, Sparse, pack, pack_sparse
from likewise_common.rpc.columns import PackedTable
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.english.compression.variants import Variant
from likewise_intent.methods.paql import TABLE
from likewise_intent.summary.shortening import Shortened


class Table:
    """A row for each sentence that is not blank, in reading order, and after those one for each shorter variant."""

    def __init__(self, corpus: Corpus, shortened: Shortened | None = None) -> None:
        self.corpus = corpus
        self.shortened = shortened
        self._whole = corpus.words.nonzero()[0]
        self.sources, self.words = self._whole, corpus.words[self._whole]  # each row's sentence, and its length
        if shortened:
            self.sources, self.words = (
                np.append(self.sources, shortened.sources),
                np.append(self.words, shortened.words),
            )

    def __len__(self) -> int:
        return len(self.sources)

    def variant(self, row: int) -> Variant | None:
        return self.shortened.variants[row - len(self._whole)] if self.shortened and row >= len(self._whole) else None

    def merit(self, of_sentences: Floats, is_per_word: bool) -> Floats:
        """For each row. A variant has the share of its sentence's worth that it keeps of its information."""
        merit = of_sentences[self.sources].astype(float)
        if self.shortened:
            merit[len(self._whole) :] *= self.shortened.information
        if is_per_word:
            merit *= self.corpus.words[self.sources] / self.words
        return np.asarray(merit.round(7))  # so that the last bits of a fit cannot decide between two sentences

    def links(self, sentences: Integers, first: int) -> Integers:
        """The row that each row needs, counting from `first`, given the sentence that each sentence needs."""
        own = sentences[self.sources]
        return np.where(own >= 0, first + self._whole.searchsorted(own), -1)

    def concepts(self) -> Sparse:
        """Rows by concepts."""
        corpus = self.corpus
        if not self.shortened and len(self) == len(corpus):
            return corpus.concepts.cells
        holders = [corpus.concepts.holders[self._whole]]
        if self.shortened:
            holders.append(self.shortened.concepts(corpus, corpus.parsed(self.shortened.sources)))
        return Sparse.of(vstack(holders, format="csr"))


class Columns(NamedTuple):
    """A table, with what one problem adds to it."""

    table: Table
    merit: Floats  # of the rows
    varying: Mapping[str, Integers]  # of the corpus's sentences
    concept_weights: Floats | None  # without them there are no concepts


def packed(stack: Sequence[Columns]) -> PackedTable:
    """The rows of one table after another. All have the same columns."""
    tables = [own.table for own in stack]
    columns = {"merit": Column(numbers=_joined(own.merit for own in stack))}
    for name in stack[0].varying:
        if name == "requires":
            placed = zip(stack, accumulate(map(len, tables), initial=0), strict=False)
            columns[name] = Column(links=_joined(own.table.links(own.varying[name], first) for own, first in placed))
        else:
            columns[name] = Column(numbers=_joined(own.varying[name][own.table.sources] for own in stack))
    lasting = _kept(_fixed, tables)
    if weights := [own.concept_weights for own in stack if own.concept_weights is not None]:
        lasting += _kept(_concepts, tables)
        columns["concepts"] = Column(weights=pack(np.concatenate(weights).astype(np.float32)))
    return lasting + PackedTable(TABLE, columns)


def _joined(parts: Iterable[Floats | Integers]) -> Array:
    return pack(np.concatenate(list(parts)))


def _kept(make: Callable[[Sequence[Table]], PackedTable], tables: Sequence[Table]) -> PackedTable:
    """Without variants, these columns are the same for every summary of a corpus."""
    if len(tables) > 1 or tables[0].shortened:
        return make(tables)
    return tables[0].corpus.remembered(make.__name__, partial(make, tables))


def _concepts(tables: Sequence[Table]) -> PackedTable:
    return PackedTable(TABLE, {"concepts": _sets(Sparse.diagonal([table.concepts() for table in tables]))})


def _fixed(tables: Sequence[Table]) -> PackedTable:
    documents = [document for table in tables for document in table.corpus.documents]
    sizes, lengths = np.array([len(document) for document in documents]), [len(table) for table in tables]
    before = np.cumsum([0, *(len(table.corpus) for table in tables[:-1])])
    sources = np.concatenate([table.sources for table in tables]) + np.repeat(before, lengths)
    owners = np.repeat(np.arange(len(documents)), sizes)[sources]

    def labels(values: list[str]) -> Column:
        codes = {value: code for code, value in enumerate(sorted(set(values)))}
        return Column(labels=Column.Labels(codes=pack(np.array([*map(codes.get, values)])[owners]), labels=codes))

    topic_scores = np.concatenate([document.topic_scores for document in documents])[sources]
    numbers: dict[str, Floats | Integers] = {
        "id": np.concatenate(list(map(np.arange, lengths))),
        "position": sources - (sizes.cumsum() - sizes)[owners],
        "words": np.concatenate([table.words for table in tables]),
        **{f"topic_{n}": scores for n, scores in enumerate(topic_scores.T, 1)},
    }
    columns = {
        "document": labels([document.id for document in documents]),
        "document_name": labels([document.name for document in documents]),
        **{name: Column(numbers=pack(values)) for name, values in numbers.items()},
    }
    return PackedTable(TABLE, columns)


def empty_table(topic_count: int) -> PackedTable:
    """Every column and no row, to check a PaQL against."""
    nothing = pack(np.empty(0, int))
    numbers = ["id", "position", "words", "merit", "rank", "rejected", "duplicate_group"]
    numbers += [f"topic_{n + 1}" for n in range(topic_count)]
    columns = {name: Column(numbers=nothing) for name in numbers}
    columns |= {name: Column(labels=Column.Labels(codes=nothing)) for name in ("document", "document_name")}
    return PackedTable(
        TABLE, columns | {"requires": Column(links=nothing), "concepts": _sets(Sparse.of(csr_array((0, 0))))}
    )


def _sets(cells: Sparse) -> Column:
    members = pack_sparse(cells._replace(data=np.ones(len(cells.data), np.uint8)), narrow=True)
    return Column(sets=Column.Sets(members=members, weights=pack(np.zeros(cells.width, np.int8))))
