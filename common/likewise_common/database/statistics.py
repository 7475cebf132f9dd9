"""Telling PostgreSQL's planner of a collection that is growing fast.

It takes one that it has not seen for a single row, and so goes through all of it to find each document. Its own
sampling comes a minute later at best, and in a large table perhaps never.
"""

import threading
from typing import Any

import sqlalchemy as sa
from cachetools import LRUCache

FROM_ROWS = 1_000  # among fewer, even the worst plan is quick
_OWNERS = ("tenant", "collection", "job")


class Statistics:
    """Has a table sampled whenever the rows that this process has added for one owner have doubled."""

    def __init__(self, engine: sa.Engine) -> None:
        self._added: LRUCache[tuple[object, ...], int] = LRUCache(10_000)
        self._lock = threading.Lock()
        sa.event.listen(engine, "after_execute", self._count, named=True)

    def _count(self, conn: sa.Connection, clauseelement: object, result: Any, **_: object) -> None:
        """The names are SQLAlchemy's."""
        if not isinstance(statement := clauseelement, sa.Insert):
            return
        rows = result.context.compiled_parameters
        key = (statement.table.name, *map(rows[0].get, _OWNERS))
        with self._lock:
            before = self._added.get(key, 0)
            after = self._added[key] = before + len(rows)
        if (after // FROM_ROWS).bit_length() > (before // FROM_ROWS).bit_length():
            conn.exec_driver_sql(f"ANALYZE (SKIP_LOCKED) {statement.table.name}").close()
