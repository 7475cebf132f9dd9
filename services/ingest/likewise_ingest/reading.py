"""A source, in whichever form it came, to a document's content.

Each format's libraries are imported on first use, since most processes need only one or two of them.
"""

import re

from likewise.v1.ingest_pb2 import Content, Source
from likewise_common.limits import MAX_FILE_BYTES
from likewise_ingest.content import checked, from_reading, from_sentences, from_text
from likewise_ingest.decoding import decode
from likewise_ingest.html import page_paragraphs
from likewise_ingest.paragraphs import Reading
from likewise_ingest.refusal import Excess, Refusal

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
                content = from_sentences(source.sentences.texts)
            case "content":
                content = checked(source.content)
            case "html":
                content = from_reading(Reading(page_paragraphs(source.html)))
            case "file":
                content = _from_file(source.name, source.file)
            case _:
                content = from_text(source.text)
        if not _VISIBLE.search(content.text):
            raise Refusal("is empty. A document needs at least one sentence.")
    except Refusal as refusal:
        raise refusal.of(source.name) from None
    return content


def _from_file(name: str, data: bytes) -> Content:
    if len(data) > MAX_FILE_BYTES:
        raise Excess(f"is over the limit of {MAX_FILE_BYTES // 2**20} MB. Split it.")
    if _PDF_START.match(data):
        from likewise_ingest.pdf.reading import pdf_paragraphs

        return from_reading(Reading(pdf_paragraphs(data)))
    if data.startswith(_ZIP_START):
        from likewise_ingest.docx import docx_paragraphs

        return from_reading(Reading(docx_paragraphs(data)))
    if data.startswith(_OFFICE_START):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Refusal("is encrypted. Save a copy without a password.")
        raise Refusal("is in an old Office format. Save it as DOCX or PDF.")
    # A browser's "save" may give a page any name. Until its charset is known, only ASCII in it can be trusted.
    if _HTML_NAME.search(name) or _HTML_START.match(data[:2000].decode("ascii", "ignore").replace("\0", "")):
        return from_reading(Reading(page_paragraphs(decode(data, is_html=True))))
    text = decode(data)
    if _MARKDOWN_NAME.search(name):
        from likewise_ingest.markdown import markdown_paragraphs

        return from_reading(Reading(markdown_paragraphs(text)))
    return from_text(text)
