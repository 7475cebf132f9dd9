"""Writing summaries and tables to a terminal or a pipe."""

import io
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import TextIO

from likewise_common.exports.metadata import in_a_line
from likewise_common.exports.summaries import SharedPaql, Summary, notes_on, sections_of, title_of, write_summaries
from likewise_common.exports.table import Table
from likewise_common.exports.text import indented, printable
from likewise_common.metadata import Metadata


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"
    CSV = "csv"


def write(summaries: Iterable[Summary], format_: Format, out: TextIO, metadata: Iterable[Metadata] = ()) -> None:
    """Each summary as soon as it comes, and nothing before the first. `metadata` is that of all their documents."""
    is_text = format_ is Format.TEXT
    for piece in _as_text(summaries, out.isatty()) if is_text else write_summaries(summaries, format_, metadata):
        out.write(piece)
        out.flush()


def use_utf8() -> None:
    """A redirected stream may default to an encoding that lacks the text's letters."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")


def print_table(table: Table, out: TextIO) -> None:
    """Document by document, since quotes are too long to stand side by side on a terminal."""
    for row in table.rows:
        lines = [row.document, *(f"  ({note})" for note in [*in_a_line(row.metadata), *row.notes.splitlines()])]
        for column, cell in () if row.error else zip(table.columns, row.cells, strict=True):
            says = filter(None, [cell.value_text if cell.value else "", cell.label.removesuffix(":")])
            lines.append(" ".join([f"  {column}:", *says]))
            lines += [_item(quote.text + quote.cited, 4, out.isatty()) for quote in cell.quotes]
        out.write("\n".join(lines) + "\n\n")


def _item(text: str, indent: int, wraps: bool) -> str:
    parts = textwrap.wrap(text, shutil.get_terminal_size().columns - indent - 2) if wraps else [text]
    return " " * indent + "- " + f"\n{' ' * indent}  ".join(parts)


def _as_text(summaries: Iterable[Summary], wraps: bool) -> Iterator[str]:
    paql = SharedPaql()
    for summary in summaries:
        notes = [*in_a_line(summary.get("metadata")), *notes_on(summary)]
        lines = [printable(title_of(summary)), *(f"  ({printable(note)})" for note in notes)]
        for section, sentences in sections_of(summary):
            if section:
                lines.append(f"  § {printable(section)}")
            lines += [_item(printable(sentence), 2, wraps) for sentence in sentences]
        lines += [f"  ({printable(note)})" for note in paql.differences(summary)]
        yield "\n".join(lines) + "\n\n"
    yield f"PaQL\n{indented(paql.text, 2)}\n"
