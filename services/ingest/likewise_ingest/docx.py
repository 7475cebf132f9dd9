"""The text of a Word file: its body with tables, text boxes and notes, as it stands with all changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

import docx
from docx.document import Document
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from likewise_ingest.blocks import is_closed, is_title
from likewise_ingest.paragraphs import CELL_GAP, Paragraph, is_contents_line
from likewise_ingest.refusal import MAX_SENTENCES, MAX_UNPACKED_BYTES, Excess, Refusal, check_count

Element = Any  # lxml's

_P, _R, _T, _ROW, _BOX, _VALUE = map(qn, ("w:p", "w:r", "w:t", "w:tr", "w:txbxContent", "w:val"))
_SIGNS = {qn("w:tab"): " ", qn("w:ptab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_NOTES = {qn("w:footnoteReference"): "footnotes", qn("w:endnoteReference"): "endnotes"}
# A fallback repeats a text box for older programs, and ruby text spells out the characters below it.
_GONE = (
    *map(qn, ("w:del", "w:moveFrom", "w:rt")),
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
)
_HEADING_STYLE = re.compile(r"heading \d|title|subtitle", re.IGNORECASE)
_CONTENTS_STYLE = re.compile(r"toc \d|table of figures", re.IGNORECASE)
_BODY_LEVEL = "9"
# People also give a heading's style to whole clauses, for its numbering.
_HEADING_WORDS = 20
_LINE_CHARACTERS = 60
_CUT = re.compile(r"[\w,]$")
_ITEM_LETTER = re.compile(r"[a-z]{1,4}[.)]\s")
_LINE_BREAK = re.compile(r"\n(?!\s*[a-zß-ÿа-я])")


def docx_paragraphs(data: bytes) -> list[Paragraph]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise Excess(f"unpacks to over {MAX_UNPACKED_BYTES // 2**20} MB. Split it, or remove its pictures.")
        if any(member.flag_bits & 1 for member in members):
            raise Refusal("is encrypted. Save a copy without a password.")
        if not any(member.filename.startswith("word/") for member in members):
            raise Refusal("is an archive, but no Word document. Unpack it, or save it as DOCX or PDF.")
        document = docx.Document(io.BytesIO(data))
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib, lxml and python-docx share no base class
        raise Refusal("is cut short or damaged, or is no plain DOCX file. Save it again as DOCX.") from error
    return _rejoined(_Reader(document).paragraphs(document.element.body))


def _rejoined(paragraphs: Iterator[Paragraph]) -> list[Paragraph]:
    """A file that was converted from PDF ends a paragraph wherever a page ended, even inside a sentence."""
    groups: list[list[Paragraph]] = []
    for paragraph in paragraphs:
        above = groups[-1][-1] if groups else Paragraph("")
        is_cut = len(above.text) > _LINE_CHARACTERS and not above.is_heading and _CUT.search(above.text[-12:])
        goes_on = paragraph.text[0].islower() and not paragraph.is_item and not _ITEM_LETTER.match(paragraph.text)
        if is_cut and goes_on and not paragraph.is_heading:
            groups[-1].append(paragraph)
        else:
            groups.append([paragraph])
    return [group[0]._replace(text=" ".join(paragraph.text for paragraph in group)) for group in groups]


class _Reader:
    def __init__(self, document: Document) -> None:
        check_count(int(document.element.xpath("count(//w:p[.//w:t])")), MAX_SENTENCES, "paragraphs")
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element.iter(qn("w:style"))}
        self._notes = {
            (kind, note.get(qn("w:id"))): note
            for link in document.part.rels.values()
            if (kind := link.reltype.rpartition("/")[2]) in _NOTES.values()
            for note in parse_xml(link.target_part.blob)
        }

    def paragraphs(self, parent: Element) -> Iterator[Paragraph]:
        """The XML parser's limit on depth bounds the recursion."""
        for element in parent:
            if element.tag == _P:
                yield from self._paragraph(element)
            elif element.tag == _ROW:
                yield from self._row(element)
            elif element.tag not in _GONE:
                yield from self.paragraphs(element)

    def _row(self, row: Element) -> list[Paragraph]:
        """One line, unless the table is only there to lay out longer text."""
        cells = [list(self.paragraphs(cell)) for cell in row]
        filled = [paragraph for cell in cells for paragraph in cell]
        if len(filled) == 1 or any(len(cell) > 1 for cell in cells):
            return filled
        return [Paragraph(CELL_GAP.join(paragraph.text for paragraph in filled), is_item=True)] if filled else []

    def _paragraph(self, paragraph: Element) -> Iterator[Paragraph]:
        pieces, asides, is_bold = [], [], True
        for run in _runs(paragraph):
            for part in run:
                if part.tag == _T:
                    pieces.append(part.text or "")
                    is_bold = is_bold and (not pieces[-1].strip() or _is_on(run, "w:b"))
                elif part.tag in _SIGNS:
                    pieces.append(_SIGNS[part.tag])
                elif part.tag in _NOTES:
                    asides.append(self._notes.pop((_NOTES[part.tag], part.get(qn("w:id"))), ()))
                elif len(part):
                    asides += _boxes(part)
        text = "".join(pieces).strip()
        if text and not is_contents_line(text):
            names, has_level = self._style(paragraph)
            is_styled = has_level or any(map(_HEADING_STYLE.fullmatch, names))
            words = len(text.split())
            if is_styled and words <= (_HEADING_WORDS // 2 if text.endswith(".") else _HEADING_WORDS):
                yield Paragraph(text, is_heading=True)
            elif not any(map(_CONTENTS_STYLE.fullmatch, names)):
                is_item = any(name.lower().startswith("list") for name in names)
                is_item = is_item or _value(paragraph, "w:pPr", "w:numPr") is not None
                for line in filter(None, map(str.strip, _LINE_BREAK.split(text))):
                    yield Paragraph(line, is_bold and is_title(line) and not is_closed(text), is_item=is_item)
        for aside in asides:
            yield from self.paragraphs(aside)

    def _style(self, paragraph: Element) -> tuple[list[str], bool]:
        """The names of its style and those that it is based on, and whether it has a level in the outline."""
        names: list[str] = []
        level = _value(paragraph, "w:pPr", "w:outlineLvl")
        style = self._styles.get(_value(paragraph, "w:pPr", "w:pStyle"))
        while style is not None and len(names) < 10:  # styles may be based on one another in a circle
            names.append(_value(style, "w:name") or "")
            level = level or _value(style, "w:pPr", "w:outlineLvl")
            style = self._styles.get(_value(style, "w:basedOn"))
        return names, level not in (None, _BODY_LEVEL)


def _runs(parent: Element) -> Iterator[Element]:
    """Those inside links, fields, insertions and content controls too, which python-docx passes over."""
    for element in parent:
        if element.tag == _R:
            if not _is_on(element, "w:vanish"):
                yield element
                for base in element.iterfind(f"{qn('w:ruby')}/{qn('w:rubyBase')}"):
                    yield from _runs(base)
        elif element.tag not in _GONE:
            yield from _runs(element)


def _boxes(parent: Element) -> Iterator[Element]:
    for element in parent:
        if element.tag == _BOX:
            yield element
        elif element.tag not in _GONE:
            yield from _boxes(element)


def _is_on(run: Element, name: str) -> bool:
    return _value(run, "w:rPr", name) not in (None, "0", "false", "off")


def _value(element: Element, *path: str) -> str | None:
    found = element.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(_VALUE, ""))
