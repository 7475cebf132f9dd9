"""Writing summaries to a terminal, a pipe or a file."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import TextIO

from likewise_common.writing import (
    WRITERS,
    SharedPaql,
    Summary,
    indented,
    notes_on,
    printable,
    sections_of,
    title_of,
)


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"
    CSV = "csv"


def write(summaries: Iterable[Summary], format_: Format, out: TextIO) -> None:
    """Each summary as soon as it comes, and nothing before the first."""
    for piece in _as_text(summaries, out.isatty()) if format_ is Format.TEXT else WRITERS[format_](summaries):
        out.write(piece)
        out.flush()


def _as_text(summaries: Iterable[Summary], wraps: bool) -> Iterator[str]:
    paql = SharedPaql()
    for summary in summaries:
        lines = [printable(title_of(summary)), *(f"  ({printable(note)})" for note in notes_on(summary))]
        for section, sentences in sections_of(summary):
            if section:
                lines.append(f"  § {printable(section)}")
            for sentence in map(printable, sentences):
                parts = textwrap.wrap(sentence, shutil.get_terminal_size().columns - 4) if wraps else [sentence]
                lines.append("  - " + "\n    ".join(parts))
        lines += [f"  ({printable(note)})" for note in paql.differences(summary)]
        yield "\n".join(lines) + "\n\n"
    yield f"PaQL\n{indented(paql.text, 2)}\n"
