"""A text file's bytes to its text."""

import re
import unicodedata

from bs4 import UnicodeDammit

from likewise_ingest.refusal import Refusal

_NOT_TEXT = re.compile(r"\A(?:%PDF-|\{\\rtf)|[\x00-\x06]")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # in text that was saved from a terminal


def decode(data: bytes, is_html: bool = False) -> str:
    """The same text whatever the encoding, the line ends, and the way that accents are stored."""
    # After a byte-order mark this tries UTF-8, then the charset that a page declares, then detection.
    decoded = UnicodeDammit(data, user_encodings=["utf-8"], is_html=is_html)
    text = decoded.unicode_markup or ""
    if _NOT_TEXT.search(text):
        raise Refusal("holds binary data, not text. Save it as PDF, DOCX, HTML, Markdown or plain text.")
    if not (decoded.original_encoding or "").startswith("utf") and (line := _line_of_damage(data)):
        raise Refusal(f"is UTF-8 with a damaged character on line {line}. Retype that, and save it.")
    text = re.sub(r"\r+\n?", lambda ends: "\n" if ends[0][-1] == "\n" else "\n" * len(ends[0]), text)
    return unicodedata.normalize("NFC", _COLOUR.sub("", text))


def _line_of_damage(data: bytes) -> int | None:
    """Where text that is otherwise UTF-8 has a stray byte. Read as anything else, all its accents would be garbled."""
    text = data.decode(errors="replace")
    damaged, beyond_ascii = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\n", 0, text.find("\ufffd")) + 1 if 0 < 2 * damaged <= beyond_ascii else None
