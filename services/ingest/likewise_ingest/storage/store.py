"""Collections and documents in the database."""

import hashlib
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

import sqlalchemy as sa

from likewise.v1 import ingest_pb2 as pb
from likewise.v1.ingest_pb2 import Collection, Content, Document, DocumentRef
from likewise.v1.types_pb2 import CollectionRef, StorageLimit
from likewise_common import homes
from likewise_common.database import Database, among, as_dicts, given, in_given_collection, new_id, now, rows_among
from likewise_common.database.paging import page
from likewise_common.errors import ConflictError, InvalidError, NotFoundError, StorageFullError, quoted
from likewise_common.storage import does_not_fit
from likewise_ingest.paragraphs import unopened
from likewise_ingest.replacements import moves, replacement_of
from likewise_ingest.tables import changes, collections, document_metadata, documents, highlights, uploads

_BOOKKEEPING_BYTES = 800  # about what a new document's rows take in the meter, besides its size and its name

_COLLECTIONS = sa.select(*collections.c["id", "name", "revision", "size", "document_count", "created_at", "lapses_at"])
_IS_HOME = collections.c.id.startswith(homes.PREFIX, autoescape=True)
_IS_KIND = {
    pb.KIND_PLAIN: ~_IS_HOME,
    pb.KIND_SAVED: sa.and_(_IS_HOME, collections.c.lapses_at.is_(None)),
    pb.KIND_BORROWED: sa.and_(_IS_HOME, collections.c.lapses_at.is_not(None)),
}
_IS_COLLECTION = sa.and_(
    collections.c.tenant == sa.bindparam("in_tenant"), collections.c.id == sa.bindparam("in_collection")
)
_COLLECTION = _COLLECTIONS.where(_IS_COLLECTION)
_ADVANCE = (
    collections.update()
    .where(_IS_COLLECTION)
    .values(
        revision=collections.c.revision + sa.bindparam("more_revisions"),
        size=collections.c.size + sa.bindparam("more_bytes"),
        document_count=collections.c.document_count + sa.bindparam("more_documents"),
    )
    .returning(collections.c.revision, collections.c.document_count)
)
# A caller that is behind by more changes than there are documents, and these, gets the whole list, which is shorter.
_SPARE_CHANGES = 100
# The log keeps a change for each document, and these, since only the log knows what replaced what.
_KEPT_CHANGES = 100_000
_CHANGED = sa.select(changes.c.document, changes.c.replaced).where(
    in_given_collection(changes), changes.c.revision > sa.bindparam("after")
)
_DROP_CHANGES = changes.delete().where(in_given_collection(changes), changes.c.revision <= sa.bindparam("up_to"))

_DOCUMENTS = (
    sa.select(
        *documents.c["id", "name", "content_hash", "sentence_count", "size", "created_at"],
        *uploads.c["upload_hash", "warnings", "has_original"],
        highlights.c.sentences.label("highlights"),
    )
    .select_from(documents.outerjoin(uploads).outerjoin(highlights))
    .where(in_given_collection(documents))
)
_IS_DOCUMENT = documents.c.id == sa.bindparam("id")
_AMONG = among(documents.c.id)
_DOCUMENT = _DOCUMENTS.where(_IS_DOCUMENT)
_METADATA = (
    sa.select(document_metadata.c.text)
    .where(*(document_metadata.c[key] == documents.c[key] for key in ("tenant", "collection")))
    .where(document_metadata.c.document == documents.c.id)
    .scalar_subquery()
    .label("metadata")
)
_WITH_CONTENT = _DOCUMENT.add_columns(documents.c.content, _METADATA)
_SAME = _DOCUMENTS.add_columns(_METADATA).where(
    documents.c.name == sa.bindparam("name"), documents.c.content_hash == sa.bindparam("content_hash")
)


