"""Places for tasks, which tenants take in turns."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from likewise_solver.budget import Budget
from likewise_solver.runners.watching import OverError

# Whose problem this thread is working on.
tenant: ContextVar[str] = ContextVar("tenant", default="")


class Turns:
    """A free place goes to the tenant that holds fewest, and among equals to the one that has gone longest without."""

    def __init__(self, has_room: Callable[[int, int], bool]) -> None:
        """`has_room` is told how many places a tenant holds, and how many all do."""
        self._has_room = has_room
        self._held = Counter[str]()
        self._waiting: dict[str, list[threading.Event]] = {}  # in the order of their turns
        self._lock = threading.Lock()

    def waiting(self) -> int:
        with self._lock:
            return sum(map(len, self._waiting.values()))

    @contextmanager
    def place(self, budget: Budget) -> Iterator[None]:
        own, admitted = tenant.get(), threading.Event()
        with self._lock:
            self._waiting.setdefault(own, []).append(admitted)
            self._admit()
        try:
            while budget.seconds and not admitted.wait(0.1):
                pass
            if not budget.seconds:
                raise OverError
            yield
        finally:
            with self._lock:
                if admitted.is_set():
                    self._held -= Counter([own])
                else:
                    self._waiting[own].remove(admitted)
                    if not self._waiting[own]:
                        del self._waiting[own]
                self._admit()

    def _admit(self) -> None:
        while ready := [name for name in self._waiting if self._has_room(self._held[name], self._held.total())]:
            name = min(ready, key=self._held.__getitem__)
            first, *others = self._waiting.pop(name)
            first.set()
            self._held[name] += 1
            if others:
                self._waiting[name] = others
