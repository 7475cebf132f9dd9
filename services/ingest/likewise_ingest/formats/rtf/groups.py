"""RTF's syntax: groups in braces, which hold control words, text and other groups.

Libraries for RTF give bare text, in which struck, hidden and raised words cannot be told from the rest.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from likewise_ingest.refusal import DAMAGED, MAX_DEPTH, Refusal, check_depth

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?"
    rb"|(?P<text>(?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)"
    rb"|\\(?P<sign>.)|(?P<brace>[{}])",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")


class Word(NamedTuple):
    name: str
    number: int | None = None


# Text stays in bytes, since its encoding depends on the font.
Group: TypeAlias = list["Word | bytes | Group"]


def parse(data: bytes) -> Group:
    stack: list[Group] = [[]]
    position = data.find(b"{")
    while token := _TOKEN.match(data, position):
        position = token.end()
        if name := token["word"]:
            number = int(token["number"]) if token["number"] else None
            if name == b"bin":
                position += max(0, number or 0)
            else:
                stack[-1].append(Word(name.decode(), number))
        elif token["text"]:
            if text := _ESCAPE.sub(_unescaped, token["text"]):
                stack[-1].append(text)
        elif token["sign"]:
            stack[-1].append(Word("par" if token["sign"] in b"\r\n" else token["sign"].decode("latin-1")))
        elif token["brace"] == b"{":
            stack.append([])
            check_depth(len(stack) - 1, MAX_DEPTH, "groups")
        elif len(stack) > 2:
            group = stack.pop()
            stack[-1].append(group)
        else:
            return stack[-1]
    raise Refusal(DAMAGED)


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else escape[2] or b""


def destination(group: Group) -> str:
    """The word that opens it, and so says what it holds. A star may come first."""
    first = group[1:2] if is_starred(group) else group[:1]
    return first[0].name if first and isinstance(first[0], Word) else ""


def is_starred(group: Group) -> bool:
    """If so, a reader that does not know its destination must pass over it."""
    return bool(group) and group[0] == Word("*")


def inner(group: Group, name: str | None = None) -> Iterator[Group]:
    """The groups right inside it, or at any depth those with this destination."""
    for item in group:
        if isinstance(item, list):
            if name is None or destination(item) == name:
                yield item
            else:
                yield from inner(item, name)


def numbers(group: Group) -> dict[str, int | None]:
    return {item.name: item.number for item in group if isinstance(item, Word)}


def label(group: Group) -> str:
    """Its own text, where that is a name or an instruction."""
    return b"".join(item for item in group if isinstance(item, bytes)).decode("cp1252", "replace").strip(" ;")