@dataclass(frozen=True)
class _Upload:
    """A document as it is stored."""

    content: bytes
    content_hash: str
    original: bytes
    upload_hash: str
    metadata: str

    @classmethod
    def of(cls, content: Content, original: bytes, metadata: str) -> "_Upload":
        unopened(content)
        whole = content.SerializeToString(deterministic=True)
        # The analysis of a text does not depend on the file that it came from.
        analyzed = Content.FromString(whole)
        for field in ("places", "warnings", "highlight_groups", "left_out"):
            analyzed.ClearField(field)
        content_hash = hashlib.sha256(analyzed.SerializeToString(deterministic=True)).hexdigest()
        upload_hash = hashlib.sha256(hashlib.sha256(original).digest() + whole + metadata.encode()).hexdigest()
        return cls(whole, content_hash, original, upload_hash, metadata)

    @property
    def size(self) -> int:
        return len(self.content) + len(self.original) + len(self.metadata.encode())


class _New(NamedTuple):
    id: str
    name: str
    content: Content
    upload: _Upload
    created_at: str


class _Change(NamedTuple):
    """A row of the log."""

    document: str
    replaced: str | None = None
    moves: bytes | None = None


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create_collection(
        self, tenant: str, name: str, id_: str, limit: StorageLimit | None = None, keep_s: int = 0
    ) -> Collection:
        collection = CollectionRef(tenant=tenant, id=id_ or new_id("col"))
        with (
            self._database.writing(tenant) as connection,
            self._database.meter.within(connection, tenant, limit, "A new collection"),
        ):
            if row := connection.execute(_COLLECTION, given(collection)).first():
                return Collection(**row._asdict())
            empty = {
                "revision": 0,
                "size": 0,
                "document_count": 0,
                "created_at": now(),
                "lapses_at": _lapses_at(keep_s),
            }
            connection.execute(collections.insert().values(tenant=tenant, id=collection.id, name=name, **empty))
            return _find_collection(connection, collection)

    def collection(self, collection: CollectionRef) -> Collection:
        with self._database.reading() as connection:
            return _find_collection(connection, collection)

    def rename_collection(self, collection: CollectionRef, name: str) -> Collection:
        return self._set(collection, name=name)

    def keep_collection(self, collection: CollectionRef, keep_s: int) -> Collection:
        return self._set(collection, lapses_at=_lapses_at(keep_s))

    def _set(self, collection: CollectionRef, **values: object) -> Collection:
        with self._database.writing(collection.tenant) as connection:
            connection.execute(collections.update().where(_IS_COLLECTION).values(values), given(collection))
            return _find_collection(connection, collection)

    def delete_lapsed(self) -> None:
        has_lapsed = collections.c.lapses_at < time.time()
        with self._database.reading() as connection:
            tenants = connection.scalars(sa.select(collections.c.tenant).where(has_lapsed).distinct()).all()
        for tenant in tenants:
            with self._database.deleting(tenant) as connection:
                connection.execute(collections.delete().where(collections.c.tenant == tenant, has_lapsed))

    def collections(self, request: pb.ListCollectionsRequest) -> pb.ListCollectionsResponse:
        is_wanted = sa.or_(*(_IS_KIND[kind] for kind in request.kinds or [pb.KIND_PLAIN]))
        query = _COLLECTIONS.where(collections.c.tenant == request.tenant, is_wanted)
        with self._database.reading() as connection:
            rows, next_ = page(connection, query, request.limit, request.after)
        return pb.ListCollectionsResponse(collections=[Collection(**row) for row in rows], next=next_)

    def delete_collection(self, collection: CollectionRef) -> None:
        with self._database.deleting(collection.tenant) as connection:
            _find_collection(connection, collection)
            connection.execute(collections.delete().where(_IS_COLLECTION), given(collection))

    def revisions(self) -> pb.ListRevisionsResponse:
        response = pb.ListRevisionsResponse()
        with self._database.reading() as connection:
            for row in connection.execute(sa.select(collections)):
                response.entries.add(collection=CollectionRef(tenant=row.tenant, id=row.id), revision=row.revision)
        return response

    def create_document(
        self,
        request: pb.CreateDocumentRequest,
        content: Content,
        along: Callable[[sa.Connection, str], None] | None = None,
    ) -> Document:
        """`along` is given the document's id, and writes in the same transaction."""
        collection, name = request.collection, request.source.name
        replaces = request.replaces if request.HasField("replaces") else None
        upload = _Upload.of(content, request.source.file or request.original, request.metadata)
        same = given(collection, name=name, content_hash=upload.content_hash)
        with self._database.reading() as connection:
            drops_something = replaces is not None or connection.execute(_SAME, same).first() is not None
        transaction = self._database.deleting if drops_something else self._database.writing
        with (
            transaction(collection.tenant) as connection,
            self._database.meter.within(connection, collection.tenant, request.storage_limit, quoted(name)),
        ):
            _find_collection(connection, collection)
            stored = connection.execute(_SAME, same).first()
            id_ = stored.id if stored else request.id or new_id("doc")
            change, gone, added = _Change(id_), [], []
            if replaces is not None and (stored is None or stored.id != replaces):
                gone.append(_delete_document(connection, DocumentRef(collection=collection, id=replaces)))
                change = _Change(id_, replaces, moves(Content.FromString(gone[0].content), content))
            if stored is None and connection.execute(_DOCUMENT, given(collection, id=id_)).first():
                raise ConflictError(f"The collection has another document with the id {quoted(id_)}.")
            if stored is None or stored.upload_hash != upload.upload_hash:
                if stored:  # the same text from another file, whose pages may differ
                    gone.append(_delete_document(connection, DocumentRef(collection=collection, id=id_)))
                added.append(_New(id_, name, content, upload, stored.created_at if stored else now()))
            if gone or added:
                _advance(connection, collection, [change], added, gone)
            created = Document(**connection.execute(_SAME, same).one()._asdict())
            if along:
                along(connection, created.id)
            return created

    def create_documents(
        self, collection: CollectionRef, rows: Sequence[pb.Row], storage_limit: StorageLimit, seen: set[str]
    ) -> None:
        """Sets each row's document or error. `seen` has the ids that the call's earlier rows got, and is added to."""
        new = {row.number: _Upload.of(row.source.content, b"", row.metadata) for row in rows}
        same = _DOCUMENTS.where(
            documents.c.content_hash.in_({upload.content_hash for upload in new.values()}),
            documents.c.name.in_({row.source.name for row in rows}),
        )
        with self._database.reading() as connection:
            drops_something = connection.execute(same, given(collection)).first() is not None
        with (self._database.deleting if drops_something else self._database.writing)(collection.tenant) as connection:
            _find_collection(connection, collection)
            found = {(own.name, own.content_hash): own for own in connection.execute(same, given(collection))}
            ids = {key: own.id for key, own in found.items()}
            room, added, gone = self._database.meter.room(connection, collection.tenant, storage_limit), [], []
            for row in rows:
                name, upload = row.source.name, new[row.number]
                stored = found.get(key := (name, upload.content_hash))
                id_ = ids.setdefault(key, new_id("doc"))
                growth = upload.size + (-stored.size if stored else len(name.encode()) + _BOOKKEEPING_BYTES)
                try:
                    if id_ in seen:
                        raise InvalidError("An earlier document has the same name and text. Give each its own name.")
                    if stored is None or stored.upload_hash != upload.upload_hash:
                        if growth > max(0, room):
                            raise does_not_fit(quoted(name), storage_limit)
                        if stored:
                            gone.append(_delete_document(connection, DocumentRef(collection=collection, id=id_)))
                        added.append(
                            _New(id_, name, row.source.content, upload, stored.created_at if stored else now())
                        )
                        room -= growth
                except (InvalidError, StorageFullError) as error:
                    row.status, row.error = error.http_status, str(error)
                else:
                    row.document = id_
                    seen.add(id_)
            if added:
                _advance(connection, collection, [_Change(new.id) for new in added], added, gone)

    def document(self, document: DocumentRef) -> Document:
        with self._database.reading() as connection:
            _find_collection(connection, document.collection)
            row = connection.execute(_WITH_CONTENT, _given(document)).first()
        if row is None:
            raise _no_document(document)
        return _document(row._asdict())

    def original(self, document: DocumentRef) -> pb.Original:
        query = _DOCUMENT.add_columns(uploads.c.original)
        with self._database.reading() as connection:
            _find_collection(connection, document.collection)
            row = connection.execute(query, _given(document)).first()
        if row is None:
            raise _no_document(document)
        if not row.has_original:
            raise NotFoundError(
                f"{quoted(row.name)} has no original: it came as text, or before files were kept. Upload the file."
            )
        return pb.Original(name=row.name, data=row.original)

    def documents(self, request: pb.ListDocumentsRequest) -> pb.ListDocumentsResponse:
        query = _DOCUMENTS.add_columns(documents.c.content) if request.with_content else _DOCUMENTS
        if request.with_metadata:
            query = query.add_columns(_METADATA)
        with self._database.reading() as connection:
            _find_collection(connection, request.collection)
            if request.ids:
                reply = pb.ListDocumentsResponse(documents=_named(connection, query, request.collection, request.ids))
                if request.with_replacements:
                    _add_replacements(connection, query, request, reply)
                return reply
            rows, next_ = page(connection, query, request.limit, request.after, given(request.collection))
        return pb.ListDocumentsResponse(documents=map(_document, rows), next=next_)

    def named_below(self, collection: CollectionRef, file: str) -> dict[str, Document]:
        """Those that are named like this file's rows, with their content. Of namesakes, the newest."""
        query = _DOCUMENTS.add_columns(documents.c.content).where(
            documents.c.name.startswith(f"{file}/", autoescape=True)
        )
        with self._database.reading() as connection:
            rows = connection.execute(query.order_by(documents.c.created_at), given(collection))
            return {row.name: _document(row._asdict()) for row in rows if row.name.startswith(f"{file}/")}

    def changes(self, request: pb.ListChangesRequest) -> pb.Changes:
        collection = request.collection
        with self._database.reading() as connection:
            found = _find_collection(connection, collection)
            if request.HasField("after") and found.revision - request.after <= found.document_count + _SPARE_CHANGES:
                logged = connection.execute(_CHANGED, given(collection, after=request.after)).all()
                if len(logged) == found.revision - request.after:
                    changed = {id_ for row in logged for id_ in row if id_}
                    stored = _named(connection, _DOCUMENTS, collection, changed)
                    deleted = sorted(changed - {document.id for document in stored})
                    return pb.Changes(collection=found, documents=stored, deleted=deleted)
            rows, _ = page(connection, _DOCUMENTS, 0, "", given(collection))
        return pb.Changes(collection=found, is_whole=True, documents=map(_document, rows))

    def delete_document(self, document: DocumentRef) -> None:
        with self._database.deleting(document.collection.tenant) as connection:
            _find_collection(connection, document.collection)
            _advance(
                connection, document.collection, [_Change(document.id)], [], [_delete_document(connection, document)]
            )


