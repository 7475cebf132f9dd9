"""The checks that every deletion must pass, whichever rule proposed it."""

from collections.abc import Iterable

from likewise_intent.english.compression import cues
from likewise_intent.english.compression.sentence import VERBAL, Deletion, Sentence
from likewise_intent.english.function_words import Tag


def safe(sentence: Sentence, deletions: Iterable[Deletion]) -> list[Deletion]:
    """Those that hold no guarded token, leave every figure its unit, and cut into no quotation or bracket."""
    guarded = _guarded(sentence)
    return [
        Deletion(first, end, level)
        for first, end, level in deletions
        if guarded.isdisjoint(range(first, end))
        and not _may_hold_a_unit(sentence, first, end)
        and not (sentence.enclosed(first) or sentence.enclosed(end))
    ]


def _guarded(sentence: Sentence) -> set[int]:
    """Negations, conditions, attributions, hedges and reservations."""
    guarded = {index for first, end in sentence.remarks for index in range(first, end) if sentence[index].tag in VERBAL}
    for index, token in enumerate(sentence.tokens):
        cites = token.word == "per" or (token.word, sentence[index + 1].word) in cues.CITING_PHRASES
        if cites or index in sentence.conditions:
            # With all that it governs: the terms of a condition, a source, a unit.
            stop = next((comma for comma in sentence.commas if comma > index), sentence.end)
            guarded.update(range(index, stop + 1))
        elif (
            (token.word in cues.NEVER_DELETED and token.text != "May")
            or token.word.endswith("n't")
            or token.word.startswith("non-")
            or sentence.reports(index)
        ):
            guarded.add(index)
    return guarded


def _may_hold_a_unit(sentence: Sentence, first: int, end: int) -> bool:
    if sentence[first].word != "," and sentence.has_figure(first - 1, first):
        return True  # whatever follows a number may be its unit
    has_bare_unit = any(
        sentence.lemma(index, "noun") in cues.UNITS and not sentence.has_figure(max(first, index - 3), index)
        for index in range(first, end)
        if sentence[index].tag is not Tag.NAME
    )
    return has_bare_unit and (sentence.has_figure(0, first) or sentence.has_figure(end, sentence.end))
