"""Work that blocks, done in threads so that its caller can leave on time."""

from collections.abc import Callable, Sequence
from concurrent import futures
from contextvars import copy_context
from dataclasses import replace
from threading import Event
from typing import TypeVar

from likewise_solver.budget import Budget

_WATCH_EVERY_S = 0.02

Item = TypeVar("Item")
Result = TypeVar("Result")


class OverError(Exception):
    """The budget ended before this piece of work did."""


def side_by_side(
    work: Callable[[Item, Budget], Result], items: Sequence[Item], budget: Budget, threads: int
) -> list[Result | None]:
    """None for the work that had not finished when the budget ended. The budget that work is given ends on return."""
    if budget.seconds == 0:
        return [None] * len(items)
    ended = Event()
    own = replace(budget, is_cancelled=ended.is_set)

    def do(item: Item) -> Result | None:
        try:
            return work(item, own)
        except OverError:
            return None

    pool = futures.ThreadPoolExecutor(threads)
    try:
        started = [pool.submit(copy_context().run, do, item) for item in items]
        while budget.seconds > 0:
            done, waiting = futures.wait(started, min(_WATCH_EVERY_S, budget.seconds), futures.FIRST_EXCEPTION)
            if not waiting or any(future.exception() for future in done):
                break
        return [future.result() if future.done() else None for future in started]
    finally:
        ended.set()
        pool.shutdown(wait=False, cancel_futures=True)
