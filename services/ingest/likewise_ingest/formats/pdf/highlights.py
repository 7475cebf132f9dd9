"""Which characters of a line lie under a highlight."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from likewise_ingest.formats.pdf.geometry import MIDDLE, Point, Rect
from likewise_ingest.formats.pdf.pieces import Line, Stretch
from likewise_ingest.paragraphs import Mark


class Highlight(NamedTuple):
    """A patch of colour on a page. An annotation has one for each line."""

    mark: Mark
    corners: Sequence[Point]  # in any order, as programs disagree on it
    bounds: Rect


def marks_along(
    line: Line, stretch: Stretch, length: int, highlights: Sequence[Highlight]
) -> Iterator[tuple[int, tuple[Mark, ...]]]:
    """The marks at the start of a stretch of `length` characters, and at each one where they change.

    A highlight counts where it covers the middle of the letters, so one that only brushes the line does not.
    """
    rect, middle = line.rect(stretch.left, stretch.right, stretch.y), stretch.y - MIDDLE * line.size
    step = max(stretch.right - stretch.left, 0.01) / max(1, length)
    covered: list[tuple[range, Mark]] = []
    for mark, corners, bounds in highlights:
        shared = bounds.within(rect)
        if min(shared.width, shared.height) >= 0 and (
            edges := _crossings([line.frame.place(*c) for c in corners], middle)
        ):
            first, last = (round((edge - stretch.left) / step) for edge in (min(edges), max(edges)))
            covered.append((range(max(0, first), last), mark))
    changes = {edge for characters, _ in covered for edge in (characters.start, characters.stop) if 0 < edge < length}
    for offset in [0, *sorted(changes)]:
        yield offset, tuple(dict.fromkeys(mark for characters, mark in covered if offset in characters))


def _crossings(corners: list[Point], level: float) -> list[float]:
    """How far along the lines between the corners cross this level."""
    return [
        x + (other_x - x) * (level - y) / (other_y - y)
        for (x, y), (other_x, other_y) in combinations(corners, 2)
        if (y < level) != (other_y < level)
    ]
