"""A PDF file to its paragraphs. PDFium is not thread-safe, so a process reads one file at a time."""

import re
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from likewise_ingest.paragraphs import Paragraph, is_contents_line
from likewise_ingest.pdf.layout import passages
from likewise_ingest.pdf.lines import Line, page_lines
from likewise_ingest.pdf.margins import commonest_size, without_margins
from likewise_ingest.pdf.wording import Vocabulary, without_citations
from likewise_ingest.refusal import MAX_LINES, MAX_PAGES, Refusal, check_count

_DAMAGED = "is cut short or damaged. Download or export it again."
_UNMAPPED = re.compile("[\x00-\x1f\ue000-\uf8ff\ufffd]")
_SYMBOL_BULLET = re.compile("^[\ue000-\uf8ff]")
# A scanner may stamp a line on each page.
_STAMP_CHARACTERS = 100


def pdf_paragraphs(data: bytes) -> list[Paragraph]:
    pages = [[line for line in lines if not is_contents_line(line.text)] for lines in without_margins(_pages(data))]
    lines = [line for lines in pages for line in lines]
    text = "".join(line.text for line in lines)
    if len(_UNMAPPED.findall(text)) > len(text) / 3:
        raise Refusal("has fonts that do not say which letters they draw. Run it through OCR first.")
    vocabulary = Vocabulary([line.text for line in lines])
    paragraphs = [
        Paragraph(_SYMBOL_BULLET.sub("•", vocabulary.join([line.text for line in passage.lines])), passage.is_heading)
        for passage in passages(pages, commonest_size(lines))
    ]
    return without_citations(paragraphs)


def _pages(data: bytes) -> list[list[Line]]:
    # PDFium would make what it can of half a file, and the rest would be lost without a word.
    if data.rfind(b"%%EOF") < max(0, data.rfind(b"endobj")):
        raise Refusal(_DAMAGED)
    pages, scans, line_count = [], 0, 0
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            check_count(len(document), MAX_PAGES, "pages")
            for page in document:
                with closing(page):
                    pages.append(page_lines(page))
                    scans += _is_scan(page, pages[-1])
                line_count += len(pages[-1])
                check_count(line_count, MAX_LINES, "lines")
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Refusal("is encrypted. Save a copy without a password.") from error
        raise Refusal(_DAMAGED) from error
    if 2 * scans > len(pages) or not line_count:
        raise Refusal("is scanned, or has only pictures where its text should be. Run it through OCR first.")
    return pages


def _is_scan(page: pypdfium2.PdfPage, lines: list[Line]) -> bool:
    if sum(len(line.text) for line in lines) > _STAMP_CHARACTERS:
        return False
    bounds = (picture.get_bounds() for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > 0.7 * page.get_width() * page.get_height())
