"""Collections and documents in the database."""

import hashlib
from collections.abc import Sequence

import sqlalchemy as sa

from likewise.v1.ingest_pb2 import Collection, Content, Document, DocumentRef, ListRevisionsResponse
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import Database, in_collection, new_id, now
from likewise_common.errors import NotFoundError, quoted
from likewise_ingest.tables import collections, documents

_COLLECTIONS = sa.select(*collections.c["id", "name", "revision", "created_at"])
_DOCUMENTS = sa.select(*documents.c["id", "name", "content_hash", "sentence_count", "created_at"])


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create_collection(self, tenant: str, name: str) -> Collection:
        collection = CollectionRef(tenant=tenant, id=new_id("col"))
        with self._database.writing() as connection:
            connection.execute(
                collections.insert().values(tenant=tenant, id=collection.id, name=name, revision=0, created_at=now())
            )
            return _find_collection(connection, collection)

    def collection(self, collection: CollectionRef) -> Collection:
        with self._database.reading() as connection:
            return _find_collection(connection, collection)

    def collections(self, tenant: str) -> list[Collection]:
        query = _COLLECTIONS.where(collections.c.tenant == tenant).order_by(collections.c.created_at)
        with self._database.reading() as connection:
            return [Collection(**row._asdict()) for row in connection.execute(query)]

    def delete_collection(self, collection: CollectionRef) -> None:
        with self._database.deleting() as connection:
            _find_collection(connection, collection)
            connection.execute(collections.delete().where(_is(collection)))

    def revisions(self) -> ListRevisionsResponse:
        response = ListRevisionsResponse()
        with self._database.reading() as connection:
            for row in connection.execute(sa.select(collections)):
                response.entries.add(collection=CollectionRef(tenant=row.tenant, id=row.id), revision=row.revision)
        return response

    def create_document(self, collection: CollectionRef, name: str, content: Content) -> Document:
        data = content.SerializeToString(deterministic=True)
        content_hash = hashlib.sha256(data).hexdigest()
        same = _DOCUMENTS.where(in_collection(documents, collection)).filter_by(name=name, content_hash=content_hash)
        with self._database.writing() as connection:
            _find_collection(connection, collection)
            if connection.execute(same).first() is None:
                connection.execute(
                    documents.insert().values(
                        tenant=collection.tenant,
                        collection=collection.id,
                        id=new_id("doc"),
                        name=name,
                        content_hash=content_hash,
                        sentence_count=len(content.sentences.starts),
                        created_at=now(),
                        content=data,
                    )
                )
                _advance(connection, collection)
            return Document(**connection.execute(same).one()._asdict())

    def document(self, document: DocumentRef) -> Document:
        query = _DOCUMENTS.add_columns(documents.c.content).where(_is_document(document))
        with self._database.reading() as connection:
            row = connection.execute(query).first()
            if row is None:
                _find_collection(connection, document.collection)
                raise _no_document(document)
        fields = row._asdict()
        return Document(content=Content.FromString(fields.pop("content")), **fields)

    def documents(self, collection: CollectionRef, ids: Sequence[str]) -> list[Document]:
        query = _DOCUMENTS.where(in_collection(documents, collection)).order_by(documents.c.created_at)
        if ids:
            query = query.where(documents.c.id.in_(list(ids)))
        with self._database.reading() as connection:
            _find_collection(connection, collection)
            return [Document(**row._asdict()) for row in connection.execute(query)]

    def delete_document(self, document: DocumentRef) -> None:
        with self._database.deleting() as connection:
            _find_collection(connection, document.collection)
            if not connection.execute(documents.delete().where(_is_document(document))).rowcount:
                raise _no_document(document)
            _advance(connection, document.collection)


def _is(collection: CollectionRef) -> sa.ColumnElement[bool]:
    return sa.and_(collections.c.tenant == collection.tenant, collections.c.id == collection.id)


def _is_document(document: DocumentRef) -> sa.ColumnElement[bool]:
    return sa.and_(in_collection(documents, document.collection), documents.c.id == document.id)


def _find_collection(connection: sa.Connection, collection: CollectionRef) -> Collection:
    row = connection.execute(_COLLECTIONS.where(_is(collection))).first()
    if row is None:
        raise NotFoundError(f"There is no collection {quoted(collection.id)}. List the collections to see their ids.")
    return Collection(**row._asdict())


def _no_document(document: DocumentRef) -> NotFoundError:
    return NotFoundError(f"The collection has no document {quoted(document.id)}. List its documents to see their ids.")


def _advance(connection: sa.Connection, collection: CollectionRef) -> None:
    connection.execute(collections.update().where(_is(collection)).values(revision=collections.c.revision + 1))
