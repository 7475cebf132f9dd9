"""One PostgreSQL database for all services and their replicas. No wait for it is without end."""

import hashlib
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import psycopg
import sqlalchemy as sa
from psycopg.conninfo import conninfo_to_dict

from likewise_common.database.meter import meter_of
from likewise_common.database.room import Shortage
from likewise_common.database.schema import Schema
from likewise_common.database.statistics import Statistics
from likewise_common.errors import InvalidError, UnavailableError
from likewise_common.platform.logs import logger
from likewise_common.platform.readiness import Dependency, depending_on
from likewise_common.settings import Settings

SILENCE_S = 5  # a server that takes longer over a connection or an empty query is down
TURN_S = 15  # the longest wait for a free connection, or for another writer
STATEMENT_S = 120

_SILENT = "the server does not answer"
_UNAVAILABLE = "The database is unavailable. Try again."
_READING = f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL statement_timeout = '{STATEMENT_S}s'"
# READ COMMITTED, because a snapshot would date from before the wait for the lock.
# The last limit frees the lock of a replica that froze, or whose machine vanished.
_WRITING = (
    f"BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL statement_timeout = '{STATEMENT_S}s'; "
    f"SET LOCAL lock_timeout = '{TURN_S}s'; SET LOCAL idle_in_transaction_session_timeout = '{2 * TURN_S}s'"
)


class Postgres:
    def __init__(self, engine: sa.Engine, service: str, server: Dependency) -> None:
        self._engine = engine
        self._service = service
        self._server = server
        self.shortage = Shortage()
        self.meter = meter_of(service)
        self._statistics = Statistics(engine)

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction(_READING)

    def writing(self, *scope: str) -> AbstractContextManager[sa.Connection]:
        locks = [_lock(self._service, shared=True), _lock(self._service, *scope)] if scope else [_lock(self._service)]
        return self._transaction("; ".join([_WRITING, *locks]))

    deleting = writing

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        if self._server.is_down:
            raise UnavailableError(_UNAVAILABLE)  # at once, or callers would pile up behind those that wait
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin).close()
                yield connection
        except sa.exc.DataError as error:
            raise InvalidError("The request holds a NUL character or a number too large to store.") from error
        except sa.exc.TimeoutError as error:
            logger.warning("No database connection came free. Raise LIKEWISE_DATABASE_CONNECTIONS, or add replicas.")
            raise UnavailableError(_UNAVAILABLE) from error
        except sa.exc.DBAPIError as error:
            if isinstance(error.orig, psycopg.errors.DiskFull):
                raise self.shortage.met() from error
            # An internal error is, for one, a write to a standby after a failover.
            if not isinstance(error, sa.exc.OperationalError | sa.exc.InternalError):
                raise  # a fault in our statement, not in the storage
            logger.warning("The database failed: %s", _cause(error))  # it names hosts, which are not for callers
            raise UnavailableError(_UNAVAILABLE) from error


@contextmanager
def open_postgres(settings: Settings, service: str) -> Iterator[Postgres]:
    server = Dependency("the database")
    with (
        _engine(settings, service, 1, lambda waited_s: waited_s > SILENCE_S) as probe,
        _engine(
            settings,
            service,
            settings.database_connections - 1,
            lambda waited_s: server.is_down or waited_s > STATEMENT_S + SILENCE_S,
        ) as engine,
    ):
        with _for_operator(probe) as connection:
            is_current = _is_current(connection, Schema(connection, service), service)
        if not is_current:
            raise UnavailableError(f"The database's {service} tables are missing or old. Run `likewise migrate`.")

        def check() -> None:
            with _for_operator(probe) as connection:
                connection.exec_driver_sql("SELECT 1")

        with depending_on(server, check):
            yield Postgres(engine, service, server)


def migrate(settings: Settings, service: str) -> Schema:
    """Upgrade in one transaction, with the service's writers held off. Several processes may try at once."""
    with _engine(settings, service, 1, lambda _: False) as engine, _for_operator(engine) as connection:
        schema = Schema(connection, service)
        if not _is_current(connection, schema, service):
            connection.exec_driver_sql(f"BEGIN ISOLATION LEVEL READ COMMITTED; {_lock(service)}")
            meter_of(service).remove(connection)
            schema.upgrade()  # which looks again, now that no other process can be upgrading
            meter_of(service).renew(connection)
        return schema


def _is_current(connection: sa.Connection, schema: Schema, service: str) -> bool:
    return schema.found == schema.wanted and meter_of(service).is_current(connection)


@contextmanager
def _for_operator(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A connection whose errors give the server's own words."""
    try:
        with engine.begin() as connection:
            yield connection
    except sa.exc.DBAPIError as error:
        raise UnavailableError(f"The database at LIKEWISE_DATABASE_URL cannot be used: {_cause(error)}") from error


def _cause(error: sa.exc.DBAPIError) -> str:
    return str(error.orig).partition("\n")[0]  # further lines may quote a row


def _lock(*names: str, shared: bool = False) -> str:
    key = int.from_bytes(hashlib.sha256(repr(names).encode()).digest()[:7])
    return f"SELECT pg_advisory_xact_lock{'_shared' if shared else ''}({key})"


class _Connection(psycopg.Connection[Any]):
    """Can stop waiting for a reply. libpq cannot: to TCP, a frozen server looks alive."""

    give_up: Callable[[float], bool]

    def wait(self, gen: Generator[Any, Any, Any], *arguments: Any, **options: Any) -> Any:
        return super().wait(self._watched(gen), *arguments, **options)

    def _watched(self, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        started = time.monotonic()
        try:
            awaited = next(steps)
            while True:
                ready = yield awaited  # psycopg comes back ten times a second, with nothing if need be
                if not ready and self.give_up(time.monotonic() - started):
                    self.pgconn.finish()
                    raise psycopg.OperationalError(_SILENT)
                awaited = steps.send(ready)
        except StopIteration as end:
            return end.value


@contextmanager
def _engine(settings: Settings, service: str, size: int, give_up: Callable[[float], bool]) -> Iterator[sa.Engine]:
    defaults = {"connect_timeout": SILENCE_S, "application_name": f"likewise-{service}", "client_encoding": "utf8"}
    parameters: dict[str, Any] = defaults | _parameters(settings)

    def connect() -> _Connection:
        if give_up(0):  # the pool tries again after a failed ping, which may itself have been a long wait
            raise psycopg.OperationalError(_SILENT)
        # Nothing outlives a transaction, not even a prepared statement, so a pooler can stand in between.
        connection = _Connection.connect(prepare_threshold=None, **parameters)
        connection.give_up = give_up
        return connection

    engine = sa.create_engine(
        "postgresql+psycopg://",
        creator=connect,
        isolation_level="AUTOCOMMIT",  # transactions begin where Postgres says so
        hide_parameters=True,
        pool_size=size,
        max_overflow=0,
        pool_timeout=TURN_S,
        pool_pre_ping=True,
        pool_use_lifo=True,
    )
    try:
        yield engine
    finally:
        engine.dispose()


def _parameters(settings: Settings) -> dict[str, Any]:
    url = settings.database_url.get_secret_value() if settings.database_url else ""
    try:
        if url.startswith(("postgresql://", "postgres://")):
            return conninfo_to_dict(url)
    except psycopg.ProgrammingError:
        pass  # its message quotes the password
    raise InvalidError(
        "LIKEWISE_DATABASE_URL must name a PostgreSQL database, as in postgresql://user:password@host/likewise, "
        "with any special characters percent-encoded."
    )
