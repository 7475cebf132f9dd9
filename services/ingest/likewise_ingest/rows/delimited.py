"""CSV and TSV, with whichever separator."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from likewise_common.limits import MAX_FILE_BYTES
from likewise_ingest.rows.records import TOP_ROWS, Line, Sheet, from_grid, is_sentence

_SEPARATORS = "\t;,|"
_NONE = "\x01"  # for a single column, whose commas need not be in quotes. No text has it.
_SAMPLE_ROWS = 200
_is_label = re.compile(r"(?:[^\W\d]\w*+(?:[ .-]\w++){0,3})?").fullmatch
_BAD_QUOTES = "Its quotes do not pair up. Close the cell's quotes, and double any within it."


def read_delimited(text: str, text_column: str) -> Sheet:
    csv.field_size_limit(MAX_FILE_BYTES)
    if stated := re.match(r'(?i)"?sep=(.)"?\n', text):  # as Excel understands it
        return from_grid(_lines("\n" + text[stated.end() :], stated[1]), text_column)
    fits = {_NONE: 0} | {separator: _fit(text, separator) for separator in _SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    if separator in ("\t", _NONE) and any(line.error for line in _lines(text, separator)):
        # Many programs write these without quoting, and then a quote is just a character.
        return from_grid((Line(n, line.split(separator)) for n, line in enumerate(text.split("\n"), 1)), text_column)
    return from_grid(_lines(text, separator), text_column)


def is_delimited(opening: str) -> bool:
    """For a file whose name says nothing. Prose has commas too, so only a regular table with a plain header counts."""
    for separator in _SEPARATORS:
        lines = [line for line in _lines(opening, separator, skips_spaces=False) if line.filled or line.error]
        header, *rows = lines or [Line(1, [])]
        is_header = len(header.filled) > 1 and all(map(_is_label, header.cells))
        # The opening may end within its last row.
        if is_header and rows and all(len(row.cells) == len(header.cells) for row in rows[:-1] or rows):
            return True
    return False


def _fit(text: str, separator: str) -> int:
    """How many of the first rows it splits like a header above them."""
    lines = list(islice((line for line in _lines(text, separator) if line.filled), _SAMPLE_ROWS))
    widths = Counter(len(line.cells) for line in lines)
    # A survey's header has sentences too, but not the space that follows a comma in prose.
    as_typed = islice(_lines(text, separator, skips_spaces=False), TOP_ROWS + 1)
    unspaced = {line.number for line in as_typed if not any(cell.startswith(" ") for cell in line.cells)}
    split = (line for line in lines[: TOP_ROWS + 1] if len(line.filled) > 1)
    headers = [line for line in split if line.number in unspaced or not any(map(is_sentence, line.filled))]
    fit = max((widths[len(line.cells)] for line in headers), default=0)
    return fit if fit > widths[1] or (headers and headers[0] is lines[0] and len(lines) <= 2 * fit + 1) else 0


def _lines(text: str, separator: str, skips_spaces: bool = True) -> Iterator[Line]:
    """They are numbered as a spreadsheet would show them."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=skips_spaces, strict=True)
    number = 0
    while True:
        number, first = number + 1, reader.line_num + 1
        try:
            if cells := next(reader):
                yield Line(number, cells)
        except StopIteration:
            return
        except csv.Error:
            lost = f" Lines {first:,} to {reader.line_num:,} were not read." if reader.line_num > first else ""
            yield Line(number, [], _BAD_QUOTES + lost)
