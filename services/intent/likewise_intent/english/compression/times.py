"""Deletions of when an event happened. It happened all the same."""

import re
from collections.abc import Iterable, Iterator

from likewise_intent.english.compression.sentence import NOMINAL, VERBAL, YEAR, Deletion, Level, Sentence
from likewise_intent.english.function_words import BE, MONTHS, WEEKDAYS, Tag, words
from likewise_intent.english.tagging import Token

# These patterns match a sentence's words, each followed by one space.
_MONTH = rf"(?:{'|'.join(sorted(MONTHS))})\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_HOURS = "(?:morning|afternoon|evening|night)"
_ONE_DAY = (
    rf"(?:on |last |this |next )?(?:{'|'.join(sorted(WEEKDAYS))}|today|yesterday|tonight|tomorrow) (?:{_HOURS} )?"
    rf"|(?:this|last) {_HOURS} |on (?:{_MONTH} {_DAY} (?:, \d{{4}} )?|{_DAY} {_MONTH} (?:\d{{4}} )?)"
)
_PERIOD = rf"(?:last|this|next) (?:week|weekend|month|year|season) |in (?:{_MONTH} (?:\d{{4}} )?|(?:{YEAR.pattern}) )"
_TIME = re.compile(rf"(?<![^ ])(?:(?:early|earlier|late|later) )?(?:(?P<day>{_ONE_DAY})|{_PERIOD})")

# With these verbs the time is the point: "the lease expired on Monday".
_DATED = words("spend last begin start end occur happen schedule set expect plan date expire bear choose name come")
_FEASTS = words("good black easter palm ash super cyber bloody usa")
_RANGES = words("to through of until - – (")


def times(sentence: Sentence) -> Iterator[Deletion]:
    """The ferry sank [on Monday] in a storm."""
    line = _line(sentence.tokens)
    for match in _TIME.finditer(line):
        first, end = (line.count(" ", 0, place) for place in match.span())
        if not (match["day"] and _dates_a_report(sentence, first, end)):
            # Two times may be set against each other, and a period may be what a figure counts.
            if sentence.delicate or _has_other_time(sentence, first, end) or not _dates_an_event(sentence, first):
                continue
            if not match["day"] and (sentence.has_figure(0, sentence.end) or sentence.ranks(0, sentence.end)):
                continue
        if cut := _cut(sentence, first, end):
            yield Deletion(*cut, Level.CIRCUMSTANCE)


def _has_other_time(sentence: Sentence, first: int, end: int) -> bool:
    before, after = _line(sentence.tokens[:first]), _line(sentence.tokens[end:])
    return bool(_TIME.search(before) or _TIME.search(after) or YEAR.search(before + after))


def _line(tokens: Iterable[Token]) -> str:
    return "".join(token.word + " " for token in tokens)


def _dates_a_report(sentence: Sentence, first: int, end: int) -> bool:
    """In "said on Monday that it will not", the day is outside the negation."""
    verb = first - 1 if sentence[first - 1].tag is Tag.VERB else end
    follows = verb == end or sentence[end].word in ("that", "it", "he", "she", "they") or end == sentence.end
    outside = sentence.first_limit is None or sentence.first_limit > end
    return follows and outside and sentence[verb].tag is Tag.VERB and sentence.reports(verb)


def _dates_an_event(sentence: Sentence, first: int) -> bool:
    verbs = [index for index in range(sentence.end) if sentence[index].tag in VERBAL]
    verb = max((verb for verb in verbs if verb < first), default=verbs[0])
    is_point = sentence.lemma(verb, "verb") in _DATED or sentence[first - 1].word in BE | {"place", "effect"}
    return not is_point and sentence.governing_tense(first) is not None


def _cut(sentence: Sentence, first: int, end: int) -> tuple[int, int] | None:
    """The tokens to delete, commas included. None where the time is part of some larger phrase."""
    before, after = sentence[first - 1], sentence[end]
    if after.tag in NOMINAL | {Tag.NUMBER, Tag.CONJUNCTION} or after.word in _RANGES:
        return None
    if after.word == "," and (sentence.is_month(end + 1) or sentence[end + 1].tag is Tag.NUMBER):
        return None
    if not first:
        return (0, end + 1) if after.word == "," else (0, end) if after.tag in (Tag.DETERMINER, Tag.PRONOUN) else None
    if before.word == "," and after.word == ",":
        return (first - 1, end + 1) if sentence[end + 1].tag is Tag.VERB and not sentence.verbs(0, first) else None
    if after.word == "," and sentence[end - 2].word == ",":
        return None  # the comma may close the date or the clause
    ends_a_phrase = before.tag in VERBAL | NOMINAL or (before.tag is Tag.ADVERB and before.word.endswith("ly"))
    return (first, end) if ends_a_phrase and not before.possessive and before.word not in _FEASTS else None
