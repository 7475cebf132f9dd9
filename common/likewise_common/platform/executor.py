"""The order of a service's work.

The interpreter runs one thread at a time and shares itself by thread, so work has to hold itself back:

- Background work gives way to requests, but only for a while, so that it cannot starve.
- Within a priority, tenants take turns.
- Idle work runs while there is no other.
"""

import math
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from enum import IntEnum
from functools import partial
from typing import Any, TypeVar

from likewise_common.errors import UnavailableError
from likewise_common.platform.background import repeating
from likewise_common.platform.fair_queue import FairQueue, Ticket
from likewise_common.rpc.call import is_cancelled

TURN_S = 0.25  # work that takes longer is probably waiting for something else, and should not hold up the next
STARTING_AT_ONCE = 3  # more turns, begun together, leave too little of the interpreter for refusing calls
QUIET_S = 0.1  # so long after one call, the next is still expected
QUICK_S = 1.0  # an older request is waiting for another service, and gains little from quiet
PATIENCE_S = 4.0  # the longest that submitted background work gives way
STEP_PATIENCE_S = 0.1  # and the longest that one step of a job does
IDLE_AFTER_S = 10.0
_IDLE_AGAIN_S = 600  # idle work that has finished starts again after this long, or after any call
_ALONE_AFTER_S = 3600  # a service that has seen a single tenant for this long has nobody to be fair to
_TENANTS_AT_ONCE = 4  # so many can each have a thread for every core

Result = TypeVar("Result")


class Priority(IntEnum):
    """Each has turns and threads of its own, so that none queues behind another's long work."""

    REQUEST = 0  # someone is waiting for it
    PLANNING = 1  # it finds or fetches what background work needs
    BACKGROUND = 2  # jobs, and analysis that nobody is waiting for yet


def hand_over_quickly() -> None:
    """A request lets go of the interpreter at each read and write, and by default waits 5 ms to have it back."""
    sys.setswitchinterval(0.0005)


