"""A channel whose calls carry the service token and a deadline, and raise the errors of the table."""

import json
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, cast

import grpc

from likewise_common import tls
from likewise_common.errors import BY_GRPC_STATUS, LikewiseError, ModelError, UnavailableError
from likewise_common.limits import DEADLINE_S
from likewise_common.logs import logger
from likewise_common.observing import onward_headers
from likewise_common.rpc.call import CHANNEL_OPTIONS, FOR_USERS, NO_MODEL, SILENCE_MS, authorization, serving
from likewise_common.settings import Settings

_OPTIONS = [
    *CHANNEL_OPTIONS,
    # A proxy set for downloads must not be handed the documents and the token.
    ("grpc.enable_http_proxy", 0),
    # Calls go in turn to those of the name's addresses that say they are serving.
    (
        "grpc.service_config",
        json.dumps({"loadBalancingConfig": [{"round_robin": {}}], "healthCheckConfig": {"serviceName": ""}}),
    ),
    ("grpc.service_config_disable_resolution", 1),
    ("grpc.dns_min_time_between_resolutions_ms", 1_000),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 1_000),
    ("grpc.min_reconnect_backoff_ms", SILENCE_MS),  # despite its name, the time allowed for connecting
]


@contextmanager
def connect(settings: Settings, address: str) -> Iterator[grpc.Channel]:
    trust = tls.channel_credentials(settings)
    plain = grpc.secure_channel(address, trust, _OPTIONS) if trust else grpc.insecure_channel(address, _OPTIONS)
    with closing(_Channel(plain, authorization(settings))) as channel:
        yield cast(grpc.Channel, channel)


class _Channel:
    """As much of a channel as stubs use. gRPC's own interceptors cannot cancel a call that they are waiting for."""

    def __init__(self, channel: grpc.Channel, token: str) -> None:
        self._channel = channel
        self._token = token
        self._closed = False

    def close(self) -> None:
        self._closed = True
        self._channel.close()

    def unary_unary(self, method: str, *codecs: Any, **options: Any) -> Callable[..., Any]:
        return partial(self._reply, method, self._channel.unary_unary(method, *codecs, **options))

    def stream_unary(self, method: str, *codecs: Any, **options: Any) -> Callable[..., Any]:
        return partial(self._reply, method, self._channel.stream_unary(method, *codecs, **options))

    def unary_stream(self, method: str, *codecs: Any, **options: Any) -> Callable[..., Any]:
        return partial(self._replies, method, self._channel.unary_stream(method, *codecs, **options))

    def stream_stream(self, method: str, *codecs: Any, **options: Any) -> Callable[..., Any]:
        return partial(self._replies, method, self._channel.stream_stream(method, *codecs, **options))

    def _reply(self, method: str, callable_: Any, request: Any, timeout: float = DEADLINE_S) -> Any:
        if serving.get():
            with self._call(method, callable_.future, request, timeout) as call:
                return call.result()
        try:  # nobody can cancel this one, so it is spared the thread that a future takes
            return callable_(request, timeout, self._metadata())
        except grpc.RpcError as error:
            raise _translate(method, error) from None

    def _replies(
        self, method: str, start: Callable[..., Any], request: Any, timeout: float = DEADLINE_S
    ) -> Iterator[Any]:
        with self._call(method, start, request, timeout) as call:
            yield from call

    def _metadata(self) -> list[tuple[str, str]]:
        if self._closed:
            raise UnavailableError("The server is stopping. Try again.")
        return [("authorization", self._token), *onward_headers().items()]

    @contextmanager
    def _call(self, method: str, start: Callable[..., Any], request: Any, timeout: float) -> Iterator[Any]:
        served, metadata = serving.get(), self._metadata()
        call = start(request, min(timeout, served.time_remaining()) if served else timeout, metadata)
        # Weakly, or a long call would keep every reply that it ever received.
        reference = weakref.ref(call)

        def cancel() -> None:
            if unfinished := reference():
                unfinished.cancel()

        try:
            if served and not served.add_callback(cancel):
                cancel()
            yield call
        except grpc.FutureCancelledError:
            raise UnavailableError("The caller has left.") from None
        except grpc.RpcError as error:
            raise _translate(method, error) from None
        finally:
            cancel()


def _translate(method: str, error: Any) -> LikewiseError:
    if NO_MODEL in (error.trailing_metadata() or ()):
        return ModelError(error.details())
    if FOR_USERS in (error.trailing_metadata() or ()) and error.code() in BY_GRPC_STATUS:
        return BY_GRPC_STATUS[error.code()](error.details())
    logger.warning("%s ended as %s: %s", method, error.code().name, error.details())
    if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
        return UnavailableError(
            "The request ran out of time. Analysis goes on: try again once the collection is ready."
        )
    return UnavailableError(f"A call between services ended as {error.code().name}. Try again.")
