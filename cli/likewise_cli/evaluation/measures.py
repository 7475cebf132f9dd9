"""All that is measured of one summary. Each measure is a share, from 0 to 1."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from likewise.types import Summary
from likewise_cli.evaluation.rouge import Rouge
from likewise_cli.evaluation.tasks import Case
from likewise_common.text.content import count_words
from likewise_common.text.terms import Kind, count_terms


class Extract(NamedTuple):
    """A summary, whatever made it."""

    texts: Sequence[str]
    indexes: frozenset[int]


class Judge:
    def __init__(self, case: Case, source: Sequence[str]) -> None:
        self._case = case
        self._source = source
        self.rouge = Rouge(source, case.references)

    def measure(self, extract: Extract) -> dict[str, float]:
        measures = self.rouge.scores(" ".join(extract.texts))
        if wanted := self._case.sentences:
            hits = len(extract.indexes & wanted)
            measures["sentence_precision"] = hits / max(1, len(extract.indexes))
            measures["sentence_recall"] = hits / len(wanted)
            measures["sentence_f1"] = 2 * hits / (len(extract.indexes) + len(wanted))
        measures["compression_ratio"] = _words(extract.texts) / max(1, _words(self._source))
        kept = sum(self._weights[term] for term in self._terms(extract.texts))
        measures["retention_proxy"] = kept / max(1, self._weights.total())
        return measures

    def reference_words(self) -> int:
        """The length of the first reference."""
        reference = self._case.references[0]
        return max(1, len(reference.split()) if self.rouge.is_english else count_words(reference))

    @cached_property
    def _weights(self) -> Counter[int]:
        return self._terms(self._source)

    def _terms(self, sentences: Sequence[str]) -> Counter[int]:
        """How many of the sentences hold each term that is more than stop words."""
        ((terms, kinds, counts),) = count_terms([sentences], self.rouge.language)
        return Counter(terms[counts.indices[kinds[counts.indices] != Kind.STOP]].tolist())


def where_present(summary: Summary, wanted: frozenset[int] | None) -> dict[str, float]:
    """What a summary says of documents that have the subject. `wanted` are its sentences, if they are known."""
    measures = {"sure": summary.presence == "found", "missed": summary.absent}
    if wanted:
        best_first = [sentence.index for sentence in sorted(summary.sentences, key=lambda sentence: -sentence.score)]
        measures["first"] = not wanted.isdisjoint(best_first[:1])
        measures["found"] = not (summary.absent or wanted.isdisjoint(best_first))
        measures |= _as_a_cell(summary, measures["sure"] and measures["found"])
    return {name: float(value) for name, value in measures.items()}


def where_absent(summary: Summary) -> dict[str, float]:
    """What it says of a document that lacks the subject."""
    return {"caught": float(summary.absent), "claimed": float(summary.presence == "found")} | _as_a_cell(
        summary, summary.absent
    )


def _as_a_cell(summary: Summary, is_right: bool) -> dict[str, bool]:
    return {"right": is_right, "wrong": not is_right and summary.presence != "unsure"}


def told_apart(present: Summary, absent: Summary) -> dict[str, float]:
    is_tie = present.confidence == absent.confidence
    return {"absent_auc": 0.5 if is_tie else float(present.confidence > absent.confidence)}


def _words(texts: Iterable[str]) -> int:
    return sum(map(count_words, texts))
