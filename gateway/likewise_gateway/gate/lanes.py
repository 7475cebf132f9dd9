"""Places for the requests that one gateway works on at once, shared fairly between tenants."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from likewise_common.errors import LikewiseError, TooManyRequestsError, UnavailableError
from likewise_common.fair_queue import FairQueue, Ticket

MAX_WAIT_S = 10.0
MAX_WAITING = 64  # of one tenant


class Lane:
    """A fair queue for an event loop, which refuses a request that would wait too long."""

    def __init__(self, places: int, what: str) -> None:
        self._queue = FairQueue(places)
        self._what = what

    @asynccontextmanager
    async def place(self, tenant: str, limit: int) -> AsyncIterator[None]:
        if self._queue.waiting(tenant) >= MAX_WAITING:
            raise self.refusal(limit, is_own=True)
        admitted = asyncio.Event()
        self._queue.join(ticket := Ticket(tenant, lambda _: admitted.set(), limit))
        try:
            try:
                async with asyncio.timeout(MAX_WAIT_S):
                    await admitted.wait()
            except TimeoutError:
                raise self.refusal(limit, is_own=self._queue.held(tenant) >= limit) from None
            yield
        finally:
            self._queue.leave(ticket)

    def refusal(self, limit: int, is_own: bool) -> LikewiseError:
        if is_own:
            return TooManyRequestsError(
                f"Too many {self._what} are waiting: the tenant may run {limit:,} at once. Send fewer at a time."
            )
        return UnavailableError("The server is overloaded. Try again.")
