"""Intents in the database."""

from collections.abc import Callable

import sqlalchemy as sa

from likewise.v1.intent_pb2 import Intent, IntentRef
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import Database, in_collection, now
from likewise_common.errors import NotFoundError, quoted
from likewise_common.homes import PREFIX, is_saved
from likewise_common.paging import page
from likewise_intent.tables import job_intents, jobs, revisions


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

    def finish(self, home: CollectionRef, drafted: Intent) -> Intent:
        """Give a stored revision its PaQL and topic model, unless another call was quicker, and return it."""
        which = IntentRef(collection=home, id=drafted.id, revision=drafted.revision)
        with self._database.writing(home.tenant) as connection:
            if (stored := _read(connection, home, which)) is None:
                raise _no_intent(which)
            if not stored.paql:
                stored.paql, stored.topic_model = drafted.paql, drafted.topic_model
                update = revisions.update().where(_is(home, stored.id)).filter_by(revision=stored.revision)
                connection.execute(update.values(intent=stored.SerializeToString()))
        return stored

    def intent(self, intent: IntentRef) -> Intent:
        """One that is at home in the collection."""
        with self._database.reading() as connection:
            found = _read(connection, intent.collection, intent)
        if found is None:
            raise _no_intent(intent)
        return found

    def usable(self, intent: IntentRef) -> Intent:
        """Any of the tenant's. An import copies ids, so the collection's own comes first, and then the oldest."""
        tenant, columns = intent.collection.tenant, revisions.c
        homes = sa.select(columns.collection).where(columns.tenant == tenant, columns.id == intent.id)
        homes = homes.order_by(columns.collection != intent.collection.id, columns.created_at).limit(1)
        with self._database.reading() as connection:
            home = connection.scalar(homes)
            found = _read(connection, CollectionRef(tenant=tenant, id=home), intent) if home else None
        if found is None:
            raise _no_intent(intent)
        return found

    def intents(self, collection: CollectionRef, limit: int, after: str) -> tuple[list[Intent], str | None]:
        """With no collection's id, the tenant's saved ones."""
        columns = revisions.c
        saved = sa.and_(columns.tenant == collection.tenant, columns.collection.startswith(PREFIX, autoescape=True))
        among = in_collection(revisions, collection) if collection.id else saved
        latest = (
            sa.select(
                columns.id,
                sa.func.max(columns.revision).label("revision"),
                sa.func.min(columns.created_at).label("created_at"),
            )
            .where(among)
            .group_by(columns.id)
            .subquery()
        )
        query = (
            sa.select(columns.intent, columns.collection, latest.c.id, latest.c.created_at)
            .join(latest, sa.and_(columns.id == latest.c.id, columns.revision == latest.c.revision))
            .where(among)
        )
        with self._database.reading() as connection:
            rows, next_ = page(connection, query, limit, after)
        return [_at_home(row["intent"], row["collection"]) for row in rows], next_

    def quoted_documents(self, home: CollectionRef) -> set[str]:
        """Those whose sentences some revision's verdicts hold."""
        with self._database.reading() as connection:
            stored = connection.scalars(sa.select(revisions.c.intent).where(in_collection(revisions, home)))
            return {verdict.document for data in stored for verdict in Intent.FromString(data).feedback} - {""}

    def rewrite(self, home: CollectionRef, change: Callable[[Intent], None]) -> None:
        """Change every revision in place, leaving no trace of what is taken out."""
        keys = sa.select(revisions.c.id, revisions.c.revision).where(in_collection(revisions, home))
        with self._database.deleting(home.tenant) as connection:
            for id_, revision in connection.execute(keys).all():
                is_row = sa.and_(_is(home, id_), revisions.c.revision == revision)
                before = connection.scalars(sa.select(revisions.c.intent).where(is_row)).one()
                change(intent := Intent.FromString(before))
                if (after := intent.SerializeToString()) != before:
                    connection.execute(revisions.update().where(is_row).values(intent=after))

    def delete_intent(self, intent: IntentRef) -> None:
        with self._database.deleting(intent.collection.tenant) as connection:
            if not connection.execute(revisions.delete().where(_is(intent.collection, intent.id))).rowcount:
                raise _no_intent(intent)
            connection.execute(jobs.delete().where(uses(intent.collection, job_intents.c.intent == intent.id)))

    def collections(self) -> set[tuple[str, str]]:
        """The tenant and id of every collection that has an intent."""
        with self._database.reading() as connection:
            rows = connection.execute(sa.select(*revisions.c["tenant", "collection"]).distinct())
            return {(row.tenant, row.collection) for row in rows}

    def delete_intents(self, collection: CollectionRef) -> None:
        with self._database.deleting(collection.tenant) as connection:
            connection.execute(revisions.delete().where(in_collection(revisions, collection)))
            connection.execute(jobs.delete().where(uses(collection)))


def home_of(tenant: str, intent: Intent) -> CollectionRef:
    return CollectionRef(tenant=tenant, id=intent.home)


def uses(home: CollectionRef, *among: sa.ColumnElement[bool]) -> sa.ColumnElement[bool]:
    """Whether a job, in any collection, uses an intent of this home."""
    using = sa.select(job_intents.c.collection, job_intents.c.job).filter_by(tenant=home.tenant, home=home.id)
    return sa.and_(jobs.c.tenant == home.tenant, sa.tuple_(jobs.c.collection, jobs.c.id).in_(using.where(*among)))


def _read(connection: sa.Connection, home: CollectionRef, intent: IntentRef) -> Intent | None:
    query = sa.select(revisions.c.intent).where(_is(home, intent.id))
    if intent.revision:
        query = query.filter_by(revision=intent.revision)
    data = connection.scalar(query.order_by(revisions.c.revision.desc()).limit(1))
    return None if data is None else _at_home(data, home.id)


def _at_home(data: bytes, home: str) -> Intent:
    intent = Intent.FromString(data)
    intent.home = home  # 0.1.0 stored none
    return intent


def _is(collection: CollectionRef, id_: str) -> sa.ColumnElement[bool]:
    return sa.and_(in_collection(revisions, collection), revisions.c.id == id_)


def _no_intent(intent: IntentRef) -> NotFoundError:
    revision = f" at revision {intent.revision}" if intent.revision else ""
    if is_saved(intent.collection.id):
        return NotFoundError(f"There is no saved intent {quoted(intent.id)}{revision}. List them to see their ids.")
    return NotFoundError(f"The collection has no intent {quoted(intent.id)}{revision}. List its intents to see them.")
