"""Keeps each collection's analyses and topic model in step with ingest.

What remains to be done is always worked out from the two stores, so a crash or a lost call only delays it.
"""

import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager, suppress
from functools import partial
from typing import NamedTuple

from likewise.v1.ingest_pb2 import Document, ListChangesRequest, ListDocumentsRequest
from likewise.v1.ingest_pb2_grpc import IngestServiceStub
from likewise.v1.topics_pb2 import Analysis, Holders, Progress
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.errors import ConflictError, LikewiseError, NotFoundError, quoted
from likewise_common.platform.cache import Cache
from likewise_common.platform.executor import Priority
from likewise_common.platform.follower import BEHIND
from likewise_common.rpc.documents import batches, with_content
from likewise_common.text.content import sentence_texts
from likewise_common.text.words import Text
from likewise_topics.features import analyze
from likewise_topics.forgetting import Forgetter
from likewise_topics.ledger import Ledger, Ledgers
from likewise_topics.model_store import ModelStore, Training
from likewise_topics.runtime import Static
from likewise_topics.store import Store
from likewise_topics.tasks import Task, Tasks
from likewise_topics.training import DEFAULT_TOPICS, train

# A plan goes through all that awaits analysis. The next waits this many times as long as it took, so that neither a
# stream of uploads nor of polls makes the time for a backlog grow with the square of its size.
_PLAN_REST = 30
# Small documents are analyzed together, since fetching and storing one costs more than its analysis.
_TASK_BYTES = 50_000


class _Plan(NamedTuple):
    revision: int
    sentences: int  # of the whole collection
    analyses: list[tuple[Task, int]]  # those that are missing, each with its sentences
    tasks: list[Task]  # all that stands between the collection and being ready
    is_settled: bool  # nothing at all remains to be done
    good_until: float

    def is_fresh(self) -> bool:
        return time.monotonic() < self.good_until and any(not task.future.done() for task in self.tasks)


