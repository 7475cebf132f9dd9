"""One service or worker as a process of its own. Each imports only the code that it runs."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module

import grpc

from likewise_common.errors import InvalidError
from likewise_common.platform import readiness, traces
from likewise_common.platform.executor import hand_over_quickly
from likewise_common.platform.logs import log_as_json, logger
from likewise_common.platform.monitor import monitor
from likewise_common.rpc.client import connect
from likewise_common.settings import Settings, address_of

# Whom each service calls, in the order in which its `run` takes them.
PEERS = {
    "ingest": (),
    "topics": ("ingest",),
    "solver": (),
    "intent": ("ingest", "topics", "solver"),
    "gateway": ("ingest", "topics", "intent", "solver"),
}
WITH_TABLES = ("ingest", "topics", "intent", "gateway")
MIN_TOKEN_LENGTH = 16
DRAIN_S = 25.0  # within the 30 s that Kubernetes allows unless told otherwise


def run_service(settings: Settings, name: str, host: str, port: int, metrics_port: int | None) -> None:
    """Serve until SIGINT or SIGTERM, and then let the calls under way finish."""
    _require(settings, *["database_url"] * (name in WITH_TABLES), *(f"{peer}_address" for peer in PEERS[name]))
    settings = settings.model_copy(
        update={
            "listen_address": address_of(host, port),
            "drain_s": settings.drain_s if "drain_s" in settings.model_fields_set else DRAIN_S,
        }
    )
    hand_over_quickly()
    with _process(settings, name, host, metrics_port) as serving, ExitStack() as stack, ExitStack() as peers:
        channels = {
            peer: peers.enter_context(connect(settings, getattr(settings, f"{peer}_address"))) for peer in PEERS[name]
        }
        if name == "gateway":
            address = _start_gateway(settings, host, port, channels, stack, peers)
        else:
            address = _start_internal(settings, name, channels, peers)
        logger.info("Serving at %s", address)
        serving.set()
        try:
            while True:
                time.sleep(0.2)  # another thread may catch the signal, which then does not end a longer sleep
        finally:
            serving.clear()
            logger.info("Draining")


def _start_internal(settings: Settings, name: str, channels: dict[str, grpc.Channel], stack: ExitStack) -> str:
    from threadpoolctl import threadpool_limits

    service = import_module(f"likewise_{name}.service")
    # Requests already run side by side, and a sum's rounding must not depend on how many threads share it.
    stack.enter_context(threadpool_limits(1))
    if name == "topics":
        from likewise_topics.runtime import Encoder

        # The service loads its model on first use. A replica that cannot must not take its share of the calls.
        Encoder(settings.encoder).encode(["Ready?"])
    return str(stack.enter_context(service.run(settings, *channels.values())))


def _start_gateway(
    settings: Settings, host: str, port: int, channels: dict[str, grpc.Channel], stack: ExitStack, peers: ExitStack
) -> str:
    from likewise_gateway.listening import listen
    from likewise_gateway.service import run

    # No key is made up here: each replica would make its own.
    key = settings.api_key.get_secret_value().strip() if settings.api_key else None
    gateway = stack.enter_context(run(settings, stack.enter_context(listen(host, port)), channels, key))
    # It closes its door first but ends after its channels, so that a request cut short still gets its 503.
    peers.callback(gateway.drain)
    return f"{gateway.url}, and gRPC at {gateway.grpc_address}" if gateway.grpc_address else gateway.url


def run_worker(settings: Settings, host: str, metrics_port: int | None) -> None:
    """Work until SIGINT or SIGTERM, and then finish the task in hand."""
    from celery import signals

    from likewise_solver import worker
    from likewise_solver.runners import broker

    _require(settings, "broker_url")
    assert settings.broker_url
    connection = broker.connect(settings.broker_url.get_secret_value())[1]
    with (
        _process(settings, "worker", host, metrics_port) as serving,
        readiness.depending_on(readiness.Dependency("the broker"), connection.ping),
    ):
        signals.setup_logging.connect(lambda **_: None, weak=False)  # a listener keeps Celery from replacing ours
        signals.worker_ready.connect(lambda **_: serving.set(), weak=False)
        signals.worker_shutting_down.connect(lambda **_: serving.clear(), weak=False)
        worker.run(settings)


def _require(settings: Settings, *names: str) -> None:
    if unset := [f"LIKEWISE_{name.upper()}" for name in names if getattr(settings, name) is None]:
        raise InvalidError(f"Set {', '.join(unset)}. docs/settings.md has examples.")


@contextmanager
def _process(settings: Settings, name: str, host: str, metrics_port: int | None) -> Iterator[threading.Event]:
    """What every deployed process has. It is ready only while the event that this yields is set."""
    token = settings.service_token.get_secret_value().strip() if "service_token" in settings.model_fields_set else ""
    if len(token) < MIN_TOKEN_LENGTH or not (token.isascii() and token.isprintable()):
        raise InvalidError(
            f"Set LIKEWISE_SERVICE_TOKEN to the same secret for all services: {MIN_TOKEN_LENGTH} or more ASCII "
            "characters, as from `openssl rand -hex 32`."
        )
    log_as_json(name, settings.log_level)
    serving = threading.Event()
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        if settings.traces_url:
            stack.enter_context(traces.exporting(name, settings.traces_url))
        if metrics_port:
            stack.enter_context(
                monitor(host, metrics_port, lambda: readiness.missing() if serving.is_set() else [f"the {name}"])
            )
        yield serving
