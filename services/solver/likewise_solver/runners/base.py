"""What strategies need of whatever runs their integer programs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from likewise.v1.subproblem_pb2 import Subproblem, SubproblemOutcome
from likewise_common.arrays import Floats, pack, pack_sparse, unpack
from likewise_common.errors import UnavailableError
from likewise_solver.budget import Budget
from likewise_solver.milp import Milp

# Counted by the caller, so that a task which kills its process is not handed from one to the next for ever.
MAX_ATTEMPTS = 3


class CrashError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(
            f"A subproblem crashed its process {MAX_ATTEMPTS} times, perhaps for lack of memory. "
            "Narrow the query with WHERE, or use another strategy."
        )


@dataclass(frozen=True)
class Task:
    """The fields are those of likewise.v1.Subproblem."""

    milp: Callable[[], Milp]  # built by the runner, since a large one takes longer than a deadline may allow
    hint: Floats | None = None
    node_limit: int = 0
    gap: float = 0
    good_enough: float | None = None

    def payload(self) -> bytes:
        milp = self.milp()
        return Subproblem(
            most=pack(milp.most),
            objective=pack(milp.objective),
            integral=pack(milp.integral),
            matrix=pack_sparse(milp.matrix()),
            lower=pack(milp.lower),
            upper=pack(milp.upper),
            hint=None if self.hint is None else pack(self.hint),
            node_limit=self.node_limit,
            gap=self.gap,
            good_enough=self.good_enough,
        ).SerializeToString()


@dataclass(frozen=True)
class Outcome:
    """The fields are those of likewise.v1.SubproblemOutcome. The default is that of a task that did not finish."""

    values: Floats | None = None
    bound: float = np.inf
    proven: bool = False
    task_bytes: int = 0

    @classmethod
    def of(cls, message: SubproblemOutcome, task_bytes: int) -> "Outcome":
        values = unpack(message.values) if message.HasField("values") else None
        return cls(values, message.bound, message.proven, task_bytes)


class Runner(ABC):
    @abstractmethod
    def run(self, tasks: Sequence[Task], budget: Budget) -> list[Outcome]:
        """Run the tasks side by side. Return by the deadline or on cancellation, and stop whatever still runs."""


def solved(task: Task, attempt: Callable[[bytes], bytes | None]) -> Outcome:
    """`attempt` gives a serialized outcome, or None if whoever had the task died."""
    payload = task.payload()
    for _ in range(MAX_ATTEMPTS):
        if (reply := attempt(payload)) is not None and not (outcome := SubproblemOutcome.FromString(reply)).crashed:
            return Outcome.of(outcome, len(payload))
    raise CrashError


def seconds_for_scip(budget: Budget) -> float:
    """SCIP stops early enough to hand over its best solution. Only if it overruns that margin is it killed."""
    seconds = budget.seconds
    return seconds - min(seconds / 2, 0.05 + seconds / 20)
