"""The solver calls of one summary."""

import time
from dataclasses import replace

from likewise.v1.intent_pb2 import Summary
from likewise.v1.solver_pb2 import Problem, SolveResponse
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise.v1.topics_pb2 import TopicModel
from likewise_common.metrics import stage
from likewise_common.rpc.columns import PackedTable
from likewise_intent.methods import paql
from likewise_intent.summary.table import empty_table

# By default a search ends after a number of steps, so that it ends alike on every run. The time is a backstop.
NODE_LIMIT = 500
BACKSTOP_MS = 10_000
# Of a budget, this is kept back for sending the table and writing the reply: a quarter, but no more than this.
_REPLY_MS = 150


def check_paql(solver: SolverServiceStub, tenant: str, text: str, topic_model: TopicModel, strategy: str = "") -> None:
    """Fails as a summary with this PaQL would, and solves nothing."""
    problem = Problem(tenant=tenant, paql=text, limits=[paql.NO_REPEATS], strategy=strategy)
    empty_table(len(topic_model.topics)).send(solver.Check, problem)


class Search:
    """It notes in the summary what was relaxed, and where the search started."""

    def __init__(
        self, solver: SolverServiceStub, problem: Problem, summary: Summary, began: float, budget_ms: int
    ) -> None:
        """`budget_ms` counts from `began`, on the monotonic clock. 0 is for none."""
        self._solver = solver
        self._problem = problem
        self._summary = summary
        self._began = began
        self._budget_ms = budget_ms
        problem.strategy = summary.inputs.strategy
        problem.node_limit = 0 if summary.inputs.time_budget_ms else NODE_LIMIT

    def run_edited(self, table: PackedTable, text: str) -> SolveResponse:
        response = self.solve(table, text)
        if response.solve.status == "timeout" and self._problem.node_limit:
            # There is nothing to relax, so a longer search is all that can help.
            self._problem.node_limit *= 100
            response = self.solve(table, text)
        return response

    def run_generated(self, table: PackedTable, form: paql.Form, topic_model: TopicModel) -> SolveResponse:
        del self._summary.inputs.warm_start[:]
        self._problem.skip_conflict = True  # relaxing says more
        response = self.solve(table, paql.write(form, topic_model.topics))
        if response.rows or not form.bounds:
            return response

        problem = Problem(soft_columns=form.bounds)
        problem.MergeFrom(self._problem)
        problem.limits.append("COUNT(P.*) >= 1")
        relaxation = table.send(self._solver.Relax, problem)
        if not relaxation.found:
            return response
        bounds = dict(form.bounds)
        for change in relaxation.relaxed:
            lower, upper = bounds[change.column]
            bounds[change.column] = (change.widened, upper) if change.side == "lower" else (lower, change.widened)
        self._summary.relaxed.extend(relaxation.relaxed)
        self._summary.inputs.warm_start.extend(relaxation.rows)
        return self.solve(table, paql.write(replace(form, bounds=bounds), topic_model.topics))

    @stage("solve")
    def solve(self, table: PackedTable, text: str) -> SolveResponse:
        self._problem.paql = text
        self._problem.warm_start[:] = self._summary.inputs.warm_start
        self._problem.time_budget_ms = self._milliseconds()
        return table.send(self._solver.Solve, self._problem)

    def _milliseconds(self) -> int:
        budget = self._budget_ms
        if not budget:
            return BACKSTOP_MS
        left = budget - min(budget / 4, _REPLY_MS) - 1000 * (time.monotonic() - self._began)
        # A request that had to wait for analysis or for loading is late already, and should not be poor as well.
        return max(1, round(left if left > 0 else budget / 2))
