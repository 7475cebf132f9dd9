"""Places for the requests that one gateway works on at once, shared fairly between tenants."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import NamedTuple

from likewise_common.errors import LikewiseError, TooManyRequestsError, UnavailableError

MAX_WAIT_S = 10.0
MAX_WAITING = 64  # of one tenant


class _Waiter(NamedTuple):
    limit: int
    admitted: asyncio.Event


class Lane:
    """A tenant gets another place only while it holds fewer than twice those that are free.

    So the busiest tenants stop short of the last places, however long their requests take.
    """

    def __init__(self, places: int, what: str) -> None:
        self._free = places
        self._what = what
        self._held = Counter[str]()
        self._waiting: dict[str, deque[_Waiter]] = {}  # in the order of their turns

    @asynccontextmanager
    async def place(self, tenant: str, limit: int) -> AsyncIterator[None]:
        if len(self._waiting.get(tenant, ())) >= MAX_WAITING:
            raise self.refusal(limit, is_own=True)
        waiter = _Waiter(limit, asyncio.Event())
        self._waiting.setdefault(tenant, deque()).append(waiter)
        self._admit()
        try:
            try:
                async with asyncio.timeout(MAX_WAIT_S):
                    await waiter.admitted.wait()
            except TimeoutError:
                raise self.refusal(limit, is_own=self._held[tenant] >= limit) from None
            yield
        finally:
            if waiter.admitted.is_set():
                self._held -= Counter([tenant])
                self._free += 1
            else:
                self._waiting[tenant].remove(waiter)
                if not self._waiting[tenant]:
                    del self._waiting[tenant]
            self._admit()

    def refusal(self, limit: int, is_own: bool) -> LikewiseError:
        if is_own:
            return TooManyRequestsError(
                f"Too many {self._what} are waiting: the tenant may run {limit:,} at once. Send fewer at a time."
            )
        return UnavailableError("The server is overloaded. Try again.")

    def _admit(self) -> None:
        while ready := [t for t, queue in self._waiting.items() if self._held[t] < min(queue[0].limit, 2 * self._free)]:
            tenant = min(ready, key=self._held.__getitem__)
            queue = self._waiting.pop(tenant)
            queue.popleft().admitted.set()
            self._held[tenant] += 1
            self._free -= 1
            if queue:
                self._waiting[tenant] = queue
