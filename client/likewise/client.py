"""The clients: the API's operations, and waiting for those that go on in the background."""

import time
from collections.abc import Callable

import anyio

from likewise.errors import UnavailableError
from likewise.operations import AsyncOperations, Operations
from likewise.types import CollectionWithState, Job

POLL_S = 0.25

OnProgress = Callable[[float], object]


class Client(Operations):
    """Calls a Likewise server. Threads may share one."""

    def wait_until_ready(self, collection: str, on_progress: OnProgress | None = None) -> CollectionWithState:
        """Returns once the collection is analyzed. No other call needs this: each waits for what it uses."""
        while not _is_ready(found := self.get_collection(collection), on_progress):
            time.sleep(POLL_S)
        return found

    def wait_for_job(self, collection: str, job: str, on_progress: OnProgress | None = None) -> Job:
        """Returns once the job has ended, in whichever `state`."""
        while not _has_ended(found := self.get_job(collection, job), on_progress):
            time.sleep(POLL_S)
        return found


class AsyncClient(AsyncOperations):
    """Like Client, with coroutines, and with lists and downloads for `async for`."""

    async def wait_until_ready(self, collection: str, on_progress: OnProgress | None = None) -> CollectionWithState:
        """Returns once the collection is analyzed. No other call needs this: each waits for what it uses."""
        while not _is_ready(found := await self.get_collection(collection), on_progress):
            await anyio.sleep(POLL_S)
        return found

    async def wait_for_job(self, collection: str, job: str, on_progress: OnProgress | None = None) -> Job:
        """Returns once the job has ended, in whichever `state`."""
        while not _has_ended(found := await self.get_job(collection, job), on_progress):
            await anyio.sleep(POLL_S)
        return found


def _has_ended(job: Job, on_progress: OnProgress | None) -> bool:
    if on_progress:
        on_progress(job.progress)
    return job.state != "running"


def _is_ready(collection: CollectionWithState, on_progress: OnProgress | None) -> bool:
    if collection.state == "failed":
        raise UnavailableError(collection.reason or "Analysis failed.")
    if on_progress:
        on_progress(collection.progress)
    return collection.state == "ready"
