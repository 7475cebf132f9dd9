"""Intents in the database."""

import sqlalchemy as sa

from likewise.v1.intent_pb2 import Intent, IntentRef
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import Database, in_collection, now
from likewise_common.errors import NotFoundError, quoted
from likewise_common.paging import page
from likewise_intent.tables import revisions


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add_revision(self, collection: CollectionRef, intent: Intent, revision: int = 0) -> bool:
        """Store `intent` as `revision`, by default the one after its own. False if its own is no longer the latest."""
        latest = sa.select(sa.func.max(revisions.c.revision)).where(_is(collection, intent.id))
        with self._database.writing(collection.tenant) as connection:
            if (connection.scalar(latest) or 0) != intent.revision:
                return False
            intent.revision = revision or intent.revision + 1
            intent.created_at = now()
            connection.execute(
                revisions.insert().values(
                    tenant=collection.tenant,
                    collection=collection.id,
                    id=intent.id,
                    revision=intent.revision,
                    created_at=intent.created_at,
                    intent=intent.SerializeToString(),
                )
            )
        return True

    def intent(self, intent: IntentRef) -> Intent:
        query = sa.select(revisions.c.intent).where(_is(intent.collection, intent.id))
        if intent.revision:
            query = query.filter_by(revision=intent.revision)
        with self._database.reading() as connection:
            data = connection.scalar(query.order_by(revisions.c.revision.desc()).limit(1))
        if data is None:
            raise _no_intent(intent)
        return Intent.FromString(data)

    def intents(self, collection: CollectionRef, limit: int, after: str) -> tuple[list[Intent], str | None]:
        columns = revisions.c
        latest = (
            sa.select(
                columns.id,
                sa.func.max(columns.revision).label("revision"),
                sa.func.min(columns.created_at).label("created_at"),
            )
            .where(in_collection(revisions, collection))
            .group_by(columns.id)
            .subquery()
        )
        query = (
            sa.select(columns.intent, latest.c.id, latest.c.created_at)
            .join(latest, sa.and_(columns.id == latest.c.id, columns.revision == latest.c.revision))
            .where(in_collection(revisions, collection))
        )
        with self._database.reading() as connection:
            rows, next_ = page(connection, query, limit, after)
        return [Intent.FromString(row["intent"]) for row in rows], next_

    def delete_intent(self, intent: IntentRef) -> None:
        with self._database.deleting(intent.collection.tenant) as connection:
            if not connection.execute(revisions.delete().where(_is(intent.collection, intent.id))).rowcount:
                raise _no_intent(intent)

    def collections(self) -> set[tuple[str, str]]:
        """The tenant and id of every collection that has an intent."""
        with self._database.reading() as connection:
            rows = connection.execute(sa.select(*revisions.c["tenant", "collection"]).distinct())
            return {(row.tenant, row.collection) for row in rows}

    def delete_intents(self, collection: CollectionRef) -> None:
        with self._database.deleting(collection.tenant) as connection:
            connection.execute(revisions.delete().where(in_collection(revisions, collection)))


def _is(collection: CollectionRef, id_: str) -> sa.ColumnElement[bool]:
    return sa.and_(in_collection(revisions, collection), revisions.c.id == id_)


def _no_intent(intent: IntentRef) -> NotFoundError:
    revision = f" at revision {intent.revision}" if intent.revision else ""
    return NotFoundError(f"The collection has no intent {quoted(intent.id)}{revision}. List its intents to see them.")
