"""The clients: the API's operations, and waiting for those that go on in the background."""

import time
from collections.abc import AsyncIterator, Callable, Iterator

import anyio

from likewise.errors import UnavailableError
from likewise.operations import AsyncOperations, Operations
from likewise.types import CollectionWithState, Job, Result

POLL_S = 0.25
_FIRST_POLL_S = 0.02

OnProgress = Callable[[float], object]
OnPoll = Callable[[Job], object]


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

    def follow_job(self, collection: str, job: str, on_poll: OnPoll | None = None) -> Iterator[Result]:
        """Its results by position, each as soon as it is there, until the job has ended."""
        place = _Place(on_poll)
        while not place.is_end:
            time.sleep(place.pause_s())
            if place.has_news(self.get_job(collection, job)):
                yield from map(place.passing, self.list_results(collection, job, after=place.after))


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

    async def follow_job(self, collection: str, job: str, on_poll: OnPoll | None = None) -> AsyncIterator[Result]:
        """Its results by position, each as soon as it is there, until the job has ended."""
        place = _Place(on_poll)
        while not place.is_end:
            await anyio.sleep(place.pause_s())
            if place.has_news(await self.get_job(collection, job)):
                async for result in self.list_results(collection, job, after=place.after):
                    yield place.passing(result)


class _Place:
    """How far a job has been followed."""

    def __init__(self, on_poll: OnPoll | None) -> None:
        self._on_poll = on_poll
        self._began = time.monotonic()
        self._progress = 0.0
        self.after: str | None = None
        self.is_end = False

    def pause_s(self) -> float:
        """It adds at most a tenth to the wait for a short job, and asks little of the server during a long one."""
        return min(POLL_S, _FIRST_POLL_S + (time.monotonic() - self._began) / 10)

    def has_news(self, job: Job) -> bool:
        if self._on_poll:
            self._on_poll(job)
        before, self._progress, self.is_end = self._progress, job.progress, job.state != "running"
        return self.is_end or job.progress != before

    def passing(self, result: Result) -> Result:
        self.after = str(result.position)
        return result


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
