"""Every service and the gateway in one process, over gRPC on loopback."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

import grpc
from threadpoolctl import threadpool_limits

import likewise_gateway.service
import likewise_ingest.service
import likewise_intent.service
import likewise_solver.service
import likewise_topics.service
from likewise_common.rpc.client import connect
from likewise_common.settings import Settings


@contextmanager
def run_embedded(settings: Settings, host: str = "127.0.0.1", port: int = 0) -> Iterator[str]:
    """Serve until the block ends, and yield the gateway's URL."""
    with ExitStack() as outer, ExitStack() as services:
        listener = outer.enter_context(likewise_gateway.service.listen(host, port))
        # Requests already run side by side, and a sum's rounding must not depend on how many threads share it.
        outer.enter_context(threadpool_limits(1))

        def start(service: AbstractContextManager[str]) -> grpc.Channel:
            return outer.enter_context(connect(settings, services.enter_context(service)))

        ingest = start(likewise_ingest.service.run(settings))
        topics = start(likewise_topics.service.run(settings, ingest))
        solver = start(likewise_solver.service.run(settings))
        intent = start(likewise_intent.service.run(settings, ingest, topics, solver))
        channels = {"ingest": ingest, "topics": topics, "intent": intent, "solver": solver}
        gateway = outer.enter_context(likewise_gateway.service.run(settings, listener, channels))
        # The gateway closes its door first but ends last, so that a request cut short still gets its 503.
        services.callback(gateway.drain)
        yield gateway.url
