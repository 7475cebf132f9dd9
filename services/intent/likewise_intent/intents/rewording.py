"""Finding the sentences of a document that say what a line in other words says."""

from collections.abc import Sequence

import numpy as np

from likewise_common.arrays import Floats, Integers
from likewise_common.terms import hashes
from likewise_common.words import parse
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.document import Document
from likewise_intent.corpus.embedder import Encoder

SHORTLIST = 8
# Support is the encoder's cosine plus this much of the share of the line's words that a sentence holds.
_WORDS_WEIGHT = 0.5
_LEAST_SUPPORT = 0.75
# A line may join two sentences. The second must add this much support, and some words of the line.
_LEAST_GAIN = 0.12
_LEAST_FURTHER_WORDS = 0.2
_PARTNERS = 3
# A title or a stray fragment is near many sentences, and says what none of them says.
_LEAST_WORDS = 4


class Rewording:
    def __init__(self, document: Document, encoder: Encoder) -> None:
        self._document = document
        self._encoder = encoder
        self._stems = Corpus([document]).stems
        self._static = document.embeddings

    def sentences(self, lines: Sequence[str], static: Floats) -> list[list[int]]:
        """For each line, whose static embedding is given, the indexes of one or two sentences, or of none."""
        return [self._supporting(*each) for each in zip(lines, static, self._encoder.of_texts(lines), strict=True)]

    def _supporting(self, line: str, static: Floats, contextual: Floats) -> list[int]:
        stems = parse(line, self._document.language).stems
        if len(stems) < _LEAST_WORDS:
            return []
        shares = self._shares(stems)
        held = self._stems.holders @ shares
        rows = np.sort(np.argsort(-(held + self._static @ static), kind="stable")[:SHORTLIST])
        support = self._encoder.of_parts([(self._document, rows)])[0] @ contextual + _WORDS_WEIGHT * held[rows]
        order = np.argsort(-support, kind="stable")
        best, chosen = float(support[order[0]]), [int(rows[order[0]])]
        needed = best + _LEAST_GAIN
        for partner in rows[order[1 : 1 + _PARTNERS]]:
            pair = np.sort([rows[order[0]], partner])
            together = self._held_by(pair, shares)
            if together - held[rows[order[0]]] >= _LEAST_FURTHER_WORDS:
                joined = self._encoder.of_texts([" ".join(self._document.sentences[row] for row in pair)])[0]
                if (both := float(joined @ contextual) + _WORDS_WEIGHT * together) >= needed:
                    best, needed, chosen = both, both, pair.tolist()
        return chosen if best >= _LEAST_SUPPORT else []

    def _shares(self, stems: Sequence[str]) -> Floats:
        """Each of the document's stems' share of the line. Rare ones count most, and so do those that it lacks."""
        own = hashes([stem for stem in set(stems) if not stem.isupper()])
        weights = self._stems.marking(own) * self._stems.idf
        unknown = (len(own) - np.count_nonzero(weights)) * np.log(1 + len(self._document))
        return np.asarray(weights / (weights.sum() + unknown or 1))

    def _held_by(self, rows: Integers, shares: Floats) -> float:
        return float(shares[np.unique(np.concatenate([self._stems.of(row) for row in rows]))].sum())
