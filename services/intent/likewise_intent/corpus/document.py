"""A document with its sentences' features, as the methods see it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, hstack

from likewise.v1 import ingest_pb2
from likewise.v1.topics_pb2 import Features
from likewise_common.rpc.arrays import Floats, Integers, Sparse, unit, unpack, unpack_sparse
from likewise_common.text.content import sentence_texts
from likewise_common.text.places import Place, sentence_places
from likewise_common.text.terms import Kind, hashes

# Topic scores are rounded so that their sums, and so the PaQL's bounds, can be written exactly.
DECIMALS = 4

_HEADING_MARK = "§"
_HEADING_WORDS = 5
_LEAD_WORDS = 25
_HEADING_WORD = re.compile(r"[^\W\d_]{2,}")


@dataclass(frozen=True, eq=False)
class Document:
    id: str
    name: str
    content_hash: str  # empty for a text that is not stored
    content: ingest_pb2.Content
    language: str
    sections: Integers  # how many headings come before each sentence
    sentences: list[str]
    words: Integers
    fingerprints: Integers  # equal for sentences that differ only in case, spacing or quotation marks
    static: Integers  # the static embeddings, quantized
    terms: Integers  # their hashes
    term_kinds: Integers
    cells: Sparse  # sentences by terms
    topic_scores: Floats  # with no columns where no topic model was asked for
    word_frequency: Floats
    # The contextual embeddings that have been fetched so far, quantized: by encoder, and then by sentence.
    contextual: dict[str, dict[int, Integers]] = field(default_factory=dict)

    @classmethod
    def of(cls, stored: ingest_pb2.Document, features: Features) -> "Document":
        content, analysis = ingest_pb2.Content(), features.analysis
        content.CopyFrom(stored.content)  # or it would keep alive the whole reply that it came in
        sentences, counts = sentence_texts(content), unpack_sparse(analysis.term_counts)
        terms, kinds, sections = unpack(analysis.terms), unpack(analysis.term_kinds), np.zeros(len(sentences), int)
        if content.headings.starts:
            sections = np.searchsorted(content.headings.starts, content.sentences.starts)
            of_headings, under_headings = _heading_terms(content, sections)
            terms, kinds = (
                np.append(terms, of_headings),
                np.append(kinds, np.full(len(of_headings), Kind.HEADING, np.int8)),
            )
            counts = Sparse.of(hstack([counts.matrix(np.float32), under_headings], format="csr"))
        topic_scores, word_frequency = np.zeros((len(sentences), 0)), np.zeros(len(sentences))
        if features.HasField("topic_scores"):
            topic_scores = unpack(features.topic_scores).astype(float).round(DECIMALS)
            word_frequency = unpack(features.word_frequency)
        return cls(
            id=stored.id,
            name=stored.name,
            content_hash=stored.content_hash,
            content=content,
            language=content.language or "en",
            sections=sections,
            sentences=sentences,
            words=unpack(analysis.words).astype(int),
            fingerprints=unpack(analysis.fingerprints),
            static=unpack(analysis.embeddings),
            terms=terms,
            term_kinds=kinds,
            cells=counts,
            topic_scores=topic_scores,
            word_frequency=word_frequency,
        )

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def term_counts(self) -> csr_array:
        return self.cells.matrix(np.float32)

    @cached_property
    def sorted_terms(self) -> tuple[Integers, Integers]:
        """The place of each cell's term among the ascending terms, and those."""
        ascending, places = np.unique(self.terms, return_inverse=True)
        return places.astype(np.int32)[self.cells.indices], ascending

    @property
    def embeddings(self) -> Floats:
        """The static ones, as unit vectors."""
        return unit(self.static)

    def embeddings_at(self, rows: Integers) -> Floats:
        return unit(self.static[rows])

    @property
    def starts(self) -> Sequence[int]:
        return self.content.sentences.starts

    @cached_property
    def places(self) -> list[Place]:
        return sentence_places(self.content)

    @cached_property
    def leads(self) -> Integers:
        """For each sentence the one that leads into its list, or -1."""
        if not self.content.leads:
            return np.full(len(self), -1)
        back = np.array(self.content.leads, int)
        return np.where(back > 0, np.arange(len(self)) - back, -1)

    def lead_in(self, index: int) -> str:
        """The end of what leads into an item, without which it may say the opposite."""
        lead = self.leads[index]
        return " ".join(self.sentences[lead].split()[-_LEAD_WORDS:]) + " " if lead >= 0 else ""

    def size_in_bytes(self) -> int:
        """With room for the places and some contextual embeddings."""
        own = 2 * sum(map(len, self.sentences)) + 500 * len(self) + 17 * len(self.terms)
        return own + self.static.nbytes + self.topic_scores.nbytes + 15 * len(self.cells.data) + 2000


@dataclass(frozen=True)
class Example:
    document: Document
    chosen: Integers
    value: str = ""


# Some of a document's sentences, by their indexes.
Part = tuple[Document, Integers]
# Gives each part's contextual embeddings, as unit vectors. They are dear, so ask for few, and for all at once.
Encode = Callable[[Sequence[Part]], list[Floats]]


def heading_terms(text: str) -> Integers:
    """Those that a sentence has under a heading with this text's longer words."""
    return hashes(_HEADING_MARK + word for word in _HEADING_WORD.findall(text.casefold()) if len(word) > 3)


def _heading_terms(content: ingest_pb2.Content, sections: Integers) -> tuple[Integers, csr_array]:
    """So that examples can teach that what stands under "Climate" is wanted. Also sentences by those terms."""
    text, headings = content.text, content.headings
    columns: dict[str, int] = {}
    cells = [
        (section, columns.setdefault(_HEADING_MARK + word, len(columns)))
        for section, (start, end) in enumerate(zip(headings.starts, headings.ends, strict=True), 1)
        for word in dict.fromkeys(_HEADING_WORD.findall(text[start:end].casefold())[:_HEADING_WORDS])
    ]
    shape = (len(headings.starts) + 1, len(columns))
    by_section = csr_array(
        (np.ones(len(cells), np.float32), tuple(np.array(cells, np.int32).reshape(-1, 2).T)), shape=shape
    )
    return hashes(columns), by_section[sections]
