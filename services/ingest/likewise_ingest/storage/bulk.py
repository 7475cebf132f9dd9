"""Reading and adding many documents in one call."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from likewise.v1 import ingest_pb2 as pb
from likewise_common.errors import InvalidError, NotFoundError, StorageFullError, TooLargeError
from likewise_common.platform.batches import batched
from likewise_common.platform.metrics import stage
from likewise_ingest.isolation import Isolation
from likewise_ingest.rows.resending import replaced
from likewise_ingest.storage.store import Store

# Each batch is one turn of a reader and one transaction, so other tenants get theirs in between.
_BATCH_ROWS, _BATCH_BYTES = 250, 2**20


def add_rows(request: pb.CreateDocumentsRequest, store: Store, isolation: Isolation) -> pb.Rows:
    """Each row comes back with its document's id or its error, and without its text and metadata."""
    collection = request.collection
    store.collection(collection)  # refuse a mistake before the work
    with stage("read"):
        reply = isolation.rows(request.file, collection.tenant) if request.HasField("file") else request.listed
    rows = list(reply.rows)
    seen: set[str] = set()
    earlier = store.named_below(collection, request.file.name) if request.HasField("file") else {}
    replaces = replaced([row for row in rows if not row.error], earlier, not reply.name_column) if earlier else {}
    for batch, read in read_rows([row for row in rows if not row.error], isolation, collection.tenant):
        for row in (row for row in read if row.number in replaces and not row.error):
            change = pb.CreateDocumentRequest(
                collection=collection,
                source=pb.Source(name=row.source.name),
                metadata=row.metadata,
                replaces=replaces[row.number],
                storage_limit=request.storage_limit,
            )
            with suppress(NotFoundError, StorageFullError):  # it is then added, or refused, as any row is
                store.create_document(change, row.source.content)
        store.create_documents(collection, [row for row in read if not row.error], request.storage_limit, seen)
        for row, outcome in zip(batch, read, strict=True):
            row.document, row.status, row.error = outcome.document, outcome.status, outcome.error
    for row in rows:
        row.source.ClearField("form")
        row.ClearField("metadata")
    return reply


def read_rows(rows: Iterable[pb.Row], isolation: Isolation, tenant: str) -> Iterator[tuple[list[pb.Row], list[pb.Row]]]:
    """Each batch, as it came and as it was read."""
    for batch in batched(rows, _BATCH_ROWS, _BATCH_BYTES, pb.Row.ByteSize):
        with stage("read"):
            read = _read(batch, isolation, tenant)
        yield batch, read


def _read(batch: Sequence[pb.Row], isolation: Isolation, tenant: str) -> list[pb.Row]:
    try:
        return isolation.read_each(batch, tenant)
    except (InvalidError, TooLargeError) as error:  # one of them has ended its reader, which must not cost the others
        if len(batch) == 1:
            return [pb.Row(status=error.http_status, error=str(error), code=error.code)]
        half = len(batch) // 2
        return _read(batch[:half], isolation, tenant) + _read(batch[half:], isolation, tenant)
