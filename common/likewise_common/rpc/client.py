"""A channel whose calls carry the service token and a deadline, and raise the errors of the table."""

import json
import re
import time
import weakref
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from itertools import chain, islice
from typing import Any, cast

import grpc
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from likewise_common.errors import LikewiseError, ModelError, UnavailableError, error_from
from likewise_common.limits import DEADLINE_S
from likewise_common.platform import tls
from likewise_common.platform.background import repeating
from likewise_common.platform.logs import logger
from likewise_common.platform.observing import onward_headers
from likewise_common.rpc.call import CHANNEL_OPTIONS, ERROR_HEADER, SILENCE_MS, authorization, serving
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
LOOK_EVERY_S = 0.5
_NUMERIC = re.compile(r"ipv[46]:.*|\[.*|[\d.]+:\d+")


@contextmanager
def connect(settings: Settings, address: str) -> Iterator[grpc.Channel]:
    trust = tls.channel_credentials(settings)

    def open_() -> grpc.Channel:
        return grpc.secure_channel(address, trust, _OPTIONS) if trust else grpc.insecure_channel(address, _OPTIONS)

    with (
        closing(_Channel(open_, authorization(settings))) as channel,
        nullcontext() if _NUMERIC.fullmatch(address) else repeating(channel.find_again, LOOK_EVERY_S, LOOK_EVERY_S),
    ):
        yield cast(grpc.Channel, channel)


class _Channel:
    """As much of a channel as stubs use. gRPC's own interceptors cannot cancel a call that they are waiting for."""

    def __init__(self, open_: Callable[[], grpc.Channel], token: str) -> None:
        self._open = open_
        self._channel = open_()
        self._retired: dict[grpc.Channel, float] = {}  # with the time by which its last call has ended
        self._token = token
        self._closed = False

    def close(self) -> None:
        self._closed = True
        for channel in (self._channel, *self._retired):
            channel.close()

    def find_again(self) -> None:
        """After a name has failed to resolve, gRPC waits up to two minutes to look again, and no option changes that.

        A new channel looks at once.
        """
        for channel in [channel for channel, ended_at in self._retired.items() if ended_at < time.monotonic()]:
            del self._retired[channel]
            channel.close()
        if _answers(self._channel):
            return
        if _answers(fresh := self._open()):
            self._retired[self._channel], self._channel = time.monotonic() + DEADLINE_S, fresh
        else:
            fresh.close()

    def unary_unary(self, method: str, *codecs: Any, **options: Any) -> Callable[..., Any]:
        return partial(self._reply, method, lambda: self._channel.unary_unary(method, *codecs, **options))

    def stream_unary(self, method: str, *codecs: Any, **options: Any) -> Callable[..., Any]:
        def call(requests: Iterator[Any], timeout: float = DEADLINE_S) -> Any:
            # One message looks the same on the wire either way, and so is spared the thread that a stream takes.
            if len(opening := list(islice(requests, 2))) == 1:
                return self.unary_unary(method, *codecs, **options)(opening[0], timeout)
            bind = partial(self._channel.stream_unary, method, *codecs, **options)
            return self._reply(method, bind, chain(opening, requests), timeout)

        return call

    def unary_stream(self, method: str, *codecs: Any, **options: Any) -> Callable[..., Any]:
        return partial(self._replies, method, lambda: self._channel.unary_stream(method, *codecs, **options))

    def stream_stream(self, method: str, *codecs: Any, **options: Any) -> Callable[..., Any]:
        return partial(self._replies, method, lambda: self._channel.stream_stream(method, *codecs, **options))

    def _reply(self, method: str, bind: Callable[[], Any], request: Any, timeout: float = DEADLINE_S) -> Any:
        metadata = self._metadata()
        if serving.get():
            with self._call(method, bind().future, request, timeout, metadata) as call:
                return call.result()
        try:  # nobody can cancel this one, so it is spared the thread that a future takes
            return bind()(request, timeout, metadata)
        except grpc.RpcError as error:
            raise _translate(method, error) from None

    def _replies(
        self, method: str, bind: Callable[[], Any], request: Any, timeout: float = DEADLINE_S
    ) -> Iterator[Any]:
        metadata = self._metadata()
        with self._call(method, bind(), request, timeout, metadata) as call:
            yield from call

    def _metadata(self) -> list[tuple[str, str]]:
        if self._closed:
            raise UnavailableError("The server is stopping. Try again.")
        return [("authorization", self._token), *onward_headers().items()]

    @contextmanager
    def _call(
        self, method: str, start: Callable[..., Any], request: Any, timeout: float, metadata: Any
    ) -> Iterator[Any]:
        served = serving.get()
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


def _answers(channel: grpc.Channel) -> bool:
    with suppress(grpc.RpcError):
        HealthStub(channel).Check(HealthCheckRequest(), timeout=1)
        return True
    return False


def _translate(method: str, error: Any) -> LikewiseError:
    told = json.loads(dict(error.trailing_metadata() or ()).get(ERROR_HEADER, "null"))
    if isinstance(told, dict):
        return (
            ModelError(error.details())
            if told["code"] == ModelError.code
            else error_from(told | {"detail": error.details()})
        )
    logger.warning("%s ended as %s: %s", method, error.code().name, error.details())
    if error.code() == grpc.StatusCode.DEADLINE_EXCEEDED:
        return UnavailableError(
            "The request ran out of time. Analysis goes on: try again once the collection is ready."
        )
    return UnavailableError(f"A call between services ended as {error.code().name}. Try again.")
