"""Writing summaries as text, Markdown, JSON or CSV."""

import json
import shutil
import textwrap
from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import TextIO

from likewise_common.writing import SharedQuery, as_csv, as_markdown, indented, notes_on, sections_of, title_of
from likewise_common.writing import Summary as Summary
from likewise_common.writing import printable as printable


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"
    CSV = "csv"


def write(summaries: Iterable[Summary], format_: Format, out: TextIO) -> None:
    """Each summary as soon as it comes, and nothing before the first."""
    writers = {Format.TEXT: _text, Format.MARKDOWN: _markdown, Format.JSON: _json, Format.CSV: _csv}
    writers[format_](_flushing(summaries, out), out)
    out.flush()  # so that a full disk is reported


def _flushing(summaries: Iterable[Summary], out: TextIO) -> Iterator[Summary]:
    for summary in summaries:
        yield summary
        out.flush()


def _text(summaries: Iterable[Summary], out: TextIO) -> None:
    query = SharedQuery()
    for summary in summaries:
        print(printable(title_of(summary)), file=out)
        for section, lines in sections_of(summary):
            if section:
                print(f"  § {printable(section)}", file=out)
            for line in map(printable, lines):
                if out.isatty():
                    line = "\n    ".join(textwrap.wrap(line, shutil.get_terminal_size().columns - 4))
                print(f"  - {line}", file=out)
        for note in notes_on(summary) + query.differences(summary):
            print(f"  ({printable(note)})", file=out)
        print(file=out)
    print(f"PaQL\n{indented(query.text, 2)}", file=out)


def _markdown(summaries: Iterable[Summary], out: TextIO) -> None:
    out.writelines(as_markdown(summaries))


def _json(summaries: Iterable[Summary], out: TextIO) -> None:
    """A run that fails leaves the list open, so that no program takes a part for the whole."""
    for place, summary in enumerate(summaries):
        print("," if place else "[", textwrap.indent(json.dumps(summary, indent=2), "  "), sep="\n", file=out)
    print("]", file=out)


def _csv(summaries: Iterable[Summary], out: TextIO) -> None:
    out.writelines(as_csv(summaries))