class Executor:
    """Work runs in its caller's thread with `request` or `turn`, and in the executor's with `submit` or `spread`."""

    def __init__(self, cores: int = 1) -> None:
        self._cores = cores
        self._turns = {priority: (FairQueue(), FairQueue(STARTING_AT_ONCE)) for priority in Priority}
        self._tasks = {priority: FairQueue(_TENANTS_AT_ONCE * cores, keeps_room=False) for priority in Priority}
        self._steps = FairQueue(cores, keeps_room=False)
        self._threads = futures.ThreadPoolExecutor(len(Priority) * _TENANTS_AT_ONCE * cores + cores)  # one a place
        self._running: set[futures.Future[Any]] = set()
        self._closed = threading.Event()
        self._requests: list[float] = []  # when each of those under way began
        self._last_tenant: str | None = None
        self._called_at, self._shared_until = time.monotonic(), -math.inf

    def note_tenant(self, tenant: str) -> None:
        if self._last_tenant not in (None, tenant):
            self._shared_until = time.monotonic() + _ALONE_AFTER_S
        self._last_tenant = tenant

    def note_call(self) -> None:
        """Someone needs this service now, and is likely to need it again in a moment."""
        self._called_at = time.monotonic()

    @property
    def is_shared(self) -> bool:
        return time.monotonic() < self._shared_until

    @contextmanager
    def request(self, tenant: str) -> Iterator[Ticket]:
        """Background work gives way to the block. It takes a turn only if the tenant has neighbours."""
        self.note_tenant(tenant)
        self._requests.append(began := time.monotonic())
        try:
            with self.turn(tenant, Priority.REQUEST) if self.is_shared else nullcontext(Ticket(tenant)) as turn:
                yield turn
        finally:
            self._requests.remove(began)

    @contextmanager
    def turn(self, tenant: str, priority: Priority, seconds: float = TURN_S) -> Iterator[Ticket]:
        """A tenant has one at a time, for at most `seconds`, so its hundred threads get no more than another's one."""
        own, starting = self._turns[priority]
        with own.place(tenant, most=1) as turn, starting.place(tenant) as start:
            turn.lapses_at, start.lapses_at = time.monotonic() + seconds, time.monotonic() + TURN_S
            yield turn

    def give_way(self, seconds: float | None = None, unless: Callable[[], bool] = lambda: False) -> None:
        """Wait for quiet, for at most `seconds`. By default that is a step's patience for each tenant at work."""
        if not self._is_wanted():
            return
        at_work = max(1, self._turns[Priority.BACKGROUND][0].held())
        until = time.monotonic() + (STEP_PATIENCE_S * at_work if seconds is None else seconds)
        while time.monotonic() < until and self._is_wanted() and not unless():
            self.pause(0.01)

    def submit(
        self, tenant: str, priority: Priority, work: Callable[[], Result], rank: float = 0
    ) -> futures.Future[Result]:
        """The work must not wait for other submitted work, since all the threads might be doing the same."""
        self.note_tenant(tenant)
        if priority == Priority.BACKGROUND:
            work = partial(self._in_background, tenant, work, time.monotonic() + PATIENCE_S)
        return self._start(work, self._tasks[priority], tenant, self._cores, rank)

    def spread(self, tenant: str, steps: Iterable[Callable[[], Result]]) -> Iterator[Result]:
        """The results of short steps that let go of the interpreter, in order. They run on all the cores."""
        self.note_tenant(tenant)
        queued: deque[futures.Future[Result]] = deque()
        for step in steps:
            self.check_running()
            queued.append(self._start(step, self._steps, tenant))
            if len(queued) > 2 * self._cores:  # only a few are queued, so that a tenant's calls take turns too
                yield self.wait(queued.popleft())
        yield from map(self.wait, queued)

    def wait(self, future: futures.Future[Result]) -> Result:
        self.note_call()
        while not futures.wait([future], timeout=QUIET_S / 2).done:
            self.note_call()
            self.check_running()
        return future.result()

    def when_idle(self, steps: Callable[[], Iterable[object]]) -> AbstractContextManager[None]:
        """`steps` yields before each step, and submits nothing. Other work ends it, and it is later begun anew."""
        finished_at = -math.inf

        def attempt() -> None:
            nonlocal finished_at
            if self._is_idle() and finished_at < max(self._called_at, time.monotonic() - _IDLE_AGAIN_S):
                began = time.monotonic()
                if sys.platform == "linux":  # elsewhere this would slow the whole process, and not just this thread
                    with suppress(OSError):
                        os.setpriority(os.PRIO_PROCESS, 0, 19)
                if all(self._is_idle() for _ in steps()):
                    finished_at = began

        return repeating(attempt, 1)

    def pause(self, seconds: float) -> None:
        self._closed.wait(seconds)
        self.check_running()

    def check_running(self) -> None:
        """Long work calls this often, so that it ends soon after the service does, or after its caller has left."""
        if self._closed.is_set() or is_cancelled():
            raise UnavailableError("The server is stopping. Try again once it is back.")

    def close(self) -> None:
        """Work that has not begun never will."""
        self._closed.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        futures.wait(self._running.copy(), timeout=5)

    def _start(
        self, work: Callable[[], Result], queue: FairQueue, tenant: str, most: float = math.inf, rank: float = 0
    ) -> futures.Future[Result]:
        future: futures.Future[Result] = futures.Future()

        def admit(ticket: Ticket) -> None:
            with suppress(RuntimeError):  # it has closed
                self._threads.submit(run, ticket)

        def run(ticket: Ticket) -> None:
            self._running.add(future)
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)
            self._running.remove(future)
            queue.leave(ticket)

        queue.join(Ticket(tenant, admit, most, rank))
        return future

    def _in_background(self, tenant: str, work: Callable[[], Result], start_by: float) -> Result:
        self.give_way(start_by - time.monotonic())
        with self.turn(tenant, Priority.BACKGROUND) if self.is_shared else nullcontext():
            began = time.monotonic()
            result = work()
            if self.is_shared:  # what could not wait for quiet leaves the neighbours half of the time
                self.give_way(min(time.monotonic() - began, TURN_S))
            return result

    def _is_wanted(self) -> bool:
        now = time.monotonic()
        return now < self._called_at + QUIET_S or now < max(self._requests, default=-math.inf) + QUICK_S

    def _is_idle(self) -> bool:
        self.check_running()
        return time.monotonic() > self._called_at + IDLE_AFTER_S and not self._requests and not self._running
