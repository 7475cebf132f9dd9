"""The solver's calls, from their messages to their replies, in the service or in a process that works on a batch."""

import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from likewise.v1 import solver_pb2 as pb
from likewise_common.errors import INTERNAL_MESSAGE, InvalidError, LikewiseError
from likewise_common.limits import DEADLINE_S
from likewise_common.platform.cache import Cache
from likewise_common.rpc import chunks
from likewise_common.rpc.columns import content_hash
from likewise_common.rpc.messages import failure_of
from likewise_solver.budget import Budget
from likewise_solver.conflict import conflict
from likewise_solver.paql.limits import with_limits
from likewise_solver.paql.parser import parse
from likewise_solver.paql.syntax import Paql
from likewise_solver.program import Package
from likewise_solver.relax import relax
from likewise_solver.runners.base import Runner
from likewise_solver.solving import Answer, Solver, Status, check_strategy, solve_easy
from likewise_solver.strategies.best_rows import Best
from likewise_solver.table import Column, Table, Weights, assemble, decode
from likewise_solver.translate import translate

COLUMN_CACHE_MB = 1024
_EASY_BYTES = 2 * 2**20
_EASY_CHARACTERS = 2_000


class Answerer:
    """`allowed` is what the caller allows. A problem's own budget may be less."""

    def __init__(self, local: Runner, workers: Runner, cache_mb: int = COLUMN_CACHE_MB) -> None:
        self._local = local
        self._solver = Solver(local, workers)
        self._columns = Cache[tuple[Column | Weights, int]](cache_mb, lambda entry: 2 * entry[1] + 1000)

    def solve(self, parts: Iterator[pb.ProblemPart], allowed: Budget) -> pb.SolveResponse:
        problem, table = self._receive(parts)
        if not isinstance(table, Table):
            return pb.SolveResponse(missing=table)
        paql, budget, response = _paql(problem, table), _budget(problem, allowed), pb.SolveResponse()
        search = partial(self._search, problem, table)

        # Where bounds may have to give, time is kept back for finding out which.
        answer = search(paql, budget.share(0.5) if problem.soft_columns else budget, problem.warm_start)
        if problem.soft_columns and not (answer.package and len(answer.package.rows)):
            if found := relax(paql, table, set(problem.soft_columns), self._local, budget.share(0.75)):
                paql, relaxed, start = found
                response.relaxed.extend(relaxed)
                response.warm_start.extend(np.repeat(start.rows, start.counts).tolist())
                answer = search(paql, budget, response.warm_start)
        elif answer.status == Status.TIMEOUT and problem.last_node_limit:
            budget = replace(_budget(problem, allowed), node_limit=problem.last_node_limit)
            answer = search(paql, budget, problem.warm_start)

        if answer.status == Status.INFEASIBLE and not problem.skip_conflict:
            response.conflict.extend(conflict(self._solver, paql, table, budget))
        response.MergeFrom(_response(paql, answer))
        return response

    def solve_easy(self, call: pb.Batch.Call) -> list[pb.SolveResponse | None]:
        """For each table, what `solve` would give, if that takes less time than handing it to another process."""
        problem = call.parts[0].problem
        is_plain = not (problem.warm_start or problem.HasField("gap")) and len(problem.paql) <= _EASY_CHARACTERS
        if is_plain and call.ByteSize() <= _EASY_BYTES:
            with suppress(Exception):  # that process will meet the same fault, and report it
                problem, table = self._receive(iter(call.parts), call.sizes)
                if isinstance(table, Table):
                    paql = _paql(problem, table)
                    return [
                        best and _proven(paql, best) for best in solve_easy(paql, table, problem.strategy or "auto")
                    ]
        return [None] * max(1, len(call.sizes))

    def check(self, parts: Iterator[pb.ProblemPart]) -> pb.CheckResponse:
        problem, table = self._receive(parts)
        if not isinstance(table, Table):
            return pb.CheckResponse(missing=table)
        check_strategy(problem.strategy or "auto")
        translate(_paql(problem, table), table)
        return pb.CheckResponse()

    def answer(self, payload: bytes) -> bytes:
        """A serialized call of a batch to its serialized answer."""
        call, allowed = pb.Batch.Call.FromString(payload), Budget(time.monotonic() + DEADLINE_S)
        try:
            answer = pb.BatchResponse.Answer(solved=self.solve(iter(call.parts), allowed))
        except Exception as error:
            known = error if isinstance(error, LikewiseError) else LikewiseError(INTERNAL_MESSAGE)
            answer = pb.BatchResponse.Answer(failure=failure_of(known))
            if known is not error:
                answer.fault = "\n".join([type(error).__name__, *traceback.format_tb(error.__traceback__)])
        return answer.SerializeToString()

    def _search(self, problem: pb.Problem, table: Table, paql: Paql, budget: Budget, start: Sequence[int]) -> Answer:
        gap = problem.gap if problem.HasField("gap") else None
        warm_start = Package.of(start) if start else None
        return self._solver.solve(paql, table, budget, problem.strategy or "auto", gap, warm_start)

    def _receive(
        self, parts: Iterator[pb.ProblemPart], sizes: Sequence[int] = ()
    ) -> tuple[pb.Problem, Table | list[str]]:
        """The problem, and its table or else the hashes of the columns that are missing."""
        first = next(parts, pb.ProblemPart())
        problem = first.problem
        entries = {ref.content_hash: self._columns.get((problem.tenant, ref.content_hash)) for ref in problem.columns}
        for data in chain(first.whole_columns, chunks.join(part.column for part in parts)):
            key = content_hash(data)
            if key not in entries:
                raise InvalidError("A column was sent whose hash the problem does not name.")
            entries[key] = self._columns.put((problem.tenant, key), (decode(pb.Column.FromString(data)), len(data)))
        columns = {key: entry[0] for key, entry in entries.items() if entry}
        if len(columns) < len(entries):
            return problem, sorted(entries.keys() - columns.keys())
        named = [(ref, columns[ref.content_hash]) for ref in problem.columns]
        return problem, assemble(problem.tenant, problem.table, named, sizes)


def _response(paql: Paql, answer: Answer) -> pb.SolveResponse:
    package = answer.package or Package.of([])
    return pb.SolveResponse(
        rows=package.rows.tolist(),
        counts=package.counts.tolist(),
        paql=paql.text,
        parameters=paql.parameters,
        solve=pb.Solve(strategy=answer.strategy, status=answer.status, objective=answer.objective, bound=answer.bound),
        work=answer.work,
    )


def _proven(paql: Paql, best: Best) -> pb.SolveResponse:
    solve = pb.Solve(strategy="reduced", status=Status.OPTIMAL, objective=best.value, bound=best.value)
    return pb.SolveResponse(
        rows=best.rows, counts=[1] * len(best.rows), paql=paql.text, parameters=paql.parameters, solve=solve
    )


def _paql(problem: pb.Problem, table: Table) -> Paql:
    return with_limits(parse(problem.paql, problem.parameters, table.tenant), problem.limits, table)


def _budget(problem: pb.Problem, allowed: Budget) -> Budget:
    deadline = time.monotonic() + (problem.time_budget_ms / 1000 or DEADLINE_S)
    return replace(
        allowed, deadline=min(deadline, allowed.deadline), node_limit=problem.node_limit, tenant=problem.tenant
    )
