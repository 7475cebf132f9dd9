"""The documents of one lease, taken through the pipeline's three steps together."""

import math
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

from likewise.v1.ingest_pb2 import Document
from likewise.v1.intent_pb2 import Example, Inputs
from likewise.v1.jobs_pb2 import OwnSummary, Result
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.errors import LikewiseError
from likewise_common.homes import model_home
from likewise_common.platform.executor import Executor, Priority
from likewise_common.platform.metrics import stage
from likewise_intent.corpus.library import Library, no_document
from likewise_intent.intents.store import home_of
from likewise_intent.jobs.leases import MAX_LAPSES, Entry, Lease
from likewise_intent.methods.plan import Request
from likewise_intent.summary.presenting import own_value, quoted_sentence
from likewise_intent.summary.requests import Requests
from likewise_intent.summary.solving import BATCH_DEADLINE_S, solve_batch
from likewise_intent.summary.together import Together, for_all

# After this long, the documents whose solves have not begun are given back, so that slow jobs take turns too.
TURN_S = 30.0


class Stop:
    """Stands in for the caller whom a job lacks: setting it cancels the calls made for a batch."""

    def __init__(self) -> None:
        self.event = threading.Event()
        self._callbacks: list[Callable[[], None]] = []

    def set(self) -> None:
        self.event.set()
        for callback in self._callbacks:
            callback()

    def is_active(self) -> bool:
        return not self.event.is_set()

    def time_remaining(self) -> float:
        return BATCH_DEADLINE_S

    def add_callback(self, callback: Callable[[], None], /) -> bool:
        self._callbacks.append(callback)
        return self.is_active()


class Batch:
    def __init__(
        self, lease: Lease, requests: Requests, library: Library, solver: SolverServiceStub, executor: Executor
    ) -> None:
        self._lease = lease
        self._requests = requests
        self._library = library
        self._executor = executor
        executor.note_tenant(lease.ref.collection.tenant)
        self._together = Together[Entry](solver, lease.ref.collection.tenant, executor.give_way)
        self._step = self._together.step
        # Its turns never lapse, since they are the tenant's whole share.
        self._turn = partial(executor.turn, lease.ref.collection.tenant, seconds=math.inf)
        self._examples: dict[Entry, OwnSummary] = {}

    def run(self) -> Generator[list[Result], None, None]:
        """Results, as they come. Documents may be left without one, and are if UnavailableError is raised."""
        self._prepare()
        yield self._new_results()
        for _ in self._together.rounds(solve_batch, self._working, TURN_S):
            yield self._new_results()

    def _new_results(self) -> list[Result]:
        intents, results = self._lease.job.intents, []
        made: dict[str, dict[Entry, Any]] = {
            "summary": self._together.summaries,
            "error": self._together.errors,
            "example": self._examples,
        }
        for entry in self._lease.entries:
            if outcome := {kind: own.pop(entry) for kind, own in made.items() if entry in own}:
                result = Result(position=entry.position, document=entry.document, document_name=entry.name, **outcome)
                if intents:
                    result.intent = intents[entry.position % len(intents)].id
                results.append(result)
        return results

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Where there is nobody to be fair to, one batch works while another waits for the models."""
        takes_turns = self._executor.is_shared and not self._lease.is_in_sight
        with self._turn(Priority.BACKGROUND) if takes_turns else nullcontext(), stage("job_step"):
            yield

    def _prepare(self) -> None:
        collection, job, entries = self._lease.ref.collection, self._lease.job, self._lease.entries
        columns = [intent.inputs for intent in job.intents] or [job.inputs]
        # Fetching waits for analysis, which must not hold up the batches that have their documents.
        with self._turn(Priority.PLANNING), self._step(*entries):
            if entries[0].lapses >= MAX_LAPSES:  # such a document is alone in its lease
                raise LikewiseError(
                    f"The service stopped {MAX_LAPSES} times while it worked on this document, "
                    "perhaps for lack of memory."
                )
            found = self._library.existing(collection, list({entry.document for entry in entries}))
            with for_all():
                for inputs in columns:
                    home = model_home(collection, self._requests.intent(collection, inputs))
                    self._library.load(collection, list(found.values()), inputs.topic_model, home.id)
        if self._together.errors:  # each has that step's
            return
        with self._working():
            requests: dict[Entry, Request] = {}
            for number, inputs in enumerate(columns):
                if own := [entry for entry in entries if entry.position % len(columns) == number]:
                    with self._step(*own):
                        requests |= self._ask(inputs, own, found)
            self._together.prepare(requests)

    def _ask(self, inputs: Inputs, entries: Sequence[Entry], found: Mapping[str, Document]) -> dict[Entry, Request]:
        """The requests of one intent. In a table, its examples need none: they have the user's own answer."""
        collection, job = self._lease.ref.collection, self._lease.job
        paql = job.paql if job.HasField("paql") else None
        if self._lease.makes_cells:
            inputs.reasons = False  # no cell shows them
        request_about = self._requests.about_any(collection, inputs, paql, assumes=self._lease.makes_cells)
        chosen = self._chosen(inputs, found) if job.intents else {}
        requests = {}
        for entry in entries:
            with self._step(entry):
                if entry.document not in found:
                    raise no_document(entry.document)
                if own := chosen.get(entry.document):
                    (document,) = self._library.load(collection, [found[entry.document]], 0)
                    sentences = [quoted_sentence(document, index) for index in sorted(own.sentences)]
                    self._examples[entry] = OwnSummary(sentences=sentences, value=own_value(document, own))
                else:
                    requests[entry] = request_about([found[entry.document]])
        return requests

    def _chosen(self, inputs: Inputs, found: Mapping[str, Document]) -> dict[str, Example]:
        """The examples, by document. One that has an example's very text counts, as under a saved intent."""
        collection = self._lease.ref.collection
        intent = self._requests.intent(collection, inputs)
        by_id = {example.document: example for example in intent.examples}
        taught = self._library.existing(home_of(collection.tenant, intent), list(by_id))
        by_text = {document.content_hash: by_id[id_] for id_, document in taught.items()}
        return {id_: by_text[own.content_hash] for id_, own in found.items() if own.content_hash in by_text} | by_id
