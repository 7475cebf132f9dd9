"""A source, in whichever form it came, to a document's content."""

import re
from collections.abc import Sequence

from bs4 import UnicodeDammit

from likewise.v1.ingest_pb2 import Content, Source
from likewise_common.errors import InvalidError, TooLargeError, quoted
from likewise_ingest.blocks import Block, text_blocks
from likewise_ingest.html import html_blocks
from likewise_ingest.sentences import sentence_spans

MAX_SENTENCES = 200_000

_HTML_NAME = re.compile(r"\.x?html?$", re.IGNORECASE)
_HTML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:<!doctype html|<html)", re.IGNORECASE)
_NOT_TEXT = re.compile(r"\A(?:%PDF-|\{\\rtf)|[\x00-\x06]")
_VISIBLE = re.compile(r"[^\s\u200b-\u200d\u2060\ufeff]")


def read(source: Source) -> Content:
    match source.WhichOneof("form"):
        case "sentences":
            content = _from_sentences(source.name, source.sentences.texts)
        case "html":
            content = _from_blocks(source.name, *html_blocks(source.html))
        case "file":
            is_html = bool(_HTML_NAME.search(source.name) or _HTML_START.match(source.file))
            text = decode(source.name, source.file, is_html)
            content = _from_blocks(source.name, *(html_blocks(text) if is_html else (text, text_blocks(text))))
        case _:
            content = _from_blocks(source.name, source.text, text_blocks(source.text))
    if not _VISIBLE.search(content.text):
        raise InvalidError(f"{quoted(source.name)} is empty. A document needs at least one sentence.")
    return content


def decode(name: str, data: bytes, is_html: bool = False) -> str:
    """A file's text, the same whatever its encoding and line ends."""
    # After a byte-order mark this tries UTF-8, then the charset that a page declares, then detection.
    decoded = UnicodeDammit(data, user_encodings=["utf-8"], is_html=is_html)
    text = decoded.unicode_markup or ""
    if _NOT_TEXT.search(text):
        raise InvalidError(f"{quoted(name)} is neither plain text nor HTML, or holds binary data. Save it as text.")
    if not (decoded.original_encoding or "").startswith("utf") and (line := _line_of_damage(data)):
        raise InvalidError(
            f"{quoted(name)} is UTF-8 with a damaged character on line {line}. Retype that, and save it."
        )
    return re.sub(r"\r+\n?", lambda ends: "\n" if ends[0][-1] == "\n" else "\n" * len(ends[0]), text)


def _line_of_damage(data: bytes) -> int | None:
    """Where text that is otherwise UTF-8 has a stray byte. Read as anything else, all its accents would be garbled."""
    text = data.decode(errors="replace")
    damaged, beyond_ascii = text.count("\ufffd"), len(text) - len(text.encode("ascii", "ignore"))
    return text.count("\n", 0, text.find("\ufffd")) + 1 if 0 < 2 * damaged <= beyond_ascii else None


def _from_blocks(name: str, text: str, blocks: list[Block]) -> Content:
    content = Content(text=text)
    only_headings = all(block.is_heading for block in blocks)
    for block in blocks:
        is_heading = block.is_heading and not only_headings
        spans = content.headings if is_heading else content.sentences
        for span in [block] if is_heading else sentence_spans(text, block):
            spans.starts.append(span.start)
            spans.ends.append(span.end)
            _check_count(name, len(spans.starts))
    return content


def _from_sentences(name: str, sentences: Sequence[str]) -> Content:
    _check_count(name, len(sentences))
    content, start = Content(text="\n".join(sentences)), 0
    for sentence in sentences:
        content.sentences.starts.append(start)
        content.sentences.ends.append(start + len(sentence))
        start += len(sentence) + 1
    return content


def _check_count(name: str, count: int) -> None:
    if count > MAX_SENTENCES:
        raise TooLargeError(f"{quoted(name)} has over {MAX_SENTENCES:,} sentences. Split it into several documents.")
