"""Fetching many documents' content from ingest in a few calls."""

from collections.abc import Iterable, Iterator
from operator import attrgetter

from likewise.v1.ingest_pb2 import Document, ListDocumentsRequest
from likewise.v1.ingest_pb2_grpc import IngestServiceStub
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.platform.batches import batched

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
    return batched(entries, _DOCUMENTS_AT_ONCE, most_bytes, attrgetter("size"))
