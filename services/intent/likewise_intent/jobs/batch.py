"""The documents of one lease, summarized side by side."""

import threading
import time
from collections.abc import Callable, Generator
from functools import partial
from typing import NamedTuple

from likewise.v1.intent_pb2 import Inputs, Summary
from likewise.v1.jobs_pb2 import Result
from likewise.v1.solver_pb2 import Batch, Failure
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.errors import LikewiseError, UnavailableError
from likewise_common.metrics import stage
from likewise_common.rpc import chunks
from likewise_intent.jobs.draft import Draft
from likewise_intent.jobs.leases import MAX_LAPSES, Entry, Lease
from likewise_intent.jobs.library import BatchingLibrary
from likewise_intent.jobs.pace import Pace
from likewise_intent.summary.summarizer import Summarizer

# After this long, the documents whose solves have not begun are given back, so that slow jobs take turns too.
TURN_S = 30.0
# A batch may wait long behind others' slow solves. A solver that dies is noticed without a deadline.
_SOLVE_S = 3600.0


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
        return _SOLVE_S

    def add_callback(self, callback: Callable[[], None], /) -> bool:
        self._callbacks.append(callback)
        return self.is_active()


class _Waiting(NamedTuple):
    entry: Entry
    draft: Draft
    call: Batch.Call
    is_begun: bool  # the solver has answered it before


class Rounds:
    """In each round the solver answers some drafts' calls, and those drafts go on to their next call or their end."""

    def __init__(
        self, lease: Lease, summarizer: Summarizer, solver: SolverServiceStub, pace: Pace, library: BatchingLibrary
    ) -> None:
        self._library = library
        self._lease = lease
        self._summarizer = summarizer
        self._solver = solver
        self._pace = pace
        self._turn = pace.turn(lease.ref.collection.tenant)
        self._waiting: list[_Waiting] = []
        self._results: list[Result] = []
        self.obstacle: str | None = None  # a passing fault, which is no document's error

    def run(self) -> Generator[list[Result], None, None]:
        """Each round's results. Documents may be left without one."""
        try:
            with self._turn:
                self._load()
                for entry in self._lease.entries:
                    draft = Draft(partial(self._summarize, entry))
                    self._step(entry, draft, draft.begin, is_begun=False)
            until = time.monotonic() + TURN_S
            while True:
                yield self._results
                self._results = []
                due = [w for w in self._waiting if w.is_begun or time.monotonic() < until]
                if not due:
                    return
                self._round(due)
        except UnavailableError as error:
            self.obstacle = str(error)
        finally:
            for waiting in self._waiting:
                waiting.draft.abandon()

    def _load(self) -> None:
        ids = [entry.document for entry in self._lease.entries if entry.lapses < MAX_LAPSES]
        self._pace.give_way()
        with stage("job_step"):
            self._library.begin_batch(self._lease.ref.collection, ids, self._lease.job.inputs.topic_model)

    def _round(self, due: list[_Waiting]) -> None:
        batch = Batch(tenant=self._lease.ref.collection.tenant, calls=[waiting.call for waiting in due])
        with stage("job_solve"):
            answers = self._solver.SolveBatch(chunks.split(batch.SerializeToString()), timeout=_SOLVE_S).answers
        with self._turn:
            for (entry, draft, _, _), answer in zip(due, answers, strict=False):
                self._waiting = [waiting for waiting in self._waiting if waiting.draft is not draft]
                self._step(entry, draft, partial(draft.advance, answer), is_begun=True)

    def _step(
        self, entry: Entry, draft: Draft, step: Callable[[], Batch.Call | Summary | LikewiseError], is_begun: bool
    ) -> None:
        self._pace.give_way()
        with stage("job_step"):
            outcome = step()
        result = Result(position=entry.position, document=entry.document, document_name=entry.name)
        match outcome:
            case Batch.Call():
                self._waiting.append(_Waiting(entry, draft, outcome, is_begun))
                return
            case UnavailableError():
                self.obstacle = str(outcome)
                return
            case LikewiseError():
                result.error.CopyFrom(Failure(status=outcome.http_status, detail=str(outcome)))
            case Summary():
                result.summary.CopyFrom(outcome)
        self._results.append(result)

    def _summarize(self, entry: Entry, solver: SolverServiceStub) -> Summary:
        if entry.lapses >= MAX_LAPSES:
            raise LikewiseError(
                f"The service stopped {MAX_LAPSES} times while it worked on this document, perhaps for lack of memory."
            )
        job, inputs = self._lease.job, Inputs(documents=[entry.document])
        inputs.MergeFrom(job.inputs)
        edited = job.paql if job.HasField("paql") else None
        return self._summarizer.summarize(self._lease.ref.collection, inputs, edited, solver)
