"""A document with its sentences' features, as the methods see it."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from likewise.v1.ingest_pb2 import Content
from likewise.v1.topics_pb2 import Features
from likewise_common.arrays import Floats, Integers, unpack, unpack_sparse
from likewise_common.content import count_words, sentence_texts
from likewise_common.places import Place, sentence_places
from likewise_intent.corpus.terms import HEADING_MARK, hashes, kind_of

# Topic scores are rounded so that their sums, and so a query's bounds, can be written exactly.
DECIMALS = 4

_HEADING_WORDS = 5
_HEADING_WORD = re.compile(r"[^\W\d_]{2,}")
_QUOTES = re.compile("[\"'‘’‚“”„«»]")


@dataclass(frozen=True)
class Document:
    id: str
    name: str
    language: str
    places: list[Place]
    sections: Integers  # how many headings come before each sentence
    sentences: list[str]
    starts: Integers
    words: Integers
    fingerprints: Integers  # equal for sentences that differ only in case, spacing or quotation marks
    embeddings: Floats
    terms: Integers  # their hashes
    term_kinds: Integers
    term_counts: csr_array
    topic_scores: Floats
    word_frequency: Floats

    @classmethod
    def of(cls, id_: str, name: str, content: Content, features: Features) -> "Document":
        sentences, terms, text = sentence_texts(content), list(features.analysis.terms), content.text
        headings = zip(content.headings.starts, content.headings.ends, strict=True)
        sections = np.searchsorted(content.headings.starts, content.sentences.starts)
        titles = [text[start:end] for start, end in headings]
        heading_terms, under_headings = _heading_terms(titles, sections)
        terms += heading_terms
        return cls(
            id=id_,
            name=name,
            language=content.language or "en",
            places=sentence_places(content),
            sections=sections,
            sentences=sentences,
            starts=np.array(content.sentences.starts, int),
            words=np.array(list(map(count_words, sentences)), int),
            fingerprints=fingerprints(sentences),
            embeddings=unpack(features.analysis.embeddings),
            terms=hashes(terms),
            term_kinds=np.array(list(map(kind_of, terms)), np.int8),
            term_counts=hstack([unpack_sparse(features.analysis.term_counts), under_headings], format="csr"),
            topic_scores=unpack(features.topic_scores).astype(float).round(DECIMALS),
            word_frequency=unpack(features.word_frequency),
        )

    def __len__(self) -> int:
        return len(self.sentences)

    def size_in_bytes(self) -> int:
        strings = sum(map(len, self.sentences)) + 200 * len(self) + 9 * len(self.terms)
        return strings + self.embeddings.nbytes + self.topic_scores.nbytes + 8 * int(self.term_counts.nnz) + 2000


@dataclass(frozen=True)
class Example:
    document: Document
    chosen: Integers


def _heading_terms(headings: list[str], sections: Integers) -> tuple[list[str], csr_array]:
    """So that examples can teach that what stands under "Climate" is wanted. Sentences by those terms."""
    columns: dict[str, int] = {}
    cells = [
        (section, columns.setdefault(HEADING_MARK + word, len(columns)))
        for section, heading in enumerate(headings, 1)
        for word in dict.fromkeys(_HEADING_WORD.findall(heading.casefold())[:_HEADING_WORDS])
    ]
    places = np.array(cells, np.int32).reshape(-1, 2).T
    by_section = csr_array((np.ones(len(cells), np.float32), tuple(places)), shape=(len(headings) + 1, len(columns)))
    return list(columns), by_section[sections]


def fingerprints(sentences: Iterable[str]) -> Integers:
    return hashes(
        " ".join(_QUOTES.sub("", unicodedata.normalize("NFKC", text)).casefold().split()) for text in sentences
    )
