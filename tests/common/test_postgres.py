import itertools
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from importlib import import_module

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from harness.servers import Postgres
from harness.support import eventually
from likewise.v1.ingest_pb2 import Row, Source
from likewise.v1.types_pb2 import CollectionRef, StorageLimit
from likewise_cli.servers.deployed import WITH_TABLES
from likewise_common.database import open_database, postgres
from likewise_common.database.statistics import FROM_ROWS
from likewise_common.errors import InvalidError, UnavailableError
from likewise_common.platform import readiness
from likewise_common.settings import Settings
from likewise_ingest.segmenting.content import from_sentences
from likewise_ingest.storage.store import Store

numbers = itertools.count()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with closing(Postgres(tmp_path_factory.mktemp("postgres"))) as server:
        yield server.start().wait_until_ready()


@pytest.fixture
def empty(server):
    return Settings(database_url=server.create_database(f"test{next(numbers)}"))


@pytest.fixture
def replicas(empty):
    """Two openings of a database that holds one counter."""
    postgres.migrate(empty, "ingest")
    with open_database(empty, "ingest") as first, open_database(empty, "ingest") as second:
        with first.writing() as connection:
            connection.exec_driver_sql("CREATE TABLE counter AS SELECT 0 AS n")
        yield first, second


def count(connection):
    return connection.scalar(sa.text("SELECT n FROM counter"))


def read(database):
    with database.reading() as connection:
        return count(connection)


@pytest.mark.parametrize("service", WITH_TABLES)
def test_migrations_make_the_tables_that_the_code_uses(empty, service):
    with pytest.raises(UnavailableError, match="likewise migrate"), open_database(empty, service):
        pass
    assert postgres.migrate(empty, service).found is None
    assert (again := postgres.migrate(empty, service)).found == again.wanted
    with open_database(empty, service) as database, database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": f"{service}_alembic_version"})
        metadata = [import_module(f"likewise_{service}.tables").metadata, database.meter.table.metadata]
        assert compare_metadata(context, metadata) == []


def test_no_update_is_lost_between_replicas(replicas):
    def add_one(turn):
        with replicas[turn % 2].writing(*["acme"] * (turn % 3 > 0)) as connection:
            connection.execute(sa.text("UPDATE counter SET n = :n"), {"n": count(connection) + 1})

    with ThreadPoolExecutor(12) as threads:
        list(threads.map(add_one, range(120)))
    assert read(replicas[0]) == 120


def test_writers_of_different_scopes_overlap(replicas):
    both = threading.Barrier(2, timeout=10)

    def meet(database, scope):
        with database.writing(scope):
            return both.wait()

    with ThreadPoolExecutor() as threads:
        assert sorted(threads.map(meet, replicas, ["acme", "zenith"])) == [0, 1]


def test_a_reader_keeps_its_snapshot_and_a_failed_writer_leaves_nothing(replicas):
    def set_to(n):
        with replicas[1].writing() as connection:
            connection.execute(sa.text("UPDATE counter SET n = :n"), {"n": n})
            if n == 2:
                connection.execute(sa.select(sa.literal("a\0b")))

    with replicas[0].reading() as connection:
        before = count(connection)
        set_to(1)
        assert count(connection) == before == 0
    with pytest.raises(InvalidError, match="NUL"):
        set_to(2)
    assert read(replicas[0]) == 1


@pytest.mark.parametrize("fault", ["freeze", "kill"])
def test_a_lost_server_is_unavailable_and_then_found_again(server, replicas, fault, monkeypatch):
    monkeypatch.setattr(postgres, "SILENCE_S", 1)
    getattr(server, fault)()
    try:
        with pytest.raises(UnavailableError, match=r"^The database is unavailable. Try again.$"):
            read(replicas[0])
        assert eventually(readiness.missing) == ["the database"]
    finally:
        server.thaw() if fault == "freeze" else server.start().wait_until_ready()
    eventually(lambda: not readiness.missing())
    assert read(replicas[0]) == 0


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("mysql://likewise:hunter2@127.0.0.1/likewise", "must name a PostgreSQL"),
        ("postgresql://likewise:hunter2%zz@127.0.0.1/likewise", "percent-encoded"),
        ("postgresql://likewise:hunter2@127.0.0.1:PORT/likewise", "password authentication failed"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(server, url, cause):
    with pytest.raises((InvalidError, UnavailableError), match=cause) as raised:
        postgres.migrate(Settings(database_url=url.replace("PORT", str(server.port))), "ingest")
    assert "hunter2" not in str(raised.value)


def test_the_planner_knows_of_a_collection_as_soon_as_it_is_large(empty):
    postgres.migrate(empty, "ingest")
    with open_database(empty, "ingest") as database:
        store, collection = Store(database), CollectionRef(tenant="acme", id="col_new")
        store.create_collection("acme", "new", "col_new")
        for start in range(0, FROM_ROWS, 250):
            sources = (
                Source(name=str(n), content=from_sentences([f"The row {n}."])) for n in range(start, start + 250)
            )
            rows = [Row(number=n, source=source) for n, source in enumerate(sources)]
            store.create_documents(collection, rows, StorageLimit(), set())
        with database.reading() as connection:
            for table in ("ingest_documents", "ingest_uploads"):
                query = f"SELECT * FROM {table} WHERE tenant = 'acme' AND collection = 'col_new'"
                (explained,) = connection.exec_driver_sql(f"EXPLAIN (FORMAT JSON) {query}").scalar_one()
                assert explained["Plan"]["Plan Rows"] >= FROM_ROWS / 2
