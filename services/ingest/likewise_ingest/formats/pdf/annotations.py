"""What was added to a page after it was made: the entries of a form, typed boxes, and strokes through words."""

import ctypes
import html
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from likewise_ingest.formats.pdf.drawing import strokes_along
from likewise_ingest.formats.pdf.geometry import Point, Rect, Stroke

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = raw.FPDF_FORMFLAG_TEXT_PASSWORD
_TICKED, _UNTICKED = "☒", "☐"
_TAG = re.compile(r"<[^<>]*>")
_BLOCK_END = re.compile(r"</p>|<br ?/?>")


class Entry(NamedTuple):
    """Text that was typed onto the page."""

    text: str
    rect: Rect


class Annotations:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.entries: list[Entry] = []
        self.strokes: list[Stroke] = []
        self.strike_outs: list[Rect] = []
        self.has_attachment = False
        self._page, self._form = page, page.formenv
        # Stamps, and boxes that cover text, say what they show only by drawing it.
        self._drawn: set[int] = set()
        for index in range(raw.FPDFPage_GetAnnotCount(page)):
            if annotation := raw.FPDFPage_GetAnnot(page, index):
                if not raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
                    self._add(annotation, index)
                raw.FPDFPage_CloseAnnot(annotation)

    def merge_drawn(self) -> bool:
        """Makes those that must be drawn a part of the page's content. If so, the page must be loaded again."""
        if not self._drawn:
            return False
        for index in reversed(range(raw.FPDFPage_GetAnnotCount(self._page))):
            if index not in self._drawn:
                raw.FPDFPage_RemoveAnnot(self._page, index)
        self._page.render(1 / max(self._page.get_size()))  # which gives an appearance to those that lack one
        return bool(raw.FPDFPage_Flatten(self._page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS)

    def _add(self, annotation: Any, index: int) -> None:
        match raw.FPDFAnnot_GetSubtype(annotation):
            case raw.FPDF_ANNOT_WIDGET if self._form:
                self._enter(self._value(annotation), annotation)
            case raw.FPDF_ANNOT_WIDGET:
                self._enter(_string(raw.FPDFAnnot_GetStringValue, annotation, b"V"), annotation)
            case raw.FPDF_ANNOT_FREETEXT | raw.FPDF_ANNOT_CARET if text := _contents(annotation):
                self._enter(text, annotation)
            case raw.FPDF_ANNOT_FREETEXT | raw.FPDF_ANNOT_STAMP | raw.FPDF_ANNOT_SQUARE:
                self._drawn.add(index)
            case raw.FPDF_ANNOT_STRIKEOUT:
                self.strike_outs += list(_quads(annotation)) or [_rect(annotation)]
            case raw.FPDF_ANNOT_LINE:
                start, end = raw.FS_POINTF(), raw.FS_POINTF()
                if raw.FPDFAnnot_GetLine(annotation, start, end):
                    self.strokes.append(Stroke((start.x, start.y), (end.x, end.y)))
            case raw.FPDF_ANNOT_INK:
                for path in range(raw.FPDFAnnot_GetInkListCount(annotation)):
                    self.strokes += strokes_along(_points(raw.FPDFAnnot_GetInkListPath, annotation, path))
            case raw.FPDF_ANNOT_POLYLINE:
                self.strokes += strokes_along(_points(raw.FPDFAnnot_GetVertices, annotation))
            case raw.FPDF_ANNOT_FILEATTACHMENT:
                self.has_attachment = True

    def _enter(self, text: str, annotation: Any) -> None:
        rect = _rect(annotation)
        if text.strip() and rect.within(Rect(*self._page.get_bbox())).area:
            self.entries.append(Entry(text.strip(), rect))

    def _value(self, widget: Any) -> str:
        field = self._form, widget
        match raw.FPDFAnnot_GetFormFieldType(*field):
            case raw.FPDF_FORMFIELD_CHECKBOX | raw.FPDF_FORMFIELD_RADIOBUTTON:
                return _TICKED if raw.FPDFAnnot_IsChecked(*field) else _UNTICKED
            case raw.FPDF_FORMFIELD_COMBOBOX | raw.FPDF_FORMFIELD_LISTBOX:
                # The value may be a code, for which the page shows a label.
                options = range(raw.FPDFAnnot_GetOptionCount(*field))
                chosen = [option for option in options if raw.FPDFAnnot_IsOptionSelected(*field, option)]
                labels = ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, *field, option) for option in chosen)
                return labels or _string(raw.FPDFAnnot_GetFormFieldValue, *field)
            case raw.FPDF_FORMFIELD_TEXTFIELD if not raw.FPDFAnnot_GetFormFieldFlags(*field) & _PASSWORD:
                return _string(raw.FPDFAnnot_GetFormFieldValue, *field)
            case -1:  # a field that the form's own list has lost, as when files are merged
                return _string(raw.FPDFAnnot_GetStringValue, widget, b"V")
        return ""


def _contents(annotation: Any) -> str:
    if plain := _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents").strip():
        return plain
    rich = _string(raw.FPDFAnnot_GetStringValue, annotation, b"RC")
    return html.unescape(_TAG.sub("", _BLOCK_END.sub("\n", rich))).strip()


def _string(ask: Callable[..., int], *arguments: Any) -> str:
    size = ask(*arguments, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    ask(*arguments, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "replace")


def _points(ask: Callable[..., int], *arguments: Any) -> list[Point]:
    points = (raw.FS_POINTF * ask(*arguments, None, 0))()
    ask(*arguments, points, len(points))
    return [(point.x, point.y) for point in points]


def _rect(annotation: Any) -> Rect:
    raw.FPDFAnnot_GetRect(annotation, rect := raw.FS_RECTF())
    return Rect.around([(rect.left, rect.bottom), (rect.right, rect.top)])


def _quads(annotation: Any) -> Iterator[Rect]:
    for place in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
        raw.FPDFAnnot_GetAttachmentPoints(annotation, place, quad := raw.FS_QUADPOINTSF())
        yield Rect.around([(quad.x1, quad.y1), (quad.x2, quad.y2), (quad.x3, quad.y3), (quad.x4, quad.y4)])
