"""A page's characters to its lines."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from likewise_ingest.paragraphs import CELL_GAP

# PDFium gives a hyphen at a line's end as \x02, with no break after it.
_WORD = re.compile(r"[^\s\x02]+\x02?|\x02")
_INNER_MARK = re.compile(r"[^\W\d][\d*∗†‡]+\W")
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi$|cmbx|sfbx", re.IGNORECASE)
_LIGATURE = re.compile("[\ufb00-\ufb06]")
# TeX draws an accent as a character of its own, before the letter.
_ACCENTS = {"´": "\u0301", "`": "\u0300", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˘": "\u0306"}
_LOOSE_ACCENT = re.compile(r"([´¨ˆ˜ˇ˘]|(?<=\w)`)([aeiouıcnszgAEIOU])")
_NOTE_MARK = re.compile(r"(?:[\d*∗†‡§,–−-]|\[\w{1,4}\])+")
_BEFORE_NOTE_MARK = re.compile(r"(?:[^\W\d_]{3}|[^\W\d_][.,;:!?)”’\"]+|\d[.,;:]|[”’\"])$")
_SUPERSCRIPTS = str.maketrans("0123456789-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻")
# Distances are in ems, the size of the type.
_GUTTER = 0.8
_COLUMN_WIDTH = 9
_CELL_GAP = 2.5


@dataclass
class Line:
    """Or any part of one. `y` is the baseline, and grows down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    is_row: bool = False  # of a table
    opens_note: bool = False

    @property
    def width(self) -> float:
        return self.right - self.left

    def is_level_with(self, other: "Line") -> bool:
        return abs(self.y - other.y) < 0.6 * max(self.size, other.size)


class _Word(NamedTuple):
    line: Line
    turns: int  # sixteenths of a turn from upright
    is_spaced: bool  # from the word before


def page_lines(page: pypdfium2.PdfPage) -> list[Line]:
    """In the order that they were drawn."""
    words = list(_Characters(page).words())
    if not words:
        return []
    # Text that runs another way than the rest is a stamp in the margin, a watermark, or the label of an axis.
    turns = Counter(word.turns for word in words).most_common(1)[0][0]
    pieces = list(_pieces([word for word in words if word.turns == turns]))
    columns = _column_edges(pieces)
    rows: list[list[Line]] = []
    for piece in pieces:
        piece.text = _spelt_out(piece.text)
        opens_column = any(-piece.size < piece.left - edge < 3 * piece.size for edge in columns)
        if (
            rows
            and _follows(rows[-1][-1], piece)
            and not (opens_column and rows[-1][0].left < piece.left - 4 * piece.size)
        ):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    return [line for row in rows for line in _row_lines(row) if line.text]


def _row_lines(row: list[Line]) -> list[Line]:
    """Pieces side by side are a table's cells, a heading that runs into its paragraph, or just loosely set words."""
    if len(row) == 1:
        return row
    first, second = row[:2]
    if len(row) == 2 and first.is_bold and not second.is_bold and second.left - first.right < _CELL_GAP * first.size:
        is_titled = first.text[-1:].isalpha() and len(first.text) > 3 and second.text[:1].isupper()
        if is_titled:
            return row
    figures = sum(not any(map(str.isalpha, piece.text)) for piece in row[1:])
    # The first gap may only follow an item's number or bullet.
    cells = row if len(first.text) > 6 or len(row) > 2 else []
    is_row = figures >= 2 or any(right.left - left.right > _CELL_GAP * left.size for left, right in pairwise(cells))
    # Justified text has the same gap between all its words.
    gaps = [right.left - left.right for left, right in pairwise(row)]
    is_even = len(gaps) > 1 and max(gaps) - min(gaps) < 0.05 * first.size
    is_row = is_row and not (is_even and any(piece.text.islower() for piece in row))
    line = _merged(row, (CELL_GAP if is_row else " ").join(piece.text for piece in row))
    line.is_row = is_row
    return [line]


