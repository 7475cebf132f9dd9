"""Writing summaries as text, Markdown, JSON or CSV."""

import csv
import json
import re
import shutil
import textwrap
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from itertools import groupby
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


def write(summaries: Iterable[Summary], format_: Format, out: TextIO) -> None:
    """Each summary as soon as it comes, and nothing before the first."""
    writers = {Format.TEXT: _text, Format.MARKDOWN: _markdown, Format.JSON: _json, Format.CSV: _csv}
    writers[format_](_flushing(summaries, out), out)
    out.flush()  # so that a full disk is reported


def printable(text: str) -> str:
    """On one line, and harmless in a terminal."""
    return _CONTROL.sub("\ufffd", " ".join(text.split()))


def _flushing(summaries: Iterable[Summary], out: TextIO) -> Iterator[Summary]:
    for summary in summaries:
        yield summary
        out.flush()


def _text(summaries: Iterable[Summary], out: TextIO) -> None:
    query = _SharedQuery()
    for summary in summaries:
        print(printable(_title(summary)), file=out)
        for section, lines in _sections(summary):
            if section:
                print(f"  § {printable(section)}", file=out)
            for line in map(printable, lines):
                if out.isatty():
                    line = "\n    ".join(textwrap.wrap(line, shutil.get_terminal_size().columns - 4))
                print(f"  - {line}", file=out)
        for note in _notes(summary) + query.differences(summary):
            print(f"  ({printable(note)})", file=out)
        print(file=out)
    print(f"PaQL\n{_indented(query.text, 2)}", file=out)


def _markdown(summaries: Iterable[Summary], out: TextIO) -> None:
    def escaped(text: str) -> str:
        return _MARKDOWN.sub(r"\\\g<0>", printable(text))

    query = _SharedQuery()
    for summary in summaries:
        print(f"## {escaped(_title(summary))}\n", file=out)
        for section, lines in _sections(summary):
            if section:
                print(f"### {escaped(section)}\n", file=out)
            print(*(f"- {escaped(line)}\n" for line in lines), sep="", file=out)
        for note in _notes(summary) + query.differences(summary):
            print(f"*{escaped(note)}*\n", file=out)
    print(f"## PaQL\n\n{_indented(query.text, 4)}", file=out)  # indented, since no text can close such a block


def _json(summaries: Iterable[Summary], out: TextIO) -> None:
    """A run that fails leaves the list open, so that no program takes a part for the whole."""
    for place, summary in enumerate(summaries):
        print("," if place else "[", textwrap.indent(json.dumps(summary, indent=2), "  "), sep="\n", file=out)
    print("]", file=out)


def _csv(summaries: Iterable[Summary], out: TextIO) -> None:
    def cell(text: str) -> str:
        text = printable(text)
        return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text  # a spreadsheet would run it

    rows = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for place, summary in enumerate(summaries):
        if not place:
            rows.writerow(["document", "index", "start", "end", "score", "confidence", "text", "section", "note"])
        confidence, note = round(summary["confidence"], 4), cell(" ".join(_notes(summary)))
        for s in summary["sentences"]:
            where = [cell(_source(summary, s)), s["index"], s["start"], s["end"]]
            rows.writerow([*where, s["score"], confidence, cell(_wording(s)), cell(s.get("section") or ""), note])
        if not summary["sentences"]:
            rows.writerow([cell(_title(summary)), "", "", "", "", confidence, "", "", note])


def _title(summary: Summary) -> str:
    names = summary["documents"]
    return str(names[0]) if len(names) == 1 else f"{len(names)} documents"


def _source(summary: Summary, sentence: Mapping[str, Any]) -> str:
    return str(summary["documents"][summary["inputs"]["documents"].index(sentence["document"])])


def _wording(sentence: Mapping[str, Any]) -> str:
    return str(sentence.get("compressed") or sentence["text"])


def _sections(summary: Summary) -> list[tuple[str | None, list[str]]]:
    """The sentences under their headings. Of several documents, each sentence names its source instead."""
    sentences = summary["sentences"]
    if len(summary["documents"]) == 1 or not sentences:
        return [(section, list(map(_wording, run))) for section, run in groupby(sentences, lambda s: s.get("section"))]
    sources = (" § ".join(filter(None, [_source(summary, s), s.get("section")])) for s in sentences)
    return [(None, [f"{_wording(s)} [{source}]" for s, source in zip(sentences, sources, strict=True)])]


def _notes(summary: Summary) -> list[str]:
    """Why a summary is empty, or not to be trusted."""
    subject = "This document seems" if len(summary["documents"]) == 1 else "These documents seem"
    return list(filter(None, [summary.get("absent") and f"{subject} to lack the subject.", summary["reason"]]))


class _SharedQuery:
    """The one query that is printed, at the end: the first that needed no relaxing, or else the first."""

    def __init__(self) -> None:
        self.text = ""
        self._is_settled = False

    def differences(self, summary: Summary) -> list[str]:
        relaxed = summary["relaxed"]
        if not self.text or not (self._is_settled or relaxed):
            self.text, self._is_settled = summary["paql"], not relaxed
        if relaxed:
            changes = (f"{r['column']} {r['side']} bound {r['original']:g} to {r['widened']:g}" for r in relaxed)
            return [f"Relaxed: {', '.join(changes)}."]
        own = [line.strip() for line in summary["paql"].splitlines() if line not in self.text.splitlines()]
        return [f"Its query has: {' '.join(own)}"] if own else []


def _indented(query: str, spaces: int) -> str:
    return "\n".join(" " * spaces + _CONTROL.sub("\ufffd", line) for line in query.splitlines())
