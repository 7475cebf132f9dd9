"""The clients: the API's operations, and waiting for those that go on in the background."""

import time
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any

import anyio
import httpx

from likewise.errors import UnavailableError
from likewise.operations import AsyncOperations, Operations
from likewise.types import CollectionWithState, Job, Result, Scan, Table

POLL_S = 0.2
_SCAN_POLL_S, _TABLE_POLL_S = 0.2, 1
_WAIT_S = 5  # that the server may hold a call until it has news

OnProgress = Callable[[float], object]
OnPoll = Callable[[Job], object]
OnTable = Callable[[Table], object]


class Client(Operations):
    """Calls a Likewise server. Threads may share one."""

    def wait_until_ready(self, collection: str, on_progress: OnProgress | None = None) -> CollectionWithState:
        """Returns once the collection is analyzed. No other call needs this: each waits for what it uses."""
        while not _is_ready(found := self.get_collection(collection), on_progress):
            time.sleep(POLL_S)
        return found

    def wait_for_scans(self, collection: str, on_progress: OnProgress | None = None) -> list[Scan]:
        """Returns the collection's scans once each is done or has failed."""
        followed: set[str] = set()
        while not _are_read(found := self.list_scans(collection).scans, followed, on_progress):
            time.sleep(_SCAN_POLL_S)
        return found

    def wait_for_job(self, collection: str, job: str, on_progress: OnProgress | None = None) -> Job:
        """Returns once the job has ended, in whichever `state`."""
        wait_s = POLL_S if on_progress else _wait_s(self.http.timeout)
        while not _has_ended(found := self.get_job(collection, job, wait_s=wait_s), on_progress):
            pass
        return found

    def follow_job(self, collection: str, job: str, on_poll: OnPoll | None = None) -> Iterator[Result]:
        """Its results by position, each as soon as it is there, until the job has ended."""
        after = None
        while True:
            found = self.get_job(collection, job)
            if on_poll:
                on_poll(found)
            for result in self.list_results(collection, job, after=after, wait_s=_wait_s(self.http.timeout)):
                after = str(result.position)
                yield result
            if found.state != "running":
                return

    def wait_for_table(self, collection: str, on_poll: OnTable | None = None) -> Table:
        """Returns the table with all its rows, once no cell is pending."""
        wait_s = _TABLE_POLL_S if on_poll else _wait_s(self.http.timeout)
        table = self.get_table(collection, limit=1)
        while not _is_settled(table, on_poll) or table.next is not None:
            table = _joined(table, self.get_table(collection, **_next_page(table, wait_s)))
        return table


class AsyncClient(AsyncOperations):
    """Like Client, with coroutines, and with lists and downloads for `async for`."""

    async def wait_until_ready(self, collection: str, on_progress: OnProgress | None = None) -> CollectionWithState:
        """Returns once the collection is analyzed. No other call needs this: each waits for what it uses."""
        while not _is_ready(found := await self.get_collection(collection), on_progress):
            await anyio.sleep(POLL_S)
        return found

    async def wait_for_scans(self, collection: str, on_progress: OnProgress | None = None) -> list[Scan]:
        """Returns the collection's scans once each is done or has failed."""
        followed: set[str] = set()
        while not _are_read(found := (await self.list_scans(collection)).scans, followed, on_progress):
            await anyio.sleep(_SCAN_POLL_S)
        return found

    async def wait_for_job(self, collection: str, job: str, on_progress: OnProgress | None = None) -> Job:
        """Returns once the job has ended, in whichever `state`."""
        wait_s = POLL_S if on_progress else _wait_s(self.http.timeout)
        while not _has_ended(found := await self.get_job(collection, job, wait_s=wait_s), on_progress):
            pass
        return found

    async def follow_job(self, collection: str, job: str, on_poll: OnPoll | None = None) -> AsyncIterator[Result]:
        """Its results by position, each as soon as it is there, until the job has ended."""
        after = None
        while True:
            found = await self.get_job(collection, job)
            if on_poll:
                on_poll(found)
            async for result in self.list_results(collection, job, after=after, wait_s=_wait_s(self.http.timeout)):
                after = str(result.position)
                yield result
            if found.state != "running":
                return

    async def wait_for_table(self, collection: str, on_poll: OnTable | None = None) -> Table:
        """Returns the table with all its rows, once no cell is pending."""
        wait_s = _TABLE_POLL_S if on_poll else _wait_s(self.http.timeout)
        table = await self.get_table(collection, limit=1)
        while not _is_settled(table, on_poll) or table.next is not None:
            table = _joined(table, await self.get_table(collection, **_next_page(table, wait_s)))
        return table


def _is_settled(table: Table, on_poll: OnTable | None = None) -> bool:
    if on_poll:
        on_poll(table)
    return not any(column.pending for column in table.columns)


def _next_page(table: Table, wait_s: float) -> dict[str, Any]:
    return {"after": table.next} if _is_settled(table) else {"limit": 1, "wait_s": wait_s}


def _joined(table: Table, page: Table) -> Table:
    """If the table has changed between two pages, it is read again from the start."""
    if _is_settled(table):
        page.rows[:0] = table.rows
        if page.version != table.version:
            page.rows, page.next = [], ""
    return page


def _wait_s(timeout: httpx.Timeout) -> float:
    return min(_WAIT_S, timeout.read / 2) if timeout.read else _WAIT_S


def _has_ended(job: Job, on_progress: OnProgress | None) -> bool:
    if on_progress:
        on_progress(job.progress)
    return job.state != "running"


def _are_read(scans: list[Scan], followed: set[str], on_progress: OnProgress | None) -> bool:
    """Progress is that of the scans that were seen being read, whose ids are kept in `followed`."""
    followed.update(scan.id for scan in scans if scan.state == "reading")
    counted = [scan for scan in scans if scan.id in followed]
    if on_progress and counted:
        read = sum(scan.pages_read if scan.state == "reading" else scan.pages for scan in counted)
        on_progress(read / sum(scan.pages for scan in counted))
    return not any(scan.state == "reading" for scan in scans)


def _is_ready(collection: CollectionWithState, on_progress: OnProgress | None) -> bool:
    if collection.state == "failed":
        raise UnavailableError(collection.reason or "Analysis failed.")
    if on_progress:
        on_progress(collection.progress)
    return collection.state == "ready"
