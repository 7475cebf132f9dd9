"""What the recognizer does not see in a scan: strokes through words, raised digits, and the rules of tables."""

from collections.abc import Iterator

import cv2
import numpy as np

from likewise_ingest.formats.pdf.geometry import Frame, Point

# Lengths in a line are in ems.
_STROKE_LENGTH = 1.7  # longer than any letter or dash
_RULE_SHARE = 1 / 70  # of the page's longer side


class LineInk:
    """Of a picture of one upright line."""

    def __init__(self, grey: np.ndarray, em: float) -> None:
        _, self._ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
        self._em = em

    def struck(self, centres: list[float]) -> set[int]:
        """Which of the letters at these places have a stroke through them."""
        height, reach = len(self._ink), max(2, round(0.16 * self._em))
        struck = set()
        for left, top, width, thickness in _runs(self._ink, round(_STROKE_LENGTH * self._em), is_across=True):
            shares = self._ink[:, left : left + width].mean(axis=1)
            middle = round(np.average(range(top, top + thickness), weights=shares[top : top + thickness] ** 8))
            # Letters reach above it and below it, with paper between them. An underline has little below it.
            beside = shares[[max(0, middle - reach), min(height - 1, middle + reach)]]
            if 0.35 * height < middle < 0.68 * height and beside.min() > 0.15 and beside.max() < 0.7:
                struck |= {place for place, centre in enumerate(centres) if left <= centre <= left + width}
        return struck

    def raised(self, letters: str, centres: list[float]) -> set[int]:
        """Which of these letters are digits above the line, or their sign."""
        if not any(map(str.isdigit, letters)):
            return set()
        left, top, width, height = cv2.connectedComponentsWithStats(self._ink)[2][1:, :4].T
        is_letter = (height > 0.3 * self._em) & (top > 0) & (top + height < len(self._ink))
        middles, feet, raised = left + width / 2, top + height, set()
        for shape in np.flatnonzero(is_letter & (height < 0.7 * self._em)):
            neighbours = np.abs(middles[is_letter] - middles[shape]).argsort()[:11]
            if np.median(feet[is_letter][neighbours]) - feet[shape] > 0.2 * self._em:
                # Two small digits may have run into one shape.
                distances = np.abs(np.array(centres) - middles[shape])
                places = {int(distances.argmin()), *np.flatnonzero(distances < width[shape] / 2).tolist()}
                raised |= {place for place in places if letters[place].isdigit() and distances[place] < self._em / 2}
        return raised | {place - 1 for place in raised if place > 1 and letters[place - 1] in "-−"}


def rules(grey: np.ndarray, frame: Frame) -> Iterator[tuple[Point, Point]]:
    """The ends of the long strokes that run with the frame or across it, in pixels, with y running up."""
    height, width = grey.shape
    along, down = np.array([frame.place(x, y) for x in (0, width) for y in (0, height)]).T
    left, top = along.min(), down.min()
    matrix = np.array(
        [[frame.cos, -frame.sin, height * frame.sin - left], [frame.sin, frame.cos, -height * frame.cos - top]]
    )
    upright = cv2.warpAffine(grey, matrix, (round(np.ptp(along)), round(np.ptp(down))), borderMode=cv2.BORDER_REPLICATE)
    ink = cv2.adaptiveThreshold(upright, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 25, 20)
    length = max(20, round(_RULE_SHARE * max(height, width)))
    for x, y, wide, high in _runs(ink, length, is_across=True):
        yield frame.point(left + x, top + y + high / 2), frame.point(left + x + wide, top + y + high / 2)
    for x, y, wide, high in _runs(ink, length, is_across=False):
        # A tall letter is no rule.
        if high > 1.5 * length:
            yield frame.point(left + x + wide / 2, top + y), frame.point(left + x + wide / 2, top + y + high)


def _runs(ink: np.ndarray, length: int, is_across: bool) -> list[list[int]]:
    """The left, top, width and height of each unbroken stroke of at least that length."""
    kernel = np.ones((1, length | 1) if is_across else (length | 1, 1), np.uint8)
    strokes = cv2.morphologyEx(ink, cv2.MORPH_OPEN, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=[0])
    found: list[list[int]] = cv2.connectedComponentsWithStats(strokes)[2][1:, :4].tolist()
    return found
