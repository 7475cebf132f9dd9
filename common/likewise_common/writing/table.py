"""The review table, with a row for each document and a column for each intent, and what its cells say."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

from likewise_common.metadata import Metadata
from likewise_common.writing.metadata import MetadataColumns
from likewise_common.writing.names import distinct
from likewise_common.writing.summaries import answer_of, place_of
from likewise_common.writing.text import printable

State = Literal["found", "unsure", "absent", "failed"]

DOCUMENT, NOTES = "Document", "Notes"
_CLAUSE_NUMBER = re.compile(
    r"(?:(?i:section|sec\.|article|art\.|clause|item|rule|artikel|artículo|cláusula)\s|§\s?)"
    r"(\d{1,4}[A-Za-z]?(?:\.\d{1,3})*|[IVXL]+)\b|(\d{1,3}(?:\.\d{1,3})*|[IVX]+(?=\.))(?=[.)]?(?:\s|,|$))"
)
_HEADING_CHARACTERS = 40
# More than this between two sentences may be something that a reader sees, such as an item's letter.
_BLANK_GAP = 2


@dataclass(frozen=True)
class Quote:
    """Sentences that follow one another in one place."""

    text: str
    place: str  # as in "§ 8.2, p. 3", or empty
    section: str | None
    page: int | None
    sentences: tuple[int, ...]  # their indexes

    @property
    def cited(self) -> str:
        return f" ({self.place})" if self.place else ""


@dataclass(frozen=True)
class Cell:
    state: State
    quotes: Sequence[Quote] = ()
    is_example: bool = False
    error: str | None = None

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> "Cell":
        """From a job's result, as the REST API gives it."""
        if example := result.get("example"):
            return cls("found" if example["sentences"] else "absent", _quotes(example["sentences"]), is_example=True)
        if not (summary := result.get("summary")):
            return cls("failed", error=result["error"]["detail"])
        if summary["solve"]["status"] == "timeout":  # the search ended early, which says nothing of the document
            return cls("failed", error=summary["reason"])
        if quotes := _quotes(answer_of(summary)):
            return cls(summary["presence"], quotes)
        return cls("absent" if summary["presence"] == "absent" else "unsure", error=summary["reason"])

    @property
    def verdict(self) -> str:
        """Its state in words."""
        if self.is_example:
            return "Your example" if self.quotes else "Not found (your example)"
        if self.state == "unsure":
            return "Unsure, please check" if self.quotes else "Unsure, and nothing to quote"
        return {"found": "Found", "absent": "Not found", "failed": "No answer"}[self.state]

    @property
    def label(self) -> str:
        """What stands above the quotes, or in their place. Quotes that were simply found need nothing."""
        if self.quotes:
            return "" if self.state == "found" and not self.is_example else f"{self.verdict}:"
        return f"{self.verdict}: {printable(self.error)}" if self.error and self.state != "absent" else self.verdict

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.label, "\n\n".join(quote.text + quote.cited for quote in self.quotes)]))


UNREAD = Cell("failed", error="the file could not be read.")
UNFINISHED = Cell("failed", error="the job was cancelled first.")


@dataclass(frozen=True)
class Row:
    document: str  # its name
    cells: Sequence[Cell]
    warnings: Sequence[str] = ()
    error: str | None = None  # why the file could not be read
    metadata: Metadata = field(default_factory=dict)

    @property
    def notes(self) -> str:
        return "\n".join(map(printable, filter(None, [self.error, *self.warnings])))


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Row]

    @classmethod
    def of(cls, columns: Iterable[str], rows: Iterable[Row]) -> Self:
        """Rows of one name are told apart by a number, and so are columns."""
        rows = list(rows)
        names = distinct([row.document for row in rows])
        return cls(distinct(columns), [replace(row, document=name) for row, name in zip(rows, names, strict=True)])

    @property
    def has_notes(self) -> bool:
        return any(row.notes for row in self.rows)

    @cached_property
    def metadata(self) -> MetadataColumns:
        return MetadataColumns((row.metadata for row in self.rows), [DOCUMENT, *self.columns, NOTES])

    @property
    def header(self) -> list[str]:
        return [DOCUMENT, *self.columns, *self.metadata.names, *([NOTES] if self.has_notes else [])]


def _quotes(sentences: Iterable[Mapping[str, Any]]) -> list[Quote]:
    quotes: list[Quote] = []
    end = 0
    for sentence in sentences:
        text, section = printable(sentence.get("compressed") or sentence["text"]), sentence.get("section")
        place = printable(", ".join(filter(None, [_clause(section), place_of(sentence)])))
        quote = Quote(text, place, section and printable(section), sentence.get("page"), (sentence["index"],))
        if quotes and sentence["start"] - end <= _BLANK_GAP and _goes_on(quotes[-1], quote):
            last, space = quotes.pop(), " " if sentence["start"] > end else ""
            quote = replace(last, text=last.text + space + text, sentences=last.sentences + quote.sentences)
        quotes.append(quote)
        end = sentence["end"]
    return quotes


def _goes_on(last: Quote, quote: Quote) -> bool:
    return (last.sentences[-1] + 1, last.place, last.section) == (quote.sentences[0], quote.place, quote.section)


def _clause(section: str | None) -> str:
    """A section as it is cited: by its number, or else by the beginning of its heading."""
    if not section:
        return ""
    if number := _CLAUSE_NUMBER.match(section):
        return f"§ {number[1] or number[2]}"
    return f"§ {section}" if len(section) <= _HEADING_CHARACTERS else f"§ {section[:_HEADING_CHARACTERS].rstrip()}…"
