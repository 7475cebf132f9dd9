"""A call that is sent again with the same Idempotency-Key is done once, and answered alike."""

import hashlib
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import IO

from anyio.to_thread import run_sync
from pydantic_core import from_json, to_json
from python_multipart.multipart import parse_options_header
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Message, Send

from likewise_common import leases
from likewise_common.errors import DiskFullError, InvalidError, UnavailableError
from likewise_gateway.gate.exchange import CHUNK_BYTES
from likewise_gateway.gate.kinds import Kind
from likewise_gateway.gate.lanes import MAX_WAIT_S
from likewise_gateway.replies import HOLD_S, NO_COLLECTION, Answered, Attempt, Held, Replies

HEADER = "Idempotency-Key"
MAX_KEY_LENGTH = 255
_COLLECTION = re.compile(r"/v1/collections/(col_\w+)")


async def once(
    replies: Replies, request: Request, kind: Kind, send: Send, run: Callable[[Send], Awaitable[None]]
) -> None:
    attempt = await run_sync(_attempt, request)
    try:
        claim = await _claim(replies, attempt, _collection_of(request, kind))
    except DiskFullError:
        if request.method != "DELETE":
            raise
        await run(send)  # it is what makes room, and a repeat can only find its target gone
        return
    if isinstance(claim, Answered):
        replay = Response(claim.body, claim.status, {"Idempotent-Replayed": "true"}, "application/json")
        await replay(request.scope, request.receive, send)
        return
    request.state.token = claim.token
    messages: list[Message] = []

    async def keep(message: Message) -> None:
        messages.append(message)

    reply = Answered(500, b"")
    try:
        async with leases.renewing_async(lambda: run_sync(replies.renew, attempt), HOLD_S):
            await run(keep)
        body = b"".join(message.get("body", b"") for message in messages)
        reply = Answered(messages[0]["status"], _without_secret(request, body))
    finally:
        with suppress(UnavailableError):  # the hold then lapses, and the work must still be reported
            await run_sync(replies.settle, attempt, reply)
    for message in messages:
        await send(message)


async def _claim(replies: Replies, attempt: Attempt, collection: str | None) -> Held | Answered:
    if claim := await leases.wait_to_take(lambda: run_sync(replies.claim, attempt, collection), MAX_WAIT_S):
        return claim
    raise UnavailableError(f"An earlier request with this {HEADER} is still under way. Send it again for its reply.")


def _collection_of(request: Request, kind: Kind) -> str | None:
    if not kind.has_reply:  # an empty reply may outlast the collection, as that of its own deletion must
        return NO_COLLECTION
    found = _COLLECTION.match(request.scope["path"])
    return found[1] if found else None


def _attempt(request: Request) -> Attempt:
    key = request.headers[HEADER]
    if not 0 < len(key) <= MAX_KEY_LENGTH:
        raise InvalidError(f"An {HEADER} has 1 to {MAX_KEY_LENGTH} characters. Send a random UUID.")
    digest = hashlib.sha256(f"{request.method} {request.url.path}?{request.url.query}\n".encode())
    # A form's boundary is drawn anew each time that it is sent.
    boundary = parse_options_header(request.headers.get("content-type"))[1].get(b"boundary")
    body: IO[bytes] = request.state.body
    if boundary:
        digest.update(body.read().replace(b"--" + boundary, b"--"))
    else:
        while chunk := body.read(CHUNK_BYTES):
            digest.update(chunk)
    body.seek(0)
    return Attempt(request.state.tenant, hashlib.sha256(key.encode()).hexdigest(), digest.hexdigest())


def _without_secret(request: Request, body: bytes) -> bytes:
    """A route names the field of its reply that must never be stored."""
    field = getattr(request.state, "secret_field", None)
    return to_json(from_json(body) | {field: None}) if field else body
