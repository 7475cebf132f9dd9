from importlib import import_module

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from likewise_common.database import open_database
from likewise_common.errors import UnavailableError
from likewise_common.settings import Settings


@pytest.fixture
def fresh(tmp_path):
    return Settings(data_dir=tmp_path / "100% new?")


@pytest.mark.parametrize("service", ["ingest", "topics", "intent", "gateway"])
def test_migrations_make_the_tables_that_the_code_uses(fresh, service):
    metadata = import_module(f"likewise_{service}.tables").metadata
    assert all(not table.c.tenant.nullable for table in metadata.tables.values())
    with open_database(fresh, service) as database, database.reading() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": f"{service}_alembic_version"})
        assert compare_metadata(context, metadata) == []
        assert all(path.stat().st_mode & 0o077 == 0 for path in [fresh.data_dir, *fresh.data_dir.iterdir()])


def test_data_from_a_newer_version_is_refused(fresh):
    with open_database(fresh, "ingest") as database, database.writing() as connection:
        connection.exec_driver_sql("UPDATE ingest_alembic_version SET version_num = '9999'")
    with pytest.raises(UnavailableError, match="newer Likewise"), open_database(fresh, "ingest"):
        pass


def test_a_damaged_file_is_named_and_left_alone(fresh):
    fresh.data_dir.mkdir()
    (path := fresh.data_dir / "ingest.sqlite").write_text("not a database " * 100)
    with pytest.raises(UnavailableError, match="not a database"), open_database(fresh, "ingest"):
        pass
    assert path.read_text() == "not a database " * 100