def replaced_size(connection: sa.Connection, request: pb.CreateDocumentRequest) -> int:
    """The bytes that storing the file will free. Raises if its collection, or the document to replace, is missing."""
    _find_collection(connection, request.collection)
    if not request.HasField("replaces"):
        return 0
    replaced = DocumentRef(collection=request.collection, id=request.replaces)
    if not (row := connection.execute(_DOCUMENT, _given(replaced)).first()):
        raise _no_document(replaced)
    return int(row.size)


def _named(
    connection: sa.Connection, query: sa.Select[Any], collection: CollectionRef, ids: Iterable[str]
) -> list[Document]:
    """Oldest first. Asked for that order, a database would go through the whole collection by age."""
    rows = as_dicts(rows_among(connection, query.where(_AMONG), set(ids), given(collection)))
    return list(map(_document, sorted(rows, key=itemgetter("created_at", "id"))))


def _add_replacements(
    connection: sa.Connection, query: sa.Select[Any], request: pb.ListDocumentsRequest, reply: pb.ListDocumentsResponse
) -> None:
    there = {document.id for document in reply.documents}
    found = [
        own for id_ in sorted(set(request.ids) - there) if (own := replacement_of(connection, request.collection, id_))
    ]
    reply.documents.extend(_named(connection, query, request.collection, {own.document for own in found} - there))
    there = {document.id for document in reply.documents}
    reply.replacements.extend(own for own in found if own.document in there)


