"""Keeps each collection's analyses and topic model in step with ingest.

What remains to be done is always worked out from the two stores, so a crash or a lost call only delays it.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from google.protobuf.empty_pb2 import Empty

from likewise.v1.ingest_pb2 import Document, DocumentRef, ListDocumentsRequest
from likewise.v1.ingest_pb2_grpc import IngestServiceStub
from likewise.v1.topics_pb2 import Analysis, Progress
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.cache import Cache
from likewise_common.content import sentence_texts
from likewise_common.errors import ConflictError, NotFoundError, quoted
from likewise_common.rpc.documents import batches, with_content
from likewise_common.words import Text
from likewise_topics.features import analyze
from likewise_topics.runtime import Static
from likewise_topics.store import Store, Training
from likewise_topics.training import DEFAULT_TOPICS, Vocabulary, train
from likewise_topics.workers import Priority, Task, Workers

# A plan lists the whole collection. The next waits this many times as long as it took, so that neither a stream of
# uploads nor of polls makes the time for a collection grow with the square of its size.
_PLAN_REST = 30


class _Plan(NamedTuple):
    revision: int
    sizes: dict[str, int]  # sentence counts by content hash
    analyses: dict[str, Task]  # those that are missing, by content hash
    others: list[Task]
    good_until: float

    def holds_at(self, revision: int) -> bool:
        is_open = any(not task.future.done() for task in [*self.analyses.values(), *self.others])
        return is_open and revision == self.revision and time.monotonic() < self.good_until


class Analyst:
    def __init__(self, store: Store, ingest: IngestServiceStub, static: Static, workers: Workers) -> None:
        self._store = store
        self._ingest = ingest
        self._static = static
        self._workers = workers
        self._reached: dict[tuple[str, str], int] = {}
        self._plans = Cache[_Plan](64, lambda plan: 1000 + 200 * len(plan.sizes) + 2000 * len(plan.analyses))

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
                last = None
                while not last or last.revision != self._revision(collection):
                    if earlier := last or self._plans.get((collection.tenant, collection.id)):
                        self._workers.pause(earlier.good_until - time.monotonic())
                    last = self._plan(collection)
                    if last.analyses:
                        self._static.load()  # they give way for a while, but this need not
                    if not last.analyses and not last.others:
                        self._reached[collection.tenant, collection.id] = last.revision

        self._workers.submit(collection.tenant, ("plan", collection.id), plan, Priority.PLANNING)

    def progress(self, collection: CollectionRef) -> Progress:
        plan = self._plans.get((collection.tenant, collection.id))
        if not plan or not plan.holds_at(self._revision(collection)):
            plan = self._plan(collection)
        tasks = [*plan.analyses.values(), *plan.others]
        if not tasks:
            return Progress(state="ready", progress=1)
        remaining = sum(plan.sizes[content_hash] - task.sentences_done for content_hash, task in plan.analyses.items())
        progress = 1 - remaining / max(1, sum(plan.sizes.values()))
        failure = next((task.failure for task in tasks if task.failure), None)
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
        return int(self._workers.wait(self._submit_training(collection, last)))

    def retrain(self, collection: CollectionRef, topic_count: int) -> int:
        if not self._documents(collection):
            raise ConflictError("The collection has no documents to learn topics from. Add some first.")
        last = self._store.last_training(collection)
        return int(self._workers.wait(self._submit_training(collection, last, topic_count)))

    def analyses(self, collection: CollectionRef, ids: Sequence[str]) -> Iterator[Analysis]:
        """These documents' analyses in order, those not yet made going ahead of all background work."""
        documents = {document.id: document for document in self._documents(collection, ids)}
        analyzed = self._store.analyzed(collection, _sizes(list(documents.values())))
        tasks = {
            document.id: self._submit_analysis(collection, document, Priority.AWAITED)
            for document in documents.values()
            if not analyzed.get(document.content_hash)
        }
        for batch in batches(documents.get(id_, Document(id=id_)) for id_ in ids):
            for document in batch:
                if document.id in tasks:
                    self._workers.wait(tasks[document.id])
            stored = self._store.analyses(collection, _sizes(batch))
            for document in batch:
                if document.content_hash not in stored:
                    raise NotFoundError(f"The document {quoted(document.id)} has just been deleted. Leave it out.")
                yield Analysis.FromString(stored[document.content_hash])

    def _revision(self, collection: CollectionRef) -> int:
        try:
            return self._ingest.GetCollection(collection).revision
        except NotFoundError:
            self._store.delete_collection(collection)
            self._reached.pop((collection.tenant, collection.id), None)
            raise

    def _documents(self, collection: CollectionRef, ids: Sequence[str] = ()) -> Sequence[Document]:
        return self._ingest.ListDocuments(ListDocumentsRequest(collection=collection, ids=ids)).documents

    def _plan(self, collection: CollectionRef) -> _Plan:
        """Delete what is stale and queue what is missing."""
        started, revision = time.thread_time(), self._revision(collection)
        # These first, or a document added in between would look deleted.
        analyzed, trained_on = self._store.analyzed(collection), self._store.trained_on(collection)
        documents = self._documents(collection)
        sizes = _sizes(documents)
        if stale := analyzed.keys() - sizes.keys():
            self._store.delete_analyses(collection, stale)
        analyses = {
            document.content_hash: self._submit_analysis(collection, document, Priority.BACKGROUND)
            for document in documents
            if not analyzed.get(document.content_hash)
        }
        others = []
        if trained_on - sizes.keys():
            forget = partial(self._forget, collection)
            others.append(self._workers.submit(collection.tenant, ("forget", collection.id), forget, Priority.PLANNING))
        good_until = time.monotonic() + _PLAN_REST * (time.thread_time() - started)
        return self._plans.put((collection.tenant, collection.id), _Plan(revision, sizes, analyses, others, good_until))

    def _text(self, collection: CollectionRef, document: Document) -> Text:
        self._workers.check_running()
        content = self._ingest.GetDocument(DocumentRef(collection=collection, id=document.id)).content
        return Text(sentence_texts(content), content.language)

    def _texts(self, collection: CollectionRef, documents: Iterable[Document]) -> Iterator[Text]:
        for document in with_content(self._ingest, collection, documents):
            self._workers.check_running()
            yield Text(sentence_texts(document.content), document.content.language)

    def _submit_analysis(self, collection: CollectionRef, document: Document, priority: Priority) -> Task:
        key = ("analyze", collection.id, document.id)
        # A copy, or the task would keep alive the whole list of documents that it came in, for as long as it waits.
        own = Document(id=document.id, content_hash=document.content_hash, sentence_count=document.sentence_count)
        return self._workers.submit(collection.tenant, key, partial(self._analyze, collection, own), priority)

    def _analyze(self, collection: CollectionRef, document: Document, task: Task) -> None:
        def on_progress(done: int) -> None:
            self._workers.check_running()
            task.sentences_done = done

        # Another replica may have done it since it was queued.
        if not self._store.analyzed(collection, [document.content_hash]).get(document.content_hash):
            analysis = self._store.analysis(collection.tenant, document.content_hash) or analyze(
                self._text(collection, document), self._static, on_progress
            )
            self._store.put_analysis(collection, document.content_hash, analysis)
        task.sentences_done = document.sentence_count
        with suppress(NotFoundError):
            if self._documents(collection, [document.id]):
                return
        self._look_again(collection)  # it was deleted while this ran, perhaps after the clearing up

    def _look_again(self, collection: CollectionRef) -> None:
        self._reached.pop((collection.tenant, collection.id), None)
        self.catch_up(collection)

    def _submit_training(self, collection: CollectionRef, last: Training, topic_count: int = 0) -> Task:
        topic_count = topic_count or last.topic_count or DEFAULT_TOPICS
        # With the revision in the key, a request that came after an upload never gets a model from before it.
        key = ("train", collection.id, last.version, topic_count, self._revision(collection))
        training = partial(self._train, collection, last.version + 1, topic_count)
        return self._workers.submit(collection.tenant, key, training, Priority.AWAITED)

    def _train(self, collection: CollectionRef, version: int, topic_count: int, _task: Task) -> int:
        documents = {document.content_hash: document for document in self._documents(collection)}
        model = train(self._texts(collection, documents.values()), topic_count)
        version = self._store.put_model(collection, model, Training(version, topic_count, frozenset(documents)))
        self._look_again(collection)  # a document may have been deleted while this ran
        return version

    def _forget(self, collection: CollectionRef, _task: Task) -> None:
        """Take the words that only deleted documents had out of every version of the topic model."""
        while True:
            trained_on, documents = self._store.trained_on(collection), self._documents(collection)
            if not (gone := trained_on - _sizes(documents).keys()):
                return
            vocabulary = Vocabulary()
            for text in self._texts(collection, documents):
                vocabulary.add(text)
            self._store.forget(collection, gone, vocabulary.stems()[1])


def _sizes(documents: Sequence[Document]) -> dict[str, int]:
    return {document.content_hash: document.sentence_count for document in documents}


def _is_due(last: Training, sizes: dict[str, int]) -> bool:
    """Whether half the sentences or more are new to the model, as when the collection has doubled."""
    known = sum(size for content_hash, size in sizes.items() if content_hash in last.content_hashes)
    return bool(sizes) and 2 * known <= sum(sizes.values())
