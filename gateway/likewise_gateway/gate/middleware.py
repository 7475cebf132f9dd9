"""The gate itself. It guards by path, not by route, so that a new route cannot be left open."""

import asyncio
from contextlib import nullcontext
from functools import partial
from tempfile import SpooledTemporaryFile

from anyio import CapacityLimiter
from anyio.to_thread import run_sync
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from likewise_common.errors import (
    INTERNAL_MESSAGE,
    InvalidError,
    LikewiseError,
    TooManyRequestsError,
    UnauthenticatedError,
)
from likewise_common.platform.logs import log_failure
from likewise_common.rpc.call import serving
from likewise_gateway.accounts import Accounts
from likewise_gateway.gate import idempotency
from likewise_gateway.gate.admission import IN_MEMORY, MAX_REQUESTS, ON_DISK, Admission, come_back_s, overloaded
from likewise_gateway.gate.exchange import LARGE_BYTES, Exchange, check_size, spooling
from likewise_gateway.gate.kinds import Kind, is_admin, kind_of
from likewise_gateway.gate.shared import SharedLimits
from likewise_gateway.problems import problem_of
from likewise_gateway.resources import Resources
from likewise_gateway.tenants import ADMIN, Limits, Tenant
from likewise_gateway.usage import REFUSED

_KEY_THREADS = 4
_ADMIN = Tenant(ADMIN, ADMIN, "", Limits(0, 0, 0))


class Gate:
    def __init__(self, app: ASGIApp, resources: Resources, accounts: Accounts, shared: SharedLimits) -> None:
        self._app = app
        self._resources = resources
        self._accounts = accounts
        self._admission = Admission(shared)
        self._key_threads = CapacityLimiter(_KEY_THREADS)
        self._lookups: dict[str, asyncio.Task[Tenant]] = {}  # by key, those that have not begun
        self._requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1"):
            return await self._app(scope, receive, send)
        request, is_answered = Request(scope, receive), False

        async def counting(message: Message) -> None:
            nonlocal is_answered
            if not is_answered and message["status"] < 300 and (route := scope.get("route")):
                self._count(request, route.name)
            is_answered = True
            await send(message)

        self._requests += 1
        try:
            await self._handle(request, counting)
        except ClientDisconnect:
            pass
        except Exception as error:
            if not isinstance(error, LikewiseError):
                log_failure("A request", error)
                error = LikewiseError(INTERNAL_MESSAGE)
            if isinstance(error, TooManyRequestsError):
                self._count(request, REFUSED)
            if not is_answered:  # otherwise the server cuts the stream short, which the caller can tell
                await problem_of(error)(scope, receive, send)
        finally:
            self._requests -= 1

    async def _handle(self, request: Request, send: Send) -> None:
        if self._requests > MAX_REQUESTS:
            raise overloaded(come_back_s())
        path, key = request.scope["path"], bearer(request.headers.get("authorization", ""))
        if is_admin(path):
            self._accounts.keys.check_admin(key)
            tenant = _ADMIN
        else:
            tenant = await self._tenant_of(key)
        request.state.tenant, request.state.account = tenant.id, tenant
        if tenant is not _ADMIN:
            await self._admission.count(tenant)
        if "\0" in path:
            raise InvalidError("The path holds a NUL character, which no id does.")
        kind = kind_of(self._resources.route(request.method, path), request.method)
        kind = kind._replace(is_wait=kind.is_wait and "wait_s" in request.query_params)
        size = int(request.headers.get("content-length", 0))
        check_size(size, kind.max_bytes)
        may_be_large = size > LARGE_BYTES or "transfer-encoding" in request.headers
        place_to_run = self._admission.place_to_run(tenant, kind)
        async with self._admission.place(ON_DISK, tenant.id) if may_be_large else place_to_run:
            with spooling(), SpooledTemporaryFile(LARGE_BYTES) as body:
                request.state.body = body
                exchange = Exchange(request.receive, body)
                size = await exchange.read(kind.max_bytes)
                async with (
                    self._admission.place(IN_MEMORY, tenant.id) if size > LARGE_BYTES else nullcontext(),
                    place_to_run if may_be_large else nullcontext(),
                    self._admission.turn(tenant, kind, size),
                ):
                    await self._run(request, kind, exchange, send)

    async def _tenant_of(self, key: str) -> Tenant:
        """A flood shares its lookups. None joins one that has begun, which might have missed the key's revocation."""

        def look_up() -> Tenant:
            del self._lookups[key]
            return self._accounts.keys.tenant_of(key)

        if (lookup := self._lookups.get(key)) is None:
            lookup = self._lookups[key] = asyncio.create_task(run_sync(look_up, limiter=self._key_threads))
        return await asyncio.shield(lookup)

    async def _run(self, request: Request, kind: Kind, exchange: Exchange, send: Send) -> None:
        route = partial(self._app, request.scope, exchange.receive)
        if not kind.is_read:
            if idempotency.HEADER in request.headers:
                return await idempotency.once(self._accounts.replies, request, kind, send, route)
            return await route(send)
        watching = asyncio.create_task(exchange.watch())
        before = serving.set(exchange if kind.is_solve or kind.is_wait else None)
        try:
            await route(send)
        finally:
            serving.reset(before)
            watching.cancel()

    def _count(self, request: Request, counter: str) -> None:
        if (tenant := getattr(request.state, "account", _ADMIN)) is not _ADMIN:
            self._accounts.usage.count(tenant.id, counter)


def bearer(authorization: str) -> str:
    scheme, _, key = authorization.partition(" ")
    if scheme.lower() != "bearer" or not key.strip():
        raise UnauthenticatedError("This call needs an API key. Send the header Authorization: Bearer KEY.")
    return key.strip()
