"""A gRPC server that checks the service token, reports its health, and turns errors into statuses."""

import hmac
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2_grpc

from likewise_common.errors import INTERNAL_MESSAGE, LikewiseError, UnauthenticatedError
from likewise_common.logs import log_failure
from likewise_common.rpc.call import CHANNEL_OPTIONS, authorization, serving
from likewise_common.settings import Settings

# Calls that wait for analysis each hold a thread, so there are more than the gateway can occupy.
THREADS = 64
DRAIN_S = 2.0


@contextmanager
def serve(settings: Settings, register: Callable[[Any, grpc.Server], None], servicer: object) -> Iterator[str]:
    """Serve on a free loopback port, and yield its address."""
    server = grpc.server(
        ThreadPoolExecutor(THREADS),
        interceptors=[_Guard(authorization(settings))],
        # With port reuse, a second server could silently take a share of this one's calls.
        options=[*CHANNEL_OPTIONS, ("grpc.so_reuseport", 0)],
    )
    register(servicer, server)
    status = health.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    port = server.add_insecure_port("127.0.0.1:0")
    server.start()
    try:
        yield f"127.0.0.1:{port}"
    finally:
        status.enter_graceful_shutdown()
        server.stop(DRAIN_S).wait()


class _Guard(grpc.ServerInterceptor):
    def __init__(self, expected: str) -> None:
        self._expected = expected.encode()

    def intercept_service(self, continuation: Callable[..., Any], details: grpc.HandlerCallDetails) -> Any:
        handler = continuation(details)
        if handler is None or details.method.startswith("/grpc.health."):
            return handler
        behaviour = handler.unary_unary or handler.unary_stream or handler.stream_unary

        def reply(request: Any, context: grpc.ServicerContext) -> Any:
            with self._guarded(details.method, context):
                return behaviour(request, context)

        def replies(request: Any, context: grpc.ServicerContext) -> Iterator[Any]:
            with self._guarded(details.method, context):
                yield from behaviour(request, context)

        codecs = (handler.request_deserializer, handler.response_serializer)
        if handler.response_streaming:
            return grpc.unary_stream_rpc_method_handler(replies, *codecs)
        if handler.request_streaming:
            return grpc.stream_unary_rpc_method_handler(reply, *codecs)
        return grpc.unary_unary_rpc_method_handler(reply, *codecs)

    @contextmanager
    def _guarded(self, method: str, context: grpc.ServicerContext) -> Iterator[None]:
        serving.set(context)
        try:
            offered = str(dict(context.invocation_metadata()).get("authorization", ""))
            if not hmac.compare_digest(offered.encode(), self._expected):
                raise UnauthenticatedError("The service token is missing or wrong.")
            yield
        except LikewiseError as error:
            context.abort(error.grpc_status, str(error))
        except Exception as error:
            if context.is_active():  # reading from a caller who has left fails too, and is no fault
                log_failure(method, error)
            context.abort(grpc.StatusCode.INTERNAL, INTERNAL_MESSAGE)
        finally:
            serving.set(None)
