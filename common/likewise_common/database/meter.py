"""The bytes that each tenant's rows take in one service's tables, by kind.

Triggers keep the totals, so no write and no cascade can miss them, and reading them costs the same however much is
stored. The triggers follow from `COUNTED` in the service's `tables.py`. They are made anew whenever that changes, and
the rows counted again, so a migration need not think of them.
"""

import hashlib
import math
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module

import sqlalchemy as sa

from likewise.v1.types_pb2 import StorageLimit, Stored
from likewise_common.storage import does_not_fit

ROW_BYTES = 100  # for a row's numbers, its header and its place in an index

_TRIGGERS = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid)",
}
# The rows that each event adds, and those that it takes away.
_EVENTS = {"insert": {"new": 1}, "update": {"new": 1, "old": -1}, "delete": {"old": -1}}


class Meter:
    def __init__(self, service: str) -> None:
        counted: dict[str, list[sa.Table]] = import_module(f"likewise_{service}.tables").COUNTED
        self._kinds = {table: kind for kind, tables in counted.items() for table in tables}
        self.table = sa.Table(
            f"{service}_meter",
            sa.MetaData(),
            sa.Column("tenant", sa.String, primary_key=True),
            sa.Column("kind", sa.String, primary_key=True),
            sa.Column("size", sa.BigInteger, nullable=False),
        )
        self._sizes = sa.select(*self.table.c["kind", "size"]).where(self.table.c.tenant == sa.bindparam("of"))

    def stored(self, connection: sa.Connection, tenant: str) -> Stored:
        sizes = {row.kind: row.size for row in connection.execute(self._sizes, {"of": tenant})}
        return Stored(sizes=dict.fromkeys(self._kinds.values(), 0) | sizes)

    def room(self, connection: sa.Connection, tenant: str, limit: StorageLimit) -> float:
        """The bytes that are left, which are below 0 for a tenant that is over its limit."""
        sizes = {**limit.stored.sizes, **self.stored(connection, tenant).sizes}
        return (limit.size or math.inf) - sum(sizes.values())

    @contextmanager
    def within(
        self, connection: sa.Connection, tenant: str, limit: StorageLimit | None, what: str, freed: int = 0
    ) -> Iterator[None]:
        """Fails, and so undoes the transaction, if the block grows past the limit. `freed` bytes will go later."""
        if not (limit and limit.size):
            yield
            return
        before = self.room(connection, tenant, limit)
        yield
        # Over a limit that has been lowered, a tenant may still replace a thing with a smaller one.
        if self.room(connection, tenant, limit) + freed < min(0, before):
            raise does_not_fit(what, limit)

    def is_current(self, connection: sa.Connection) -> bool:
        return self._found(connection) == self._wanted(connection).keys()

    def remove(self, connection: sa.Connection) -> None:
        """Before a migration, which may drop a column that a trigger reads."""
        drop = "DROP TRIGGER {}" if connection.dialect.name == "sqlite" else "DROP FUNCTION {} CASCADE"
        for name in self._found(connection):
            connection.exec_driver_sql(drop.format(name))
        self.table.drop(connection, checkfirst=True)

    def renew(self, connection: sa.Connection) -> None:
        if self.is_current(connection):
            return
        self.remove(connection)
        self.table.create(connection)
        for statements in self._wanted(connection).values():
            for statement in statements:
                connection.exec_driver_sql(statement)
        for table in self._kinds:
            rows = f"SELECT tenant, {_size(connection, table, table.name)} AS size FROM {table.name}"
            connection.exec_driver_sql(self._adding(self._sums(table, rows)))

    def _found(self, connection: sa.Connection) -> set[str]:
        names = connection.exec_driver_sql(_TRIGGERS[connection.dialect.name]).scalars()
        return {name for name in names if name.startswith(f"{self.table.name}_")}

    def _wanted(self, connection: sa.Connection) -> dict[str, list[str]]:
        """The statements that make each trigger. Its name is their digest, which shows when they have changed."""
        write = self._for_each_row if connection.dialect.name == "sqlite" else self._for_each_statement
        wanted = {}
        for table in self._kinds:
            for event in _EVENTS:
                statements = write(connection, table, event)
                name = f"{self.table.name}_{hashlib.sha256(repr(statements).encode()).hexdigest()[:16]}"
                wanted[name] = [statement.format(name=name) for statement in statements]
        return wanted

    def _for_each_row(self, connection: sa.Connection, table: sa.Table, event: str) -> list[str]:
        meter, steps = self.table.name, []
        for row, sign in _EVENTS[event].items():
            steps.append(
                self._adding(f"VALUES ({row}.tenant, '{self._kinds[table]}', {sign} * {_size(connection, table, row)})")
            )
        if event == "delete":  # so that nothing is left of a tenant
            steps.append(f"DELETE FROM {meter} WHERE size = 0 AND tenant = old.tenant")
        return [f"CREATE TRIGGER {{name}} AFTER {event} ON {table.name} BEGIN {'; '.join(steps)}; END"]

    def _for_each_statement(self, connection: sa.Connection, table: sa.Table, event: str) -> list[str]:
        """In PostgreSQL, changing one total for each of many rows would take the square of their number."""
        rows = {
            row: f"SELECT tenant, {_size(connection, table, f'{row}_rows')} AS size FROM {row}_rows"
            for row in _EVENTS[event]
        }
        body = f"BEGIN {self._booking(table, event, rows)} RETURN NULL; END"
        named = " ".join(f"{row} TABLE AS {row}_rows" for row in rows)
        return [
            f"CREATE FUNCTION {{name}}() RETURNS trigger LANGUAGE plpgsql AS $$ {body} $$",
            f"CREATE TRIGGER {{name}} AFTER {event} ON {table.name} REFERENCING {named} EXECUTE FUNCTION {{name}}()",
        ]

    def _booking(self, table: sa.Table, event: str, rows: dict[str, str]) -> str:
        """`rows` has queries for the tenants and sizes of the new rows and the old."""
        signed = (
            f"SELECT tenant, {sign} * size AS size FROM ({rows[row]}) own" for row, sign in _EVENTS[event].items()
        )
        booking = f"{self._adding(self._sums(table, ' UNION ALL '.join(signed)))};"
        if event == "delete":
            tenants = f"SELECT tenant FROM ({rows['old']}) own"
            booking += f" DELETE FROM {self.table.name} WHERE size = 0 AND tenant IN ({tenants});"
        return booking

    def _sums(self, table: sa.Table, rows: str) -> str:
        sums = f"SELECT tenant, '{self._kinds[table]}', sum(size) FROM ({rows}) changes"
        return f"{sums} GROUP BY tenant HAVING sum(size) <> 0"

    def _adding(self, values: str) -> str:
        meter = self.table.name
        return (
            f"INSERT INTO {meter} (tenant, kind, size) {values} "
            f"ON CONFLICT (tenant, kind) DO UPDATE SET size = {meter}.size + excluded.size"
        )


meter_of = cache(Meter)


def _size(connection: sa.Connection, table: sa.Table, row: str) -> str:
    """SQL for the bytes of one row."""
    terms = [str(ROW_BYTES)]
    for column in table.columns:
        value = f'{row}."{column.name}"'
        if isinstance(column.type, sa.LargeBinary):
            terms.append(f"coalesce(length({value}), 0)")
        elif isinstance(column.type, sa.String | sa.JSON):
            is_sqlite = connection.dialect.name == "sqlite"
            length = f"length(CAST({value} AS BLOB))" if is_sqlite else f"octet_length(CAST({value} AS TEXT))"
            terms.append(f"coalesce({length}, 0)")
    return f"({' + '.join(terms)})"
