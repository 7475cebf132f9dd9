"""The numbers that an OpenDocument file puts before headings and items."""

from likewise_ingest.formats.archive import Element, local_name, whole_number
from likewise_ingest.formats.numerals import BY_FIRST, numeral
from likewise_ingest.formats.odt.styles import attributes

LEVELS = 10
_AFFIX_CHARACTERS = 100


class Counter:
    """Of one list, with the lists inside it and those that continue it."""

    def __init__(self) -> None:
        self._counts: dict[int, int] = {}

    def next(self, style: Element | None, depth: int, start: str | None = None) -> str:
        """Counts an item, from level 1, and gives its number. That is empty for a bullet."""
        numbered = (level for level in ([] if style is None else style[:LEVELS]) if "bullet" not in local_name(level))
        levels = {whole_number(settings.get("level")): settings for settings in map(attributes, numbered)}

        def first(level: int) -> int:
            return whole_number(levels.get(level, {}).get("start-value"), 1)

        following = self._counts[depth] + 1 if depth in self._counts else first(depth)
        self._counts = {level: self._counts.get(level, first(level)) for level in range(1, depth)}
        self._counts[depth] = whole_number(start, following)
        own = levels.get(depth, {})
        if not own.get("num-format"):
            return ""
        shown = range(max(1, depth + 1 - whole_number(own.get("display-levels"), 1)), depth + 1)
        formats = {level: levels.get(level, {}).get("num-format") for level in shown}
        numerals = [numeral(self._counts[level], BY_FIRST.get(sign, "")) for level, sign in formats.items() if sign]
        prefix, suffix = (own.get(name, "")[:_AFFIX_CHARACTERS] for name in ("num-prefix", "num-suffix"))
        return f"{prefix}{'.'.join(numerals)}{suffix}".strip()
