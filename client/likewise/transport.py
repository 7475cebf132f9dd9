"""Sending calls, and reading their replies."""

import os
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import aclosing, closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, TypeVar

import anyio
import httpx
from pydantic import ValidationError

from likewise.calls import Call, File, Model, error_of
from likewise.errors import InvalidError, UnauthenticatedError
from likewise.retrying import AsyncRetryingClient, RetryingClient, reaching

Reply = TypeVar("Reply", bound=Model)

DEFAULT_URL = "http://127.0.0.1:8080"
_LOCAL = ("localhost", "127.0.0.1", "::1")
_CONNECT_S = 10
_CHUNK_BYTES = 2**20


class _Base:
    _direct: type[httpx.HTTPTransport | httpx.AsyncHTTPTransport]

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
        url = _checked(url or os.environ.get("LIKEWISE_URL") or DEFAULT_URL)
        key = (os.environ.get("LIKEWISE_API_KEY", "") if key is None else key).strip()
        if not (key and key.isascii() and key.isprintable()):
            raise UnauthenticatedError("There is no usable API key. Give one, or set LIKEWISE_API_KEY.")
        options: dict[str, Any] = {"verify": verify}
        if httpx.URL(url).host in _LOCAL:
            # A proxy that is set for the internet must not be handed what is meant for this machine.
            # Given a transport, httpx does not even read the variables, whose values it might refuse.
            options["transport"] = self._direct(verify=verify, trust_env=url.startswith("https"))
        timeout = httpx.Timeout(timeout_s, connect=_CONNECT_S)
        try:
            self._open(retries, base_url=url, headers={"Authorization": f"Bearer {key}"}, timeout=timeout, **options)
        except (ValueError, httpx.InvalidURL):  # its message may quote a password
            raise InvalidError(
                "ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. Start it with http://, https:// or socks5://."
            ) from None

    def _open(self, retries: int, **options: Any) -> None:
        raise NotImplementedError


class Transport(_Base):
    _direct = httpx.HTTPTransport
    http: httpx.Client
    """With the client's key, retries and errors, for those who want a reply as plain JSON."""

    def _open(self, retries: int, **options: Any) -> None:
        self.http = RetryingClient(retries, **options)

    def close(self) -> None:
        self.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _send(self, call: Call, stream: bool = False) -> httpx.Response:
        upload: dict[str, Any] = {"content": _Upload(call.file)} if call.upload_type and call.file else {}
        return self.http.send(self.http.build_request(**call.arguments(), **upload), stream=stream)

    def _reply(self, call: Call, type_: type[Reply]) -> Reply:
        return _parsed(self._send(call), type_)

    def _items(self, call: Call, type_: type[Reply], name: str) -> Iterator[Reply]:
        next_call: Call | None = call
        while next_call:
            page = self._send(next_call).json()
            yield from map(type_.model_validate, page[name])
            next_call = _next_page(call, page)

    def _download(self, call: Call) -> Iterator[bytes]:
        with reaching(self.http.base_url), closing(self._send(call, stream=True)) as reply:
            yield from reply.iter_bytes()


class AsyncTransport(_Base):
    _direct = httpx.AsyncHTTPTransport
    http: httpx.AsyncClient

    def _open(self, retries: int, **options: Any) -> None:
        self.http = AsyncRetryingClient(retries, **options)

    async def aclose(self) -> None:
        await self.http.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _send(self, call: Call, stream: bool = False) -> httpx.Response:
        arguments = call.arguments() if call.file is None else await anyio.to_thread.run_sync(call.arguments)
        upload: dict[str, Any] = {"content": _AsyncUpload(call.file)} if call.upload_type and call.file else {}
        return await self.http.send(self.http.build_request(**arguments, **upload), stream=stream)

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
        with reaching(self.http.base_url):
            async with aclosing(await self._send(call, stream=True)) as reply:
                async for chunk in reply.aiter_bytes():
                    yield chunk


class _Upload:
    """Unlike a generator, it can be read again for another attempt."""

    def __init__(self, file: File) -> None:
        self._file = file

    def __iter__(self) -> Iterator[bytes]:
        if isinstance(self._file, bytes):
            yield self._file
            return
        with Path(self._file).open("rb") as opened:
            while chunk := opened.read(_CHUNK_BYTES):
                yield chunk


class _AsyncUpload:
    def __init__(self, file: File) -> None:
        self._upload = _Upload(file)

    async def __aiter__(self) -> AsyncIterator[bytes]:
        chunks = iter(self._upload)
        while chunk := await anyio.to_thread.run_sync(next, chunks, b""):
            yield chunk


def _checked(url: str) -> str:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.userinfo:
        raise InvalidError(f"The server's URL must be like {DEFAULT_URL}, with no user name or password.")
    return url


def _parsed(reply: httpx.Response, type_: type[Reply]) -> Reply:
    if reply.is_success:
        with suppress(ValidationError):
            return type_.model_validate_json(reply.content)
    raise error_of(reply)


def _next_page(call: Call, page: dict[str, Any]) -> Call | None:
    return replace(call, query={**call.query, "after": page["next"]}) if page.get("next") else None
