"""The solver service over gRPC."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

from grpc import ServicerContext

from likewise.v1 import solver_pb2 as pb
from likewise.v1.solver_pb2_grpc import SolverServiceServicer, add_SolverServiceServicer_to_server
from likewise.v1.types_pb2 import Chunk
from likewise_common.errors import UnavailableError
from likewise_common.platform.logs import logger
from likewise_common.platform.metrics import record_gap, watch_queue
from likewise_common.rpc import chunks
from likewise_common.rpc.server import THREADS, serve
from likewise_common.settings import Settings
from likewise_solver.answering import Answerer
from likewise_solver.budget import Budget
from likewise_solver.paql.parser import parse
from likewise_solver.runners.batches import LocalBatches
from likewise_solver.runners.local import LocalRunner

if TYPE_CHECKING:
    from likewise_solver.runners.remote import RemoteRunner

# Kept back from the call's deadline, to verify the package and send it.
_REPLY_S = 0.25
# A batch holds a thread while it waits, and other calls must find one.
_BATCH_THREADS = THREADS // 2


@contextmanager
def run(settings: Settings, warms_up: bool = True) -> Iterator[str]:
    """Serve until the block ends, and yield the address.

    `warms_up` starts a child process and loads OR-Tools now. A round of feedback has no time to wait for either.
    """
    with ExitStack() as stack:
        local, batches = stack.enter_context(closing(LocalRunner())), stack.enter_context(closing(LocalBatches()))
        if warms_up:
            local.pool.warm_up()
            import_module("likewise_solver.engine")
        watch_queue("local_solves", local.pool.queue.waiting)
        watch_queue("local_batches", batches.queue.waiting)
        remote = None
        if settings.broker_url:
            from likewise_solver.runners import broker  # Celery is slow to import
            from likewise_solver.runners.remote import RemoteRunner

            remote = stack.enter_context(closing(RemoteRunner(settings.broker_url.get_secret_value())))
            watch_queue("solves", partial(remote.waiting, broker.QUEUE))
            watch_queue("batches", partial(remote.waiting, broker.JOB_QUEUE))
        servicer = Servicer(local, batches, remote)
        yield stack.enter_context(serve(settings, add_SolverServiceServicer_to_server, servicer))


class Servicer(SolverServiceServicer):
    def __init__(self, local: LocalRunner, batches: LocalBatches, remote: "RemoteRunner | None") -> None:
        self._answerer = Answerer(local, remote or local)
        self._easy = Answerer(local, local, cache_mb=0)  # a job's columns are used once
        self._batches = batches
        self._remote = remote
        self._places = threading.Semaphore(_BATCH_THREADS)

    def Solve(self, request_iterator: Iterator[pb.ProblemPart], context: ServicerContext) -> pb.SolveResponse:
        response = self._answerer.solve(request_iterator, _allowed(context))
        _record(response.solve)
        return response

    def Parse(self, request: pb.Problem, context: ServicerContext) -> pb.ParseResponse:
        return pb.ParseResponse(columns=sorted(parse(request.paql, request.parameters).columns))

    def Check(self, request_iterator: Iterator[pb.ProblemPart], context: ServicerContext) -> pb.CheckResponse:
        return self._answerer.check(request_iterator)

    def SolveEasy(self, request_iterator: Iterator[Chunk], context: ServicerContext) -> pb.BatchResponse:
        response = pb.BatchResponse()
        for call in _batch(request_iterator).calls:
            for solved in self._easy.solve_easy(call):
                _record(response.answers.add(solved=solved).solved.solve)
        return response

    def SolveBatch(self, request_iterator: Iterator[Chunk], context: ServicerContext) -> pb.BatchResponse:
        if not self._places.acquire(blocking=False):
            raise UnavailableError("The solver has all the batches that it can take. Add a replica of it.")
        try:
            response = self._hand_over(_batch(request_iterator), _allowed(context))
        finally:
            self._places.release()
        for answer in response.answers:
            _record(answer.solved.solve)
            if answer.fault:
                logger.error("A job's solve failed with %s", answer.fault)
        return response

    def _hand_over(self, batch: pb.Batch, allowed: Budget) -> pb.BatchResponse:
        calls, allowed = batch.calls, replace(allowed, tenant=batch.tenant)
        for call in calls:
            call.parts[0].problem.ClearField("tenant")
        if self._remote:
            with suppress(UnavailableError):  # with no worker or no broker, a job is slower but goes on
                return self._remote.answer(calls, allowed)
        return self._batches.answer(calls, allowed)


def _batch(parts: Iterator[Chunk]) -> pb.Batch:
    return pb.Batch.FromString(b"".join(chunks.join(parts)))


def _allowed(context: ServicerContext) -> Budget:
    return Budget(time.monotonic() + context.time_remaining() - _REPLY_S, is_cancelled=lambda: not context.is_active())


def _record(solve: pb.Solve) -> None:
    if solve.HasField("objective") and solve.HasField("bound"):
        record_gap(solve.strategy, solve.objective, solve.bound)
