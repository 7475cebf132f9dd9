"""How a run looks and what a paragraph is, once the styles that they inherit from are applied."""

import re
from functools import cache
from typing import NamedTuple

from likewise_ingest.formats.archive import Element, whole_number
from likewise_ingest.formats.runs import Look, Shift, shift_by
from likewise_ingest.formats.symbols import symbol_font
from likewise_ingest.highlights.colours import GREY, PENS, colour_name

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VALUE = W + "val"

Children = dict[str, Element]  # by name

# Each is switched over by a character style, so that bold within a bold paragraph is not bold.
_TOGGLES = ("b", "strike", "vanish")
_SETTINGS = {
    W + name: name for name in (*_TOGGLES, "dstrike", "highlight", "position", "rFonts", "rStyle", "shd", "vertAlign")
}
_OFF = ("0", "false", "off")
_ALIGNMENTS: dict[str, Shift] = {"superscript": "raised", "subscript": "lowered"}
_BODY_LEVEL = "9"
_COLOUR = re.compile("[0-9A-Fa-f]{6}")
# White marks nothing, and black blots out.
HIGHLIGHTS = {pen.in_word: name for name, pen in PENS.items()} | {
    "blue": "blue",
    "darkBlue": "dark blue",
    "darkCyan": "dark turquoise",
    "darkGray": "dark grey",
    "darkGreen": "dark green",
    "darkMagenta": "dark pink",
    "darkRed": "dark red",
    "darkYellow": "dark yellow",
}


class ParagraphStyle(NamedTuple):
    ids: list[str]  # its own, and of those that it is based on
    names: list[str]
    outline_level: str | None
    list_id: str | None
    list_level: str | None


class Styles:
    def __init__(self, styles: Element | None) -> None:
        found = [] if styles is None else styles.findall(W + "style")
        self._by_id = {style.get(W + "styleId"): style for style in found}
        defaults = {style.get(W + "type"): style for style in found if style.get(W + "default", "0") not in _OFF}
        self.default: str = defaults.get("paragraph", {}).get(W + "styleId", "")
        self._base = _settings(None if styles is None else styles.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
        self.paragraph = cache(self._paragraph)
        self._look = cache(self._combined)

    def look(self, paragraph_style: str, properties: Element | None) -> Look:
        """Of a run with these properties of its own."""
        return self._look(paragraph_style, tuple(_settings(properties).items()))

    def _paragraph(self, style_id: str) -> ParagraphStyle:
        chain = self._chain(style_id)

        def inherited(*path: str) -> str | None:
            return next((found for style in chain if (found := value(style, "pPr", *path)) is not None), None)

        return ParagraphStyle(
            [style.get(W + "styleId") for style in chain],
            [value(style, "name") or "" for style in chain],
            inherited("outlineLvl"),
            inherited("numPr", "numId"),
            inherited("numPr", "ilvl"),
        )

    def _combined(self, paragraph_style: str, own_settings: tuple[tuple[str, str], ...]) -> Look:
        own = dict(own_settings)
        of_paragraph, of_run = self._inherited(paragraph_style), self._inherited(own.get("rStyle"))
        settings = self._base | of_paragraph | of_run
        for name in _TOGGLES:
            if _is_on(of_paragraph, name):
                settings[name] = "0" if _is_on(of_run, name) else "1"
        settings |= own
        shift = shift_by(_half_points(settings.get("position", "")))
        return Look(
            is_hidden=_is_on(settings, "vanish"),
            is_struck=_is_on(settings, "strike") or _is_on(settings, "dstrike"),
            is_bold=_is_on(settings, "b"),
            shift=_ALIGNMENTS.get(settings.get("vertAlign", ""), shift),
            font=symbol_font(settings.get("rFonts", "")),
            highlight=_highlight(of_run | own),  # that of a paragraph's style is the document's design
        )

    def _inherited(self, style_id: str | None) -> dict[str, str]:
        styles = reversed(self._chain(style_id))
        return {name: setting for style in styles for name, setting in _settings(style.find(W + "rPr")).items()}

    def _chain(self, style_id: str | None) -> list[Element]:
        chain: list[Element] = []
        while style_id and style_id in self._by_id and len(chain) < 20:  # they may be based on one another in a circle
            chain.append(self._by_id[style_id])
            style_id = value(chain[-1], "basedOn")
        return chain


def is_in_outline(level: str | None) -> bool:
    return level not in (None, _BODY_LEVEL)


def value(element: Element | None, *path: str) -> str | None:
    """The value of the element at this path below, which is empty if it has none, and None if it is not there."""
    for name in path:
        element = None if element is None else next(element.iterchildren(W + name), None)
    return None if element is None else str(element.get(VALUE, ""))


def children(element: Element | None) -> Children:
    return {} if element is None else {child.tag[len(W) :]: child for child in element}


def is_set(element: Element | None, *path: str) -> bool:
    return value(element, *path) not in (None, *_OFF)


def _settings(properties: Element | None) -> dict[str, str]:
    settings = {}
    for setting in () if properties is None else properties:
        name = _SETTINGS.get(setting.tag)
        if name == "rFonts":
            if font := setting.get(W + "asciiTheme") or setting.get(W + "ascii") or setting.get(W + "hAnsi"):
                settings[name] = font
        elif name == "shd":
            settings[name] = setting.get(W + ("color" if setting.get(VALUE) == "solid" else "fill"), "")
        elif name:
            settings[name] = setting.get(VALUE, "")
    return settings


def _highlight(settings: dict[str, str]) -> str:
    if name := HIGHLIGHTS.get(settings.get("highlight", "")):
        return name
    if not _COLOUR.fullmatch(shading := settings.get("shd", "")):
        return ""
    name = colour_name(*bytes.fromhex(shading))
    # Text that was pasted from the web brings a white or grey ground with it, and a dark one is a banner's.
    return "" if name == GREY or name.startswith("dark") else name


def _is_on(settings: dict[str, str], name: str) -> bool:
    return settings.get(name, "0") not in _OFF


def _half_points(length: str) -> int:
    """Strict files give a length with its unit."""
    return 2 * whole_number(length[:-2].partition(".")[0]) if length.endswith("pt") else whole_number(length)
