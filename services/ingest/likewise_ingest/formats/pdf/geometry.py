"""Where text lies. A page's points run right and up, and a frame turns them to run along the text and down."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, Self

from likewise_ingest.paragraphs import Box

Point = tuple[float, float]

# In ems, the size of the type: how far it reaches above and below its baseline.
ASCENT, DESCENT = 0.85, 0.25
MIDDLE = (ASCENT - DESCENT) / 2


class Stroke(NamedTuple):
    start: Point
    end: Point


class Rect(NamedTuple):
    """In a page's points."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Rect":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs), min(ys), max(xs), max(ys))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def area(self) -> float:
        return max(0, self.width) * max(0, self.height)

    @property
    def corners(self) -> list[Point]:
        return [(self.left, self.bottom), (self.right, self.bottom), (self.right, self.top), (self.left, self.top)]

    def within(self, other: "Rect") -> "Rect":
        left, bottom = max(self.left, other.left), max(self.bottom, other.bottom)
        return Rect(left, bottom, min(self.right, other.right), min(self.top, other.top))

    def holds(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top


class Frame(NamedTuple):
    """The way that text runs. Script that runs right to left is mirrored, so that its lines begin on the left too."""

    degrees: float  # anticlockwise
    cos: float
    sin: float
    mirror: int = 1

    @classmethod
    def at(cls, degrees: float) -> "Frame":
        angle = math.radians(degrees % 360)
        return cls(degrees % 360, math.cos(angle), math.sin(angle))

    def place(self, x: float, y: float) -> Point:
        """How far along and how far down a point of the page is."""
        return self.mirror * (x * self.cos + y * self.sin), x * self.sin - y * self.cos

    def point(self, along: float, down: float) -> Point:
        along *= self.mirror
        return along * self.cos + down * self.sin, along * self.sin - down * self.cos

    def extent(self, rect: Rect) -> tuple[float, float, float, float]:
        """The left, top, right and bottom of a rectangle, for one who reads this way."""
        return Rect.around(self.place(*corner) for corner in rect.corners)

    def is_near(self, other: "Frame") -> bool:
        return self.cos * other.cos + self.sin * other.sin > 0.9


UPRIGHT = Frame.at(0)


class Sheet(NamedTuple):
    """A page as it is shown."""

    number: int  # from 1
    bounds: Rect
    rotation: int = 0  # clockwise

    def box(self, rect: Rect) -> Box:
        page = self.bounds
        across = (rect.left - page.left) / page.width, (rect.right - page.left) / page.width
        down = (page.top - rect.top) / page.height, (page.top - rect.bottom) / page.height
        for _ in range(self.rotation // 90):
            across, down = (1 - down[1], 1 - down[0]), across
        return Box(*[0 if edge < 0 else min(1, edge) for edge in (across[0], down[0], across[1], down[1])])

    def rect(self, box: Box) -> Rect:
        """The reverse of `box`."""
        across, down = (box.left, box.right), (box.top, box.bottom)
        for _ in range(self.rotation // 90):
            across, down = down, (1 - across[1], 1 - across[0])
        page = self.bounds
        left, right = (page.left + share * page.width for share in across)
        top, bottom = (page.top - share * page.height for share in down)
        return Rect(left, bottom, right, top)

    def degrees(self, frame: Frame) -> float:
        """The way in which a frame's text is read, on the page as it is shown."""
        return (frame.degrees - self.rotation + (180 if frame.mirror < 0 else 0)) % 360


@dataclass(slots=True)
class Run:
    """Text on one baseline, `y`, in its frame."""

    text: str
    left: float
    right: float
    y: float
    size: float
    is_bold: bool
    frame: Frame

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def centre(self) -> Point:
        """On the page."""
        return self.frame.point((self.left + self.right) / 2, self.y - MIDDLE * self.size)

    def is_level_with(self, other: "Run") -> bool:
        return abs(self.y - other.y) < 0.6 * max(self.size, other.size)

    def rect(self, left: float, right: float, y: float) -> Rect:
        """Around a stretch of its type, on the page."""
        top, bottom, point = y - ASCENT * self.size, y + DESCENT * self.size, self.frame.point
        if self.frame is UPRIGHT:
            return Rect(left, -bottom, right, -top)
        return Rect.around([point(left, top), point(right, top), point(left, bottom), point(right, bottom)])


@dataclass(slots=True)
class Word(Run):
    """Or any part of one. A word that is struck out or hidden has no text, but keeps its room in the line."""

    is_spaced: bool = True  # from the word before
    is_entry: bool = False  # in a form

    def letters(self) -> list["Word"]:
        step = self.width / max(1, len(self.text))
        return [
            replace(self, text=letter, left=left, right=left + step, is_spaced=self.is_spaced and place == 0)
            for place, letter in enumerate(self.text)
            for left in [self.left + place * step]
        ]

    def without(self, is_gone: Callable[["Word"], bool]) -> list["Word"]:
        """What is left of it when these letters have lost their text."""
        letters = self.letters()
        for letter in letters:
            letter.text = "" if is_gone(letter) else letter.text
        kept = "".join(letter.text for letter in letters)
        # A line or a box that a hand drew may stop a letter short.
        if self.text.isalpha() and len(self.text) > 3 and len(kept) == 1:
            return [replace(self, text="")]
        return [self] if kept == self.text else letters

    def in_frame(self, frame: Frame) -> Self:
        """For a frame that runs nearly the same way."""
        left, y = frame.place(*self.frame.point(self.left, self.y))
        return replace(self, left=left, right=left + self.width, y=y, frame=frame)


def rows(words: Iterable[Word]) -> Iterator[list[Word]]:
    """Words that follow one another on the same level."""
    row: list[Word] = []
    for word in words:
        if row and word.y != row[-1].y and not (word.is_level_with(row[0]) or word.is_level_with(row[-1])):
            yield row
            row = []
        row.append(word)
    if row:
        yield row


def by_frame(words: list[Word]) -> list[list[Word]]:
    """The frame with most text comes first."""
    frames: dict[Frame, list[Word]] = {}
    for frame, group in groupby(words, attrgetter("frame")):
        frames.setdefault(frame, []).extend(group)
    return sorted(frames.values(), key=text_length, reverse=True)


def text_length(words: list[Word]) -> int:
    return sum([len(word.text) for word in words])
