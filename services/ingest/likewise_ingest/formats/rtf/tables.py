"""RTF's tables. A row says only where its cells' right edges are, so a merged cell is one that is wider."""

from bisect import bisect_left
from collections.abc import Iterator

from likewise_ingest.formats.tables import Table
from likewise_ingest.paragraphs import Paragraph

# In twentieths of a point. Edges that are so close are the same.
_ROUNDING = 40


class OpenTable:
    def __init__(self) -> None:
        self.cell: list[Paragraph] = []  # the one that is being read
        self._cells: list[list[Paragraph]] = []
        self._rows: list[tuple[list[list[Paragraph]], list[int]]] = []

    def end_cell(self) -> None:
        self._cells.append(self.cell)
        self.cell = []

    def end_row(self, edges: list[int]) -> None:
        self._rows.append((self._cells, edges[: len(self._cells)]))
        self._cells = []

    def paragraphs(self) -> Iterator[Paragraph]:
        self.end_row([])
        grid = max((edges for _, edges in self._rows), key=len)
        table = Table()
        for cells, edges in self._rows:
            table.add_row()
            is_merged = len(cells) == len(edges) < len(grid)
            column = 0
            for index, cell in enumerate(cells):
                span = max(1, bisect_left(grid, edges[index] - _ROUNDING) + 1 - column) if is_merged else 1
                table.add_cell(cell, span)
                column += span
        yield from table.paragraphs()
        yield from self.cell
