"""What every API request must pass before its body is read: a key, and a limit on its size."""

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from likewise_common.errors import INTERNAL_MESSAGE, LikewiseError, TooLargeError, UnauthenticatedError
from likewise_common.limits import MAX_REQUEST_BYTES
from likewise_common.logs import log_failure
from likewise_gateway.keys import Keys
from likewise_gateway.problems import problem

_TOO_LARGE = f"The request is over the limit of {MAX_REQUEST_BYTES // 2**20} MB. Split the document."


class Gate:
    """It guards by path, not by route, so that a new route cannot be left open."""

    def __init__(self, app: ASGIApp, keys: Keys) -> None:
        self._app = app
        self._keys = keys

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith("/v1"):
            return await self._app(scope, receive, send)
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_REQUEST_BYTES:
                raise HTTPException(413, _TOO_LARGE)  # FastAPI would take any other error for a malformed body
            return message

        try:
            headers = Headers(scope=scope)
            scope.setdefault("state", {})["tenant"] = await run_in_threadpool(self._keys.tenant_of, _key(headers))
            if int(headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
                raise TooLargeError(_TOO_LARGE)
            await self._app(scope, limited, send)
        except LikewiseError as error:
            await problem(error.http_status, str(error))(scope, receive, send)
        except Exception as error:
            log_failure("A request", error)
            await problem(500, INTERNAL_MESSAGE)(scope, receive, send)


def _key(headers: Headers) -> str:
    scheme, _, key = headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not key.strip():
        raise UnauthenticatedError("This call needs an API key. Send the header Authorization: Bearer KEY.")
    return key.strip()
