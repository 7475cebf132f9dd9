"""Subproblems in the process that asks for them, which must be one that can be thrown away."""

from collections.abc import Sequence

from likewise_solver.budget import Budget
from likewise_solver.engine import solve_subproblem
from likewise_solver.runners.base import Outcome, Runner, Task, seconds_for_scip, solved
from likewise_solver.runners.watching import side_by_side


class InlineRunner(Runner):
    """A solve that overruns is left behind in its thread, and only the end of the process stops it."""

    def __init__(self) -> None:
        self.running: set[int] = set()

    def run(self, tasks: Sequence[Task], budget: Budget) -> list[Outcome]:
        return [outcome or Outcome() for outcome in side_by_side(self._solve, tasks, budget, 1)]

    def _solve(self, task: Task, budget: Budget) -> Outcome:
        self.running.add(id(task))
        try:
            return solved(task, lambda payload: solve_subproblem(payload, seconds_for_scip(budget)))
        finally:
            self.running.discard(id(task))
