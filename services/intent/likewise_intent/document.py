"""A document with its sentences' features, as the methods see it."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from likewise.v1.ingest_pb2 import Content
from likewise.v1.topics_pb2 import Features
from likewise_common.arrays import Floats, Integers, Mask, unpack, unpack_sparse
from likewise_common.content import sentence_texts

# Topic scores are rounded so that their sums, and so a query's bounds, can be written exactly.
DECIMALS = 4

_BACK_REFERENCE = re.compile(
    r"\W{0,3}(?:Also|But|He|Her|His|However|It|Its|Moreover|She|Such|That|Their|Therefore|These|They|This|Those)\b"
)
_QUOTES = re.compile("[\"'‘’‚“”„«»]")


@dataclass(frozen=True)
class Document:
    id: str
    name: str
    sentences: list[str]
    starts: Integers
    words: Integers
    fingerprints: Integers  # equal for sentences that differ only in case, spacing or quotation marks
    leans_back: Mask  # whether it opens with a word that refers to the sentence before
    embeddings: Floats
    terms: list[str]
    term_counts: csr_array
    topic_scores: Floats
    word_frequency: Floats

    @classmethod
    def of(cls, id_: str, name: str, content: Content, features: Features) -> "Document":
        sentences = sentence_texts(content)
        return cls(
            id=id_,
            name=name,
            sentences=sentences,
            starts=np.array(content.sentences.starts),
            words=np.array([len(sentence.split()) for sentence in sentences]),
            fingerprints=np.frombuffer(b"".join(map(_fingerprint, sentences)), np.int64),
            leans_back=np.array([bool(_BACK_REFERENCE.match(sentence)) for sentence in sentences]),
            embeddings=unpack(features.analysis.embeddings),
            terms=list(features.analysis.terms),
            term_counts=unpack_sparse(features.analysis.term_counts),
            topic_scores=unpack(features.topic_scores).astype(float).round(DECIMALS),
            word_frequency=unpack(features.word_frequency),
        )

    def __len__(self) -> int:
        return len(self.sentences)

    def size_in_bytes(self) -> int:
        strings = sum(map(len, self.sentences)) + 100 * len(self) + 75 * len(self.terms)
        return strings + self.embeddings.nbytes + self.topic_scores.nbytes + 8 * int(self.term_counts.nnz) + 2000


@dataclass(frozen=True)
class Example:
    document: Document
    chosen: Integers


def _fingerprint(sentence: str) -> bytes:
    plain = " ".join(_QUOTES.sub("", unicodedata.normalize("NFKC", sentence)).casefold().split())
    return hashlib.blake2b(plain.encode(), digest_size=8).digest()
