"""The numbers down the side of a manuscript, a court filing or a transcript, which are no part of its text.

A list and a table's first column count too. Only line numbers go on through sentences, or past blank lines.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from likewise_ingest.pdf.geometry import Word

_STEPS = (1, 2, 5, 10)
_PLEADING_LINES = range(24, 33)


class LineNumbers:
    """Takes them off one page after another, since the last page may have too few to tell by themselves."""

    def __init__(self) -> None:
        self._latest: Word | None = None

    def removed(self, words: list[Word]) -> list[Word]:
        numbers = [word for word in words if len(word.text) <= 5 and word.text.isdecimal()]
        found: set[int] = set()
        for column in _columns(numbers):
            is_next = self._latest and _is_aligned(self._latest, column[0]) and _step(self._latest, column[0]) in _STEPS
            if (is_next or len(column) >= 3) and _numbers_lines(column, words, bool(is_next)):
                found.update(map(id, column))
                self._latest = column[-1]
        return [word for word in words if id(word) not in found] if found else words


def _columns(numbers: list[Word]) -> Iterator[list[Word]]:
    """Numbers that stand one below another, and rise in even steps."""
    columns: list[list[Word]] = []
    awaited: dict[int, list[list[Word]]] = {}
    for number in sorted(numbers, key=lambda number: number.y):
        value = int(number.text)
        before = (column for step in _STEPS for column in awaited.get(value - step, [])[-20:])
        column = next((column for column in before if _goes_on(column, number)), [])
        if not column:
            columns.append(column)
        column.append(number)
        awaited.setdefault(value, []).append(column)
    yield from columns


def _goes_on(column: list[Word], number: Word) -> bool:
    step = _step(column[-1], number)
    is_even = step in _STEPS and (len(column) < 3 or _step(column[-2], column[-1]) <= 1 or step > 1)
    return is_even and _is_aligned(column[-1], number) and not column[-1].is_level_with(number)


def _step(number: Word, following: Word) -> int:
    return int(following.text) - int(number.text)


def _is_aligned(number: Word, other: Word) -> bool:
    return min(abs(number.left - other.left), abs(number.right - other.right)) < 0.6 * number.size


def _numbers_lines(column: list[Word], words: list[Word], is_next: bool) -> bool:
    ids, size = set(map(id, column)), column[0].size
    left, right = min(number.left for number in column), max(number.right for number in column)
    top, bottom = column[0].y - size, column[-1].y + size
    others = sorted((word for word in words if top < word.y < bottom and id(word) not in ids), key=lambda word: word.y)
    if sum(word.left < right and left < word.right for word in others) > len(column) / 10:
        return False
    heights = [word.y for word in others]
    kinds: Counter[str] = Counter()
    ending = ""
    for number in column:
        level = others[bisect_left(heights, number.y - 0.5 * size) : bisect_left(heights, number.y + 0.5 * size)]
        level.sort(key=lambda word: word.left)
        if len(column) < 3 and level and level[0].left < left < level[-1].left:
            return False
        line = [word for word in level if word.left > left] or level
        kinds[_kind(line, ending if len(column) < 2 or _step(*column[:2]) == 1 else "")] += 1
        ending = line[-1].text[-1:] if line else ""
    if kinds["row"] > len(column) / 2:
        return False
    gaps = [below.y - number.y for number, below in pairwise(column)]
    is_pleading = (
        column[0].text == "1"
        and len(column) in _PLEADING_LINES
        and max(gaps) - min(gaps) < 0.5 * size < min(gaps) / 3.4
    )
    is_sparse = len(column) >= 10 and kinds["blank"] > 0.3 * len(column) and int(column[-1].text) < 1000
    return (
        (is_next and kinds["blank"] < len(column)) or is_pleading or is_sparse or kinds["wrapped"] >= 0.2 * len(column)
    )


def _kind(line: list[Word], ending: str) -> str:
    """`ending` is the last character of the line above."""
    if not line:
        return "blank"
    if any(after.left - word.right > 2 * word.size for word, after in pairwise(line[1:] if len(line) > 5 else line)):
        return "row"
    return "wrapped" if line[0].text[:1].islower() and len(line) > 3 and ending not in (";", ":", ".") else "opening"
