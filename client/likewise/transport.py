"""Sending calls, with retries.

Any call may be sent again: one that changes something carries an Idempotency-Key, and the server does it once.
"""

import os
import random
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

import anyio
import httpx
from pydantic import ValidationError
from tenacity import AsyncRetrying, RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from likewise.calls import Call, File, Model, error_of
from likewise.errors import InvalidError, LikewiseError, UnauthenticatedError, UnavailableError

Reply = TypeVar("Reply", bound=Model)

DEFAULT_URL = "http://127.0.0.1:8080"
_CONNECT_S = 10
_CHUNK_BYTES = 2**20


class _Base:
    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout_s: float | None = 300,
        retries: int = 5,
        verify: ssl.SSLContext | bool = True,
    ) -> None:
        """`url` and `key` are by default LIKEWISE_URL, or else a local server's, and LIKEWISE_API_KEY."""
        self.url = _checked(url or os.environ.get("LIKEWISE_URL") or DEFAULT_URL)
        key = (os.environ.get("LIKEWISE_API_KEY", "") if key is None else key).strip()
        if not (key and key.isascii() and key.isprintable()):
            raise UnauthenticatedError("There is no usable API key. Give one, or set LIKEWISE_API_KEY.")
        self._retrying: dict[str, Any] = {
            "retry": retry_if_exception(_may_pass),
            "stop": stop_after_attempt(retries + 1),
            "wait": _wait_s,
            "reraise": True,
        }
        self._open(
            base_url=self.url,
            headers={"Authorization": f"Bearer {key}"},
            timeout=httpx.Timeout(timeout_s, connect=_CONNECT_S),
            verify=verify,
            # A proxy that is set for the internet must not be handed what is meant for this machine.
            mounts=dict.fromkeys(("all://localhost", "all://127.0.0.1", "all://[::1]")),
        )

    def _open(self, **options: Any) -> None:
        raise NotImplementedError

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.TransportError as error:
            raise UnavailableError(f"No reply from {self.url}: {str(error) or type(error).__name__}") from error


class Transport(_Base):
    def _open(self, **options: Any) -> None:
        self._http = httpx.Client(**options)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call, stream: bool = False) -> httpx.Response:
        arguments = call.arguments()
        for attempt in Retrying(**self._retrying):
            with attempt, self._reaching():
                upload: dict[str, Any] = {"content": _chunks(call.file)} if call.upload_type and call.file else {}
                reply = self._http.send(self._http.build_request(**arguments, **upload), stream=stream)
                if not _is_done(call, reply, attempt.retry_state):
                    reply.read()
                    raise error_of(reply)
        return reply

    def _reply(self, call: Call, type_: type[Reply]) -> Reply:
        return _parsed(self._send(call), type_)

    def _items(self, call: Call, type_: type[Reply], name: str) -> Iterator[Reply]:
        next_call: Call | None = call
        while next_call:
            page = self._send(next_call).json()
            yield from map(type_.model_validate, page[name])
            next_call = _next_page(call, page)

    def _download(self, call: Call) -> Iterator[bytes]:
        with self._reaching(), closing(self._send(call, stream=True)) as reply:
            yield from reply.iter_bytes()


class AsyncTransport(_Base):
    def _open(self, **options: Any) -> None:
        self._http = httpx.AsyncClient(**options)

    async def aclose(self) -> None:
        await self._http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _send(self, call: Call, stream: bool = False) -> httpx.Response:
        arguments = call.arguments() if call.file is None else await anyio.to_thread.run_sync(call.arguments)
        async for attempt in AsyncRetrying(**self._retrying):
            with attempt, self._reaching():
                upload: dict[str, Any] = {"content": _achunks(call.file)} if call.upload_type and call.file else {}
                reply = await self._http.send(self._http.build_request(**arguments, **upload), stream=stream)
                if not _is_done(call, reply, attempt.retry_state):
                    await reply.aread()
                    raise error_of(reply)
        return reply

    async def _reply(self, call: Call, type_: type[Reply]) -> Reply:
        return _parsed(await self._send(call), type_)

    async def _items(self, call: Call, type_: type[Reply], name: str) -> AsyncIterator[Reply]:
        next_call: Call | None = call
        while next_call:
            page = (await self._send(next_call)).json()
            for item in page[name]:
                yield type_.model_validate(item)
            next_call = _next_page(call, page)

    async def _download(self, call: Call) -> AsyncIterator[bytes]:
        with self._reaching():
            async with aclosing(await self._send(call, stream=True)) as reply:
                async for chunk in reply.aiter_bytes():
                    yield chunk


def _checked(url: str) -> str:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.userinfo:
        raise InvalidError(f"The server's URL must be like {DEFAULT_URL}, with no user name or password.")
    return url


def _is_done(call: Call, reply: httpx.Response, state: RetryCallState) -> bool:
    # An earlier attempt, whose reply was lost, may have done the deleting.
    is_gone = call.method == "DELETE" and reply.status_code == 404 and state.attempt_number > 1
    return reply.is_success or is_gone


def _parsed(reply: httpx.Response, type_: type[Reply]) -> Reply:
    if reply.is_success:
        with suppress(ValidationError):
            return type_.model_validate_json(reply.content)
    raise error_of(reply)


def _may_pass(error: BaseException) -> bool:
    # A call that has used up its time is not made to use it up again.
    is_slow = isinstance(error.__cause__, httpx.ReadTimeout)
    return isinstance(error, LikewiseError) and error.retry_after_s is not None and not is_slow


def _wait_s(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after_s if isinstance(error, LikewiseError) and error.__cause__ is None else 0
    # The random part keeps clients that were refused together from coming back together.
    return (asked or 0) + random.uniform(0.5, 1) * min(8.0, 0.25 * 2.0 ** min(state.attempt_number - 1, 5))


def _next_page(call: Call, page: dict[str, Any]) -> Call | None:
    return replace(call, query={**call.query, "after": page["next"]}) if page.get("next") else None


def _chunks(file: File) -> Iterator[bytes]:
    if isinstance(file, bytes):
        yield file
        return
    with Path(file).open("rb") as opened:
        while chunk := opened.read(_CHUNK_BYTES):
            yield chunk


async def _achunks(file: File) -> AsyncIterator[bytes]:
    chunks = _chunks(file)
    while chunk := await anyio.to_thread.run_sync(next, chunks, b""):
        yield chunk
