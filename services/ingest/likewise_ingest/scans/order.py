"""The order in which a scan's lines are read: down each column of prose, and otherwise row by row."""

from likewise_ingest.scans.findings import FoundLine

_PROSE = 11  # ems. A table's cells are narrower.
_COLUMN_LINES = 4


def in_order(lines: list[FoundLine]) -> list[FoundLine]:
    lines = sorted(lines, key=lambda line: line.y)
    gutter = _gutter(lines)
    if gutter is None:
        return _by_rows(lines)
    ordered: list[FoundLine] = []
    band: list[FoundLine] = []
    # A title or a wide table ends the columns above it.
    for line in [*lines, None]:
        if line and not _crosses(line, gutter):
            band.append(line)
            continue
        left, right = (
            [other for other in band if (other.left < gutter - other.size) == side] for side in (True, False)
        )
        ordered += in_order(left) + in_order(right) if _prose(left) and _prose(right) else _by_rows(band)
        ordered += [line] if line else []
        band = []
    return ordered


def _gutter(lines: list[FoundLine]) -> float | None:
    """Where most lines of prose begin that have another beside them."""
    prose = _prose(lines)
    edges = [
        line.left
        for line in prose
        if any(abs(other.y - line.y) < line.size and other.right < line.left + line.size / 2 for other in prose)
    ]
    near = max(([other for other in edges if 0 <= other - edge < prose[0].size] for edge in edges), key=len, default=[])
    return min(near) if len(near) >= _COLUMN_LINES else None


def _prose(lines: list[FoundLine]) -> list[FoundLine]:
    return [line for line in lines if line.right - line.left > _PROSE * line.size]


def _crosses(line: FoundLine, gutter: float) -> bool:
    return line.left < gutter - line.size and line.right > gutter + line.size


def _by_rows(lines: list[FoundLine]) -> list[FoundLine]:
    rows: list[list[FoundLine]] = []
    for line in lines:
        if rows and line.y - rows[-1][0].y < 0.5 * min(line.size, rows[-1][0].size):
            rows[-1].append(line._replace(y=rows[-1][0].y))
        else:
            rows.append([line])
    return [line for row in rows for line in sorted(row, key=lambda line: line.left)]
