"""Tables with ruled cells. The rules tell which words belong together, however a cell's text wraps."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from likewise_ingest.formats.pdf.geometry import Frame, Stroke, Word

_SLACK = 4  # points, by which rules may miss one another
_MAX_RULES = 300  # more are graph paper
_MAX_HEIGHT = 25  # ems. A higher cell only frames a part of the page.


class _Rule(NamedTuple):
    at: float
    start: float
    end: float


class _Cell(NamedTuple):
    table: _Rule  # its left edge
    top: float
    column: int


# The words in each of its cells, from the first column to the last that has any.
Row = list[list[Word]]


def with_ruled_rows(words: list[Word], strokes: list[Stroke]) -> Iterator[tuple[list[Word], Row]]:
    """In order, either words that are in no such table, or a row."""
    down, across = _rules(strokes, words[0].frame) if len(strokes) > 5 else ([], [])
    if not (3 <= len(down) <= _MAX_RULES and 3 <= len(across) <= _MAX_RULES):
        yield words, []
        return
    cells = [_cell(word, down, across) for word in words]
    rows: dict[tuple[_Rule, float], Row] = {}
    for word, cell in zip(words, cells, strict=True):
        if cell:
            row = rows.setdefault(cell[:2], [])
            row += [[] for _ in range(cell.column + 1 - len(row))]
            row[cell.column].append(word)
    heights = Counter(table for (table, _), row in rows.items() if sum(map(bool, row)) > 1)
    tables = [cell.table if cell and heights[cell.table] > 1 else None for cell in cells]
    for table, group in groupby(zip(tables, words, strict=True), lambda pair: pair[0]):
        if not table:
            yield [word for _, word in group], []
        for key in sorted(key for key in rows if key[0] == table):
            yield [], rows.pop(key)


def _rules(strokes: list[Stroke], frame: Frame) -> tuple[list[_Rule], list[_Rule]]:
    down, across = [], []
    for stroke in strokes:
        (x, y), (end_x, end_y) = frame.place(*stroke.start), frame.place(*stroke.end)
        if abs(x - end_x) < 1:
            down.append(_Rule(x, min(y, end_y), max(y, end_y)))
        elif abs(y - end_y) < 1:
            across.append(_Rule(y, min(x, end_x), max(x, end_x)))
    return list(_joined(down)), list(_joined(across))


def _joined(rules: list[_Rule]) -> Iterator[_Rule]:
    """Programs draw a rule cell by cell, and twice where two cells meet."""
    lines: list[list[_Rule]] = []
    for rule in sorted(rules):
        if not lines or rule.at - lines[-1][0].at > _SLACK:
            lines.append([])
        lines[-1].append(rule)
    for line in lines:
        joined, *rest = sorted((rule._replace(at=line[0].at) for rule in line), key=lambda rule: rule.start)
        for rule in rest:
            if rule.start > joined.end + _SLACK:
                yield joined
                joined = rule
            joined = joined._replace(end=max(joined.end, rule.end))
        yield joined


def _cell(word: Word, down: list[_Rule], across: list[_Rule]) -> _Cell | None:
    x, y = word.left + min(word.width, word.size) / 2, word.y - 0.3 * word.size
    sides = [rule for rule in down if rule.start < y < rule.end]
    place = bisect_left(sides, (x,))
    if not 0 < place < len(sides):
        return None
    left, right = sides[place - 1].at + _SLACK, sides[place].at - _SLACK
    # An underline is no edge, since it does not reach from side to side.
    edges = [rule for rule in across if rule.start < left and right < rule.end]
    below = bisect_left(edges, (y,))
    if not 0 < below < len(edges) or edges[below].at - edges[below - 1].at > _MAX_HEIGHT * word.size:
        return None
    top = edges[below - 1]
    if top.at < sides[place - 1].start - _SLACK:
        return None
    table = next(rule for rule in sides if _is_tied(rule, sides[place - 1], across))
    inner = {rule.at for rule in down if table.at < rule.at < x and rule.start < table.end and table.start < rule.end}
    return _Cell(table, top.at, len(inner))


def _is_tied(side: _Rule, other: _Rule, across: list[_Rule]) -> bool:
    """Whether a rule runs from one to the other, as in the same table."""
    ties = (rule for rule in across if rule.start < side.at + _SLACK and other.at - _SLACK < rule.end)
    return side is other or any(side.start - _SLACK < rule.at < side.end + _SLACK for rule in ties)
