"""Text that a page holds but does not show: unpainted, tiny, covered, clipped, or in the colour of its ground.

Where things lie and what colour they have only raise a doubt. Drawing the page with and without the text settles it.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from likewise_ingest.formats.pdf.characters import Style, TypedWord
from likewise_ingest.formats.pdf.drawing import Colour, Drawing
from likewise_ingest.formats.pdf.geometry import Rect, Word
from likewise_ingest.formats.pdf.rendering import left_out, rendered

_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_OUTLINED = (raw.FPDF_TEXTRENDERMODE_STROKE, raw.FPDF_TEXTRENDERMODE_STROKE_CLIP)
_PAPER = (255, 255, 255, 255)
_TINY = 1.5  # points
# Of 255: colours closer than the first raise a doubt, and pixels closer than the second look the same.
_CLOSE, _SAME = 24, 6
_PIXELS = 1600
_LAYER = "OC\0".encode("utf-16-le")


def without_hidden(words: list[Word], drawing: Drawing, page: pypdfium2.PdfPage) -> tuple[list[Word], bool]:
    """Also whether anything was hidden."""
    count = len(words)
    words = [word for word in words if not _is_unseen(word, drawing)]
    is_any_hidden = len(words) < count
    page_bounds = Rect(*page.get_bbox())
    doubted = {id(word): word for word in _doubted(words, drawing, page_bounds)}
    if not doubted:
        return words, is_any_hidden
    rects = (word.rect(word.left - 1, word.right + 1, word.y) for word in doubted.values())
    bounds = Rect.around(corner for rect in rects for corner in rect.corners).within(page_bounds)
    if not bounds.area:
        return words, is_any_hidden
    with_text = rendered(page, bounds, _PIXELS, is_grey=False)
    with left_out(word.style.source for word in doubted.values()):
        without_text = rendered(page, bounds, _PIXELS, is_grey=False)
    shows = np.maximum(with_text, without_text) - np.minimum(with_text, without_text) > _SAME
    kept = []
    for word in words:
        parts = word.without(lambda letter: not _has_ink(letter, shows, bounds)) if id(word) in doubted else [word]
        shown = "".join(part.text for part in parts)
        # A stop or an accent may be too small to tell.
        is_hidden = sum(map(str.isalnum, shown)) < sum(map(str.isalnum, word.text))
        kept += parts if is_hidden or not shown else [word]
        is_any_hidden = is_any_hidden or is_hidden
    return kept, is_any_hidden


def is_text_layer(word: Word) -> bool:
    """Whether it is unpainted, as the text is that OCR lays over a scan."""
    return isinstance(word, TypedWord) and word.style.mode in _UNPAINTED


def _is_unseen(word: Word, drawing: Drawing) -> bool:
    if word.size < _TINY and 0 < word.width < _TINY * len(word.text) / 1.5:
        return True
    return is_text_layer(word) and not any(picture.holds(*word.centre) for picture in drawing.pictures)


def _doubted(all_words: list[Word], drawing: Drawing, bounds: Rect) -> Iterator[TypedWord]:
    words = [word for word in all_words if isinstance(word, TypedWord) and word.style.mode not in _UNPAINTED]
    # Some scanners put their text beneath the picture of the page.
    scan = max(
        (area.order for area in drawing.areas if not area.colour and area.rect.area > bounds.area / 2), default=-1
    )
    facts: dict[int, tuple[int, Colour | None, list[Rect], bool]] = {}
    for word, areas in zip(words, _areas_at(words, drawing), strict=True):
        if word.style.address not in facts:
            facts[word.style.address] = _facts(word.style, drawing)
        order, colour, clips, is_in_layer = facts[word.style.address]
        if areas and areas[-1] >= order:
            if areas[-1] != scan:
                yield word
            continue
        ground = drawing.areas[areas[-1]].colour if areas else _PAPER
        is_faint = colour and (colour[3] < _CLOSE or (ground and _are_close(colour, ground)))
        if is_faint or is_in_layer or (clips and not all(clip.holds(*word.centre) for clip in clips)):
            yield word


def _facts(style: Style, drawing: Drawing) -> tuple[int, Colour | None, list[Rect], bool]:
    """How many areas were drawn before the text, its colour, its clips, and whether a layer may switch it off."""
    _, order, matrix = drawing.texts.get(style.address, (None, len(drawing.areas), None))
    colour = drawing.colour(style.source, is_stroke=style.mode in _OUTLINED)
    return order, colour, list(drawing.clips(style.source, matrix)), _is_in_layer(style.source)


def _is_in_layer(source: Any) -> bool:
    for place in range(raw.FPDFPageObj_CountMarks(source)):
        name = (ctypes.c_ushort * 3)()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(source, place), name, len(_LAYER), ctypes.c_ulong())
        if bytes(name) == _LAYER:
            return True
    return False


def _areas_at(words: list[TypedWord], drawing: Drawing) -> list[list[int]]:
    """For each word, the areas around its centre, in the order that they were drawn."""
    found: list[list[int]] = [[] for _ in words]
    if words and drawing.areas:
        x, y = np.array([word.centre for word in words]).T
        for area in drawing.areas:
            left, bottom, right, top = area.rect
            for place in np.flatnonzero((left < x) & (x < right) & (bottom < y) & (y < top)).tolist():
                found[place].append(area.order)
    return found


def _are_close(colour: Colour, other: Colour) -> bool:
    return (
        abs(colour[0] - other[0]) < _CLOSE and abs(colour[1] - other[1]) < _CLOSE and abs(colour[2] - other[2]) < _CLOSE
    )


def _has_ink(letter: Word, shows: np.ndarray, bounds: Rect) -> bool:
    inset, scale = 0.2 * letter.width, shows.shape[1] / bounds.width
    rect = letter.rect(letter.left + inset, letter.right - inset, letter.y).within(bounds)
    # Without the top and the foot, which the lines above and below may reach.
    trim = 0.15 * letter.size if letter.text.isalnum() and rect.height > rect.width else 0
    top, bottom = (int((bounds.top - y) * scale) for y in (rect.top - trim, rect.bottom + trim))
    left, right = (int((x - bounds.left) * scale) for x in (rect.left, rect.right))
    return bool(shows[top : bottom + 1, left : right + 1].any())
