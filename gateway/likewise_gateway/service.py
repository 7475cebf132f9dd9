"""The gateway over HTTP."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import grpc
import uvicorn
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware

from likewise_common.errors import UnavailableError
from likewise_common.platform import tls
from likewise_common.settings import Settings, address_of
from likewise_gateway.app import open_app
from likewise_gateway.keys import kept_key
from likewise_gateway.observer import Observer
from likewise_gateway.sign_in import SignInCodes

KEY_FILE = "api-key"
# Above the minute for which load balancers keep an idle connection, or they would send on one that we are closing.
KEEP_ALIVE_S = 75
_LAST_REPLIES_S = 2


def first_key(settings: Settings) -> str:
    """The first tenant's key in the embedded mode: the one in the settings, or else one kept in the data folder."""
    if settings.api_key:
        return settings.api_key.get_secret_value().strip()
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    return kept_key(settings.data_dir / KEY_FILE)


class Gateway:
    def __init__(self, server: uvicorn.Server, listener: socket.socket, drain_s: float) -> None:
        host, port = listener.getsockname()[:2]
        scheme = "https" if server.config.is_ssl else "http"
        self.url = f"{scheme}://{address_of(host, port)}"
        self.grpc_address: str | None = None
        self._grpc = ExitStack()
        self._server = server
        self._drain_s = drain_s
        own = socket.socket(fileno=listener.detach())  # the thread closes it, perhaps after the caller has gone on
        self._thread = threading.Thread(target=server.run, args=[[own]], daemon=True)
        self._thread.start()
        while not server.started:
            if not self._thread.is_alive():
                raise UnavailableError("The HTTP server did not start.")
            time.sleep(0.002)

    def serve_grpc(self, app: FastAPI, settings: Settings, host: str, port: int) -> None:
        from likewise_gateway.rpc.server import serve  # slow to import

        self.grpc_address = self._grpc.enter_context(serve(app, settings, host, port))

    def drain(self, timeout_s: float | None = None) -> None:
        """Take no more requests, and give those under way some time."""
        deadline = time.monotonic() + (self._drain_s if timeout_s is None else timeout_s)
        self._grpc.close()  # first, because its calls run on the HTTP server's loop
        self._server.should_exit = True
        self._thread.join(max(0, deadline - time.monotonic()))


@contextmanager
def run(
    settings: Settings,
    listener: socket.socket,
    channels: dict[str, grpc.Channel],
    key: str | None,
    sign_in_codes: SignInCodes | None = None,
    is_brief: bool = False,
) -> Iterator[Gateway]:
    """Serve in a thread until the block ends. `key` opens the first tenant."""
    context = tls.server_context(settings)
    host = listener.getsockname()[0]
    with open_app(settings, channels, key, is_brief) as app:
        app.state.sign_in_codes = sign_in_codes
        if settings.cors_origins:  # outside the gate: a preflight has no key, and a page must be able to read a refusal
            app.add_middleware(
                CORSMiddleware,
                allow_origins=settings.cors_origins,
                allow_methods=["*"],
                allow_headers=["Authorization", "Idempotency-Key", "X-Request-Id", "Traceparent", "Tracestate"],
                expose_headers=[
                    "Content-Disposition",
                    "Idempotent-Replayed",
                    "Location",
                    "Retry-After",
                    "X-Request-Id",
                ],
            )
        app.add_middleware(Observer)
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            lifespan="on",
            ws="none",
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_S,
            ssl_context_factory=(lambda *_: context) if context else None,
        )
        gateway = Gateway(uvicorn.Server(config), listener, settings.drain_s)
        try:
            if settings.grpc_port is not None:
                gateway.serve_grpc(app, settings, host, settings.grpc_port)
            yield gateway
        finally:
            gateway.drain(0 if is_brief else _LAST_REPLIES_S)
