"""A channel whose calls carry the service token and a deadline, and raise the errors of the table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import grpc

from likewise_common.errors import BY_GRPC_STATUS, LikewiseError, UnavailableError
from likewise_common.limits import DEADLINE_S
from likewise_common.rpc.call import CHANNEL_OPTIONS, authorization, serving
from likewise_common.settings import Settings


@contextmanager
def connect(settings: Settings, address: str) -> Iterator[grpc.Channel]:
    # A proxy set for downloads must not be handed the documents and the token.
    with grpc.insecure_channel(address, [*CHANNEL_OPTIONS, ("grpc.enable_http_proxy", 0)]) as channel:
        yield grpc.intercept_channel(channel, _Caller(authorization(settings)))


class _Details(NamedTuple):
    method: str
    timeout: float
    metadata: list[tuple[str, str]]


class _Caller(grpc.UnaryUnaryClientInterceptor, grpc.UnaryStreamClientInterceptor, grpc.StreamUnaryClientInterceptor):
    def __init__(self, token: str) -> None:
        self._metadata = [("authorization", token)]

    def _start(self, continuation: Callable[..., Any], details: grpc.ClientCallDetails, request: Any) -> Any:
        context = serving.get()
        timeout = min(details.timeout or DEADLINE_S, context.time_remaining() if context else DEADLINE_S)
        return continuation(_Details(details.method, timeout, self._metadata), request)

    def intercept_unary_unary(self, continuation: Callable[..., Any], details: Any, request: Any) -> Any:
        call = self._start(continuation, details, request)
        if isinstance(error := call.exception(), grpc.RpcError):
            raise _translate(error) from None
        return call

    def intercept_stream_unary(self, continuation: Callable[..., Any], details: Any, requests: Any) -> Any:
        return self.intercept_unary_unary(continuation, details, requests)

    def intercept_unary_stream(self, continuation: Callable[..., Any], details: Any, request: Any) -> Any:
        call = self._start(continuation, details, request)
        try:
            yield from call
        except grpc.RpcError as error:
            raise _translate(error) from None
        finally:
            call.cancel()


def _translate(error: grpc.RpcError) -> LikewiseError:
    if error.code() in BY_GRPC_STATUS:
        return BY_GRPC_STATUS[error.code()](error.details())
    if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
        return UnavailableError(
            "The request ran out of time. Analysis goes on: try again once the collection is ready."
        )
    return UnavailableError(f"A call between services ended as {error.code().name}. Try again.")
