"""The table of sentences that a summary's query ranges over."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import csr_array

from likewise.v1.intent_pb2 import Summary
from likewise.v1.solver_pb2 import Column
from likewise_common.arrays import Floats, Integers, pack, pack_sparse
from likewise_common.rpc.columns import PackedTable
from likewise_intent.concepts import concepts
from likewise_intent.document import Document
from likewise_intent.paql import TABLE


class Sentences:
    """A row for each sentence that is not blank, in reading order."""

    def __init__(self, documents: Sequence[Document], merit: Floats, topic_count: int) -> None:
        def joined(parts: Iterable[Integers]) -> Integers:
            return np.concatenate([np.empty(0, int), *parts])

        words = joined(document.words for document in documents)
        kept = words > 0
        self._documents = documents
        self._owners = joined(np.full(len(document), n) for n, document in enumerate(documents))[kept]
        self._positions = joined(np.arange(len(document)) for document in documents)[kept]
        self._topic_scores = np.vstack([np.empty((0, topic_count)), *(d.topic_scores for d in documents)])[kept]
        self._kept = kept
        self.words = words[kept]
        # Rounded, so that the last bits of a fit cannot decide between two sentences.
        self.merit = merit[kept].round(7)
        self.duplicate_groups = np.unique(joined(d.fingerprints for d in documents)[kept], return_inverse=True)[1]

    def __len__(self) -> int:
        return len(self.words)

    def packed(self, with_concepts: bool = False) -> PackedTable:
        """Concepts cost more than all other columns together, so unless asked for, no row holds any."""

        def labels(values: list[str]) -> Column:
            distinct, codes = np.unique(np.array(values, object), return_inverse=True)
            return Column(labels=Column.Labels(codes=pack(codes[self._owners]), labels=distinct.tolist()))

        numbers: dict[str, Floats | Integers] = {
            "id": np.arange(len(self)),
            "position": self._positions,
            "words": self.words,
            "merit": self.merit,
            "duplicate_group": self.duplicate_groups,
            **{f"topic_{n}": scores for n, scores in enumerate(self._topic_scores.T, 1)},
        }
        members, weights = csr_array((len(self), 0), dtype=np.int8), np.empty(0, int)
        if with_concepts:
            members, weights = concepts(self._documents)
            members = members[np.flatnonzero(self._kept)]
        leaning = np.concatenate([np.empty(0, bool), *(d.leans_back for d in self._documents)])[self._kept]
        follows = np.diff(self._owners, prepend=-1) == 0
        columns = {
            "concepts": Column(sets=Column.Sets(members=pack_sparse(members), weights=pack(weights))),
            "requires": Column(links=pack(np.where(leaning & follows, np.arange(len(self)) - 1, -1))),
            "document": labels([document.id for document in self._documents]),
            "document_name": labels([document.name for document in self._documents]),
            **{name: Column(numbers=pack(values)) for name, values in numbers.items()},
        }
        return PackedTable(TABLE, columns)

    def sentence(self, row: int) -> Summary.Sentence:
        document, index = self._documents[self._owners[row]], int(self._positions[row])
        text, start = document.sentences[index], int(document.starts[index])
        return Summary.Sentence(
            document=document.id,
            index=index,
            start=start,
            end=start + len(text),
            text=text,
            score=float(self.merit[row]),
            topics=self._topic_scores[row].tolist(),
        )
