"""Keeps each collection's analyses and topic model in step with ingest.

What remains to be done is always worked out from the two stores, so a crash or a lost call only delays it.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from google.protobuf.empty_pb2 import Empty

from likewise.v1.ingest_pb2 import Document, DocumentRef, ListDocumentsRequest
from likewise.v1.ingest_pb2_grpc import IngestServiceStub
from likewise.v1.topics_pb2 import Analysis, Progress
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.content import sentence_texts
from likewise_common.errors import ConflictError, NotFoundError, quoted
from likewise_topics.encoder import Encoder
from likewise_topics.features import analyze
from likewise_topics.store import Store, Training
from likewise_topics.training import DEFAULT_TOPICS, train
from likewise_topics.workers import Priority, Task, Workers

# Roughly the topic model's part of the time that a collection takes.
_TRAINING_SHARE = 0.05


class Analyst:
    def __init__(self, store: Store, ingest: IngestServiceStub, encoder: Encoder, workers: Workers) -> None:
        self._store = store
        self._ingest = ingest
        self._encoder = encoder
        self._workers = workers
        self._reached: dict[tuple[str, str], int] = {}

    def sweep(self) -> None:
        """Catch up with every collection that has changed or gone."""
        stored = self._store.collections()
        revisions = {
            (entry.collection.tenant, entry.collection.id): entry.revision
            for entry in self._ingest.ListRevisions(Empty()).entries
        }
        for key in stored | revisions.keys() | set(self._reached):
            if key not in revisions or self._reached.get(key) != revisions[key]:
                self.catch_up(CollectionRef(tenant=key[0], id=key[1]))

    def catch_up(self, collection: CollectionRef) -> None:
        def plan(_task: Task) -> None:
            with suppress(NotFoundError):
                # A call that came while this ran was taken for a repeat of it, so look again if anything changed.
                planned = None
                while planned != (revision := self._revision(collection)):
                    self._workers.check_running()
                    if not self._plan(collection)[1]:
                        self._reached[collection.tenant, collection.id] = revision
                    planned = revision

        self._workers.submit(("plan", collection.tenant, collection.id), plan, Priority.PLANNING)

    def progress(self, collection: CollectionRef) -> Progress:
        sizes, pending = self._plan(collection)
        last = self._store.last_training(collection)
        training = [self._submit_training(collection, last, Priority.PLANNING)] if _is_due(last, sizes) else []
        tasks = [*pending.values(), *training]
        if not tasks:
            return Progress(state="ready", progress=1)
        remaining = sum(sizes[content_hash] - task.sentences_done for content_hash, task in pending.items())
        progress = 1 - _TRAINING_SHARE * len(training) - (1 - _TRAINING_SHARE) * remaining / sum(sizes.values())
        # A document that was deleted meanwhile is no failure of the collection.
        failure = next((t.failure for t in tasks if t.failure and not isinstance(t.failure, NotFoundError)), None)
        return Progress(
            state="failed" if failure else "analyzing",
            progress=round(min(0.999, max(0, progress)), 3),
            reason=str(failure) if failure else None,
        )

    def current_version(self, collection: CollectionRef) -> int:
        """The topic model's version, after training one if that is due. 0 for a collection that never had text."""
        last = self._store.last_training(collection)
        if not _is_due(last, _sizes(self._documents(collection))):
            return last.version
        return int(self._workers.wait(self._submit_training(collection, last, Priority.AWAITED)))

    def retrain(self, collection: CollectionRef, topic_count: int) -> int:
        if not self._documents(collection):
            raise ConflictError("The collection has no documents to learn topics from. Add some first.")
        last = self._store.last_training(collection)
        return int(self._workers.wait(self._submit_training(collection, last, Priority.AWAITED, topic_count)))

    def analyses(self, collection: CollectionRef, ids: Sequence[str]) -> Iterator[Analysis]:
        """These documents' analyses in order, those not yet made going ahead of all background work."""
        documents = {document.id: document for document in self._documents(collection, ids)}
        analyzed = self._store.analyzed(collection)
        tasks = {
            document.id: self._submit_analysis(collection, document, Priority.AWAITED)
            for document in documents.values()
            if document.content_hash not in analyzed
        }
        for id_ in ids:
            if id_ in tasks:
                self._workers.wait(tasks[id_])
            analysis = (
                self._store.analysis(collection.tenant, documents[id_].content_hash) if id_ in documents else None
            )
            if analysis is None:
                raise NotFoundError(f"The document {quoted(id_)} has just been deleted. Leave it out.")
            yield analysis

    def _revision(self, collection: CollectionRef) -> int:
        try:
            return self._ingest.GetCollection(collection).revision
        except NotFoundError:
            self._store.delete_collection(collection)
            self._reached.pop((collection.tenant, collection.id), None)
            raise

    def _documents(self, collection: CollectionRef, ids: Sequence[str] = ()) -> Sequence[Document]:
        return self._ingest.ListDocuments(ListDocumentsRequest(collection=collection, ids=ids)).documents

    def _plan(self, collection: CollectionRef) -> tuple[dict[str, int], dict[str, Task]]:
        """Delete what is stale and queue what is missing. Returns sentence counts and open tasks, by content hash."""
        analyzed = self._store.analyzed(collection)  # first, or a document added in between would look deleted
        documents = self._documents(collection)
        sizes = _sizes(documents)
        if stale := analyzed - sizes.keys():
            self._store.delete_analyses(collection, stale)
        return sizes, {
            document.content_hash: self._submit_analysis(collection, document, Priority.BACKGROUND)
            for document in documents
            if document.content_hash not in analyzed
        }

    def _sentences(self, collection: CollectionRef, document: Document) -> list[str]:
        self._workers.check_running()
        return sentence_texts(self._ingest.GetDocument(DocumentRef(collection=collection, id=document.id)).content)

    def _submit_analysis(self, collection: CollectionRef, document: Document, priority: Priority) -> Task:
        key = ("analyze", collection.tenant, collection.id, document.id)
        return self._workers.submit(key, partial(self._analyze, collection, document), priority)

    def _analyze(self, collection: CollectionRef, document: Document, task: Task) -> None:
        def on_batch(done: int) -> None:
            task.sentences_done = done
            self._workers.check_running()

        sentences = self._sentences(collection, document)
        analysis = self._store.analysis(collection.tenant, document.content_hash)
        analysis = analysis or analyze(sentences, self._encoder, on_batch)
        self._store.put_analysis(collection, document.content_hash, analysis)
        task.sentences_done = document.sentence_count
        with suppress(NotFoundError):
            if self._documents(collection, [document.id]):
                return
        # It was deleted while this ran, perhaps after the clearing up.
        self._reached.pop((collection.tenant, collection.id), None)
        self.catch_up(collection)

    def _submit_training(
        self, collection: CollectionRef, last: Training, priority: Priority, topic_count: int = 0
    ) -> Task:
        topic_count = topic_count or last.topic_count or DEFAULT_TOPICS
        # With the revision in the key, a request that came after an upload never gets a model from before it.
        key = ("train", collection.tenant, collection.id, last.version, topic_count, self._revision(collection))
        return self._workers.submit(key, lambda _: self._train(collection, last.version + 1, topic_count), priority)

    def _train(self, collection: CollectionRef, version: int, topic_count: int) -> int:
        documents = {document.content_hash: document for document in self._documents(collection)}

        def texts() -> Iterator[list[str]]:
            for document in documents.values():
                with suppress(NotFoundError):  # deleted meanwhile
                    yield self._sentences(collection, document)

        model = train(texts(), topic_count)
        return self._store.put_model(collection, model, Training(version, topic_count, frozenset(documents)))


def _sizes(documents: Sequence[Document]) -> dict[str, int]:
    return {document.content_hash: document.sentence_count for document in documents}


def _is_due(last: Training, sizes: dict[str, int]) -> bool:
    """Whether half the sentences or more are new to the model, as when the collection has doubled."""
    known = sum(size for content_hash, size in sizes.items() if content_hash in last.content_hashes)
    return bool(sizes) and 2 * known <= sum(sizes.values())
