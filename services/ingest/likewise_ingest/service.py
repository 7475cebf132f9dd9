"""The ingest service over gRPC."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager

from google.protobuf.empty_pb2 import Empty
from grpc import ServicerContext

from likewise.v1 import ingest_pb2 as pb
from likewise.v1.ingest_pb2_grpc import IngestServiceServicer, add_IngestServiceServicer_to_server
from likewise.v1.types_pb2 import CollectionRef, Stored, TenantRef
from likewise_common.database import Database, open_database, stored_in
from likewise_common.errors import ConflictError, NotFoundError, quoted
from likewise_common.platform.background import repeating
from likewise_common.platform.metrics import stage
from likewise_common.platform.time_limit import TimeLimit
from likewise_common.rpc.call import is_cancelled
from likewise_common.rpc.server import serve
from likewise_common.settings import Settings
from likewise_ingest.isolation import Isolation
from likewise_ingest.paragraphs import unopened
from likewise_ingest.scans.backlog import Backlog
from likewise_ingest.scans.store import FAILED, READING, ScanStore
from likewise_ingest.storage.bulk import add_rows, read_rows
from likewise_ingest.storage.store import Store
from likewise_ingest.uploads import Upload

LAPSE_EVERY_S = 5


@contextmanager
def run(settings: Settings) -> Iterator[str]:
    """Serve until the block ends, and yield the address."""
    with open_database(settings, "ingest") as database, closing(Isolation()) as isolation:
        isolation.warm_up()
        store, scans = Store(database), ScanStore(database)
        backlog = Backlog(scans, store, isolation)
        servicer = Servicer(database, store, scans, backlog, isolation)
        with (
            backlog.working(),
            repeating(store.delete_lapsed, LAPSE_EVERY_S),
            serve(settings, add_IngestServiceServicer_to_server, servicer) as address,
        ):
            yield address


class Servicer(IngestServiceServicer):
    def __init__(
        self, database: Database, store: Store, scans: ScanStore, backlog: Backlog, isolation: Isolation
    ) -> None:
        self._database = database
        self._store = store
        self._scans = scans
        self._backlog = backlog
        self._isolation = isolation

    def CreateCollection(self, request: pb.CreateCollectionRequest, context: ServicerContext) -> pb.Collection:
        return self._store.create_collection(
            request.tenant, request.name, request.id, request.storage_limit, request.keep_s
        )

    def GetCollection(self, request: CollectionRef, context: ServicerContext) -> pb.Collection:
        return self._store.collection(request)

    def RenameCollection(self, request: pb.RenameCollectionRequest, context: ServicerContext) -> pb.Collection:
        return self._store.rename_collection(request.collection, request.name)

    def KeepCollection(self, request: pb.KeepCollectionRequest, context: ServicerContext) -> pb.Collection:
        return self._store.keep_collection(request.collection, request.keep_s)

    def ListCollections(
        self, request: pb.ListCollectionsRequest, context: ServicerContext
    ) -> pb.ListCollectionsResponse:
        return self._store.collections(request)

    def DeleteCollection(self, request: CollectionRef, context: ServicerContext) -> Empty:
        self._store.delete_collection(request)
        return Empty()

    def GetStored(self, request: TenantRef, context: ServicerContext) -> Stored:
        return stored_in(self._database, request.id)

    def ListRevisions(self, request: Empty, context: ServicerContext) -> pb.ListRevisionsResponse:
        return self._store.revisions()

    def ListChanges(self, request: pb.ListChangesRequest, context: ServicerContext) -> pb.Changes:
        return self._store.changes(request)

    def CreateDocument(self, request: pb.CreateDocumentRequest, context: ServicerContext) -> pb.Document:
        self._store.collection(request.collection)  # refuse a mistake before the work
        wait = TimeLimit(time.monotonic() + request.wait_s, is_cancelled=is_cancelled)
        request.ClearField("wait_s")  # it is no part of what makes two uploads the same
        return Upload(self._store, self._scans, self._backlog, self._isolation, wait).stored(request)

    def CreateDocuments(self, request: pb.CreateDocumentsRequest, context: ServicerContext) -> pb.Rows:
        return add_rows(request, self._store, self._isolation)

    def GetDocument(self, request: pb.DocumentRef, context: ServicerContext) -> pb.Document:
        try:
            return self._store.document(request)
        except NotFoundError:
            if (scan := self._scans.scan(request)) is None:
                raise
        if scan.state == READING:
            done = f"{scan.pages_read:,} of {scan.pages:,} pages are done"
            raise ConflictError(
                f"OCR is still reading {quoted(scan.name)}: {done}. The collection's scans tell when.", code="not_ready"
            )
        if scan.state == FAILED:
            raise self._scans.error(request)
        return self._store.document(pb.DocumentRef(collection=request.collection, id=scan.document))

    def GetOriginal(self, request: pb.DocumentRef, context: ServicerContext) -> pb.Original:
        return self._store.original(request)

    def Highlight(self, request: pb.HighlightRequest, context: ServicerContext) -> pb.Original:
        document = self.GetDocument(request.document, context)
        original = self._store.original(request.document) if document.has_original else pb.Original(name=document.name)
        task = pb.Highlighting(original=original, content=document.content, groups=request.groups, page=request.page)
        with stage("highlight"):
            return self._isolation.highlight(task, request.document.collection.tenant)

    def ListDocuments(self, request: pb.ListDocumentsRequest, context: ServicerContext) -> pb.ListDocumentsResponse:
        return self._store.documents(request)

    def ListScans(self, request: CollectionRef, context: ServicerContext) -> pb.ListScansResponse:
        self._store.collection(request)
        return pb.ListScansResponse(scans=self._scans.scans(request))

    def DeleteDocument(self, request: pb.DocumentRef, context: ServicerContext) -> Empty:
        if not self._scans.delete(request):
            self._store.delete_document(request)
        return Empty()

    def SplitRows(self, request: pb.SplitRowsRequest, context: ServicerContext) -> pb.Rows:
        with stage("read"):
            return self._isolation.rows(request.file, request.tenant)

    def Read(self, request: pb.ReadRequest, context: ServicerContext) -> pb.Content:
        with stage("read"):
            return unopened(self._isolation.read(request.source, request.tenant, lambda: not context.is_active()))

    def ReadEach(self, request: pb.ReadEachRequest, context: ServicerContext) -> pb.Rows:
        return pb.Rows(
            rows=(row for _, read in read_rows(request.rows, self._isolation, request.tenant) for row in read)
        )
