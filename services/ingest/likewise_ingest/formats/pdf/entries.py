"""Putting what was typed onto a page where it is read: after its label, or in the blank that was left for it."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from likewise_ingest.formats.pdf.annotations import Entry
from likewise_ingest.formats.pdf.geometry import Frame, Word, rows

_BLANK = re.compile(r"_{3,}|\.{5,}|…{2,}")
_LABEL_WORDS = 6
_GAP = 2  # ems


class _Slot(NamedTuple):
    y: float
    left: float
    right: float
    row: int
    is_open: bool  # on its right, as after a label


def entry_words(entry: Entry, frame: Frame, size: float) -> list[Word]:
    """One word for each of its paragraphs, as wide as its box, so that the room left in the box parts nothing."""
    left, top, right, bottom = frame.extent(entry.rect)
    paragraphs = [" ".join(part.split()) for part in re.split(r"[\r\n]+", entry.text) if part.strip()]
    if bottom - top < 2.5 * size:
        return [
            Word(" ".join(paragraphs), left, right, (top + bottom) / 2 + 0.3 * size, size, False, frame, True, True)
        ]
    step = min(1.2 * size, (bottom - top) / len(paragraphs))
    return [
        Word(text, left, right, top + size + place * step, size, False, frame, True, True)
        for place, text in enumerate(paragraphs)
    ]


def with_entries(words: list[Word], entries: list[list[Word]]) -> list[Word]:
    """The words of one frame, with the given entries in their places, and also those that were drawn last."""
    kept, late = _late_entries(words)
    for entry in sorted(entries + late, key=lambda entry: (round(entry[0].y / entry[0].size), entry[0].left)):
        _insert(entry, kept)
    return kept


def _late_entries(words: list[Word]) -> tuple[list[Word], list[list[Word]]]:
    """A form that was flattened draws its entries after all else, into gaps, over blanks and beside labels."""
    lines = list(rows(words))
    slots = sorted(slot for number, row in enumerate(lines) for slot in _slots(row, number))
    kept, late = [], []
    for number, row in enumerate(lines):
        first = row[0]
        near = slots[
            bisect_left(slots, (first.y - 0.6 * first.size,)) : bisect_left(slots, (first.y + 0.6 * first.size,))
        ]
        fitting = [
            slot
            for slot in near
            if slot.row < number and slot.left - first.size < first.left and row[-1].right < slot.right + first.size
        ]
        if fitting and not (all(slot.is_open for slot in fitting) and _is_in_column(lines, number)):
            for word in row:
                word.is_entry = True
            late.append(row)
        else:
            kept += row
    return kept, late


def _slots(row: list[Word], number: int) -> Iterator[_Slot]:
    last = row[-1]
    if last.text.endswith(":") and len(row) <= _LABEL_WORDS and not row[0].text[:1].islower():
        yield _Slot(last.y, last.right, float("inf"), number, is_open=True)
    if _BLANK.search(last.text):
        yield _Slot(last.y, last.left, last.right + 10 * last.size, number, is_open=False)
    start, has_blank = None, _BLANK.search(" ".join([word.text for word in row]))
    for word, after in pairwise(row):
        if not word.text or (has_blank and _BLANK.search(word.text)):
            start = word.left if start is None else start
            yield _Slot(word.y, start, after.left if after.text else after.right, number, is_open=False)
            continue
        start = None
        if after.left - word.right > _GAP * word.size:
            yield _Slot(word.y, word.right, after.left, number, is_open=False)


def _is_in_column(lines: list[list[Word]], number: int) -> bool:
    """Whether it is a line of running text, which only happens to be level with a colon in the column before."""
    first = lines[number][0]
    neighbours = [row for row in lines[max(0, number - 1) : number + 2] if row[0] is not first and len(row) > 3]
    return any(
        abs(row[0].y - first.y) < 1.5 * first.size and abs(row[0].left - first.left) < 2 * first.size
        for row in neighbours
    )


def _insert(entry: list[Word], words: list[Word]) -> None:
    first = entry[0]
    left, right = first.left, max(word.right for word in entry)
    for place in reversed(range(len(words))):
        word = words[place]
        if word.left < right and left < word.right and word.is_level_with(first) and _BLANK.search(word.text):
            words[place : place + 1] = _around_blank(word, entry)
    level = [place for place, word in enumerate(words) if word.is_level_with(first)]
    before = [place for place in level if (words[place].left + words[place].right) / 2 < left + 0.3 * first.size]
    if before:
        place = max(before, key=lambda place: words[place].left) + 1
    elif level:
        place = min(level, key=lambda place: words[place].left)
    else:
        place = _after_line_above(first, right, words)
    first.is_spaced = True
    words[place:place] = entry


def _around_blank(word: Word, entry: list[Word]) -> list[Word]:
    """What a word has besides its row of underscores, whose room the entry takes over."""
    blank, letters = _BLANK.search(word.text), word.letters()
    assert blank
    if all(part.is_level_with(word) for part in entry):
        entry[-1].right = max(entry[-1].right, letters[blank.end() - 1].right)
        entry[0].left = min(entry[0].left, letters[blank.start()].left)
    return letters[: blank.start()] + [replace(letter) for letter in letters[blank.end() :]]


def _after_line_above(first: Word, right: float, words: list[Word]) -> int:
    above = [place for place, word in enumerate(words) if word.y < first.y]
    over = [place for place in above if words[place].left < right and first.left < words[place].right]
    if not above:
        return 0
    place = max(over or above, key=lambda place: (words[place].y, place))
    while place + 1 < len(words) and words[place + 1].is_level_with(words[place]):
        place += 1
    return place + 1
