"""Summaries as Markdown, CSV and JSON, a piece at a time."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from pydantic_core import to_json

from likewise_common.exports.metadata import MetadataColumns, in_a_line
from likewise_common.exports.names import Numbering
from likewise_common.exports.text import EXCEL_MARK, defused, escaped_markdown, indented, printable
from likewise_common.metadata import Metadata

Summary = Mapping[str, Any]  # as the REST API gives it, with `documents`, their names, and perhaps `metadata`

_NAMED = 10
_BRINGS = "\n  AND EACH ROW BRINGS P.requires"
_COLUMNS = (
    *("document", "index", "start", "end", "score", "confidence", "text", "section", "note"),
    *("page", "speaker", "time_s", "presence", "support"),
)


def as_markdown(summaries: Iterable[Summary]) -> Iterator[str]:
    paql = SharedPaql()
    for summary in _told_apart(summaries):
        blocks = [
            f"## {escaped_markdown(title_of(summary))}",
            *map(escaped_markdown, in_a_line(summary.get("metadata"))),
            *(f"*{escaped_markdown(note)}*" for note in notes_on(summary)),
        ]
        for section, lines in sections_of(summary):
            if section:
                blocks.append(f"### {escaped_markdown(section)}")
            blocks.append("\n".join(f"- {escaped_markdown(line)}" for line in lines))
        blocks += [f"*{escaped_markdown(note)}*" for note in paql.differences(summary)]
        yield "".join(f"{block}\n\n" for block in blocks)
    if paql.text:
        yield f"## PaQL\n\n{indented(paql.text, 4)}\n"  # indented, since no text can close such a block


def as_csv(summaries: Iterable[Summary], metadata: Iterable[Metadata] = ()) -> Iterator[str]:
    """A row for each sentence, and one for a summary that has none to show. The header needs all the `metadata`."""
    further = MetadataColumns(metadata, _COLUMNS)
    columns = [*_COLUMNS, *further.names]

    def of_document(holder: Mapping[str, Any]) -> dict[str, str]:
        return dict(zip(further.names, map(defused, further.cells(holder.get("metadata") or {})), strict=True))

    def cell(text: str) -> str:
        return defused(printable(text))

    rows = csv.DictWriter(out := io.StringIO(), columns, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    for place, summary in enumerate(_told_apart(summaries)):
        out.truncate(out.seek(0))
        if not place:
            out.write(EXCEL_MARK)
            rows.writerow({name: defused(name) for name in columns})
        shared = {
            "confidence": round(summary["confidence"], 4) if "confidence" in summary else "",
            "note": cell(" ".join(notes_on(summary))),
            "presence": summary.get("presence"),
            **of_document(summary),
        }
        sentences = answer_of(summary)
        for sentence in sentences:
            numbers = {name: sentence.get(name) for name in ("index", "start", "end", "score", "page", "time_s")}
            texts = {name: cell(sentence.get(name) or "") for name in ("section", "speaker")}
            texts |= {
                "document": cell(_source(summary, sentence)),
                "text": cell(sentence.get("compressed") or sentence["text"]),
            }
            numbers["support"] = len(sentence.get("support") or ()) or None
            rows.writerow(shared | numbers | texts | (of_document(sentence) if "metadata" in sentence else {}))
        if not sentences:
            rows.writerow(shared | {"document": cell(title_of(summary))})
        yield out.getvalue()


def as_json(summaries: Iterable[Summary]) -> Iterator[str]:
    """A run that fails leaves the list open, so that no program takes a part for the whole."""
    opening = "["
    for summary in summaries:
        yield opening + to_json([summary], indent=2, ensure_ascii=True).decode()[1:-1]
        opening = ","
    yield "[]\n" if opening == "[" else "]\n"


WRITERS: dict[str, Callable[[Iterable[Summary]], Iterator[str]]] = {
    "markdown": as_markdown,
    "csv": as_csv,
    "json": as_json,
}


def write_summaries(summaries: Iterable[Summary], format_: str, metadata: Iterable[Metadata]) -> Iterator[str]:
    return as_csv(summaries, metadata) if format_ == "csv" else WRITERS[format_](summaries)


def _told_apart(summaries: Iterable[Summary]) -> Iterator[Summary]:
    """These formats know a document by its name alone, so a second one of that name gets a number."""
    numbering = Numbering()
    for summary in summaries:
        yield {**summary, "documents": [numbering.distinct(printable(name)) for name in summary["documents"]]}


def example(name: str, sentences: list[dict[str, Any]]) -> Summary:
    """What to write for a document whose summary is the user's own."""
    return {"documents": [name], "example": True, "sentences": sentences}


def failed(name: str, detail: str) -> Summary:
    """What to write in place of a document's summary that could not be made."""
    return {"documents": [name], "sentences": [], "reason": f"Error: {detail}"}


