"""How text and paragraphs look at a point of an RTF file."""

from dataclasses import dataclass

from likewise_ingest.formats.rtf.groups import Word
from likewise_ingest.formats.runs import PLAIN, Look, Shift, shift_by

_SWITCHES = {"b": "is_bold", "strike": "is_struck", "striked": "is_struck", "v": "is_hidden"}
_SHIFTS: dict[str, Shift] = {"super": "raised", "sub": "lowered", "nosupersub": ""}


@dataclass
class State:
    """What holds until the end of a group."""

    look: Look = PLAIN
    font: int | None = None
    is_deleted: bool = False
    stand_ins: int = 1  # how many characters follow a Unicode one, for programs that do not know it
    style: int | None = 0
    is_in_outline: bool = False
    table_depth: int = 0


def apply(word: Word, state: State) -> None:
    """A word that sets how text or a paragraph looks."""
    name, number = word
    if name in _SWITCHES:
        state.look = state.look._replace(**{_SWITCHES[name]: number != 0})  # type: ignore[arg-type]
    elif name in _SHIFTS:
        state.look = state.look._replace(shift="" if number == 0 else _SHIFTS[name])
    elif name in ("up", "dn"):
        distance = 6 if number is None else number
        state.look = state.look._replace(shift=shift_by(distance if name == "up" else -distance))
    elif name == "plain":
        state.look, state.font, state.is_deleted = PLAIN, None, False
    elif name == "deleted":
        state.is_deleted = number != 0
    elif name == "f":
        state.font = number
    elif name == "uc":
        state.stand_ins = max(0, number or 0)
    elif name == "pard":
        state.style, state.is_in_outline, state.table_depth = 0, False, 0
    elif name == "s":
        state.style = number
    elif name == "outlinelevel":
        state.is_in_outline = number != 9
    elif name == "intbl":
        state.table_depth = max(1, state.table_depth)
    elif name == "itap":
        state.table_depth = max(0, number or 0)
