"""The cheap look at every sentence: how much it has of a query's words and of its meaning."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from likewise_common.rpc.arrays import Floats, Integers
from likewise_common.text.terms import Kind, hashes, kind_of, look_up
from likewise_common.text.words import parse
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.scoring.query import Query

# A model that reads more words than this at once loses the few that matter, so such a sentence is read in pieces.
LONG_WORDS = 80
_PIECE_WORDS = 25
_LABEL_CHARACTERS = 120
_AFTER_PAUSE = re.compile(r"(?<=[,;:])(?=\s)|(?<=[，；、])")


@dataclass(frozen=True)
class Match:
    """Of each sentence."""

    cosines: Floats  # of the static embeddings; for a long sentence, its nearest piece's
    holds: sparse.csr_array  # by the query's subjects: 1 where it, its section or its speaker has that word
    is_named: Floats  # 1 where the query names its speaker

    @classmethod
    def of(cls, corpus: Corpus, query: Query) -> "Match":
        cosines = corpus.cosines(query.embedding)
        rows, embeddings = corpus.remembered("pieces", lambda: _embedded_pieces(corpus, query))
        np.maximum.at(cosines, rows, embeddings @ query.embedding)
        sections, speakers = corpus.remembered("labels", lambda: _labels(corpus))
        holds, is_named = (
            corpus.stems.holders @ _marks(corpus.stems.vocabulary, query),
            np.zeros(len(corpus), np.float32),
        )
        if sections:
            holds += sections.holding(query)
        if speakers:
            holds += (by_speaker := speakers.holding(query))
            is_named = np.sign(by_speaker.sum(axis=1))
        return cls(cosines, holds.sign(), is_named)

    @cached_property
    def frequency(self) -> Floats:
        """How many sentences hold each subject."""
        return np.asarray(self.holds.sum(axis=0))

    @property
    def idf(self) -> Floats:
        return np.asarray(np.log((1 + len(self.cosines)) / (0.5 + self.frequency)))


def passages(corpus: Corpus, row: int) -> list[str]:
    """What the reranker reads of a sentence: the whole or its pieces, each after its section and its speaker."""
    document, index = corpus.place(row)
    place = document.places[index]
    opening = "".join(f"{label[:_LABEL_CHARACTERS]}: " for label in (place.section, place.speaker) if label)
    opening += document.lead_in(index)
    return [opening + piece for piece in pieces(corpus.text(row), corpus.words[row])]


def pieces(sentence: str, words: int) -> list[str]:
    """Cut at pauses, as far as it has any. Each piece begins where the one before it is half over."""
    sentence = " ".join(sentence.split())
    if words <= LONG_WORDS:
        return [sentence]
    half = len(sentence) / math.ceil(2 * words / _PIECE_WORDS)
    halves = [""]
    for clause in _AFTER_PAUSE.split(sentence):
        for part in re.findall(rf"(?s).{{1,{math.ceil(2 * half)}}}(?!\S)|.{{1,{math.ceil(2 * half)}}}", clause):
            if len(halves[-1]) >= half:
                halves.append("")
            halves[-1] += part
    return [(first + second).strip() for first, second in zip(halves, [*halves[1:], ""], strict=True)]


def _embedded_pieces(corpus: Corpus, query: Query) -> tuple[Integers, Floats]:
    """The sentence that each piece is from, and its static embedding."""
    long = np.flatnonzero(corpus.words > LONG_WORDS)
    each = [pieces(corpus.text(row), corpus.words[row]) for row in long.tolist()]
    if not each:
        return long, np.empty((0, len(query.embedding)))
    return long.repeat(list(map(len, each))), query.reader.static([piece for own in each for piece in own])


@dataclass(frozen=True)
class _Labels:
    """The words of the sections' titles, or of the speakers' names."""

    vocabulary: Integers
    holders: sparse.csr_array  # labels by words
    of_sentences: Integers  # the label that each has

    def holding(self, query: Query) -> sparse.csr_array:
        return (self.holders @ _marks(self.vocabulary, query))[self.of_sentences]


def _labels(corpus: Corpus) -> tuple[_Labels | None, _Labels | None]:
    return _labels_in(corpus, "section"), _labels_in(corpus, "speaker")


def _labels_in(corpus: Corpus, field: str) -> _Labels | None:
    numbers: dict[tuple[str, str], int] = {}
    of_sentences = [
        numbers.setdefault((getattr(place, field) or "", document.language), len(numbers))
        for document in corpus.documents
        for place in document.places
    ]
    if not any(label for label, _ in numbers):
        return None
    each = [hashes(stem for stem in parse(*label).stems if kind_of(stem) == Kind.WORD) for label in numbers]
    vocabulary, columns = np.unique(np.concatenate(each), return_inverse=True)
    rows = np.arange(len(each)).repeat(list(map(len, each)))
    holders = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(len(each), len(vocabulary)))
    return _Labels(vocabulary, holders, np.array(of_sentences))


def _marks(vocabulary: Integers, query: Query) -> sparse.csr_array:
    """Words by the query's subjects."""
    found = look_up(vocabulary, query.subjects.ravel()).reshape(query.subjects.shape)
    cells = found[found >= 0], np.nonzero(found >= 0)[0]
    return sparse.csr_array((np.ones(len(cells[0]), np.float32), cells), shape=(len(vocabulary), len(found)))
