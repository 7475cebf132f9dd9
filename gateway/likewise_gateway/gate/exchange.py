"""One request's body, and whether its caller is still there."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from starlette.requests import ClientDisconnect
from starlette.types import Message, Receive

from likewise_common.database.room import NO_ROOM
from likewise_common.errors import DiskFullError, InvalidError, TooLargeError
from likewise_common.limits import DEADLINE_S

CHUNK_BYTES = 2**20
# Working on a body takes several times its size. A larger one than this waits on disk until few others are at work.
LARGE_BYTES = 4 * 2**20
LARGE_WAIT_S = 120.0
_STALL_S = 30


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise TooLargeError(f"The request is over the limit of {limit // 2**20:,} MB. Split what it holds.")


@contextmanager
def spooling() -> Iterator[None]:
    """Around the life of a temporary file, which may still write as it closes."""
    try:
        yield
    except OSError as error:
        if error.errno in NO_ROOM:
            raise DiskFullError from None
        raise


class Exchange:
    """Has what `serving` needs of a gRPC context, so that calls to the services can end when the caller leaves."""

    def __init__(self, receive: Receive, body: IO[bytes]) -> None:
        self.body = body
        self._receive = receive
        self._deadline = time.monotonic() + DEADLINE_S
        self._is_passed_on = False
        self._left = asyncio.Event()
        self._callbacks: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    async def read(self, limit: int) -> int:
        """Returns its size."""
        more = True
        while more:
            try:
                async with asyncio.timeout(_STALL_S):
                    message = await self._receive()
            except TimeoutError:
                raise InvalidError(f"The body stopped coming for {_STALL_S} s. Send the request again.") from None
            if message["type"] == "http.disconnect":
                raise ClientDisconnect
            self.body.write(message.get("body", b""))
            check_size(self.body.tell(), limit)
            more = message.get("more_body", False)
        size = self.body.tell()
        self.body.seek(0)
        return size

    async def receive(self) -> Message:
        """The request again, for the route."""
        if self._is_passed_on:
            await self._left.wait()
            return {"type": "http.disconnect"}
        chunk = self.body.read(CHUNK_BYTES)
        self._is_passed_on = len(chunk) < CHUNK_BYTES
        return {"type": "http.request", "body": chunk, "more_body": not self._is_passed_on}

    async def watch(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass
        with self._lock:
            self._left.set()
        for callback in self._callbacks:
            callback()

    def is_active(self) -> bool:
        return not self._left.is_set()

    def time_remaining(self) -> float:
        return max(0.0, self._deadline - time.monotonic())

    def add_callback(self, callback: Callable[[], None]) -> bool:
        with self._lock:
            if is_active := self.is_active():
                self._callbacks.append(callback)
        return is_active
