"""Excel workbooks."""

import io
import unicodedata
import warnings
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from likewise_common.limits import MAX_ROWS
from likewise_ingest.refusal import check_count
from likewise_ingest.rows.numbers import formatted
from likewise_ingest.rows.records import TOP_ROWS, Line, Sheet, from_grid


class Workbook:
    def __init__(self, data: bytes) -> None:
        warnings.filterwarnings("ignore", module="openpyxl")  # they are about looks, and may quote the file
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        self._sheets = {sheet.title: sheet for sheet in book.worksheets}
        for sheet in self._sheets.values():
            sheet.reset_dimensions()  # some programs state them wrongly

    @property
    def names(self) -> list[str]:
        return list(self._sheets)

    def shown(self) -> list[str]:
        """The names of the sheets that are neither hidden nor empty."""
        visible = (name for name, sheet in self._sheets.items() if sheet.sheet_state == "visible")
        return [name for name in visible if any(self._lines(name))]

    def sheet(self, name: str, text_column: str) -> Sheet:
        lines: list[Line] = []
        for line in self._lines(name):
            check_count(len(lines) - TOP_ROWS - 1, MAX_ROWS, "rows")
            lines.append(line)
        # Unlike in CSV, a cell to the right of the header is no sign of damage.
        width = max((len(line.cells) for line in lines), default=0)
        top = [line._replace(cells=[*line.cells, *[""] * (width - len(line.cells))]) for line in lines[: TOP_ROWS + 1]]
        return from_grid(top + lines[len(top) :], text_column)

    def _lines(self, name: str) -> Iterator[Line]:
        for number, row in enumerate(self._sheets[name].iter_rows(), 1):
            if (line := Line(number, [_shown(cell) for cell in row])).filled:
                yield line


def _shown(cell: Any) -> str:
    """As the sheet shows it, except that dates are in ISO 8601, since Excel shows them as the reader's country does."""
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).upper()
        case int() | float():
            return formatted(value, cell.number_format or "General")
        case datetime():
            value = (value + timedelta(seconds=0.5)).replace(microsecond=0)
            return value.isoformat(" ").removesuffix(" 00:00:00")
        case date() | time():
            return value.isoformat()
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    text = unescape(str(value)).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))
