"""A source, in whichever form it came, to a document's content.

Each format's libraries are imported on first use, since most processes need only one or two of them.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from likewise.v1.ingest_pb2 import Content, Source
from likewise_common.limits import MAX_FILE_BYTES
from likewise_ingest.blocks import Block, text_blocks
from likewise_ingest.decoding import decode
from likewise_ingest.html import page_paragraphs
from likewise_ingest.language import LANGUAGES, detect_language
from likewise_ingest.paragraphs import joined
from likewise_ingest.refusal import MAX_SENTENCE_CHARACTERS, MAX_SENTENCES, Excess, Refusal, check_count
from likewise_ingest.sentences import sentence_spans

_HTML_NAME = re.compile(r"\.[xs]?html?$", re.IGNORECASE)
_HTML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--[^>]*>\s*)*(?:<!doctype html|<html)", re.IGNORECASE)
_MARKDOWN_NAME = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)
_PDF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")
_ZIP_START = b"PK\x03\x04"
# The container of Office files from before 2007, and of later ones that have a password.
_OFFICE_START = b"\xd0\xcf\x11\xe0"
_VISIBLE = re.compile(r"[^\s\u200b-\u200d\u2060\ufeff]")


def read(source: Source) -> Content:
    try:
        match source.WhichOneof("form"):
            case "sentences":
                content = _from_sentences(source.sentences.texts)
            case "content":
                content = _checked(source.content)
            case "html":
                content = _from_blocks(*joined(page_paragraphs(source.html)))
            case "file":
                content = _from_blocks(*_file_blocks(source.name, source.file))
            case _:
                content = _from_blocks(source.text, text_blocks(source.text))
        if not _VISIBLE.search(content.text):
            raise Refusal("is empty. A document needs at least one sentence.")
    except Refusal as refusal:
        raise refusal.of(source.name) from None
    return content


def _file_blocks(name: str, data: bytes) -> tuple[str, list[Block]]:
    if len(data) > MAX_FILE_BYTES:
        raise Excess(f"is over the limit of {MAX_FILE_BYTES // 2**20} MB. Split it.")
    if _PDF_START.match(data):
        from likewise_ingest.pdf.reading import pdf_paragraphs

        return joined(pdf_paragraphs(data))
    if data.startswith(_ZIP_START):
        from likewise_ingest.docx import docx_paragraphs

        return joined(docx_paragraphs(data))
    if data.startswith(_OFFICE_START):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Refusal("is encrypted. Save a copy without a password.")
        raise Refusal("is in an old Office format. Save it as DOCX or PDF.")
    # A browser's "save" may give a page any name. Until its charset is known, only ASCII in it can be trusted.
    if _HTML_NAME.search(name) or _HTML_START.match(data[:2000].decode("ascii", "ignore").replace("\0", "")):
        return joined(page_paragraphs(decode(data, is_html=True)))
    text = decode(data)
    if _MARKDOWN_NAME.search(name):
        from likewise_ingest.markdown import markdown_paragraphs

        return joined(markdown_paragraphs(text))
    return text, text_blocks(text)


def _from_blocks(text: str, blocks: list[Block]) -> Content:
    check_count(sum(not block.is_heading for block in blocks), MAX_SENTENCES, "sentences")
    language = detect_language(text)
    content = Content(text=text, language=language)
    only_headings = all(block.is_heading for block in blocks)
    for block in blocks:
        is_heading = block.is_heading and not only_headings
        spans = content.headings if is_heading else content.sentences
        for span in [block] if is_heading else sentence_spans(text, block, language):
            spans.starts.append(span.start)
            spans.ends.append(span.end)
            check_count(len(spans.starts), MAX_SENTENCES, "sentences")
    return content


def _from_sentences(sentences: Sequence[str]) -> Content:
    check_count(len(sentences), MAX_SENTENCES, "sentences")
    text = "\n".join(sentences)
    content, start = Content(text=text, language=detect_language(text)), 0
    for index, sentence in enumerate(sentences):
        if len(sentence) > MAX_SENTENCE_CHARACTERS:
            raise Excess(f"has over {MAX_SENTENCE_CHARACTERS:,} characters in sentence {index}. Split that sentence.")
        content.sentences.starts.append(start)
        content.sentences.ends.append(start + len(sentence))
        start += len(sentence) + 1
    return content


def _checked(content: Content) -> Content:
    """Everything that the other services take for granted in what was read here."""
    sentences, headings = (list(zip(s.starts, s.ends, strict=True)) for s in (content.sentences, content.headings))
    check_count(len(sentences), MAX_SENTENCES, "sentences")
    check_count(len(headings), MAX_SENTENCES, "headings")
    if not sentences:
        raise Refusal("has no sentences.")
    if max(end - start for start, end in sentences) > MAX_SENTENCE_CHARACTERS:
        raise Excess(f"has a sentence of over {MAX_SENTENCE_CHARACTERS:,} characters.")
    for spans in (sentences, headings, sorted(sentences + headings)):
        edges = [0, *(edge for span in spans for edge in span), len(content.text)]
        if any(left > right for left, right in pairwise(edges)):
            raise Refusal("has sentences or headings that are out of order, overlap, or lie outside its text.")
    if content.language not in ("", *LANGUAGES):
        raise Refusal(f"has a language that is none of {', '.join(LANGUAGES)}.")
    return content
