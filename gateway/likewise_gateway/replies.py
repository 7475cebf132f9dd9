"""The reply to each call that came with an Idempotency-Key, kept to be given again."""

import secrets
import time
from typing import NamedTuple

import sqlalchemy as sa

from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import Database, in_collection
from likewise_common.errors import InvalidError
from likewise_gateway.tables import replies, upsert

KEPT_S = 24 * 3600
# An attempt renews its hold while it runs, so this is how long a crashed one keeps the next waiting.
HOLD_S = 6


class Attempt(NamedTuple):
    tenant: str
    key_hash: str
    request_hash: str


class Held(NamedTuple):
    """This attempt is the one to do the work."""

    token: str


class Answered(NamedTuple):
    status: int
    body: bytes


class Replies:
    def __init__(self, database: Database) -> None:
        self._database = database

    def claim(self, attempt: Attempt, collection: str | None) -> Held | Answered | None:
        """None while another attempt is under way."""
        token, now = secrets.token_hex(10), time.time()
        with self._database.writing(attempt.tenant) as connection:
            insert = upsert(connection, replies).values(
                **attempt._asdict(),
                token=token,
                collection=collection or f"col_{token}",  # the one that the call makes, if any
                expires_at=now + KEPT_S,
                held_until=0,
            )
            connection.execute(insert.on_conflict_do_nothing())
            row = connection.execute(sa.select(replies).where(_is(attempt))).one()
            if row.request_hash != attempt.request_hash:
                raise InvalidError("This Idempotency-Key came with a different request before. Send a new key.")
            if row.status is not None:
                return Answered(row.status, row.body)
            if row.held_until > now:
                return None
            connection.execute(replies.update().where(_is(attempt)).values(held_until=now + HOLD_S))
            return Held(row.token)

    def renew(self, attempt: Attempt) -> None:
        self._update(attempt, held_until=time.time() + HOLD_S)

    def settle(self, attempt: Attempt, reply: Answered) -> None:
        if reply.status < 400:
            self._update(attempt, **reply._asdict())
        elif reply.status >= 500:  # something may have been made, which the next attempt finds by the token
            self._update(attempt, held_until=0)
        else:  # nothing was done, so the key may come again with a mended request
            with self._database.writing(attempt.tenant) as connection:
                connection.execute(replies.delete().where(_is(attempt)))

    def delete_of(self, collection: CollectionRef) -> None:
        self._delete(in_collection(replies, collection), collection.tenant)

    def delete_expired(self) -> None:
        self._delete(replies.c.expires_at < time.time())

    def _update(self, attempt: Attempt, **values: object) -> None:
        with self._database.writing(attempt.tenant) as connection:
            connection.execute(replies.update().where(_is(attempt)).values(values))

    def _delete(self, condition: sa.ColumnElement[bool], *tenant: str) -> None:
        with self._database.deleting(*tenant) as connection:
            connection.execute(replies.delete().where(condition))


def _is(attempt: Attempt) -> sa.ColumnElement[bool]:
    return sa.and_(replies.c.tenant == attempt.tenant, replies.c.key_hash == attempt.key_hash)
