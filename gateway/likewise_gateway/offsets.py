"""Offsets in the unit that a caller asks for. The services count code points, and JavaScript, Java and C# do not."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Annotated, Literal

from fastapi import Query

from likewise.v1.ingest_pb2 import DocumentRef
from likewise.v1.intent_pb2 import Summary
from likewise.v1.types_pb2 import CollectionRef
from likewise_gateway.backend import Backend

Unit = Literal["codepoint", "utf16"]
UnitInQuery = Annotated[Unit, Query(description="What `start` and `end` count. `utf16` suits JavaScript, Java and C#.")]
Convert = Callable[[int], int]

_TAKES_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")


def converter(text: str, unit: Unit) -> Convert:
    """From an offset in code points."""
    wide = array("I", (match.start() for match in _TAKES_TWO_UNITS.finditer(text)) if unit == "utf16" else ())
    return lambda offset: offset + bisect_left(wide, offset)


class Offsets:
    """Converts those of summaries, in place."""

    def __init__(self, unit: Unit, text_of: Callable[[str], str]) -> None:
        """`text_of` takes a document's id."""
        self._unit = unit
        self._converter_of = lru_cache(1024)(lambda document: converter(text_of(document), unit))

    @classmethod
    def in_collection(cls, unit: Unit, collection: CollectionRef, services: Backend) -> "Offsets":
        return cls(
            unit, lambda id_: services.ingest.GetDocument(DocumentRef(collection=collection, id=id_)).content.text
        )

    def convert(self, summary: Summary) -> None:
        self.convert_sentences([*summary.sentences, *summary.explored])
        if self._unit != "codepoint":
            for spans in [each.spans for each in summary.concepts] + [each.spans for each in summary.evidence]:
                for span in spans:
                    self._convert(span.document, span)

    def convert_sentences(self, sentences: Iterable[Summary.Sentence]) -> None:
        if self._unit != "codepoint":
            for sentence in sentences:
                self._convert(sentence.document, sentence, *sentence.kept)

    def _convert(self, document: str, *spans: Summary.Sentence | Summary.Span | Summary.Range) -> None:
        convert = self._converter_of(document)
        for span in spans:
            span.start, span.end = convert(span.start), convert(span.end)
