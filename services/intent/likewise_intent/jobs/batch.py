"""The documents of one lease, taken through the pipeline's three steps together."""

import math
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial

from likewise.v1.ingest_pb2 import Document
from likewise.v1.intent_pb2 import Example, Inputs, Summary
from likewise.v1.jobs_pb2 import OwnSummary, Result
from likewise.v1.solver_pb2 import BatchResponse, Failure
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.errors import BY_HTTP_STATUS, INTERNAL_MESSAGE, LikewiseError, ModelError, UnavailableError
from likewise_common.homes import model_home
from likewise_common.platform.executor import Executor, Priority
from likewise_common.platform.logs import log_failure
from likewise_common.platform.metrics import stage
from likewise_intent.corpus.library import Library, no_document
from likewise_intent.intents.store import home_of
from likewise_intent.jobs.leases import MAX_LAPSES, Entry, Lease
from likewise_intent.methods.plan import Request
from likewise_intent.summary.preparing import Draft, look_ahead, prepare
from likewise_intent.summary.presenting import own_value, present, quoted_sentence
from likewise_intent.summary.requests import Requests
from likewise_intent.summary.solving import BATCH_DEADLINE_S, solve_batch, solve_easy

# After this long, the documents whose solves have not begun are given back, so that slow jobs take turns too.
TURN_S = 30.0
_CELLS_IN_SIGHT = 32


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


@dataclass
class _Waiting:
    entry: Entry
    draft: Draft
    answers: dict[int, BatchResponse.Answer] = field(default_factory=dict)  # by the place of their problem

    @property
    def unsolved(self) -> list[int]:
        return [place for place in range(len(self.draft.problems)) if place not in self.answers]


class Batch:
    def __init__(
        self, lease: Lease, requests: Requests, library: Library, solver: SolverServiceStub, executor: Executor
    ) -> None:
        self._lease = lease
        self._requests = requests
        self._library = library
        self._solver = solver
        self._executor = executor
        # Its turns never lapse: a tenant's second batch would only slow its first.
        self._turn = partial(executor.turn, lease.ref.collection.tenant, seconds=math.inf)
        self._results: list[Result] = []

    def run(self) -> Generator[list[Result], None, None]:
        """Results, as they come. Documents may be left without one, and are if UnavailableError is raised."""
        waiting, tenant, solve = self._prepare(), self._lease.ref.collection.tenant, solve_easy
        until = time.monotonic() + TURN_S
        while True:
            yield self._results
            self._results = []
            waiting = [one for one in waiting if one.unsolved and (one.answers or time.monotonic() < until)]
            if not waiting:
                return
            asked = [(one, place) for one in waiting for place in one.unsolved]
            answers = solve(self._solver, tenant, [one.draft.problems[place] for one, place in asked])
            for (one, place), answer in zip(asked, answers, strict=False):
                if answer.WhichOneof("kind"):
                    one.answers[place] = answer
            solve = solve_batch
            with self._working():
                for one in waiting:
                    if not one.unsolved:
                        self._present(one)

    @contextmanager
    def _working(self) -> Iterator[None]:
        """Someone is looking at a table's first cells, so they do not queue behind its larger batches."""
        is_in_sight = self._lease.makes_cells and self._lease.entries[0].position < _CELLS_IN_SIGHT
        with nullcontext() if is_in_sight else self._turn(Priority.BACKGROUND), stage("job_step"):
            yield

    def _prepare(self) -> list[_Waiting]:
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
            with _ahead():
                for inputs in columns:
                    home = model_home(collection, self._requests.intent(collection, inputs))
                    self._library.load(collection, list(found.values()), inputs.topic_model, home.id)
        if self._results:  # each has that step's error
            return []
        waiting = []
        with self._working():
            requests: dict[Entry, Request] = {}
            for number, inputs in enumerate(columns):
                if own := [entry for entry in entries if entry.position % len(columns) == number]:
                    with self._step(*own):
                        requests |= self._ask(inputs, own, found)
            with _ahead():
                look_ahead(list(requests.values()))
            for entry, request in requests.items():
                with self._step(entry):
                    waiting.append(_Waiting(entry, prepare(request, time.monotonic())))
        return waiting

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
                    self._add(entry, example=OwnSummary(sentences=sentences, value=own_value(document, own)))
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

    def _present(self, one: _Waiting) -> None:
        with self._step(one.entry):
            answers = [answer for _, answer in sorted(one.answers.items())]
            for answer in answers:
                if answer.HasField("failure"):
                    raise BY_HTTP_STATUS[answer.failure.status](answer.failure.detail, code=answer.failure.code)
            self._add(one.entry, present(one.draft, [answer.solved for answer in answers]))

    @contextmanager
    def _step(self, *entries: Entry) -> Iterator[None]:
        """An error becomes these documents' result, unless it is a passing fault."""
        self._executor.give_way()
        try:
            yield
        except Exception as error:
            if _is_passing(error):
                raise
            if not isinstance(error, LikewiseError):
                log_failure("A job's summary", error)
                error = LikewiseError(INTERNAL_MESSAGE)
            for entry in entries:
                self._add(entry, error=Failure(status=error.http_status, detail=str(error), code=error.code))

    def _add(
        self,
        entry: Entry,
        summary: Summary | None = None,
        error: Failure | None = None,
        example: OwnSummary | None = None,
    ) -> None:
        result = Result(summary=summary, error=error, example=example)
        result.position, result.document, result.document_name = entry.position, entry.document, entry.name
        if intents := self._lease.job.intents:
            result.intent = intents[entry.position % len(intents)].id
        self._results.append(result)


@contextmanager
def _ahead() -> Iterator[None]:
    """For work on the whole batch that each document would otherwise do for itself."""
    try:
        yield
    except Exception as error:
        # Any other, the document that causes it will meet again, and have as its error.
        if _is_passing(error):
            raise


def _is_passing(error: Exception) -> bool:
    """Waiting does not bring a missing model, and would hold up the documents that need none."""
    return isinstance(error, UnavailableError) and not isinstance(error, ModelError)
