"""How much a sentence belongs in a summary of its document, where nobody has said what they want.

A small network judges by where a sentence stands and by how its words recur. It knows no word and no subject, so it
serves any language. Many documents are scored in one pass, each just as it would be alone.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from likewise_common.rpc.arrays import Floats, Integers, Mask, Sparse, unit
from likewise_common.text.terms import Kind
from likewise_intent.corpus.document import Document
from likewise_intent.english.speech import filler_terms, light_terms
from likewise_intent.scoring import weights

# A sentence with fewer different words than this, light words and fillers aside, is a scrap.
SAYS_SOMETHING = 4
_OPENING_SENTENCES = 12
_AT_ONCE = 20_000  # sentences, to bound the memory
# A text of up to about this many sentences tends to begin with its point. The network has seen only long ones.
_SHORT_SENTENCES, _LEAD_BONUS, _LEAD_REACH = 120, 3, 3
_NEARBY = 8
_MARKS = {
    name: re.compile(pattern)
    for name, pattern in {"figures": r"\d+", "names": " [A-Z]", "brackets": r"[(\[]", "commas": "[,，]"}.items()
}
# Captions, rows, references and bylines are full of a document's own terms, but make no sense in a summary.
_APPARATUS = re.compile(r"^(?:Figure|Fig\.|Table) \d|^\[\d+\] |^[?/)\]]| \| |https?://|©")
_ENDED = re.compile(r"[.!?…;。！？؟।][\"”’'»」)\]\d\[,–\s-]*$|\}$")


class Sentences:
    """Those of several documents, one after another."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.sizes = np.array([len(document) for document in documents])
        self.firsts = self.sizes.cumsum() - self.sizes
        self.owners = np.repeat(np.arange(len(documents)), self.sizes)
        self.positions = np.arange(len(self.owners)) - self.firsts[self.owners]
        self.words = np.concatenate([document.words for document in documents])
        self.texts = [text for document in documents for text in document.sentences]
        # No two documents share a column, so a term's frequency is that in its own document.
        cells = Sparse.diagonal([document.cells for document in documents])
        rows, columns = np.repeat(np.arange(len(self.owners)), np.diff(cells.indptr)), cells.indices.astype(int)
        kinds = np.concatenate([document.term_kinds for document in documents])[columns]
        terms = np.concatenate([document.terms for document in documents])
        is_filler, is_light = (np.isin(terms, own)[columns] for own in (filler_terms(), light_terms()))
        self.fillers = self.summed(rows[is_filler])
        self.stems = rows[is_stem := (kinds == Kind.WORD) & ~is_filler], columns[is_stem]
        self.pairs = rows[kinds >= Kind.HALF_PAIR], columns[kinds >= Kind.HALF_PAIR]
        self.content, self.weighty = self.summed(self.stems[0]), self.summed(rows[is_stem & ~is_light])

    def summed(self, rows: Integers, values: Floats | Mask | None = None) -> Floats:
        return np.bincount(rows, values, len(self.owners)).astype(float)

    def mean(self, values: Floats | Mask) -> Floats:
        """Of each sentence's document. Here and below, `values` may have a row for each of several features."""
        return np.asarray((np.add.reduceat(values, self.firsts, axis=-1, dtype=float) / self.sizes)[..., self.owners])

    def standardized(self, values: Floats) -> Floats:
        centred = values - self.mean(values)
        return np.asarray((centred / np.sqrt(self.mean(centred**2)).clip(1e-6)).clip(-4, 4))

    def nearby(self, values: Floats) -> Floats:
        total = np.zeros(values.shape)
        for step in range(1, _NEARBY + 1):
            is_own = (self.owners[step:] == self.owners[:-step]) / (step + 1)
            total[..., step:] += is_own * values[..., :-step]
            total[..., :-step] += is_own * values[..., step:]
        return total

    def split(self, values: NDArray[Any]) -> list[NDArray[Any]]:
        return [values[first : first + size] for first, size in zip(self.firsts, self.sizes, strict=True)]

    @cached_property
    def is_scrap(self) -> Mask:
        # Some kinds of text, such as subtitles and chat, do without full stops.
        is_odd = np.array([bool(_APPARATUS.search(text)) or not _ENDED.search(text[-30:]) for text in self.texts])
        return np.asarray((self.weighty < SAYS_SOMETHING) | (is_odd & (self.mean(is_odd) < 0.85)))


