"""The totals that triggers keep are those that counting the rows gives."""

import random
from importlib import import_module

import pytest

from likewise.v1.types_pb2 import StorageLimit, Stored
from likewise_common.database import open_database, stored_in
from likewise_common.database.meter import ROW_BYTES
from likewise_common.database.postgres import migrate
from likewise_common.errors import StorageFullError, UnavailableError
from likewise_common.settings import Settings
from likewise_intent import tables
from likewise_intent.tables import intent_parts, intents


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def own(request, tmp_path):
    if request.param == "sqlite":
        return Settings(data_dir=tmp_path)
    name = f"meter_{request.node.originalname[-30:]}"
    migrate(own := Settings(database_url=request.getfixturevalue("postgres").create_database(name)), "intent")
    return own


def add(connection, tenant, id_, parts=()):
    home = {"tenant": tenant, "collection": "col"}
    connection.execute(intents.insert().values(**home, id=id_, revision=1, created_at="à midi"))
    for position, data in enumerate(parts):
        part = {"intent": id_, "first": 1, "last": 1, "field": 1, "position": position, "data": data}
        connection.execute(intent_parts.insert().values(**home, **part))


def counted(database, tenant):
    with database.reading() as connection:
        rows = [
            row for own in (intents, intent_parts) for row in connection.execute(own.select().filter_by(tenant=tenant))
        ]
    values = [value.encode() if isinstance(value, str) else value for row in rows for value in row]
    return ROW_BYTES * len(rows) + sum(len(value) for value in values if isinstance(value, bytes))


@pytest.mark.parametrize(
    ("service", "left_out"),
    [("ingest", {"ingest_changes"}), ("intent", set()), ("gateway", {"gateway_tenants", "gateway_usage"})],
)
def test_every_table_that_a_tenant_fills_is_counted(service, left_out):
    module = import_module(f"likewise_{service}.tables")
    assert module.metadata.tables.keys() - {table.name for own in module.COUNTED.values() for table in own} == left_out


def test_the_totals_follow_any_writes_and_cascades(own):
    draw = random.Random(0)
    with open_database(own, "intent") as database:
        for step in range(60):
            some = f"%{draw.randrange(10)}"
            with database.writing() as connection:
                add(connection, draw.choice("ab"), str(step), [draw.randbytes(n) for n in range(draw.randrange(5))])
                change = {"data": draw.randbytes(draw.randrange(9)), "document": draw.choice([None, "Noël"])}
                connection.execute(intent_parts.update().where(intent_parts.c.intent.like(some)).values(change))
                if step % 4 == 3:
                    connection.execute(intents.delete().where(intents.c.id.like(some)))
            for tenant in "ab":
                assert stored_in(database, tenant).sizes == {"intents": counted(database, tenant), "jobs": 0}
        with database.deleting() as connection:
            connection.execute(intents.delete())
            assert connection.execute(database.meter.table.select()).all() == []


def test_rows_are_counted_again_when_the_tables_have_changed(own, monkeypatch):
    with open_database(own, "intent") as database, database.writing() as connection:
        with monkeypatch.context() as patch:
            patch.setattr(tables, "COUNTED", {"heads": [intents]})
            type(database.meter)("intent").renew(connection)
        add(connection, "a", "first", [b"part"])
    if own.database_url:
        with pytest.raises(UnavailableError, match="likewise migrate"), open_database(own, "intent"):
            pass
        migrate(own, "intent")
    with open_database(own, "intent") as database:
        with database.writing() as connection:
            add(connection, "a", "second")
        assert stored_in(database, "a").sizes == {"intents": counted(database, "a"), "jobs": 0}


def test_a_write_may_fill_the_limit_and_shrink_over_it_but_not_pass_it(own):
    def resize(size, limit):
        # What the caller says of this service is out of date.
        limit = StorageLimit(size=limit, stored=Stored(sizes={"documents": 1_000, "intents": 5}))
        with database.writing("a") as connection, database.meter.within(connection, "a", limit, "This"):
            connection.execute(intent_parts.update().values(data=bytes(size)))

    with open_database(own, "intent") as database:
        with database.writing("a") as connection:
            add(connection, "a", "first", [b""])
        empty = counted(database, "a")
        resize(50, 1_000 + empty + 50)
        with pytest.raises(StorageFullError, match="This does not fit"):
            resize(51, 1_000 + empty + 50)
        assert counted(database, "a") == empty + 50
        resize(49, 1)
