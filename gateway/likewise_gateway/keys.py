"""API keys, and the tenants that they stand for."""

import hashlib
import hmac
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from likewise_common.database import Database, new_id, now, open_database
from likewise_common.errors import InvalidError, NotFoundError, UnauthenticatedError, quoted
from likewise_common.settings import Settings
from likewise_gateway.tables import keys

FIRST_TENANT = "default"


class KeyRecord(NamedTuple):
    id: str
    tenant: str
    created_at: str


class Keys:
    """`first_key` opens the first tenant. It is not stored here, so replacing it revokes it."""

    def __init__(self, database: Database, first_key: str | None = None) -> None:
        self._database = database
        self._first_hash = _hash(first_key) if first_key else ""

    def tenant_of(self, key: str) -> str:
        key_hash = _hash(key)
        if hmac.compare_digest(key_hash, self._first_hash):
            return FIRST_TENANT
        with self._database.reading() as connection:
            tenant: str | None = connection.scalar(sa.select(keys.c.tenant).filter_by(key_hash=key_hash))
        if tenant is None:
            raise UnauthenticatedError("The API key is not valid. `likewise keys create` makes a new one.")
        return tenant

    def create(self, tenant: str) -> str:
        if not re.fullmatch(r"\w[\w .@-]{0,99}", tenant):
            raise InvalidError(f"{quoted(tenant)} cannot name a tenant. Use up to 100 letters, digits and _ . @ -")
        key = new_key()
        with self._database.writing() as connection:
            connection.execute(
                keys.insert().values(id=new_id("key"), tenant=tenant, key_hash=_hash(key), created_at=now())
            )
        return key

    def records(self) -> list[KeyRecord]:
        query = sa.select(*keys.c["id", "tenant", "created_at"]).order_by(keys.c.created_at)
        with self._database.reading() as connection:
            return [KeyRecord(*row) for row in connection.execute(query)]

    def revoke(self, id_: str) -> None:
        with self._database.writing() as connection:
            if not connection.execute(keys.delete().filter_by(id=id_)).rowcount:
                raise NotFoundError("There is no key with that id. `likewise keys list` shows the ids.")


@contextmanager
def open_keys(settings: Settings) -> Iterator[Keys]:
    with open_database(settings, "gateway") as database:
        yield Keys(database)


def new_key() -> str:
    return f"lw_{secrets.token_urlsafe(32)}"


def kept_key(path: Path) -> str:
    """The key in a file that only its owner can read, made if there is none."""
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+", encoding="utf-8") as file:
        key = file.read().strip()
        if not key:
            file.write((key := new_key()) + "\n")
    return key


def _hash(key: str) -> str:
    # The keys that we make are random and long, so a slow hash would add nothing.
    return hashlib.sha256(key.encode()).hexdigest()
