"""A service's own tables: in a SQLite file, or in PostgreSQL if the settings name one."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import UTC, datetime
from typing import Any, Protocol

import sqlalchemy as sa

from likewise.v1.types_pb2 import CollectionRef, Stored
from likewise_common.database.meter import Meter
from likewise_common.database.room import Shortage
from likewise_common.database.sqlite import open_sqlite
from likewise_common.settings import Settings

_VALUES_AT_ONCE = 500


class Database(Protocol):
    """Each method opens a transaction. A fault of the storage is raised as UnavailableError, or DiskFullError."""

    shortage: Shortage
    meter: Meter

    def reading(self) -> AbstractContextManager[sa.Connection]:
        """Sees one snapshot, and cannot write."""

    def writing(self, *scope: str) -> AbstractContextManager[sa.Connection]:
        """Runs alone among the service's writers in all replicas, so what it reads still holds when it writes.

        Writers that name different scopes, such as two tenants, may overlap. One that names none overlaps with none.
        """

    def deleting(self, *scope: str) -> AbstractContextManager[sa.Connection]:
        """Like `writing`, but in SQLite it works on a full disk too.

        SQLite's write-ahead log, which still holds what was deleted, is emptied afterwards.
        """


def open_database(settings: Settings, service: str) -> AbstractContextManager[Database]:
    """SQLite is migrated now. PostgreSQL, which other processes share, must have been already."""
    if settings.database_url is None:
        return open_sqlite(settings.data_dir, service)
    from likewise_common.database.postgres import open_postgres  # its driver is slow to import

    return open_postgres(settings, service)


def stored_in(database: Database, tenant: str) -> Stored:
    with database.reading() as connection:
        return database.meter.stored(connection, tenant)


def in_collection(table: sa.Table, collection: CollectionRef) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.tenant == collection.tenant, table.c.collection == collection.id)


def in_given_collection(table: sa.Table) -> sa.ColumnElement[bool]:
    """For a statement that is built once, since that takes longer than running it. Run it with `given`."""
    return sa.and_(table.c.tenant == sa.bindparam("in_tenant"), table.c.collection == sa.bindparam("in_collection"))


def given(collection: CollectionRef, **others: object) -> dict[str, object]:
    return {"in_tenant": collection.tenant, "in_collection": collection.id, **others}


def among(column: sa.Column[Any]) -> sa.ColumnElement[bool]:
    """For a statement that `rows_among` runs."""
    return column.in_(sa.bindparam("among", expanding=True))


def rows_among(
    connection: sa.Connection, statement: sa.Executable, wanted: Iterable[object], values: Mapping[str, object]
) -> list[sa.Row[Any]]:
    """A few at a time, since a statement takes only so many values."""
    listed = list(wanted)
    some = (listed[start : start + _VALUES_AT_ONCE] for start in range(0, len(listed), _VALUES_AT_ONCE))
    return [row for own in some for row in connection.execute(statement, {**values, "among": own}).all()]


def as_dicts(rows: Sequence[sa.Row[Any]]) -> list[dict[str, Any]]:
    """Several times as fast as asking each row for its own."""
    names = rows[0]._fields if rows else ()
    return [dict(zip(names, row, strict=True)) for row in rows]


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(10)}"


def now() -> str:
    """RFC 3339 at a fixed width, so that it sorts as text."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
