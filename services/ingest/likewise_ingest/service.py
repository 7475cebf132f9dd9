"""The ingest service over gRPC."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from google.protobuf.empty_pb2 import Empty
from grpc import ServicerContext

from likewise.v1 import ingest_pb2 as pb
from likewise.v1.ingest_pb2_grpc import IngestServiceServicer, add_IngestServiceServicer_to_server
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import open_database
from likewise_common.metrics import stage
from likewise_common.rpc.server import serve
from likewise_common.settings import Settings
from likewise_ingest.isolation import Isolation
from likewise_ingest.store import Store


@contextmanager
def run(settings: Settings) -> Iterator[str]:
    """Serve until the block ends, and yield the address."""
    with (
        open_database(settings, "ingest") as database,
        closing(Isolation()) as isolation,
        serve(settings, add_IngestServiceServicer_to_server, Servicer(Store(database), isolation)) as address,
    ):
        yield address


class Servicer(IngestServiceServicer):
    def __init__(self, store: Store, isolation: Isolation) -> None:
        self._store = store
        self._isolation = isolation

    def CreateCollection(self, request: pb.CreateCollectionRequest, context: ServicerContext) -> pb.Collection:
        return self._store.create_collection(request.tenant, request.name, request.id)

    def GetCollection(self, request: CollectionRef, context: ServicerContext) -> pb.Collection:
        return self._store.collection(request)

    def ListCollections(
        self, request: pb.ListCollectionsRequest, context: ServicerContext
    ) -> pb.ListCollectionsResponse:
        return self._store.collections(request)

    def DeleteCollection(self, request: CollectionRef, context: ServicerContext) -> Empty:
        self._store.delete_collection(request)
        return Empty()

    def ListRevisions(self, request: Empty, context: ServicerContext) -> pb.ListRevisionsResponse:
        return self._store.revisions()

    def CreateDocument(self, request: pb.CreateDocumentRequest, context: ServicerContext) -> pb.Document:
        self._store.collection(request.collection)  # refuse a mistake before the work
        with stage("read"):
            content = self._isolation.read(request.source, request.collection.tenant)
        return self._store.create_document(request, content)

    def GetDocument(self, request: pb.DocumentRef, context: ServicerContext) -> pb.Document:
        return self._store.document(request)

    def GetOriginal(self, request: pb.DocumentRef, context: ServicerContext) -> pb.Original:
        return self._store.original(request)

    def ListDocuments(self, request: pb.ListDocumentsRequest, context: ServicerContext) -> pb.ListDocumentsResponse:
        return self._store.documents(request)

    def DeleteDocument(self, request: pb.DocumentRef, context: ServicerContext) -> Empty:
        self._store.delete_document(request)
        return Empty()

    def Read(self, request: pb.Source, context: ServicerContext) -> pb.Content:
        with stage("read"):
            return self._isolation.read(request)
