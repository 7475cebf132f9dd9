"""The documents behind one summary, with their sentences numbered one document after another."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from typing import TypeVar, cast

import numpy as np

from likewise_common.platform.cache import Cache
from likewise_common.rpc.arrays import Floats, Integers, unit
from likewise_common.text.terms import Kind
from likewise_common.text.words import Words, parse
from likewise_intent.corpus.document import Document, Part
from likewise_intent.corpus.occurrences import Occurrences, occurrences

# Every round of feedback multiplies all embeddings by a vector, so a large corpus keeps only their main directions.
MAX_EMBEDDING_CELLS = 40_000_000
_REMEMBERED = 12
# A concept is a pair of adjacent stems that are not both stop words.
_CONCEPTS = (Kind.HALF_PAIR, Kind.PAIR)

Value = TypeVar("Value")


class Corpus:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self._remembered = Cache[object](_REMEMBERED, lambda _value: 2**20)
        self._sizes = np.array([len(document) for document in documents])
        self.firsts = self._sizes.cumsum() - self._sizes
        self.owners = np.arange(len(documents)).repeat(self._sizes)
        self.positions = np.arange(len(self.owners)) - self.firsts[self.owners]
        self.words: Integers = np.concatenate([document.words for document in documents])
        fingerprints = np.concatenate([document.fingerprints for document in documents])
        self.distinct_fingerprints, self.duplicate_groups = np.unique(fingerprints, return_inverse=True)

    def __len__(self) -> int:
        return len(self.words)

    def size_in_bytes(self) -> int:
        """With all that it may come to hold."""
        embeddings = 4 * min(MAX_EMBEDDING_CELLS, sum(document.static.size for document in self.documents))
        return embeddings + sum(d.size_in_bytes() + 25 * len(d.cells.data) + 200 * len(d) for d in self.documents)

    def remember(self, key: Hashable, value: object) -> None:
        self._remembered.put((key,), value)

    def remembered(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """Spares each round of feedback the work that feedback does not change."""
        return cast(Value, self._remembered.get_or_make((key,), make))

    def place(self, row: int) -> tuple[Document, int]:
        return self.documents[self.owners[row]], int(self.positions[row])

    def text(self, row: int) -> str:
        document, index = self.place(row)
        return document.sentences[index]

    def parsed(self, rows: Integers) -> list[Words]:
        return [parse(self.text(row), self.place(row)[0].language) for row in rows]

    def parts(self, rows: Integers) -> list[Part]:
        """Ascending rows, by document."""
        owners, starts = np.unique(self.owners[rows], return_index=True)
        own = np.split(self.positions[rows], starts[1:])
        return [(self.documents[owner], indexes) for owner, indexes in zip(owners, own, strict=False)]

    @cached_property
    def document_sizes(self) -> Integers:
        return self._sizes.repeat(self._sizes)

    @cached_property
    def languages(self) -> frozenset[str]:
        return frozenset(document.language for document in self.documents)

    @cached_property
    def leads(self) -> Integers:
        """For each sentence the one that leads into its list, or -1."""
        own = np.concatenate([document.leads for document in self.documents])
        return np.where(own < 0, -1, own + self.firsts[self.owners])

    @cached_property
    def concepts(self) -> Occurrences:
        return occurrences([self.documents], _CONCEPTS)[0]

    @cached_property
    def stems(self) -> Occurrences:
        """Stop words are left out."""
        return occurrences([self.documents], [Kind.WORD])[0]

    @cached_property
    def concept_frequency(self) -> Integers:
        """How many documents hold each concept, or in a single document, where all would tie, how many sentences."""
        return self.concepts.document_frequency if len(self.documents) > 1 else self.concepts.sentence_frequency

    @cached_property
    def mean_embedding(self) -> Floats:
        return np.asarray(sum(d.embeddings.sum(axis=0) for d in self.documents) / np.float32(len(self)))

    def embeddings_at(self, rows: Integers) -> Floats:
        vectors = [
            self.documents[owner].static[index]
            for owner, index in zip(self.owners[rows], self.positions[rows], strict=True)
        ]
        return unit(np.array(vectors).reshape(len(rows), self.documents[0].static.shape[1]))

    def along(self, direction: Floats) -> Floats:
        """Each sentence's embedding, less the mean one, times `direction`."""
        basis, centred = self._centred
        return np.asarray(centred @ (direction if basis is None else direction @ basis).astype(np.float32))

    def cosines(self, vector: Floats) -> Floats:
        direction = vector / (np.linalg.norm(vector) or 1)
        return np.asarray(self.along(direction) + self.mean_embedding @ direction)

    def summed_around(self, values: Floats, reach: float) -> Floats:
        """The other values of each sentence's document, at weights that halve every `reach` sentences."""
        steps = int(6 * reach)
        spots = np.arange(len(self)) + steps * self.owners  # with a gap between documents
        spaced = np.zeros(spots[-1] + 1)
        spaced[spots] = values
        kernel = 0.5 ** (np.abs(np.arange(-steps, steps + 1)) / reach)
        return np.asarray(np.convolve(spaced, kernel)[spots + steps] - values)

    def around(self, values: Floats, reach: float) -> Floats:
        """Their weighted mean."""
        return self.summed_around(values, reach) / (self.summed_around(np.ones(len(self)), reach) + 1e-9)

    @cached_property
    def _centred(self) -> tuple[Floats | None, Floats]:
        width = MAX_EMBEDDING_CELLS // len(self)
        parts = (document.embeddings - self.mean_embedding for document in self.documents)
        if width >= len(self.mean_embedding):
            return None, np.vstack(list(parts))
        sample = self.embeddings_at(np.arange(0, len(self), len(self) // 10_000)) - self.mean_embedding
        basis = np.linalg.eigh(sample.T @ sample)[1][:, -width:]
        return basis, np.vstack([part @ basis for part in parts])


def find_concepts(corpora: Iterable[Corpus]) -> None:
    """All in one pass, where each would otherwise find its own."""
    if missing := [corpus for corpus in corpora if "concepts" not in vars(corpus)]:
        for corpus, own in zip(missing, occurrences([own.documents for own in missing], _CONCEPTS), strict=True):
            corpus.concepts = own
