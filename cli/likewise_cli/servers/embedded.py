"""Every service and the gateway in one process, over gRPC on loopback."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

import grpc
from threadpoolctl import threadpool_limits

from likewise_cli.leftovers import remove_cached_summaries
from likewise_common.rpc.client import connect
from likewise_common.settings import ANY_LOOPBACK_PORT, Settings
from likewise_gateway.listening import listen
from likewise_gateway.sign_in import SignInCodes


@contextmanager
def run_embedded(
    settings: Settings,
    host: str = "127.0.0.1",
    port: int = 0,
    sign_in_codes: SignInCodes | None = None,
    is_brief: bool = False,
) -> Iterator[str]:
    """Serve until the block ends, and yield the gateway's URL. If it `is_brief`, nothing is made ready in vain.

    Each service is imported only as it starts, so that those before it warm up on another core meanwhile.
    """
    # Only the gateway can be reached from outside, so only it has an address to choose or a use for TLS.
    inner = settings.model_copy(
        update={"listen_address": ANY_LOOPBACK_PORT, "tls_cert": None, "tls_key": None, "tls_ca": None}
    )
    with ExitStack() as outer, ExitStack() as services:
        listener = outer.enter_context(listen(host, port))

        def start(service: AbstractContextManager[str]) -> grpc.Channel:
            # Requests already run side by side, and a sum's rounding must not depend on how many threads share it.
            outer.enter_context(threadpool_limits(1))  # of the libraries that have been imported so far
            return outer.enter_context(connect(inner, services.enter_context(service)))

        import likewise_ingest.service

        ingest = start(likewise_ingest.service.run(inner))
        import likewise_topics.service

        topics = start(likewise_topics.service.run(inner, ingest, is_brief))
        import likewise_solver.service

        solver = start(likewise_solver.service.run(inner, warms_up=not is_brief))
        import likewise_intent.service

        intent = start(likewise_intent.service.run(inner, ingest, topics, solver))
        import likewise_gateway.service

        channels = {"ingest": ingest, "topics": topics, "intent": intent, "solver": solver}
        remove_cached_summaries(settings.data_dir)
        key = likewise_gateway.service.first_key(settings)
        gateway = outer.enter_context(
            likewise_gateway.service.run(settings, listener, channels, key, sign_in_codes, is_brief)
        )
        # The gateway closes its door first but ends last, so that a request cut short still gets its 503.
        services.callback(gateway.drain)
        yield gateway.url