class Analyst:
    def __init__(
        self,
        store: Store,
        models: ModelStore,
        forgetter: Forgetter,
        ingest: IngestServiceStub,
        static: Static,
        tasks: Tasks,
        tallies_ahead: bool = True,
    ) -> None:
        """Unless it `tallies_ahead`, a collection's words are tallied only once a deletion needs that."""
        self._tallies_ahead = tallies_ahead
        self._store = store
        self._models = models
        self._forgetter = forgetter
        self._ingest = ingest
        self._static = static
        self._tasks = tasks
        self._ledgers = Ledgers(ingest, store)
        self._reached: dict[tuple[str, str], int] = {}
        self._plans = Cache[_Plan](64, lambda plan: 1000 + 2000 * len(plan.tasks))

    def cursors(self) -> dict[tuple[str, str], int]:
        self._models.drop_outdated()
        return dict.fromkeys(self._store.collections(), BEHIND) | self._reached

    def catch_up(self, collection: CollectionRef) -> None:
        def plan(_task: Task) -> None:
            with suppress(NotFoundError):
                # A call that came while this ran was taken for a repeat of it, so look again if anything changed.
                last = None
                while not last or last.revision != self._revision(collection):
                    if earlier := last or self._plans.get((collection.tenant, collection.id)):
                        self._tasks.executor.pause(earlier.good_until - time.monotonic())
                    last = self._plan(collection)
                    if last.is_settled:
                        self._reached[collection.tenant, collection.id] = last.revision

        self._tasks.submit(collection.tenant, ("plan", collection.id), plan, Priority.PLANNING)

    def progress(self, collection: CollectionRef) -> Progress:
        plan = self._plans.get((collection.tenant, collection.id))
        if not (plan and plan.is_fresh() and plan.revision == self._revision(collection)):
            plan = self._plan(collection)
        if not plan.tasks:
            return Progress(state="ready", progress=1)
        remaining = sum(max(0, sentences - task.sentences_done) for task, sentences in plan.analyses)
        progress = 1 - remaining / max(1, plan.sentences)
        failure = next((task.failure for task in plan.tasks if task.failure), None)
        return Progress(
            state="failed" if failure else "analyzing",
            progress=round(min(0.999, max(0, progress)), 3),
            reason=str(failure) if failure else None,
        )

    def current_version(self, collection: CollectionRef) -> int:
        """The topic model's version, after training one if that is due. 0 for a collection that never had text."""
        # A training that is under way is shared, though it may have begun too early. The one after it cannot have.
        for _ in range(2):
            last, is_due = self._last_training(collection)
            if not is_due:
                return last.version
            version = self._await_training(collection, last)
        return version

    def await_forgetting(self, collection: CollectionRef) -> None:
        """Call it before showing a model's words, so that none is of a document whose deletion has been answered."""
        if not (versions := self._forgetter.versions(collection)):
            return
        with self._ledger(collection) as ledger:
            deleted_at = ledger.deleted_at
        for _ in range(2):  # a task that is under way is shared, though it may have looked too early
            if all(own.checked >= deleted_at for own in versions):
                return
            self._tasks.wait(self._submit_forgetting(collection, Priority.REQUEST))
            versions = self._forgetter.versions(collection)

    def retrain(self, collection: CollectionRef, topic_count: int) -> int:
        found = self._ingest.GetCollection(collection)
        if not found.document_count:
            raise ConflictError(
                "The collection has no documents to learn topics from. Add some first.", code="collection_empty"
            )
        return self._await_training(collection, self._models.training(collection), topic_count, found.revision)

    def documents(self, collection: CollectionRef, content_hashes: Iterable[str]) -> list[Document]:
        """One for each of these texts that the collection has, oldest first."""
        with self._ledger(collection) as ledger:
            return ledger.documents(content_hashes)

    def holders(self, collection: CollectionRef, concepts: Set[int]) -> Holders:
        with self._ledger(collection) as ledger:
            self._compare(collection, ledger)
            unanalyzed = ledger.documents(ledger.unanalyzed)
        found = self._store.holders(collection, concepts)
        holding = sorted(self.documents(collection, set(found.values())), key=lambda document: document.content_hash)
        if len(found) < len(concepts):
            holding += unanalyzed
        return Holders(documents=[document.id for document in holding])

    def analyses(self, collection: CollectionRef, ids: Sequence[str]) -> Iterator[Analysis]:
        """These documents' analyses in order, those not yet made going ahead of all background work."""
        documents = {document.id: document for document in self._documents(collection, ids)}
        analyzed = self._store.analyzed(collection, {document.content_hash for document in documents.values()})
        missing = [document for document in documents.values() if not analyzed.get(document.content_hash)]
        tasks = self._submit_analyses(collection, missing, Priority.REQUEST)
        for batch in batches(documents.get(id_, Document(id=id_)) for id_ in ids):
            for task in dict.fromkeys(tasks[document.id] for document in batch if document.id in tasks):
                self._tasks.wait(task)
            stored = self._store.analyses(collection, {document.content_hash for document in batch})
            for document in batch:
                if document.content_hash not in stored:
                    raise NotFoundError(
                        f"The document {quoted(document.id)} has just been deleted. Leave it out.",
                        code="document_not_found",
                        id=document.id,
                    )
                yield Analysis.FromString(stored[document.content_hash])

    @contextmanager
    def _clearing_up(self, collection: CollectionRef) -> Iterator[None]:
        """Around a call to ingest, which may say that the collection is gone."""
        try:
            yield
        except NotFoundError:
            self._store.delete_collection(collection)
            self._models.drop_outdated(collection)
            self._ledgers.drop(collection)
            self._reached.pop((collection.tenant, collection.id), None)
            raise

    def _revision(self, collection: CollectionRef) -> int:
        with self._clearing_up(collection):
            return self._ingest.GetCollection(collection).revision

    @contextmanager
    def _ledger(self, collection: CollectionRef) -> Iterator[Ledger]:
        with self._clearing_up(collection), self._ledgers.current(collection) as ledger:
            yield ledger

    def _documents(self, collection: CollectionRef, ids: Sequence[str]) -> Sequence[Document]:
        return self._ingest.ListDocuments(ListDocumentsRequest(collection=collection, ids=ids)).documents

    def _compare(self, collection: CollectionRef, ledger: Ledger) -> None:
        """Delete the stale analyses, and learn which are no longer missing."""
        if ledger.stale:
            self._store.delete_analyses(collection, ledger.stale)
            ledger.stale.clear()
        if ledger.unanalyzed:
            analyzed = self._store.analyzed(collection, ledger.unanalyzed)
            ledger.unanalyzed = {content_hash for content_hash in ledger.unanalyzed if not analyzed.get(content_hash)}

    def _plan(self, collection: CollectionRef) -> _Plan:
        """Delete what is stale and queue what is missing."""
        started = time.thread_time()
        with self._ledger(collection) as ledger:
            self._compare(collection, ledger)
            revision, deleted_at, sentences = ledger.revision or 0, ledger.deleted_at, ledger.sentences
            missing = ledger.documents(ledger.unanalyzed)
        by_id, sizes = self._submit_analyses(collection, missing, Priority.BACKGROUND), Counter[Task]()
        for own in missing:
            sizes[by_id[own.id]] += own.sentence_count
        analyses = list(sizes.items())
        tasks = [task for task, _ in analyses]
        behind = [own for own in self._forgetter.versions(collection) if own.is_new or own.checked < revision]
        if behind:
            # Tallying new words holds nobody up, but the collection is not ready while a model may have deleted ones.
            is_urgent = any(own.checked < deleted_at for own in behind)
            if is_urgent:
                tasks.append(self._submit_forgetting(collection, Priority.PLANNING))
            elif self._tallies_ahead:
                self._submit_forgetting(collection, Priority.BACKGROUND)
        good_until = time.monotonic() + _PLAN_REST * (time.thread_time() - started)
        plan = _Plan(revision, sentences, analyses, tasks, not (tasks or behind), good_until)
        return self._plans.put((collection.tenant, collection.id), plan)

    def _texts(self, collection: CollectionRef, documents: Iterable[Document]) -> Iterator[Text]:
        for document in with_content(self._ingest, collection, documents):
            self._tasks.executor.check_running()
            yield Text(sentence_texts(document.content), document.content.language)

    def _submit_analyses(
        self, collection: CollectionRef, documents: Iterable[Document], priority: Priority
    ) -> dict[str, Task]:
        """By their ids."""
        # Copies, or a task would keep alive the whole list of documents that its own came in, for as long as it waits.
        by_key = {
            (collection.id, own.id): Document(id=own.id, content_hash=own.content_hash, size=own.size)
            for own in documents
        }

        def grouped(keys: list[tuple[str, str]]) -> Iterator[tuple[list[tuple[str, str]], Callable[[Task], None]]]:
            for batch in batches(map(by_key.__getitem__, keys), _TASK_BYTES):
                yield [(collection.id, own.id) for own in batch], partial(self._analyze, collection, batch)

        tasks = self._tasks.submit_all(collection.tenant, by_key, grouped, priority)
        return {id_: task for (_, id_), task in tasks.items()}

    def _analyze(self, collection: CollectionRef, documents: Sequence[Document], task: Task) -> None:
        def on_progress(done: int) -> None:
            self._tasks.executor.check_running()
            task.sentences_done = done

        # Another replica may have done some since they were queued.
        analyzed = self._store.analyzed(collection, {own.content_hash for own in documents})
        if missing := [own for own in documents if not analyzed.get(own.content_hash)]:
            found = self._store.of_any_collection(collection.tenant, {own.content_hash for own in missing})
            new = list(
                with_content(self._ingest, collection, (own for own in missing if own.content_hash not in found))
            )
            texts = [Text(sentence_texts(own.content), own.content.language) for own in new]
            found.update(zip((own.content_hash for own in new), analyze(texts, self._static, on_progress), strict=True))
            self._store.put_analyses(collection, {own.content_hash: own.id for own in missing}, found)
        task.sentences_done = sys.maxsize
        with suppress(LikewiseError):
            if len(self._documents(collection, [own.id for own in documents])) == len(documents):
                return
        self._ledgers.distrust(collection)  # one was deleted while this ran, perhaps after the clearing up
        self._look_again(collection)

    def _look_again(self, collection: CollectionRef) -> None:
        self._reached.pop((collection.tenant, collection.id), None)
        self.catch_up(collection)

    def _last_training(self, collection: CollectionRef) -> tuple[Training, bool]:
        """And whether half the sentences or more are new to it, as when the collection has doubled."""
        with self._ledger(collection) as ledger:
            last = self._models.training(collection)
            if not last.version:
                return last, bool(ledger.texts)
            if last.version != ledger.version or ledger.unsorted:
                unsorted = ledger.unsorted if last.version == ledger.version else None
                ledger.sort(last.version, self._models.trained_on(collection, last.version, unsorted))
            return last, 2 * ledger.known_sentences <= ledger.sentences > 0

    def _await_training(
        self, collection: CollectionRef, last: Training, topic_count: int = 0, asked_at: int | None = None
    ) -> int:
        """A training that a user asks for at some revision is shared only with those who ask at the same."""
        training = Training(last.version + 1, topic_count or last.topic_count or DEFAULT_TOPICS)
        run = partial(self._train, collection, training, asked_at is not None)
        task = self._tasks.submit(
            collection.tenant, ("train", collection.id, training, asked_at), run, Priority.REQUEST
        )
        return int(self._tasks.wait(task))

    def _train(self, collection: CollectionRef, training: Training, is_asked: bool, _task: Task) -> int:
        if not is_asked and (version := self._models.training(collection).version) >= training.version:
            return version  # that training ended just before this one was queued
        listed = self._ingest.ListChanges(ListChangesRequest(collection=collection))
        documents = {document.content_hash: document for document in listed.documents}
        model = train(self._texts(collection, documents.values()), training.topic_count)
        version = self._models.put(collection, model, training, documents.keys(), listed.collection.revision, is_asked)
        self._look_again(collection)  # to tally its words, and a document may have been deleted while this ran
        return version

    def _submit_forgetting(self, collection: CollectionRef, priority: Priority) -> Task:
        def forget(task: Task) -> None:
            self._forgetter.catch_up(collection, lambda: self._tasks.give_way(task))
            self._models.drop_outdated(collection)

        return self._tasks.submit(collection.tenant, ("forget", collection.id), forget, priority)
