"""How text looks in an OpenDocument file, once the styles that it inherits from are applied."""

from functools import cache

from likewise_ingest.formats.archive import Element, local_name
from likewise_ingest.formats.runs import Look, Shift
from likewise_ingest.formats.symbols import symbol_font


def attributes(element: Element) -> dict[str, str]:
    """By their names alone. OpenDocument spreads them over many namespaces, and those that matter here are unique."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


class Styles:
    def __init__(self, roots: list[Element]) -> None:
        """Where the roots give two styles one name, the later counts."""
        self._styles: dict[tuple[str, str], Element] = {}
        self._fonts: dict[str | None, str] = {}
        self.lists: dict[str | None, Element] = {}
        self.outline: Element | None = None
        for element in (style for root in roots for style in root.iterfind("*/*")):
            kind, settings = local_name(element), attributes(element)
            if kind == "style":
                self._styles[settings.get("family", ""), settings.get("name", "")] = element
            elif kind == "font-face":
                self._fonts[settings.get("name")] = settings.get("font-family", "")
            elif kind == "list-style":
                self.lists[settings.get("name", "")] = element
            elif kind == "outline-style":
                self.outline = element
        self.look = cache(self._look)
        self.names = cache(self._names)

    def setting(self, paragraph_style: str, name: str) -> str | None:
        chain = map(attributes, self._chain("paragraph", paragraph_style))
        return next((settings[name] for settings in chain if name in settings), None)

    def _names(self, paragraph_style: str) -> list[str]:
        chain = self._chain("paragraph", paragraph_style)
        return [attributes(style).get("name", "").replace("_20_", " ") for style in chain]

    def _look(self, family: str, name: str, outer: Look) -> Look:
        look = outer
        for style in reversed(self._chain(family, name)):
            for properties in style.iterfind("{*}text-properties"):
                look = self._applied(attributes(properties), look)
        return look

    def _applied(self, settings: dict[str, str], look: Look) -> Look:
        lines = [settings[name] for name in ("text-line-through-style", "text-line-through-type") if name in settings]
        if lines:
            look = look._replace(is_struck="none" not in lines)
        if "display" in settings:
            look = look._replace(is_hidden=settings["display"] == "none")
        if "font-weight" in settings:
            look = look._replace(is_bold=settings["font-weight"] in ("bold", "600", "700", "800", "900"))
        if "text-position" in settings:
            look = look._replace(shift=_shift(settings["text-position"].partition(" ")[0]))
        if font := self._fonts.get(settings.get("font-name", "")) or settings.get("font-family"):
            look = look._replace(font=symbol_font(font))
        return look

    def _chain(self, family: str, name: str) -> list[Element]:
        chain: list[Element] = []
        while (family, name) in self._styles and len(chain) < 20:  # they may be based on one another in a circle
            chain.append(self._styles[family, name])
            name = attributes(chain[-1]).get("parent-style-name", "")
        return chain


def _shift(height: str) -> Shift:
    """It is super, sub, or a percentage."""
    if not height.strip("-0.%"):
        return ""
    return "lowered" if height == "sub" or height.startswith("-") else "raised"
