"""A picture of a page to its lines of words, by RapidOCR's two models: one finds lines, and one reads them."""

import math
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from itertools import groupby
from typing import Any, NamedTuple

import cv2
import numpy as np
from rapidocr import RapidOCR

from likewise_ingest.formats.pdf.geometry import Frame, Rect, Stroke
from likewise_ingest.scans.findings import FoundLine, FoundWord, encoded
from likewise_ingest.scans.ink import LineInk, rules
from likewise_ingest.scans.order import in_order

# Lines are found in a smaller copy of the page, and read in the full one.
_FINDING_PIXELS = 1280
_EM = 0.72  # of the height of a line's outline
_LETTER_REACH = 0.35  # ems to each side of where the recognizer sees a letter
_SAMPLES, _SAMPLE_WIDTH = 4, 10  # the lines, and how many heights of each, that tell which way is up
_WORD = re.compile(r"[^\s。！？]+[。！？]?|[。！？]")


class _Outline(NamedTuple):
    """Around a line, in pixels, with y running up as a page's does."""

    x: float
    y: float
    length: float
    height: float
    degrees: float


def recognize(grey: np.ndarray, bounds: Rect) -> str:
    """`bounds` is the part of the page that the pixels show. It may be turned or skewed."""
    picture = cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR)
    lines: list[FoundLine] = []
    for degrees, outlines in _directions(_outlines(picture)):
        if _is_upside_down(picture, outlines):
            degrees, outlines = degrees + 180, [_reversed(outline) for outline in outlines]
        lines += in_order([_line(picture, outline, Frame.at(degrees), bounds) for outline in outlines])
    scale = bounds.width / grey.shape[1]
    strokes = [
        Stroke(*((bounds.left + scale * x, bounds.bottom + scale * y) for x, y in ends))
        for ends in (rules(grey, Frame.at(lines[0].degrees)) if lines else ())
    ]
    return encoded(lines, strokes)


@cache
def _engine() -> Any:
    cv2.setNumThreads(1)
    models = files("rapidocr") / "models"
    return RapidOCR(
        params={
            # Given no path, it would download a model that it finds missing or changed.
            "Det.model_path": str(models / "PP-OCRv6_det_small.onnx"),
            "Rec.model_path": str(models / "PP-OCRv6_rec_small.onnx"),
            "Det.limit_side_len": 32,
            "Rec.rec_batch_num": 1,  # a batch is padded to its longest line
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Global.return_word_box": True,
            "Global.log_level": "critical",
            # Pages run side by side instead.
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )


def _outlines(picture: np.ndarray) -> list[_Outline]:
    height, width = picture.shape[:2]
    # A long receipt is narrow, and would lose its letters if it were shrunk by its length.
    scale = min(1, 0.87 * _FINDING_PIXELS / math.sqrt(height * width))
    small = cv2.resize(
        picture, (max(1, round(width * scale)), max(1, round(height * scale))), interpolation=cv2.INTER_AREA
    )
    # A line at the very edge is not found.
    small = cv2.copyMakeBorder(small, 16, 16, 16, 16, cv2.BORDER_CONSTANT, value=[float(np.median(small))] * 3)
    boxes = _engine()(small, use_cls=False, use_rec=False).boxes
    outlines = []
    for box in [] if boxes is None else boxes:
        corners = (np.array(box, float) - 16) / scale * [1, -1] + [0, height]
        short, long = sorted([corners[1] - corners[0], corners[2] - corners[1]], key=lambda side: math.hypot(*side))
        degrees = math.degrees(math.atan2(long[1], long[0]))
        x, y = corners.mean(axis=0).tolist()
        outlines.append(_Outline(x, y, math.hypot(*long), math.hypot(*short), degrees))
    return [outline for outline in outlines if outline.height >= 1]


def _directions(outlines: list[_Outline]) -> Iterator[tuple[float, list[_Outline]]]:
    """The lines that run the page's main way, and then those that run each other way."""
    while outlines:
        by_length = sorted(outlines, key=lambda outline: -outline.length / outline.height)
        longest = by_length[0].degrees
        like, others = [], []
        for outline in by_length:
            turn = (outline.degrees - longest + 90) % 180 - 90
            if abs(turn) < 20:
                like.append(outline._replace(degrees=longest + turn))
            elif outline.length < 2.2 * outline.height:  # a letter or two, whose outline does not tell
                is_across = abs(turn) > 45
                length, height = (outline.height, outline.length) if is_across else (outline.length, outline.height)
                like.append(outline._replace(length=length, height=height, degrees=longest))
            else:
                others.append(outline)
        yield float(np.average([o.degrees for o in like], weights=[o.length**2 for o in like])), like
        outlines = others


def _is_upside_down(picture: np.ndarray, outlines: list[_Outline]) -> bool:
    samples = [o._replace(length=min(o.length, _SAMPLE_WIDTH * o.height)) for o in outlines[:_SAMPLES]]

    def letters_read(tried: list[_Outline]) -> float:
        found = _engine().recognize_txt([_cut_out(picture, outline) for outline in tried])
        return float(sum(len(text) * score**4 for text, score in zip(found.txts, found.scores, strict=True)))

    return letters_read([_reversed(outline) for outline in samples]) > letters_read(samples)


def _reversed(outline: _Outline) -> _Outline:
    return outline._replace(degrees=outline.degrees + 180)


def _cut_out(picture: np.ndarray, outline: _Outline) -> np.ndarray:
    matrix = cv2.getRotationMatrix2D((outline.x, len(picture) - outline.y), -outline.degrees, 1)
    matrix[0, 2] += outline.length / 2 - outline.x
    matrix[1, 2] += outline.height / 2 - (len(picture) - outline.y)
    size = max(1, round(outline.length)), max(1, round(outline.height))
    return cv2.warpAffine(picture, matrix, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _line(picture: np.ndarray, outline: _Outline, frame: Frame, bounds: Rect) -> FoundLine:
    cut_out = _cut_out(picture, outline)
    found = _engine().recognize_txt([cut_out])
    text, places = found.txts[0], found.word_results[0]
    # The recognizer steps along the line, and tells at which step it saw each letter but the spaces.
    centres = [outline.length * (step + 0.5) / places.line_txt_len for word in places.word_cols for step in word]
    scale, em = bounds.width / picture.shape[1], _EM * outline.height
    middle, down = frame.place(bounds.left + scale * outline.x, bounds.bottom + scale * outline.y)
    left, right = middle - scale * outline.length / 2, middle + scale * outline.length / 2
    words = [
        word._replace(left=left + scale * word.left, right=left + scale * word.right)
        for word in _words(text, centres, LineInk(cut_out[:, :, 0], em), em)
    ]
    return FoundLine(frame.degrees, left, right, down + 0.3 * scale * em, scale * em, found.scores[0], words)


def _words(text: str, centres: list[float], ink: LineInk, em: float) -> Iterator[FoundWord]:
    struck, raised = ink.struck(centres), ink.raised("".join(text.split()), centres)
    start = 0
    for word in _WORD.finditer(text):
        is_spaced = not word.start() or text[word.start() - 1].isspace()
        kinds = [(place in struck, place in raised) for place in range(start, start + len(word[0]))]
        rest = word[0]
        for (is_struck, is_raised), group in groupby(kinds):
            count = len(list(group))
            left, right = centres[start] - _LETTER_REACH * em, centres[start + count - 1] + _LETTER_REACH * em
            yield FoundWord(rest[:count], left, right, is_spaced, is_struck, is_raised)
            start, rest, is_spaced = start + count, rest[count:], False
