"""The solver service over gRPC."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

import numpy as np
from grpc import ServicerContext

from likewise.v1 import solver_pb2 as pb
from likewise.v1.solver_pb2_grpc import SolverServiceServicer, add_SolverServiceServicer_to_server
from likewise_common.cache import Cache
from likewise_common.errors import InvalidError
from likewise_common.limits import DEADLINE_S
from likewise_common.rpc import chunks
from likewise_common.rpc.columns import content_hash
from likewise_common.rpc.server import serve
from likewise_common.settings import Settings
from likewise_solver.budget import Budget
from likewise_solver.conflict import conflict
from likewise_solver.paql.limits import with_limits
from likewise_solver.paql.parser import parse
from likewise_solver.paql.syntax import Query
from likewise_solver.program import Package
from likewise_solver.relax import relax
from likewise_solver.runners.base import Runner
from likewise_solver.runners.local import LocalRunner
from likewise_solver.solving import Solver, Status
from likewise_solver.table import Column, Table, Weights, assemble, decode
from likewise_solver.translate import translate

COLUMN_CACHE_MB = 1024
# Kept back from the call's deadline, to verify the package and send it.
_REPLY_S = 0.25


@contextmanager
def run(settings: Settings) -> Iterator[str]:
    """Serve until the block ends, and yield the address."""
    with ExitStack() as stack:
        local = stack.enter_context(closing(LocalRunner()))
        local.warm_up()
        workers: Runner = local
        if settings.broker_url:
            from likewise_solver.runners.remote import RemoteRunner  # Celery is slow to import

            workers = stack.enter_context(closing(RemoteRunner(settings.broker_url.get_secret_value())))
        yield stack.enter_context(serve(settings, add_SolverServiceServicer_to_server, Servicer(local, workers)))


class Servicer(SolverServiceServicer):
    def __init__(self, local: Runner, workers: Runner) -> None:
        self._local = local
        self._solver = Solver(local, workers)
        self._columns = Cache[tuple[Column | Weights, int]](COLUMN_CACHE_MB, lambda entry: 2 * entry[1] + 1000)

    def Solve(self, request_iterator: Iterator[pb.ProblemPart], context: ServicerContext) -> pb.SolveResponse:
        problem, table = self._receive(request_iterator)
        if not isinstance(table, Table):
            return pb.SolveResponse(missing=table)
        budget = _budget(problem, context)
        query = _query(problem, table)
        warm_start = Package.of(problem.warm_start) if problem.warm_start else None
        gap = problem.gap if problem.HasField("gap") else None
        answer = self._solver.solve(query, table, budget, problem.strategy or "auto", gap, warm_start)
        explain = answer.status == Status.INFEASIBLE and not problem.skip_conflict
        package = answer.package or Package.of([])
        return pb.SolveResponse(
            paql=query.text,
            solve=pb.Solve(
                strategy=answer.strategy, status=answer.status, objective=answer.objective, bound=answer.bound
            ),
            rows=package.rows.tolist(),
            counts=package.counts.tolist(),
            conflict=conflict(self._solver, query, table, budget) if explain else [],
            work=answer.work,
        )

    def Relax(self, request_iterator: Iterator[pb.ProblemPart], context: ServicerContext) -> pb.RelaxResponse:
        problem, table = self._receive(request_iterator)
        if not isinstance(table, Table):
            return pb.RelaxResponse(missing=table)
        result = relax(_query(problem, table), table, set(problem.soft_columns), self._local, _budget(problem, context))
        if result is None:
            return pb.RelaxResponse()
        relaxed, package = result
        return pb.RelaxResponse(found=True, relaxed=relaxed, rows=np.repeat(package.rows, package.counts).tolist())

    def Check(self, request_iterator: Iterator[pb.ProblemPart], context: ServicerContext) -> pb.CheckResponse:
        problem, table = self._receive(request_iterator)
        if not isinstance(table, Table):
            return pb.CheckResponse(missing=table)
        translate(_query(problem, table), table)
        return pb.CheckResponse()

    def _receive(self, parts: Iterator[pb.ProblemPart]) -> tuple[pb.Problem, Table | list[str]]:
        """The problem, and its table or else the hashes of the columns that are missing."""
        problem = next(parts, pb.ProblemPart()).problem
        entries = {ref.content_hash: self._columns.get((problem.tenant, ref.content_hash)) for ref in problem.columns}
        for data in chunks.join(part.column for part in parts):
            key = content_hash(data)
            if key not in entries:
                raise InvalidError("A column was sent whose hash the problem does not name.")
            entries[key] = self._columns.put((problem.tenant, key), (decode(pb.Column.FromString(data)), len(data)))
        columns = {key: entry[0] for key, entry in entries.items() if entry}
        if len(columns) < len(entries):
            return problem, sorted(entries.keys() - columns.keys())
        named = [(ref, columns[ref.content_hash]) for ref in problem.columns]
        return problem, assemble(problem.tenant, problem.table, named)


def _query(problem: pb.Problem, table: Table) -> Query:
    return with_limits(parse(problem.paql), problem.limits, table)


def _budget(problem: pb.Problem, context: ServicerContext) -> Budget:
    seconds = min(problem.time_budget_ms / 1000 or DEADLINE_S, context.time_remaining() - _REPLY_S)
    return Budget(time.monotonic() + seconds, problem.node_limit, lambda: not context.is_active())
