"""The text of a Word file: its body with tables, text boxes and notes, as it stands with all changes accepted."""

import copy
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from likewise_ingest.formats.archive import Archive, Element, local_name, whole_number
from likewise_ingest.formats.catalog import read_file
from likewise_ingest.formats.docx.fields import Field, sign
from likewise_ingest.formats.docx.numbering import Numbering
from likewise_ingest.formats.docx.pages import Pages
from likewise_ingest.formats.docx.styles import Children, Styles, W, children, is_in_outline, is_set, value
from likewise_ingest.formats.drawings import DIAGRAM, diagram_paragraphs
from likewise_ingest.formats.equations import OFFICE_MATH, office_equation
from likewise_ingest.formats.office import FALLBACK, LINK, Part
from likewise_ingest.formats.runs import Look, Role, Runs, merged
from likewise_ingest.formats.tables import Table
from likewise_ingest.formats.text import text_paragraphs
from likewise_ingest.formats.unread import Unread
from likewise_ingest.paragraphs import Anchor, Paragraph, Reading
from likewise_ingest.refusal import MAX_DEPTH, MAX_SENTENCES, Excess, Refusal, check_count, check_depth

_P, _R, _T, _RUN_PROPERTIES, _SAVED_BREAK = (W + name for name in ("p", "r", "t", "rPr", "lastRenderedPageBreak"))
_SIGNS = {W + "tab": " ", W + "ptab": " ", W + "br": "\n", W + "cr": "\n", W + "noBreakHyphen": "-"}
_NOTES = {W + "footnoteReference": "footnotes", W + "endnoteReference": "endnotes"}
_EQUATIONS = {OFFICE_MATH + "oMath", OFFICE_MATH + "oMathPara"}
_DELETED = {W + "del", W + "moveFrom"}
_HEXADECIMAL = re.compile(r"[0-9A-Fa-f]{1,5}")
_LINE_CHARACTERS = 60
_CUT = re.compile(r"[\w,]$")
_ITEM_LETTER = re.compile(r"[a-z]{1,4}[.)]\s")


def read_docx(data: bytes) -> Reading:
    unread = Unread()
    paragraphs = _rejoined(_Reader(Archive(data), unread).body())
    return Reading(paragraphs, unread.warnings(paragraphs))