def features(sentences: Sentences) -> dict[str, Floats]:
    words, positions, sizes = sentences.words, sentences.positions, sentences.sizes[sentences.owners]
    found = _likeness(sentences)
    for name, (rows, columns) in (("stems", sentences.stems), ("pairs", sentences.pairs)):
        frequency = np.bincount(columns)[columns]
        first, last = np.zeros((2, columns.max(initial=0) + 1), int)
        first[columns[::-1]], last[columns] = rows[::-1], rows
        first, last, recurs = first[columns], last[columns], np.log(frequency)
        of_terms = {
            "recur": recurs,
            "telling": recurs * np.log((1 + sizes[rows]) / frequency),
            "spread": (last - first) / sizes[rows],
            "new": recurs * (first == rows),
            "in_opening": recurs * (positions[first] < _OPENING_SENTENCES) * (first != rows),
            "once": frequency == 1,
        }
        found |= {f"{name}_{own}": sentences.summed(rows, values) / (words + 3) for own, values in of_terms.items()}
    for name, pattern in _MARKS.items():
        found[name] = np.array([len(pattern.findall(text)) for text in sentences.texts]) / (words + 3)
    found |= {"content": sentences.content / (words + 3), "length": np.log(words + 3)}
    found = dict(zip(found, sentences.standardized(np.array(list(found.values()))), strict=True))
    around = {f"{name}_nearby": found[name] for name in ("central", "pairs_recur", "content")}
    found |= zip(around, sentences.nearby(np.array(list(around.values()))) / 3, strict=True)
    sections = np.concatenate([document.sections for document in sentences.documents])
    opens = np.flatnonzero((np.diff(sections, prepend=-1) != 0) | (positions == 0))
    in_section = np.arange(len(words)) - np.repeat(opens, np.diff(opens, append=len(words)))
    return found | {
        "position": 2 * positions / sizes - 1,
        "from_start": 4 / np.sqrt(4 + positions),
        "from_end": 4 / np.sqrt(3 + sizes - positions),
        "in_section": 2 / (1 + in_section),
        "words": np.log(words + 3) - 3,
        "fillers": np.sqrt(sentences.fillers),
        "is_speech": 2 * np.sqrt(sentences.mean(sentences.fillers > 0)),
        "asks": np.array([text.rstrip('"”’»').endswith(("?", "!", "？")) for text in sentences.texts], float),
        "quotes": np.array([text[:1] in '"“„«「' or text[-1:] in '"”»」' for text in sentences.texts], float),
    }


def _likeness(sentences: Sentences) -> dict[str, Floats]:
    """By static embeddings, to the whole document and to its opening."""
    vectors = unit(np.concatenate([document.static for document in sentences.documents]))
    owners, rows, found = sentences.owners, np.arange(len(vectors)), {}
    for name, counts in (("central", 1.0), ("like_opening", sentences.positions < _OPENING_SENTENCES)):
        shares = (counts * np.sqrt(sentences.content)).astype(np.float32)
        sums = csr_array((shares, (owners, rows)), (len(sentences.sizes), len(rows))) @ vectors
        found[name] = np.einsum("ij,ij->i", vectors, sums[owners]).astype(float)
    return found


def scores(sentences: Sentences, model: Mapping[str, Sequence[object]]) -> Floats:
    """Standardized within each document. `einsum`, unlike a matrix product, adds up alike in a batch of any size."""
    inputs = np.column_stack([*features(sentences).values(), np.ones(len(sentences.owners))])
    hidden = np.einsum("ij,jk->ik", inputs, np.array(model["hidden"])).clip(0)
    learned = sentences.standardized(np.einsum("ik,k->i", hidden, np.array(model["output"])))
    says = ~sentences.is_scrap
    before = says.cumsum() - says
    shortness = expit(3 * np.log(_SHORT_SENTENCES / sentences.sizes[sentences.owners]))
    earliness = 0.5 ** ((before - before[sentences.firsts][sentences.owners]) / _LEAD_REACH)
    return np.asarray(learned + _LEAD_BONUS * shortness * earliness)


class Salience(NamedTuple):
    merit: Floats  # in (0, 1]
    is_scrap: Mask


def salience(documents: Sequence[Document]) -> list[Salience]:
    """It is kept as long as its document is."""
    missing = [document for document in documents if document not in _known]
    for _, group in groupby(zip(missing, np.cumsum(list(map(len, missing))) // _AT_ONCE, strict=True), itemgetter(1)):
        sentences = Sentences([document for document, _ in group])
        merit = np.exp(scores(sentences, weights.shipped("salience")) * 0.6) * np.where(
            sentences.is_scrap, 0.001 + 0.01 * sentences.weighty.clip(max=5), 1
        )
        merit /= np.maximum.reduceat(merit, sentences.firsts)[sentences.owners]
        each = map(Salience, sentences.split(merit), sentences.split(sentences.is_scrap))
        _known.update(zip(sentences.documents, each, strict=True))
    return [_known[document] for document in documents]


_known = WeakKeyDictionary[Document, Salience]()