def _document(row: dict[str, Any]) -> Document:
    content, document = row.pop("content", None), Document(**row)
    if content is not None:
        document.content.ParseFromString(content)
    return document


def _given(document: DocumentRef) -> dict[str, object]:
    return given(document.collection, id=document.id)


def _find_collection(connection: sa.Connection, collection: CollectionRef) -> Collection:
    row = connection.execute(_COLLECTION, given(collection)).first()
    if row is None:
        raise homes.no_collection(collection.id)
    return Collection(**row._asdict())


def _lapses_at(keep_s: int) -> float | None:
    return time.time() + keep_s if keep_s else None


def _no_document(document: DocumentRef) -> NotFoundError:
    return NotFoundError(
        f"The collection has no document {quoted(document.id)}. List its documents to see their ids.",
        code="document_not_found",
        id=document.id,
    )


def _insert_documents(connection: sa.Connection, collection: CollectionRef, added: Sequence[_New]) -> None:
    rows: dict[sa.Table, list[dict[str, object]]] = {documents: [], uploads: [], highlights: [], document_metadata: []}
    for id_, name, content, upload, created_at in added:
        rows[documents].append(
            {
                "id": id_,
                "name": name,
                "content_hash": upload.content_hash,
                "sentence_count": len(content.sentences.starts),
                "size": upload.size,
                "created_at": created_at,
                "content": upload.content,
            }
        )
        rows[uploads].append(
            {
                "document": id_,
                "upload_hash": upload.upload_hash,
                "warnings": list(content.warnings),
                "has_original": bool(upload.original),
                "original": upload.original,
            }
        )
        if marked := sorted({index for group in content.highlight_groups for index in group.sentences}):
            rows[highlights].append({"document": id_, "sentences": marked})
        if upload.metadata:
            rows[document_metadata].append({"document": id_, "text": upload.metadata})
    owner = {"tenant": collection.tenant, "collection": collection.id}
    for table, own in rows.items():
        if own:
            connection.execute(table.insert(), [owner | row for row in own])


