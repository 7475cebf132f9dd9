"""Subproblems in local processes."""

from collections.abc import Sequence

from likewise.v1.subproblem_pb2 import SubproblemOutcome
from likewise_solver.budget import Budget
from likewise_solver.runners import child
from likewise_solver.runners.base import Outcome, Runner, Task, solved
from likewise_solver.runners.processes import CORES, Attempt, Processes
from likewise_solver.runners.turns import Turns

# More than the cores, so that a few long solves slow the short ones down but do not lock them out.
PLACES = 4 * CORES


class LocalRunner(Runner):
    def __init__(self) -> None:
        # A busy tenant stops short of the last places, so another's first task seldom waits.
        self.turns = Turns(lambda own, everyone: own < 2 * (PLACES - everyone))
        self._processes = Processes(child.SUBPROBLEMS, self.turns)

    def warm_up(self) -> None:
        self._processes.warm_up()

    def close(self) -> None:
        self._processes.close()

    def run(self, tasks: Sequence[Task], budget: Budget) -> list[Outcome]:
        return [outcome or Outcome() for outcome in self._processes.watch(solved, tasks, budget)]

    def attempt(self, payload: bytes, budget: Budget) -> bytes | None:
        """One try at one subproblem: a serialized outcome, or None if the budget ended first."""

        def once(data: bytes, attempt: Attempt) -> bytes:
            reply = attempt(data)
            return SubproblemOutcome(crashed=True).SerializeToString() if reply is None else reply

        return self._processes.watch(once, [payload], budget)[0]
