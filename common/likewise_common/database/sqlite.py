"""A SQLite file for each service, in the data folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib import import_module, resources
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import FileLock

from likewise_common.errors import UnavailableError


class Sqlite:
    """It has one writer at a time, so scopes make no difference."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN")

    def writing(self, *scope: str) -> AbstractContextManager[sa.Connection]:
        # Without IMMEDIATE, a transaction that reads before it writes fails at once when another wrote in between.
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def deleting(self, *scope: str) -> Iterator[sa.Connection]:
        with self.writing() as connection:
            yield connection
        with self._transaction("PRAGMA wal_checkpoint(TRUNCATE)"):
            pass

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin).close()
                yield connection
        except sa.exc.DatabaseError as error:
            if type(error) not in (sa.exc.OperationalError, sa.exc.DatabaseError):
                raise  # a fault in our statement, not in the storage
            raise UnavailableError(
                f"The database cannot be used: {error.orig}. Check the data folder's files, permissions and free space."
            ) from error


@contextmanager
def open_sqlite(folder: Path, service: str) -> Iterator[Sqlite]:
    path = folder / f"{service}.sqlite"
    lock = FileLock(path.with_suffix(".lock"), mode=0o600)
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": 30}, hide_parameters=True, max_overflow=-1
    )
    sa.event.listen(engine, "connect", _configure)
    database = Sqlite(engine)
    try:
        _create_private(path)
        # SQLite does not wait for its turn to switch a new file to WAL, so two first starts would collide.
        with lock, database.writing() as connection:
            _bring_up_to_date(connection, service)
        yield database
    finally:
        engine.dispose()


def _bring_up_to_date(connection: sa.Connection, service: str) -> None:
    """Alembic is slow to import, and neither a new file nor a current one needs it."""
    # A revision's file is named for its number.
    revisions = resources.files(f"likewise_{service}") / "migrations" / "versions"
    latest = max(file.name.partition("_")[0] for file in revisions.iterdir() if file.name.endswith(".py"))
    column = sa.Column("version_num", sa.String(32), primary_key=True)
    version = sa.Table(f"{service}_alembic_version", sa.MetaData(), column)
    tables = sa.inspect(connection).get_table_names()
    if not tables:
        for metadata in (import_module(f"likewise_{service}.tables").metadata, version.metadata):
            metadata.create_all(connection, checkfirst=False)
        connection.execute(version.insert().values(version_num=latest))
    elif version.name not in tables or connection.scalar(sa.select(column)) != latest:
        from likewise_common.database.schema import Schema

        Schema(connection, service).upgrade()


def _create_private(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # closing any handle on a database in use would drop this process's locks on it
            path.touch(mode=0o600)
    except OSError as error:
        raise UnavailableError(
            f"Cannot keep data in {path.parent}: {error.strerror}. Choose another folder with --data-dir."
        ) from error


def _configure(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # transactions begin where Sqlite says so
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
