"""HTTP clients that send a request again while that may help, and raise the errors of the table.

Any call may be sent again: one that changes something carries an Idempotency-Key, and the server does it once.
"""

import random
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx
from tenacity import AsyncRetrying, RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from likewise.calls import error_of
from likewise.errors import LikewiseError, UnavailableError


class RetryingClient(httpx.Client):
    def __init__(self, retries: int, **options: Any) -> None:
        super().__init__(**options)
        self._retries = retries

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        _give_key(request, self._retries)
        for attempt in Retrying(**_policy(self._retries)):
            with attempt, reaching(self.base_url):
                reply = super().send(request, **options)
                if not _is_done(reply, attempt.retry_state):
                    reply.read()
                    raise error_of(reply)
        return reply


class AsyncRetryingClient(httpx.AsyncClient):
    def __init__(self, retries: int, **options: Any) -> None:
        super().__init__(**options)
        self._retries = retries

    async def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        _give_key(request, self._retries)
        async for attempt in AsyncRetrying(**_policy(self._retries)):
            with attempt, reaching(self.base_url):
                reply = await super().send(request, **options)
                if not _is_done(reply, attempt.retry_state):
                    await reply.aread()
                    raise error_of(reply)
        return reply


@contextmanager
def reaching(url: httpx.URL) -> Iterator[None]:
    try:
        yield
    except httpx.TransportError as error:
        cause = str(error).rstrip(".") or type(error).__name__
        raise UnavailableError(f"The connection to {url} failed: {cause}.") from error


def _policy(retries: int) -> dict[str, Any]:
    stop = stop_after_attempt(retries + 1)
    return {"retry": retry_if_exception(_may_pass), "stop": stop, "wait": _wait_s, "reraise": True}


def _give_key(request: httpx.Request, retries: int) -> None:
    if retries and request.method != "GET":  # a key costs the server two writes
        request.headers.setdefault("Idempotency-Key", str(uuid.uuid4()))


def _is_done(reply: httpx.Response, state: RetryCallState) -> bool:
    # An earlier attempt, whose reply was lost, may have done the deleting.
    is_gone = reply.request.method == "DELETE" and reply.status_code == 404 and state.attempt_number > 1
    return reply.is_success or is_gone


def _may_pass(error: BaseException) -> bool:
    # A call that has used up its time is not made to use it up again.
    is_slow = isinstance(error.__cause__, httpx.ReadTimeout)
    return isinstance(error, LikewiseError) and error.retry_after_s is not None and not is_slow


def _wait_s(state: RetryCallState) -> float:
    error = state.outcome.exception() if state.outcome else None
    asked = error.retry_after_s if isinstance(error, LikewiseError) and error.__cause__ is None else 0
    # The random part keeps clients that were refused together from coming back together.
    return (asked or 0) + random.uniform(0.5, 1) * min(8.0, 0.25 * 2.0 ** min(state.attempt_number - 1, 5))