class _Characters:
    """Asks PDFium about the ends of each word alone, which is several times faster than about every character."""

    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self._owner = page.get_textpage()
        self._page = self._owner.raw
        self._bounds = page.get_bbox()
        codes = [raw.FPDFText_GetUnicode(self._page, index) for index in range(self._owner.count_chars())]
        self._text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._matrix, self._box, self._font = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.create_string_buffer(128)
        self._x, self._y = ctypes.c_double(), ctypes.c_double()

    def words(self) -> Iterator[_Word]:
        for match in _WORD.finditer(self._text):
            start, end = match.span()
            # PDFium also breaks the line around raised and lowered characters.
            is_spaced = self._text[start - 1] not in "\r\n" or self._text[start - 3 : start - 2] == " "
            size = self._size(start)
            cuts = [start, end]
            if _INNER_MARK.search(match[0]) or abs(self._size(end - 1) - size) > 0.1 * size:
                sizes = [self._size(index) for index in range(start, end)]
                cuts[1:1] = (at for at, (a, b) in enumerate(pairwise(sizes), start + 1) if abs(a - b) > 0.1 * size)
            for first, last in pairwise(cuts):
                word = self._word(first, last, is_spaced and first == start)
                # Each half of a spread may hold the other's text too, beyond its edge.
                left, bottom, right, top = self._bounds
                if left - size <= self._x.value <= right and bottom - size <= self._y.value <= top:
                    yield word

    def _size(self, index: int) -> float:
        matrix = self._matrix
        raw.FPDFText_GetMatrix(self._page, index, matrix)
        return max(0.1, abs(raw.FPDFText_GetFontSize(self._page, index)) * math.hypot(matrix.c, matrix.d))

    def _word(self, start: int, end: int, is_spaced: bool) -> _Word:
        size, box = self._size(start), self._box
        turns = round(math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 8)) % 16
        raw.FPDFText_GetCharOrigin(self._page, start, self._x, self._y)
        raw.FPDFText_GetLooseCharBox(self._page, end - 1, box)
        x, y = self._x.value, self._y.value
        upright = ((x, box.right, -y), (y, box.top, x), (-x, -box.left, y), (-y, -box.bottom, -x))
        left, right, down = upright[turns // 4]
        self._font.value = b""
        raw.FPDFText_GetFontInfo(self._page, start, self._font, len(self._font), None)
        is_bold = bool(_BOLD.search(self._font.value))
        return _Word(
            Line(self._text[start:end], min(left, right), max(left, right), down, size, is_bold), turns, is_spaced
        )


def _pieces(words: list[_Word]) -> Iterator[Line]:
    """Runs of words with no wide gap between them."""
    run: list[Line] = []
    text, largest = "", words[0].line
    for word, _, is_spaced in words:
        gap = word.left - run[-1].right if run else 0
        is_near = word.is_level_with(largest) and gap > -1.5 * word.size if run else True
        if not is_near or gap > _GUTTER * max(word.size, largest.size):
            yield _merged(run, text)
            run, text = [], ""
        if len(run) == 1 and _is_raised(run[0], word) and _NOTE_MARK.fullmatch(text) and word.text[0].isupper():
            text, run[0].opens_note = "", True
        if not run or word.size > largest.size:
            largest = word
        if _is_raised(word, largest) and _NOTE_MARK.fullmatch(word.text):
            # After a word or a stop it points to a note. After a number or a symbol it is a power.
            is_note = word.text[0] == "[" or _BEFORE_NOTE_MARK.search(text[-8:].rstrip())
            text += "" if is_note else word.text.translate(_SUPERSCRIPTS)
        else:
            text += " " * bool(text and (is_spaced or gap > 0.15 * largest.size)) + word.text
        run.append(word)
    yield _merged(run, text)


def _is_raised(word: Line, beside: Line) -> bool:
    return word.size < 0.85 * beside.size and word.y < beside.y - 0.2 * beside.size


def _merged(parts: list[Line], text: str) -> Line:
    lengths: Counter[float] = Counter()
    for part in parts:
        lengths[part.size] += len(part.text)
    size = max(lengths, key=lambda size: lengths[size] * size**2)
    y = next(part.y for part in parts if part.size == size)
    is_bold = all(part.is_bold or not any(map(str.isalpha, part.text)) for part in parts)
    is_bold = is_bold and any(part.is_bold for part in parts)
    left, right = min(part.left for part in parts), max(part.right for part in parts)
    return Line(text, left, right, y, size, is_bold, opens_note=parts[0].opens_note)


def _follows(line: Line, piece: Line) -> bool:
    return line.is_level_with(piece) and piece.left > line.left


def _column_edges(pieces: list[Line]) -> list[float]:
    """Where columns begin, on a page that is drawn row by row across them. A table's cells are narrower."""
    lefts = [
        right.left
        for left, right in pairwise(pieces)
        if _follows(left, right) and min(left.width, right.width) > _COLUMN_WIDTH * right.size
    ]
    return [edge for edge, count in Counter(map(round, lefts)).items() if count >= 3]


def _spelt_out(text: str) -> str:
    if text.isascii():
        return text.replace("\x02", "-")
    # Characters beyond the first plane come as two halves.
    text = text.replace("\x02", "-").encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _LOOSE_ACCENT.sub(lambda match: match[2].replace("ı", "i") + _ACCENTS[match[1]], text)
    return unicodedata.normalize("NFC", _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text))
