"""A service's own database, migrated on opening."""

import secrets
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic.config import Config
from alembic.operations import Operations
from alembic.runtime.environment import EnvironmentContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from filelock import FileLock

from likewise.v1.types_pb2 import CollectionRef
from likewise_common.errors import UnavailableError
from likewise_common.settings import Settings


class Database:
    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[sa.Connection]:
        # Without IMMEDIATE, a transaction that reads before it writes fails at once when another wrote in between.
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def deleting(self) -> Iterator[sa.Connection]:
        """Like `writing`, but the write-ahead log, which still holds what was deleted, is emptied afterwards."""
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
def open_database(settings: Settings, service: str) -> Iterator[Database]:
    """Open the file of `service`, and apply the migrations in its package."""
    path = settings.data_dir / f"{service}.sqlite"
    lock = FileLock(path.with_suffix(".lock"), mode=0o600)
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=str(path)), connect_args={"timeout": 30}, hide_parameters=True, max_overflow=-1
    )
    sa.event.listen(engine, "connect", _configure_sqlite)
    database = Database(engine)
    try:
        _create_private(path)
        # SQLite does not wait for its turn to switch a new file to WAL, so two first starts would collide.
        with lock, database.writing() as connection:
            _migrate(connection, service)
        yield database
    finally:
        engine.dispose()


def _create_private(path: Path) -> None:
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():  # closing any handle on a database in use would drop this process's locks on it
            path.touch(mode=0o600)
    except OSError as error:
        raise UnavailableError(
            f"Cannot keep data in {path.parent}: {error.strerror}. Choose another folder with --data-dir."
        ) from error


def _configure_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # transactions begin where Database says so
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _migrate(connection: sa.Connection, service: str) -> None:
    config = Config()
    config.set_main_option("script_location", f"likewise_{service}:migrations")
    scripts = ScriptDirectory.from_config(config)
    environment = EnvironmentContext(config, scripts, fn=lambda revision, _: scripts._upgrade_revs("head", revision))
    environment.configure(connection, version_table=f"{service}_alembic_version")
    try:
        with Operations.context(environment.get_context()):
            environment.get_context().run_migrations()
    except CommandError as error:
        raise UnavailableError(
            f"The {service} data was written by a newer Likewise. Upgrade, or choose another --data-dir."
        ) from error


def in_collection(table: sa.Table, collection: CollectionRef) -> sa.ColumnElement[bool]:
    return sa.and_(table.c.tenant == collection.tenant, table.c.collection == collection.id)


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(10)}"


def now() -> str:
    """RFC 3339 at a fixed width, so that it sorts as text."""
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