def title_of(summary: Summary) -> str:
    names = summary["documents"]
    return str(names[0]) if len(names) == 1 else f"{len(names)} documents"


def answer_of(summary: Summary) -> list[Mapping[str, Any]]:
    """Where the subject is absent, the sentences are merely the nearest. A reader would take them for a quote."""
    return [] if summary.get("presence") == "absent" else list(summary["sentences"])


def _source(summary: Summary, sentence: Mapping[str, Any]) -> str:
    names = summary["documents"]
    return str(names[summary["inputs"]["documents"].index(sentence["document"]) if len(names) > 1 else 0])


def wording(sentence: Mapping[str, Any]) -> str:
    """With "…" for each part that was cut out."""
    text, offset = str(sentence["text"]), sentence.get("start", 0)
    if sentence.get("compressed") in (None, text):
        return text
    spans = [(span["start"] - offset, span["end"] - offset) for span in sentence["kept"]]
    pieces = [text[start:end].strip() for start, end in spans]
    shown = " … ".join([""] * (spans[0][0] > 0) + pieces + [""] * (spans[-1][1] < len(text)))
    return re.sub(r"… ([.,;:!?])", r"…\1", shown.strip())


def place_of(sentence: Mapping[str, Any]) -> str:
    """As in "Carl, 1:05" or "p. 3". Empty if the format tells none of it."""
    seconds, page = sentence.get("time_s"), sentence.get("page")
    parts = [sentence.get("speaker"), None if seconds is None else _clock(int(seconds)), f"p. {page}" if page else None]
    return ", ".join(filter(None, parts))


def _clock(seconds: int) -> str:
    minutes, second = divmod(seconds, 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def sections_of(summary: Summary) -> list[tuple[str | None, list[str]]]:
    """The sentences with their places, under their headings. Of several documents, each names its source instead."""

    def placed(sentence: Mapping[str, Any]) -> str:
        place = place_of(sentence)
        return f"{wording(sentence)} ({place})" if place else wording(sentence)

    sentences = answer_of(summary)
    if len(summary["documents"]) == 1 or not sentences:
        return [(section, list(map(placed, run))) for section, run in groupby(sentences, lambda s: s.get("section"))]
    sources = (" § ".join(filter(None, [_source(summary, s), s.get("section")])) for s in sentences)
    lines = [f"{placed(s)} [{source}]{_shared(summary, s)}" for s, source in zip(sentences, sources, strict=True)]
    return [(None, lines)]


def _shared(summary: Summary, sentence: Mapping[str, Any]) -> str:
    count = len(sentence.get("support") or ())
    return f" ({count:,} of {len(summary['documents']):,} documents say so)" if count > 1 else ""


def notes_on(summary: Summary) -> list[str]:
    """Why a summary is empty, or not to be trusted."""
    if summary.get("example"):
        return ["Your example."]
    subject, seem = ("This document", "seems") if len(summary["documents"]) == 1 else ("These documents", "seem")
    notes = [*filter(None, [summary["reason"]]), *(summary.get("warnings") or ())]
    if left_out := summary.get("left_out"):
        names = [_source(summary, {"document": id_}) for id_ in left_out[:_NAMED]]
        notes.append(
            f"Nothing from: {', '.join(names)}{f' and {len(left_out) - _NAMED:,} more' * (len(left_out) > _NAMED)}."
        )
    if summary.get("presence") == "absent":
        return [f"Not found. {subject} {seem} to lack the subject.", *notes]
    if summary.get("presence") == "unsure" and summary["sentences"]:
        return [f"Unsure. {subject} may lack the subject, so check the sentences.", *notes]
    return notes


class SharedPaql:
    """The one PaQL that is printed, at the end: the first that needed no relaxing, or else the first."""

    def __init__(self) -> None:
        self.text = ""
        self._is_settled = False

    def differences(self, summary: Summary) -> list[str]:
        if "paql" not in summary:
            return []
        relaxed = summary["relaxed"]
        # Only a document with lists needs this line, but it is true of any.
        brings = _BRINGS in summary["paql"] and summary["paql"].replace(_BRINGS, "") == self.text
        if not self.text or brings or not (self._is_settled or relaxed):
            self.text, self._is_settled = summary["paql"], not relaxed
        if relaxed:
            changes = (f"{r['column']} {r['side']} bound {r['original']:g} to {r['widened']:g}" for r in relaxed)
            return [f"Relaxed: {', '.join(changes)}."]
        shared, lines = self.text.splitlines(), summary["paql"].splitlines()
        own = [line.strip() for line in lines if line not in shared]
        return [f"Its PaQL has: {' '.join(own)}"] if own else []