def _delete_document(connection: sa.Connection, document: DocumentRef) -> sa.Row[Any]:
    """Returns its size and content."""
    delete = documents.delete().where(in_given_collection(documents), _IS_DOCUMENT)
    if row := connection.execute(delete.returning(*documents.c["size", "content"]), _given(document)).first():
        return row
    raise _no_document(document)


def _advance(
    connection: sa.Connection,
    collection: CollectionRef,
    made: Sequence[_Change],
    added: Sequence[_New],
    deleted: Sequence[sa.Row[Any]],
) -> None:
    """Store the added documents, and log the changes. Each takes a revision, which is how a gap in the log shows."""
    _insert_documents(connection, collection, added)
    size = sum(new.upload.size for new in added) - sum(row.size for row in deleted)
    more = given(collection, more_revisions=len(made), more_bytes=size, more_documents=len(added) - len(deleted))
    reached = connection.execute(_ADVANCE, more).one()
    owner, first = {"tenant": collection.tenant, "collection": collection.id}, reached.revision - len(made) + 1
    connection.execute(changes.insert(), [owner | own._asdict() | {"revision": n} for n, own in enumerate(made, first)])
    if (up_to := reached.revision - reached.document_count - _KEPT_CHANGES) > 0:
        connection.execute(_DROP_CHANGES, given(collection, up_to=up_to))
