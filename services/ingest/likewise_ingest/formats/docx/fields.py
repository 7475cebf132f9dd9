"""Fields: an instruction that is never shown, and then a result. Some save no result, and Word works it out."""

import re
from dataclasses import dataclass, field

from likewise_ingest.formats.archive import Element, whole_number
from likewise_ingest.formats.docx.styles import VALUE, W, is_set, value
from likewise_ingest.formats.symbols import UNKNOWN, in_font, symbol_font
from likewise_ingest.formats.unread import EQUATION_MARK, Unread

_SYMBOL = re.compile(r'SYMBOL\s+(\d{1,5})\b(?:.*?\\f\s*"([^"]*)")?', re.IGNORECASE)
_NUMBERS = {"AUTONUM", "AUTONUMLGL", "AUTONUMOUT", "LISTNUM"}


@dataclass
class Field:
    form: Element | None = None  # the settings of a form's control
    instruction: list[str] = field(default_factory=list)
    is_at_result: bool = False
    has_result: bool = False

    def shown(self, unread: Unread) -> str:
        """What Word shows in place of a result that was not saved."""
        if self.has_result:
            return ""
        if self.form is not None:
            return _control(self.form)
        instruction = "".join(self.instruction).strip()
        if symbol := _SYMBOL.match(instruction):
            return sign(int(symbol[1]), symbol[2] or "")
        kind = instruction.partition(" ")[0].upper()
        if kind in _NUMBERS:
            unread.add("numbering field")
        elif kind == "EQ":
            unread.add("equation")
            return EQUATION_MARK
        return ""


def sign(code: int, font: str) -> str:
    """The character that a font draws for a code."""
    if known := symbol_font(font):
        return in_font(chr(code), known) if code < 0xD800 or 0xE000 <= code <= 0xFFFF else UNKNOWN
    return chr(code) if 0x20 <= code < 0xD800 else UNKNOWN


def _control(form: Element) -> str:
    if (box := form.find(W + "checkBox")) is not None:
        return "☒" if is_set(box, "default" if value(box, "checked") is None else "checked") else "☐"
    entries = form.findall(f"{W}ddList/{W}listEntry")
    chosen = whole_number(value(form, "ddList", "result") or value(form, "ddList", "default"))
    return str(entries[chosen].get(VALUE, "")) if chosen in range(len(entries)) else ""
