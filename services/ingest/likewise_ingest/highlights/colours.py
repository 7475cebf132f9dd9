"""Colours by their plain names."""

import colorsys
from typing import NamedTuple

GREY = "grey"


class Pen(NamedTuple):
    tint: str  # hexadecimal, and light enough to read through
    in_word: str


# Word's highlighter has no other colours that leave text legible, and it cannot wipe off any but its own.
PENS = {
    "yellow": Pen("FFF066", "yellow"),
    "green": Pen("9CF09C", "green"),
    "turquoise": Pen("8CEBF0", "cyan"),
    "pink": Pen("FFADE4", "magenta"),
    GREY: Pen("D0D0D0", "lightGray"),
    "red": Pen("FF9C94", "red"),
}

# Each name holds up to this many degrees of the colour wheel.
_HUES = {15: "red", 41: "orange", 70: "yellow", 165: "green", 195: "turquoise", 255: "blue", 290: "purple", 345: "pink"}
_FAINTEST = 20  # the least difference between a colour's channels, of 255
_DARK = 150


def colour_name(red: int, green: int, blue: int) -> str:
    """From channels of 0 to 255."""
    brightest = max(red, green, blue)
    if brightest - min(red, green, blue) < _FAINTEST:
        return GREY
    hue = 360 * colorsys.rgb_to_hsv(red, green, blue)[0]
    name = next((name for end, name in _HUES.items() if hue < end), "red")
    return f"dark {name}" if brightest < _DARK else name
