"""The solver benchmarks' tables: real sentences, and any number of rows drawn like them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from benchmarks.measuring import read_lines
from likewise.v1.solver_pb2 import Column
from likewise_common.rpc.arrays import Floats, Sparse, pack, pack_sparse
from likewise_common.rpc.columns import PackedTable
from likewise_common.text.terms import Kind, count_terms
from likewise_common.text.words import Text
from likewise_topics.training import DEFAULT_TOPICS, train

TOPICS = [f"topic_{n}" for n in range(1, DEFAULT_TOPICS + 1)]


def each_topic(condition: str) -> str:
    return " AND ".join(f"SUM(P.{topic}) {condition}" for topic in TOPICS)


def query(rest: str) -> str:
    return f"SELECT PACKAGE(*) AS P FROM sentences S REPEAT 0 SUCH THAT {rest}"


@dataclass(frozen=True)
class Rows:
    topics: Floats
    merit: Floats
    words: Floats
    concepts: csr_array
    weights: Floats

    @classmethod
    def real(cls, data: Path) -> "Rows":
        """Merit is SuDocu's. Concepts are pairs of content words, weighed by the documents that hold them."""
        documents = [document["sentences"] for document in read_lines(data / "subsume/documents.jsonl")]
        sentences = [sentence for document in documents for sentence in document]
        ((terms, kinds, cells),) = count_terms([sentences])
        counts = cells.matrix()
        topics, merit = train(map(Text, documents), DEFAULT_TOPICS).score(terms, counts)
        pairs = counts[:, np.flatnonzero(kinds == Kind.PAIR)]
        ends = np.cumsum([len(document) for document in documents])
        weights = sum(pairs[start:end].sum(axis=0) > 0 for start, end in zip([0, *ends], ends, strict=False))
        words = np.array([len(sentence.split()) for sentence in sentences], float)
        return cls(topics.round(4), merit, words, (pairs[:, weights > 1] > 0).astype(np.int8), weights[weights > 1])

    def drawn(self, size: int) -> "Rows":
        """Real rows at random, each changed so that no two are alike: copies would make the problem easy."""
        if size == len(self.merit):
            return self
        draw = np.random.default_rng(0)
        first, second = draw.integers(len(self.merit), size=(2, size))
        blend = draw.beta(1, 9, (size, 1))
        concepts = self.concepts[first]
        swapped = np.flatnonzero(draw.random(concepts.nnz) < 0.2)
        concepts.indices[swapped] = draw.choice(self.concepts.indices, len(swapped))
        return Rows(
            ((1 - blend) * self.topics[first] + blend * self.topics[second]).round(4),
            self.merit[first] * draw.lognormal(0, 0.1, size),
            (self.words[first] * draw.lognormal(0, 0.1, size)).round().clip(1),
            concepts,
            self.weights,
        )

    def packed(self) -> PackedTable:
        numbers = {"merit": self.merit, "words": self.words, **dict(zip(TOPICS, self.topics.T, strict=True))}
        columns = {name: Column(numbers=pack(values)) for name, values in numbers.items()}
        sets = Column.Sets(members=pack_sparse(Sparse.of(self.concepts)), weights=pack(self.weights))
        return PackedTable("sentences", columns | {"concepts": Column(sets=sets)})
