"""Threads that tenants share fairly."""

import heapq
import itertools
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

_NICENESS = 10

Rank = tuple[float, ...]


class Pool:
    """Tenants take turns, however much each has queued. Within a tenant, the lowest rank goes first."""

    def __init__(self, threads: int, per_tenant: int, gives_way: bool = False) -> None:
        self._gives_way = gives_way
        self._per_tenant = per_tenant
        self._waiting: dict[str, list[tuple[Rank, int, Callable[[], None]]]] = {}  # in the order of their turns
        self._running: Counter[str] = Counter()
        self._order = itertools.count()
        self._changed = threading.Condition()
        self._closed = False
        # Daemons, because a stalled download cannot be interrupted and must not keep the process alive.
        self.threads = [threading.Thread(target=self._work, daemon=True) for _ in range(threads)]
        for thread in self.threads:
            thread.start()

    def put(self, tenant: str, rank: Rank, job: Callable[[], None]) -> None:
        """A job must not raise."""
        with self._changed:
            heapq.heappush(self._waiting.setdefault(tenant, []), (rank, next(self._order), job))
            self._changed.notify()

    def close(self) -> None:
        """Jobs that have not begun never will."""
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def _work(self) -> None:
        if self._gives_way and sys.platform == "linux":  # elsewhere this would slow the whole process
            with suppress(OSError):
                os.nice(_NICENESS)
        while taken := self._take():
            tenant, job = taken
            job()
            del taken, job  # it may hold a document, which should not outlive it
            with self._changed:
                self._running -= Counter([tenant])
                self._changed.notify()

    def _take(self) -> tuple[str, Callable[[], None]] | None:
        with self._changed:
            while not self._closed:
                tenant = next((t for t in self._waiting if self._running[t] < self._per_tenant), None)
                if tenant is not None:
                    jobs = self._waiting.pop(tenant)
                    job = heapq.heappop(jobs)[2]
                    if jobs:
                        self._waiting[tenant] = jobs
                    self._running[tenant] += 1
                    return tenant, job
                self._changed.wait()
            return None
