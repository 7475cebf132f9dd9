"""What strategies need of whatever runs their integer programs."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent import futures
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from likewise.v1 import subproblem_pb2 as pb
from likewise_common.errors import UnavailableError
from likewise_common.platform.time_limit import OverError
from likewise_common.processes.pool import DiedError
from likewise_common.rpc.arrays import Floats, Sparse, pack, pack_sparse, unpack
from likewise_solver.budget import Budget
from likewise_solver.milp import Milp

# Counted by the caller, so that a subproblem which kills its process is not handed from one to the next for ever.
MAX_ATTEMPTS = 3
_WATCH_EVERY_S = 0.02

Result = TypeVar("Result")


class CrashError(UnavailableError):
    def __init__(self) -> None:
        super().__init__(
            f"A subproblem crashed its process {MAX_ATTEMPTS} times, perhaps for lack of memory. "
            "Narrow the query with WHERE, or use another strategy."
        )


def retrying(attempt: Callable[[], Result]) -> Result:
    for _ in range(MAX_ATTEMPTS):
        with suppress(DiedError):
            return attempt()
    raise CrashError


@dataclass(frozen=True)
class Subproblem:
    """The fields are those of likewise.v1.Subproblem."""

    milp: Callable[[], Milp]  # built by the runner, since a large one takes longer than a deadline may allow
    hint: Floats | None = None
    node_limit: int = 0
    gap: float = 0
    good_enough: float | None = None

    def payload(self) -> bytes:
        milp = self.milp()
        return pb.Subproblem(
            most=pack(milp.most),
            objective=pack(milp.objective),
            integral=pack(milp.integral),
            matrix=pack_sparse(Sparse.of(milp.matrix())),
            lower=pack(milp.lower),
            upper=pack(milp.upper),
            hint=None if self.hint is None else pack(self.hint),
            node_limit=self.node_limit,
            gap=self.gap,
            good_enough=self.good_enough,
        ).SerializeToString()


@dataclass(frozen=True)
class Outcome:
    """The fields are those of likewise.v1.SubproblemOutcome. The default is that of one that did not finish."""

    values: Floats | None = None
    bound: float = np.inf
    proven: bool = False
    payload_bytes: int = 0


class Runner(ABC):
    threads: int  # how many of one solve's subproblems may be under way

    @abstractmethod
    def attempt(self, payload: bytes, budget: Budget) -> bytes:
        """A serialized subproblem to its serialized outcome. Raises DiedError, or OverError when the budget ends."""

    def run(self, subproblems: Sequence[Subproblem], budget: Budget) -> list[Outcome]:
        """Solve them side by side. Return by the deadline or on cancellation, and stop whatever still runs."""
        if not budget.seconds:
            return [Outcome()] * len(subproblems)
        ended = threading.Event()
        own = replace(budget, is_cancelled=ended.is_set)
        threads = futures.ThreadPoolExecutor(self.threads)
        try:
            started = [threads.submit(copy_context().run, self._solve, each, own) for each in subproblems]
            while budget.seconds:
                done, waiting = futures.wait(started, min(_WATCH_EVERY_S, budget.seconds), futures.FIRST_EXCEPTION)
                if not waiting or any(future.exception() for future in done):
                    break
            return [future.result() if future.done() else Outcome() for future in started]
        finally:
            ended.set()
            threads.shutdown(wait=False, cancel_futures=True)

    def _solve(self, subproblem: Subproblem, budget: Budget) -> Outcome:
        payload = subproblem.payload()
        try:
            outcome = pb.SubproblemOutcome.FromString(retrying(partial(self.attempt, payload, budget)))
        except OverError:
            return Outcome()
        values = unpack(outcome.values) if outcome.HasField("values") else None
        return Outcome(values, outcome.bound, outcome.proven, len(payload))
