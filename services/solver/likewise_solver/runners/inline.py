"""What a child process does with one problem of a batch: all of the solve, its subproblems included."""

from likewise_common.processes.child import retire
from likewise_solver.answering import Answerer
from likewise_solver.budget import Budget
from likewise_solver.engine import solve_subproblem
from likewise_solver.runners.base import Outcome, Runner, Subproblem


class _InlineRunner(Runner):
    """A solve that overruns is left behind in its thread, and only the end of the process stops it."""

    threads = 1

    def __init__(self) -> None:
        self.running: set[int] = set()

    def attempt(self, payload: bytes, budget: Budget) -> bytes:
        return solve_subproblem(payload, budget.seconds)

    def _solve(self, subproblem: Subproblem, budget: Budget) -> Outcome:
        self.running.add(id(subproblem))
        try:
            return super()._solve(subproblem, budget)
        finally:
            self.running.discard(id(subproblem))


_runner = _InlineRunner()
_answerer = Answerer(_runner, _runner, cache_mb=0)


def answer(payload: bytes, _seconds: float) -> bytes:
    reply = _answerer.answer(payload)
    if _runner.running:
        retire()
    return reply
