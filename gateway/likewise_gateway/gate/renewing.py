"""Holds that lapse by themselves if their holder dies."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from likewise_common.errors import UnavailableError


@asynccontextmanager
async def renewing(renew: Callable[[], Awaitable[object]], lasts_s: float) -> AsyncIterator[None]:
    async def repeat() -> None:
        while True:
            await asyncio.sleep(lasts_s / 3)
            with suppress(UnavailableError):  # the next turn may still be in time
                await renew()

    task = asyncio.create_task(repeat())
    try:
        yield
    finally:
        task.cancel()
