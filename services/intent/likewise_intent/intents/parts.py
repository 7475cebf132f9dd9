"""An intent as parts, so that a revision need store only those that it changes.

A part is a serialized Intent that holds one field, or one item of a list. Protobuf reads messages that stand one after
another as one, so a revision is its parts joined in order.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from likewise.v1.intent_pb2 import Intent, Verdict

_IN_THE_KEY = ("id", "home", "revision")


class Part(NamedTuple):
    field: int  # its number in Intent
    position: int  # orders a list's items, and may leave gaps
    data: bytes
    document: str | None  # the one whose sentence it quotes


def joined(parts: Iterable[Part]) -> Intent:
    return Intent.FromString(b"".join(part.data for part in sorted(parts)))


def difference(parts: Iterable[Part], intent: Intent) -> tuple[list[Part], list[Part]]:
    """The parts that must go, and those that must come, for these to be `intent`."""
    unused = defaultdict[bytes, deque[Part]](deque)
    for part in sorted(parts):
        unused[part.data].append(part)
    added, last = [], defaultdict[int, int](lambda: -1)
    for field, data, document in _pieces(intent):
        if (same := unused.get(data)) and same[0].position > last[field]:
            last[field] = same.popleft().position
        else:
            last[field] += 1
            added.append(Part(field, last[field], data, document))
    return [part for same in unused.values() for part in same], added


def _pieces(intent: Intent) -> Iterator[tuple[int, bytes, str | None]]:
    for field, value in intent.ListFields():
        if field.name not in _IN_THE_KEY:
            for item in value if field.is_repeated else [value]:
                alone: dict[str, Any] = {field.name: [item] if field.is_repeated else item}
                document = item.document if isinstance(item, Verdict) else None
                yield field.number, Intent(**alone).SerializeToString(), document or None
