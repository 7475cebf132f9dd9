"""Which requests a gateway works on now, which wait, and which it refuses."""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from functools import partial
from typing import NamedTuple

from fastapi.concurrency import contextmanager_in_threadpool

from likewise_common.errors import LikewiseError, TooManyRequestsError, UnavailableError
from likewise_common.platform.executor import TURN_S, Executor, Priority
from likewise_common.platform.fair_queue import FairQueue, Ticket
from likewise_gateway.gate.exchange import LARGE_WAIT_S
from likewise_gateway.gate.kinds import Kind
from likewise_gateway.gate.shared import SharedLimits
from likewise_gateway.tenants import ADMIN, Tenant


class Lane(NamedTuple):
    what: str
    places: int
    per_tenant: int
    wait_s: float | None = None  # if not MAX_WAIT_S


# A request runs in one of these three, so that progress can be polled while solves wait for analysis.
SOLVES = Lane("solves", 40, per_tenant=0)  # each tenant has its own limit
WAITS = Lane("calls that wait for a job", 64, per_tenant=32)
OTHERS = Lane("requests", 18, per_tenant=12)
# A large body has a place on disk from its first byte, and one in memory only once it is all here.
ON_DISK = Lane("uploads", 64, per_tenant=40)
IN_MEMORY = Lane("large requests", 4, per_tenant=3, wait_s=LARGE_WAIT_S)

# Some are for the page's files. The places together stay below the threads of a service.
ROUTE_THREADS = SOLVES.places + WAITS.places + OTHERS.places + 8
MAX_REQUESTS = 1024  # running or waiting
MAX_WAIT_S = 10.0
MAX_WAITING = 64  # of one tenant, in one lane
# Of all tenants, who share it equally. More could only be refused after their wait, and it is kinder to say so now.
MAX_ALL_WAITING = 128
_LONG_TEXT_BYTES = 20_000
# A turn lasts about as long as its texts keep the services busy, but must not outlast a wait for OCR.
_SUMMARIZED_BYTES_PER_S, _LONGEST_TURN_S = 50_000, 3


def come_back_s() -> int:
    """For a request that is refused at once. Callers who all came back together would keep the gateway busy."""
    return random.randint(2, 8)


def overloaded(retry_after_s: int | None = None) -> UnavailableError:
    return UnavailableError("The server is overloaded. Try again.", retry_after_s=retry_after_s)


class Admission:
    def __init__(self, shared: SharedLimits) -> None:
        self._shared = shared
        self._queues: dict[str, FairQueue] = {}
        self._executor = Executor()

    async def count(self, tenant: Tenant) -> None:
        self._executor.note_tenant(tenant.id)
        await self._shared.count_request(tenant)

    @asynccontextmanager
    async def place_to_run(self, tenant: Tenant, kind: Kind) -> AsyncIterator[None]:
        if kind.is_solve:
            lane = SOLVES._replace(per_tenant=tenant.limits.concurrent_solves)
            async with self.place(lane, tenant.id), self._shared.solve(tenant, MAX_WAIT_S, partial(_too_many, lane)):
                yield
        else:
            async with self.place(WAITS if kind.is_wait else OTHERS, tenant.id):
                yield

    def turn(self, tenant: Tenant, kind: Kind, size: int) -> AbstractAsyncContextManager[object]:
        """A write or a long text keeps several services busy at once, so no one of them could give out the turns."""
        is_heavy = size > _LONG_TEXT_BYTES or not (kind.is_read or kind.is_solve)
        if is_heavy and self._executor.is_shared and tenant.id != ADMIN:
            seconds = min(TURN_S + kind.is_solve * size / _SUMMARIZED_BYTES_PER_S, _LONGEST_TURN_S)
            return contextmanager_in_threadpool(self._executor.turn(tenant.id, Priority.REQUEST, seconds))
        return nullcontext()

    @asynccontextmanager
    async def place(self, lane: Lane, tenant: str) -> AsyncIterator[None]:
        """Refuses a request that would wait too long."""
        queue = self._queues.setdefault(lane.what, FairQueue(lane.places))
        if (waiting := queue.waiting(tenant)) >= MAX_WAITING:
            raise _too_many(lane, come_back_s())
        if waiting * queue.waiting_tenants() >= MAX_ALL_WAITING and queue.waiting() >= MAX_ALL_WAITING:
            raise overloaded(come_back_s())
        admitted = asyncio.Event()
        queue.join(ticket := Ticket(tenant, lambda _: admitted.set(), lane.per_tenant))
        try:
            try:
                async with asyncio.timeout(lane.wait_s or MAX_WAIT_S):
                    await admitted.wait()
            except TimeoutError:
                raise (_too_many(lane) if queue.held(tenant) >= lane.per_tenant else overloaded()) from None
            yield
        finally:
            queue.leave(ticket)


def _too_many(lane: Lane, retry_after_s: int | None = None) -> LikewiseError:
    message = f"Too many {lane.what} are waiting: the tenant may run {lane.per_tenant:,} at once. Send fewer at a time."
    return TooManyRequestsError(message, retry_after_s=retry_after_s)
