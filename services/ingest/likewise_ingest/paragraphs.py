"""What the reader of a format gives: paragraphs, in reading order."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from likewise_ingest.blocks import Block

# Between the cells of a table's row.
CELL_GAP = " | "

# A line of a table of contents: a row of dots, and a page.
_CONTENTS_LINE = re.compile(r"(?:\. ?){5}\s*[\w-]{1,8}$")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff\ufffe\uffff]")


class Paragraph(NamedTuple):
    text: str
    is_heading: bool = False
    is_item: bool = False  # of a list or a table
    is_link: bool = False  # whether it only points somewhere else


def joined(paragraphs: Iterable[Paragraph]) -> tuple[str, list[Block]]:
    """The text, with a blank line between paragraphs, and where each lies in it."""
    texts, blocks, start = [], [], 0
    for paragraph in paragraphs:
        if text := " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", paragraph.text)).split()):
            texts.append(text)
            blocks.append(Block(start, start + len(text), paragraph.is_heading))
            start += len(text) + 2
    return "\n\n".join(texts), blocks


def is_contents_line(text: str) -> bool:
    return bool(_CONTENTS_LINE.search(text.rstrip()[-40:]))