def _rejoined(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """A file that was converted from PDF ends a paragraph wherever a page ended, even inside a sentence."""
    groups: list[list[Paragraph]] = []
    for paragraph in paragraphs:
        above = groups[-1][-1] if groups else Paragraph("")
        is_cut = len(above.text) > _LINE_CHARACTERS and not above.is_heading and _CUT.search(above.text[-12:])
        goes_on = paragraph.text[:1].islower() and not paragraph.is_item and not _ITEM_LETTER.match(paragraph.text)
        if is_cut and goes_on and not paragraph.is_heading:
            groups[-1].append(paragraph)
        else:
            groups.append([paragraph])
    return [group[0] if len(group) == 1 else merged(group, " ") for group in groups]


@dataclass
class _Draft:
    """A paragraph as it is shown. That is several of the file's, if the marks between them were deleted."""

    runs: Runs = field(default_factory=Runs)
    asides: list[Element] = field(default_factory=list)  # notes, text boxes and diagrams, which follow it
    fields: list[Field] = field(default_factory=list)  # those that have begun and not ended
    style: str = ""
    position: int | None = None
    placed: tuple[int | None, int | None] = (None, None)  # the page and the position of the last text


class _Reader:
    def __init__(self, archive: Archive, unread: Unread) -> None:
        self._part, self._unread = Part(archive), unread
        root = self._part.root
        self._positions = {paragraph: position for position, paragraph in enumerate(root.iter(_P))}
        if len(self._positions) > MAX_SENTENCES:  # empty ones do not count, but they are slower to tell apart
            check_count(
                sum(found.find(f".//{_T}") is not None for found in self._positions), MAX_SENTENCES, "paragraphs"
            )
        self._unwanted = {found for sdt in root.iter(W + "sdt") if _is_unwanted(sdt) for found in sdt.iter(_P)}
        self._styles = Styles(self._root("styles"))
        self._numbering = Numbering(self._root("numbering"), self._styles)
        self._pages = Pages(are_saved=next(root.iter(_SAVED_BREAK), None) is not None)
        # How a section starts is written at its end, and a section starts where the one before it ends.
        sections = (found for found in root.iter(W + "sectPr") if found.getparent().tag != W + "sectPrChange")
        self._next_starts = {above: value(below, "type") for above, below in pairwise(sections)}
        self._notes = {
            (kind, note.get(W + "id")): note
            for kind in _NOTES.values()
            if (notes := self._root(kind)) is not None
            for note in notes
        }

    def body(self) -> Iterator[Paragraph]:
        return self._blocks(self._part.root.find(W + "body"))

    def _root(self, kind: str) -> Element | None:
        part = self._part.of_kind(kind)
        return part and part.root

    def _blocks(self, parent: Element | None) -> Iterator[Paragraph]:
        draft = _Draft()
        for element in () if parent is None else _within(parent, (_P, W + "tbl", W + "altChunk")):
            if element.tag == _P:
                properties = children(next(element.iterchildren(W + "pPr"), None))
                self._gather(element, properties, draft)
                if not self._lacks_mark(properties, draft.style):
                    yield from self._finish(draft, self._role(properties, draft.style))
                    draft = _Draft()
            else:
                yield from self._finish(draft, Role())
                draft = _Draft()
                yield from self._table(element) if element.tag == W + "tbl" else self._embedded(element)
        yield from self._finish(draft, Role())

    def _table(self, element: Element) -> Iterator[Paragraph]:
        table = Table()
        for row in _within(element, (W + "tr",)):
            if is_set(row, "trPr", "del"):
                continue
            table.add_row()
            if skipped := whole_number(value(row, "trPr", "gridBefore")):
                table.add_cell([], skipped)
            # Each cell of a row that runs over the end of a page marks the same break.
            top = self._pages
            ends: list[Pages] = []
            for cell in _within(row, (W + "tc",)):
                self._pages = copy.copy(top)
                is_gone = value(cell, "tcPr", "vMerge") in ("", "continue") or is_set(cell, "tcPr", "cellDel")
                paragraphs = list(self._blocks(cell))
                table.add_cell([] if is_gone else paragraphs, whole_number(value(cell, "tcPr", "gridSpan")))
                if not ends and _opens_page(cell):
                    top.saved_break()
                    top.expect_mark()
                ends.append(self._pages)
            self._pages = max(ends, key=lambda pages: pages.page or 0, default=top)
        return table.paragraphs()

    def _embedded(self, element: Element) -> list[Paragraph]:
        """A whole file that Word shows in place, and merges only when it next saves."""
        name, archive = self._part.target(element.get(LINK + "id")) or "", self._part.archive
        try:
            data = archive.read(name)
            if data.startswith(b"PK"):
                paragraphs = list(_Reader(Archive(data, outer=archive), self._unread).body())
            elif isinstance(reading := read_file(name, data), str):
                paragraphs = text_paragraphs(reading)
            else:
                paragraphs = list(reading.paragraphs)
                self._unread.repeat(reading.warnings)
        except Excess:
            raise
        except Refusal:
            self._unread.add("embedded part")
            return []
        self._pages.page = None  # Word has not laid it out, so what follows has moved
        return [paragraph._replace(anchors=()) for paragraph in paragraphs]

    def _gather(self, paragraph: Element, properties: Children, draft: _Draft) -> None:
        draft.style = value(properties.get("pStyle")) or self._styles.default
        draft.position = self._positions.get(paragraph)
        if is_set(properties.get("pageBreakBefore")):
            self._pages.start_page()
        self._inline(paragraph, draft, is_shown=paragraph not in self._unwanted)
        if "sectPr" in properties and self._next_starts.get(properties["sectPr"]) not in ("continuous", "nextColumn"):
            self._pages.start_page()

    def _lacks_mark(self, properties: Children, style: str) -> bool:
        mark = properties.get("rPr")
        if mark is not None and next(mark.iterchildren(*_DELETED), None) is not None:
            return True
        # A style separator is a hidden mark that ends a run-in heading, which is better kept apart.
        return self._styles.look(style, mark).is_hidden and not is_set(mark, "specVanish")

    def _role(self, properties: Children, style_id: str) -> Role:
        style = self._styles.paragraph(style_id)
        number = self._numbering.next(properties.get("numPr"), style_id)
        level = value(properties.get("outlineLvl")) or style.outline_level
        return Role(style.names, is_in_outline(level), is_item=number is not None, number=number or "")

    def _finish(self, draft: _Draft, role: Role) -> Iterator[Paragraph]:
        yield from draft.runs.paragraphs(role)
        for aside in draft.asides:
            pages, self._pages = self._pages, copy.copy(self._pages)  # its breaks are not those of the body
            if local_name(aside) == "endnote":
                self._pages.page = None  # it stands at the end, on a page that is not known yet
            if aside.tag == DIAGRAM:
                anchors = [Anchor(page=pages.page, position=draft.position)]
                yield from (found._replace(anchors=anchors) for found in diagram_paragraphs(self._part, aside))
            else:
                yield from self._blocks(aside)
            self._pages = pages

    def _inline(self, parent: Element, draft: _Draft, is_shown: bool) -> None:
        """Runs that are not shown are gone through too, for the page breaks in them."""
        for element in parent:
            tag = element.tag
            if tag == _R:
                self._run(element, draft, is_shown)
            elif tag in _EQUATIONS:
                text = office_equation(element, lambda run: self._is_in_force(run, draft.style))
                self._add(draft, text, Look(is_hidden=not is_shown))
            elif tag == W + "fldSimple" and not len(element):
                shown = Field(instruction=[element.get(W + "instr", "")]).shown(self._unread)
                self._add(draft, shown, Look(is_hidden=not is_shown))
            elif tag not in (W + "pPr", FALLBACK):
                self._inline(element, draft, is_shown and tag not in _DELETED and not _is_prompt(element))

    def _is_in_force(self, run: Element, style: str) -> bool:
        look = self._styles.look(style, run.find(_RUN_PROPERTIES))
        return not (look.is_hidden or look.is_struck)

    def _run(self, run: Element, draft: _Draft, is_shown: bool) -> None:
        parts = run[:]
        properties = parts.pop(0) if parts and parts[0].tag == _RUN_PROPERTIES else None
        look = self._styles.look(draft.style, properties)
        if not is_shown:
            look = look._replace(is_hidden=True)
        for part in parts:
            tag = part.tag
            if tag == _T:
                self._add(draft, part.text or "", look)
            elif tag == _SAVED_BREAK:
                self._pages.saved_break()
            elif tag in _SIGNS:
                draft.runs.add(_SIGNS[tag], look)
                if part.get(W + "type") == "page" and not look.is_hidden:
                    self._pages.force_break()
            elif tag in (W + "fldChar", W + "instrText"):
                self._field(part, draft, look)
            elif not (look.is_hidden or look.is_struck):
                self._insertion(part, draft, look)

    def _add(self, draft: _Draft, text: str, look: Look) -> None:
        if not text or (draft.fields and not all(opened.is_at_result for opened in draft.fields)):
            return
        for opened in draft.fields:
            opened.has_result = True
        if not look.is_hidden:
            self._pages.write()
            if (place := (self._pages.page, draft.position)) != draft.placed:
                draft.runs.place(Anchor(page=place[0], position=place[1]))
                draft.placed = place
        draft.runs.add(text, look)

    def _field(self, part: Element, draft: _Draft, look: Look) -> None:
        step = part.get(W + "fldCharType")
        if step == "begin":
            draft.fields.append(Field(part.find(W + "ffData")))
            check_depth(len(draft.fields), MAX_DEPTH, "fields")
        elif not draft.fields:
            return  # it began in an earlier paragraph
        elif step == "separate":
            draft.fields[-1].is_at_result = True
        elif step == "end":
            self._add(draft, draft.fields.pop().shown(self._unread), look._replace(font=""))
        else:
            draft.fields[-1].instruction.append(part.text or "")

    def _insertion(self, element: Element, draft: _Draft, look: Look) -> None:
        """Whatever a run holds besides text: a sign, a note's mark, a text box, a picture."""
        name = local_name(element)
        self._pages.write()
        if name in ("sym", "symEx"):
            settings = {key.rpartition("}")[2]: setting for key, setting in element.items()}
            code = int(settings["char"], 16) if _HEXADECIMAL.fullmatch(settings.get("char", "")) else 0
            self._add(draft, sign(code, settings.get("font", "")), look._replace(font=""))
        elif element.tag in _NOTES:
            if (note := self._notes.pop((_NOTES[element.tag], element.get(W + "id")), None)) is not None:
                draft.asides.append(note)
        elif name == "ruby":  # spells out the characters below it
            for base in element.iterchildren(W + "rubyBase"):
                self._inline(base, draft, is_shown=True)
        elif name == "txbxContent" or element.tag == DIAGRAM:
            draft.asides.append(element)
        elif name == "object":
            self._add(draft, self._unread.add_object(" ".join(element.xpath("*/@ProgID"))), Look())
        elif name in ("pic", "imagedata", "chart"):
            self._unread.add("chart" if name == "chart" else "picture")
        elif element.tag != FALLBACK:
            for child in element:
                self._insertion(child, draft, look)


def _within(parent: Element, tags: tuple[str, ...]) -> Iterator[Element]:
    """Its children of these kinds, and those that a content control or the like wraps."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif element.tag != FALLBACK and element.tag not in _DELETED:
            yield from _within(element, tags)


def _opens_page(cell: Element) -> bool:
    first = next(cell.iter(_T, _SAVED_BREAK), None)
    return first is not None and first.tag == _SAVED_BREAK


def _is_prompt(element: Element) -> bool:
    """Whether it is a control that nobody filled in, which shows a prompt such as "Click here"."""
    return bool(element.tag == W + "sdt") and is_set(element, "sdtPr", "showingPlcHdr")


def _is_unwanted(control: Element) -> bool:
    return _is_prompt(control) or value(control, "sdtPr", "docPartObj", "docPartGallery") == "Table of Contents"
