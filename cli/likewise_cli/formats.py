"""Writing summaries as text, Markdown, JSON or CSV."""

import csv
import json
import re
import shutil
import textwrap
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Any, TextIO

Summary = Mapping[str, Any]  # as the REST API gives it, with `documents`, their names

# A terminal would take these as commands.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&#$]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=\d)[.)](?= )")


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"
    CSV = "csv"


def write(summaries: Sequence[Summary], format_: Format, out: TextIO) -> None:
    writers = {Format.TEXT: _text, Format.MARKDOWN: _markdown, Format.JSON: _json, Format.CSV: _csv}
    writers[format_](summaries, out)


def printable(text: str) -> str:
    """On one line, and harmless in a terminal."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def _text(summaries: Sequence[Summary], out: TextIO) -> None:
    query = _common_query(summaries)
    for summary in summaries:
        print(printable(_title(summary)), file=out)
        for line in map(printable, _lines(summary)):
            if out.isatty():
                line = "\n    ".join(textwrap.wrap(line, shutil.get_terminal_size().columns - 4))
            print(f"  - {line}", file=out)
        for note in _notes(summary, query):
            print(f"  ({printable(note)})", file=out)
        print(file=out)
    print(f"PaQL\n{_indented(query, 2)}", file=out)


def _markdown(summaries: Sequence[Summary], out: TextIO) -> None:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", printable(text))

    query = _common_query(summaries)
    for summary in summaries:
        print(f"## {escaped(_title(summary))}\n", file=out)
        for line in _lines(summary):
            print(f"- {escaped(line)}", file=out)
        for note in _notes(summary, query):
            print(f"\n*{escaped(note)}*", file=out)
        print(file=out)
    print(f"## PaQL\n\n{_indented(query, 4)}", file=out)  # indented, since no text can close such a block


def _json(summaries: Sequence[Summary], out: TextIO) -> None:
    print(json.dumps(summaries, indent=2), file=out)


def _csv(summaries: Sequence[Summary], out: TextIO) -> None:
    def cell(text: str) -> str:
        text = printable(text)
        return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text  # a spreadsheet would run it

    rows = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    rows.writerow(["document", "index", "start", "end", "score", "confidence", "text"])
    for summary in summaries:
        confidence = round(summary["confidence"], 4)
        for s in summary["sentences"]:
            rows.writerow(
                [cell(_source(summary, s)), s["index"], s["start"], s["end"], s["score"], confidence, cell(s["text"])]
            )
        if not summary["sentences"]:
            rows.writerow([cell(_title(summary)), "", "", "", "", confidence, ""])


def _title(summary: Summary) -> str:
    names = summary["documents"]
    return str(names[0]) if len(names) == 1 else f"{len(names)} documents"


def _source(summary: Summary, sentence: Mapping[str, Any]) -> str:
    return str(summary["documents"][summary["inputs"]["documents"].index(sentence["document"])])


def _lines(summary: Summary) -> list[str]:
    several = len(summary["documents"]) > 1
    return [f"{s['text']} [{_source(summary, s)}]" if several else s["text"] for s in summary["sentences"]]


def _common_query(summaries: Sequence[Summary]) -> str:
    unrelaxed = [summary for summary in summaries if not summary["relaxed"]]
    return str(Counter(summary["paql"] for summary in unrelaxed or summaries).most_common(1)[0][0])


def _notes(summary: Summary, common_query: str) -> list[str]:
    """Why a summary is empty, and how its query differs from the one that is printed."""
    notes = [summary["reason"]] if summary["reason"] else []
    changes = [f"{r['column']} {r['side']} bound {r['original']:g} to {r['widened']:g}" for r in summary["relaxed"]]
    if changes:
        return [*notes, f"Relaxed: {', '.join(changes)}."]
    own = [line.strip() for line in summary["paql"].splitlines() if line not in common_query.splitlines()]
    return [*notes, f"Its query has: {' '.join(own)}"] if own else notes


def _indented(query: str, spaces: int) -> str:
    return "\n".join(" " * spaces + _CONTROL.sub("\ufffd", line) for line in query.splitlines())
