"""How a run looks and what a paragraph is, once the styles that they inherit from are applied."""

from functools import cache
from typing import NamedTuple

from likewise_ingest.formats.archive import Element, whole_number
from likewise_ingest.formats.runs import Look, Shift, shift_by
from likewise_ingest.formats.symbols import symbol_font

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VALUE = W + "val"

Children = dict[str, Element]  # by name

# Each is switched over by a character style, so that bold within a bold paragraph is not bold.
_TOGGLES = ("b", "strike", "vanish")
_SETTINGS = {W + name: name for name in (*_TOGGLES, "dstrike", "position", "rFonts", "rStyle", "vertAlign")}
_OFF = ("0", "false", "off")
_ALIGNMENTS: dict[str, Shift] = {"superscript": "raised", "subscript": "lowered"}
_BODY_LEVEL = "9"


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
        elif name:
            settings[name] = setting.get(VALUE, "")
    return settings


def _is_on(settings: dict[str, str], name: str) -> bool:
    return settings.get(name, "0") not in _OFF


def _half_points(length: str) -> int:
    """Strict files give a length with its unit."""
    return 2 * whole_number(length[:-2].partition(".")[0]) if length.endswith("pt") else whole_number(length)
