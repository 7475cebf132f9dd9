"""A page's characters to its words, as PDFium finds them."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from likewise_ingest.formats.pdf.directions import RIGHT_TO_LEFT, with_vertical_turned
from likewise_ingest.formats.pdf.geometry import UPRIGHT, Frame, Rect, Word
from likewise_ingest.formats.symbols import in_font, symbol_font

# PDFium gives a hyphen at a line's end as \x02, with no break after it.
_WORD = re.compile(r"[^\s\x02。！？]+[\x02。！？]?|[\x02。！？]")
# What may be raised or lowered inside a word whose ends are level.
_INNER_MARK = re.compile(r".[\d*∗†‡].|^\w{2,4}[^\w\x02]")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_PRIVATE = re.compile("[\uf020-\uf0ff]")
_SHIFT = 0.07  # ems off the baseline, from which text is raised or lowered
_SKEW = 11  # degrees, up to which text counts as straight


class Style(NamedTuple):
    """What the characters that one operator draws have in common."""

    source: Any  # PDFium's text object
    address: int
    size: float
    is_bold: bool
    frame: Frame
    symbols: str  # the font, if it is one that draws other signs than it names
    mode: int  # whether they are filled, stroked or not painted at all


@dataclass(slots=True, kw_only=True)
class TypedWord(Word):
    characters: "Characters"
    start: int
    style: Style

    def letters(self) -> list[Word]:
        indexes = range(self.start, self.start + len(self.text))
        return [self.characters.word(index, index + 1, self.is_spaced and index == self.start) for index in indexes]


def typed_words(page: pypdfium2.PdfPage) -> list[Word]:
    """In the order that they were drawn, one direction after another. Leaves the page unturned."""
    words = _words_turned(page, 0)
    turns = sorted({int(word.frame.degrees) for word in words} & {90, 180, 270})
    if turns:
        # PDFium sorts a line from left to right as the page is shown, so each direction is read with itself upright.
        words = [word for word in words if word.frame.degrees not in turns]
        for degrees in turns:
            words += [word for word in _words_turned(page, degrees) if word.frame.degrees == degrees]
        page.set_rotation(0)
    return words


def _words_turned(page: pypdfium2.PdfPage, degrees: int) -> list[Word]:
    page.set_rotation(degrees)
    return with_vertical_turned(list(Characters(page).words()))


class Characters:
    """Asks PDFium about the ends of each word alone, which is several times faster than about every character."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._owner = page.get_textpage()
        self._page = self._owner.raw
        self._bounds = Rect(*page.get_bbox())
        self._text = self._whole_text()
        self._styles: dict[int, Style] = {}
        self._matrix, self._box, self._font = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()

    def words(self) -> Iterator[Word]:
        text, (left, bottom, right, top) = self._text, self._bounds
        has_right_to_left = RIGHT_TO_LEFT.search(text)
        for match in _WORD.finditer(text):
            start, end = match.span()
            # PDFium also breaks the line around raised and lowered characters.
            is_spaced = text[start - 1] not in "\r\n\x02。！？" or text[max(0, start - 3) : start] == " \r\n"
            word = self.word(start, end, is_spaced)
            is_backward = has_right_to_left and RIGHT_TO_LEFT.search(word.text)
            for part in word.letters() if is_backward else self._level_parts(word):
                # Each half of a spread may hold the other's text too, beyond its edge.
                x, y = (part.left, -part.y) if part.frame is UPRIGHT else part.frame.point(part.left, part.y)
                if left - part.size <= x <= right and bottom - part.size <= y <= top:
                    yield part

    def word(self, start: int, end: int, is_spaced: bool) -> TypedWord:
        style, box = self._style(start), self._box
        frame = style.frame
        left, y = self._origin(start, frame)
        raw.FPDFText_GetLooseCharBox(self._page, end - 1, box)
        right = box.right if frame is UPRIGHT else frame.extent(Rect(box.left, box.bottom, box.right, box.top))[2]
        if right < left:
            left, right = right, left
        text = self._text[start:end]
        if style.symbols:
            text = _PRIVATE.sub(lambda sign: in_font(sign[0], style.symbols), text)
        return TypedWord(
            text, left, right, y, style.size, style.is_bold, frame, is_spaced, characters=self, start=start, style=style
        )

    def _whole_text(self) -> str:
        """With each character at its own index. PDFium's quick way leaves some out, and masks others."""
        count = self._owner.count_chars()
        buffer = (ctypes.c_ushort * (2 * count + 1))()
        length = raw.FPDFText_GetText(self._page, 0, count, buffer) - 1
        text = bytes(buffer)[: 2 * max(0, length)].decode("utf-16-le", "surrogatepass")
        if length == len(text) == count:
            return re.sub("\ufffe", lambda masked: self._character(masked.start()), text)
        return "".join(map(self._character, range(count)))

    def _character(self, index: int) -> str:
        code = raw.FPDFText_GetUnicode(self._page, index)
        return chr(code) if code <= 0x10FFFF else "\ufffd"

    def _level_parts(self, word: TypedWord) -> list[TypedWord]:
        start, end, shift = word.start, word.start + len(word.text), _SHIFT * word.size
        if end - start == 1:
            return [word]
        is_plain = word.text.isalpha() or not _INNER_MARK.search(word.text)
        if is_plain and abs(self._origin(end - 1, word.frame)[1] - word.y) < shift:
            return [word]
        levels = [self._origin(index, word.frame)[1] for index in range(start, end)]
        cuts = [at for at, (before, level) in enumerate(pairwise(levels), start + 1) if abs(level - before) > shift]
        if not cuts:
            return [word]
        return [self.word(at, to, word.is_spaced and at == start) for at, to in pairwise([start, *cuts, end])]

    def _origin(self, index: int, frame: Frame) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._page, index, self._x, self._y)
        return (self._x.value, -self._y.value) if frame is UPRIGHT else frame.place(self._x.value, self._y.value)

    def _style(self, index: int) -> Style:
        source = raw.FPDFText_GetTextObject(self._page, index)
        address = ctypes.addressof(source.contents) if source else 0
        if style := self._styles.get(address):
            return style
        matrix, font = self._matrix, self._font
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        size = raw.FPDFText_GetFontSize(self._page, index)
        font.value = b""
        raw.FPDFText_GetFontInfo(self._page, index, font, len(font), None)
        mode = raw.FPDFTextObj_GetTextRenderMode(source)
        # A font that has no bold face is made bold with an outline.
        is_bold = mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE or bool(_BOLD.search(font.value))
        degrees = math.degrees(math.atan2(matrix.b * size, matrix.a * size))
        frame = _frame(round(degrees) if math.isfinite(degrees) else 0)
        symbols = _symbols(font.value)
        style = Style(
            source, address, max(0.1, abs(size) * math.hypot(matrix.c, matrix.d)), is_bold, frame, symbols, mode
        )
        self._styles[address] = style
        return style


@lru_cache(256)
def _symbols(font: bytes) -> str:
    return symbol_font(font.decode("latin-1").rpartition("+")[2].removesuffix("-Regular"))


@cache
def _frame(degrees: int) -> Frame:
    straight = 90 * round(degrees / 90)
    if abs(degrees - straight) > _SKEW:
        return Frame.at(degrees)
    return Frame.at(straight) if straight else UPRIGHT
