"""A summary in the making, which stops at each solver call so that many summaries' calls can travel together."""

import threading
from collections.abc import Callable, Iterator
from contextvars import copy_context
from queue import SimpleQueue
from typing import cast

from likewise.v1.intent_pb2 import Summary
from likewise.v1.solver_pb2 import Batch, BatchResponse, ProblemPart, RelaxResponse, SolveResponse
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.errors import BY_HTTP_STATUS, INTERNAL_MESSAGE, LikewiseError, UnavailableError
from likewise_common.logs import log_failure


class Draft:
    """It stands in for the solver's stub. Its thread only keeps its place: it runs while `advance` waits for it."""

    def __init__(self, summarize: Callable[[SolverServiceStub], Summary]) -> None:
        self._summarize = summarize
        self._answers: SimpleQueue[BatchResponse.Answer | None] = SimpleQueue()
        self._steps: SimpleQueue[Batch.Call | Summary | LikewiseError] = SimpleQueue()

    def begin(self) -> Batch.Call | Summary | LikewiseError:
        """Its first call, or else how it ended."""
        threading.Thread(target=copy_context().run, args=[self._run], daemon=True).start()
        return self._steps.get()

    def advance(self, answer: BatchResponse.Answer) -> Batch.Call | Summary | LikewiseError:
        self._answers.put(answer)
        return self._steps.get()

    def abandon(self) -> None:
        self._answers.put(None)

    def Solve(self, parts: Iterator[ProblemPart]) -> SolveResponse:
        call = Batch.Call(parts=parts)
        return SolveResponse(missing=missing) if (missing := _missing(call)) else self._ask(call).solved

    def Relax(self, parts: Iterator[ProblemPart]) -> RelaxResponse:
        call = Batch.Call(parts=parts, relax=True)
        return RelaxResponse(missing=missing) if (missing := _missing(call)) else self._ask(call).relaxed

    def _ask(self, call: Batch.Call) -> BatchResponse.Answer:
        self._steps.put(call)
        if (answer := self._answers.get()) is None:
            raise UnavailableError("The summary was abandoned.")
        if answer.HasField("failure"):
            raise BY_HTTP_STATUS[answer.failure.status](answer.failure.detail)
        return answer

    def _run(self) -> None:
        try:
            self._steps.put(self._summarize(cast(SolverServiceStub, self)))
        except LikewiseError as error:
            self._steps.put(error.with_traceback(None))
        except Exception as error:
            log_failure("A job's summary", error)
            self._steps.put(LikewiseError(INTERNAL_MESSAGE))


def _missing(call: Batch.Call) -> list[str]:
    """A large table's columns are first left out, in case the solver has them. A batch's solver keeps none."""
    return [] if call.parts[1:] else list({column.content_hash for column in call.parts[0].problem.columns})
