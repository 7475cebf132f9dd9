"""Lists a page at a time, for any query that selects `created_at` and `id`."""

import re
from typing import Any

import sqlalchemy as sa

from likewise_common.database import as_dicts
from likewise_common.errors import InvalidError, quoted

_CURSOR = re.compile(r"([0-9T:.-]{26}Z)_(\w{1,40})")


def page(
    connection: sa.Connection, query: sa.Select[Any], limit: int, after: str, values: dict[str, Any] | None = None
) -> tuple[list[dict[str, Any]], str | None]:
    """The oldest rows past a cursor, and the next cursor. It holds the sort key, so it outlives the row it names."""
    key = (query.selected_columns.created_at, query.selected_columns.id)
    if after:
        if not (cursor := _CURSOR.fullmatch(after)):
            raise InvalidError(f"{quoted(after)} is no cursor. Give `after` the `next` of an earlier reply.")
        query = query.where(sa.tuple_(*key) > cursor.groups())
    if limit > 0:
        query = query.limit(sa.literal(limit + 1, sa.BigInteger))
    rows = as_dicts(connection.execute(query.order_by(*key), values).all())
    if 0 < limit < len(rows):
        return rows[:limit], "{created_at}_{id}".format(**rows[limit - 1])
    return rows, None
