"""Fetching many documents' content from ingest in a few calls."""

from collections.abc import Iterable, Iterator

from likewise.v1.ingest_pb2 import Document, ListDocumentsRequest
from likewise.v1.ingest_pb2_grpc import IngestServiceStub
from likewise.v1.types_pb2 import CollectionRef

_BYTES_AT_ONCE = 4 * 2**20
_DOCUMENTS_AT_ONCE = 200


def with_content(
    ingest: IngestServiceStub, collection: CollectionRef, entries: Iterable[Document]
) -> Iterator[Document]:
    """In order, but without those that have been deleted."""
    for batch in batches(entries):
        ids = [entry.id for entry in batch]
        request = ListDocumentsRequest(collection=collection, ids=ids, with_content=True)
        found = {document.id: document for document in ingest.ListDocuments(request).documents}
        yield from (found[id_] for id_ in ids if id_ in found)


def batches(entries: Iterable[Document], most_bytes: int = _BYTES_AT_ONCE) -> Iterator[list[Document]]:
    """Each is small enough to hold in memory at once."""
    batch, size = list[Document](), 0
    for entry in entries:
        if batch and (size + entry.size > most_bytes or len(batch) == _DOCUMENTS_AT_ONCE):
            yield batch
            batch, size = [], 0
        batch.append(entry)
        size += entry.size
    if batch:
        yield batch
