"""The numbers that Word puts before clauses and items. The file has only the rules for counting them."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from likewise_ingest.formats.archive import Element, whole_number
from likewise_ingest.formats.docx.styles import VALUE, Styles, W, is_set, value
from likewise_ingest.formats.numerals import numeral

_PLACEHOLDER = re.compile(r"%([1-9])")
_LEVELS = 9
_TEMPLATE_CHARACTERS = 200


class _Level(NamedTuple):
    template: str = ""  # such as "%1.%2"
    style: str = "decimal"
    start: int = 0
    restarts_after: int = _LEVELS  # it begins again after an item of a level above this one
    is_legal: bool = False  # whether the numbers of the levels above are written in digits
    paragraph_style: str | None = None


class _List(NamedTuple):
    definition: str  # lists with the same definition continue one another's count
    levels: dict[int, _Level]
    restarts: dict[int, int]  # the numbers that its levels begin with, when it first uses them


class Numbering:
    def __init__(self, numbering: Element | None, styles: Styles) -> None:
        def by_id(name: str, key: str) -> dict[str, Element]:
            return {} if numbering is None else {found.get(W + key): found for found in numbering.iterfind(W + name)}

        self._definitions, self._lists = by_id("abstractNum", "abstractNumId"), by_id("num", "numId")
        self._styles = styles
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        self._list = cache(self._read_list)

    def next(self, own: Element | None, style_id: str) -> str | None:
        """Counts a paragraph with its `own` settings. Its number is empty for a bullet, and None outside any list."""
        style = self._styles.paragraph(style_id)
        list_id = value(own, "numId") or style.list_id
        if list_id in (None, "0"):
            return None
        definition, levels, restarts = self._list(list_id)
        linked = (depth for name in style.ids for depth, level in levels.items() if level.paragraph_style == name)
        depth = whole_number(value(own, "ilvl"), next(linked, whole_number(style.list_level)))
        if depth not in levels:
            return ""
        counts = self._counts[definition]
        for other, level in levels.items():
            if other < depth and other not in counts:
                counts[other] = restarts.pop(other, level.start)
            elif other > depth and depth < level.restarts_after:
                counts.pop(other, None)
        counts[depth] = restarts.pop(depth, counts[depth] + 1 if depth in counts else levels[depth].start)
        return _written(levels, depth, counts)

    def _read_list(self, list_id: str | None) -> _List:
        entry = self._lists.get(list_id or "")
        definition = value(entry, "abstractNumId") or ""
        if style_id := value(self._definitions.get(definition), "numStyleLink"):
            definition = value(self._lists.get(self._styles.paragraph(style_id).list_id or ""), "abstractNumId") or ""
        if entry is None or definition not in self._definitions:
            return _List("", {}, {})
        elements = [*self._definitions[definition].iterfind(W + "lvl"), *entry.iterfind(f"{W}lvlOverride/{W}lvl")]
        levels = {depth: _level(level) for level in elements if (depth := _depth(level)) in range(_LEVELS)}
        restarts = {
            _depth(start.getparent()): whole_number(start.get(VALUE))
            for start in entry.iterfind(f"{W}lvlOverride/{W}startOverride")
        }
        for depth in restarts.keys() & levels.keys():
            levels[depth] = levels[depth]._replace(start=restarts[depth])
        return _List(definition, levels, restarts)


def _depth(element: Element) -> int:
    return whole_number(element.get(W + "ilvl"))


def _level(element: Element) -> _Level:
    style = value(element, "numFmt") or "decimal"
    is_shown = style != "bullet" and not is_set(element, "rPr", "vanish")
    return _Level(
        template=(value(element, "lvlText") or "")[:_TEMPLATE_CHARACTERS] if is_shown else "",
        style=style,
        start=whole_number(value(element, "start")),
        restarts_after=whole_number(value(element, "lvlRestart"), _LEVELS),
        is_legal=is_set(element, "isLgl"),
        paragraph_style=value(element, "pStyle"),
    )


def _written(levels: dict[int, _Level], depth: int, counts: dict[int, int]) -> str:
    def number(placeholder: re.Match[str]) -> str:
        other = int(placeholder[1]) - 1
        level = levels.get(other, _Level())
        in_digits = levels[depth].is_legal and level.style != "decimalZero"
        return numeral(counts.get(other, level.start), "decimal" if in_digits else level.style)

    return _PLACEHOLDER.sub(number, levels[depth].template).strip()
