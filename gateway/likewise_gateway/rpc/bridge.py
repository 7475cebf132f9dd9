"""Runs a REST request on the gateway's event loop, for a gRPC call's thread."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from queue import SimpleQueue
from urllib.parse import unquote

import grpc
import httpx
from fastapi import FastAPI
from starlette.types import Message

from likewise_common.errors import UnavailableError


class Bridge:
    """The thread does whatever would block: it reads the next part of an upload, and writes each part of the reply."""

    def __init__(self, app: FastAPI, request: httpx.Request, context: grpc.ServicerContext) -> None:
        assert isinstance(request.stream, httpx.SyncByteStream)
        self._loop: asyncio.AbstractEventLoop = app.state.loop
        self._parts = iter(request.stream)
        self._is_read = False
        # What the application sends, or None when it wants to receive, with where it waits for the answer.
        self._turns: SimpleQueue[tuple[Message | None, asyncio.Future[Message]] | None] = SimpleQueue()
        self._waiting: asyncio.Future[Message] | None = None
        self._left = asyncio.Event()
        scope = {
            "type": "http",
            "asgi": {"version": "3.0", "spec_version": "2.3"},
            "http_version": "2",
            "scheme": "grpc",
            "method": request.method,
            "path": unquote(request.url.raw_path.partition(b"?")[0]),
            "query_string": request.url.query,
            "headers": [(name.lower(), value) for name, value in request.headers.raw],
            "state": {},
        }
        if not context.add_callback(self._leave):
            self._leave()
        running = asyncio.run_coroutine_threadsafe(app(scope, self._receive, self._send), self._loop)
        running.add_done_callback(lambda _: self._turns.put(None))

    def start(self) -> httpx.Response:
        """The reply's status and headers. Its body follows from `parts`."""
        message = self._next()
        return httpx.Response(message["status"], headers=message["headers"])

    def parts(self) -> Iterator[bytes]:
        more = True
        while more:
            message = self._next()
            more = message.get("more_body", False)
            yield message.get("body", b"")

    def _next(self) -> Message:
        while turn := self._turns.get():
            message, answer = turn
            if message is not None:
                self._loop.call_soon_threadsafe(_settle, answer, {})
                return message
            part = next(self._parts, None)
            received = {"type": "http.request", "body": part or b"", "more_body": part is not None}
            self._loop.call_soon_threadsafe(_settle, answer, received)
        raise UnavailableError("The reply was cut short. Try again.")

    async def _receive(self) -> Message:
        if self._is_read:
            await self._left.wait()
        message = await self._turn(None)
        self._is_read = not message.get("more_body")
        return message

    async def _send(self, message: Message) -> None:
        await self._turn(message)

    async def _turn(self, message: Message | None) -> Message:
        if self._left.is_set():
            return {"type": "http.disconnect"}
        self._waiting = self._loop.create_future()
        self._turns.put((message, self._waiting))
        return await self._waiting

    def _leave(self) -> None:
        def release() -> None:
            self._left.set()
            if self._waiting:
                _settle(self._waiting, {"type": "http.disconnect"})

        self._turns.put(None)
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(release)


def _settle(answer: asyncio.Future[Message], message: Message) -> None:
    if not answer.done():
        answer.set_result(message)
