"""Ids in the API's paths."""

from collections.abc import Mapping
from urllib.parse import quote

from likewise.errors import InvalidError

_MAX_ID_LENGTH = 1000


def fill(path: str, ids: Mapping[str, object]) -> str:
    """An id that would change the path's shape is refused: a DELETE could otherwise hit something else."""
    for name, id_ in ids.items():
        if not isinstance(id_, str | int):
            raise InvalidError(f"{name}: Give its id, not a {type(id_).__name__}.")
        if id_ in ("", ".", "..") or "/" in str(id_) or len(str(id_)) > _MAX_ID_LENGTH:
            raise InvalidError(f"{name}: {str(id_)[:80]!r} is no id.")
    return path.format_map({name: quote(str(id_), safe="") for name, id_ in ids.items()})
