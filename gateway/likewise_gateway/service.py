"""The gateway over HTTP."""

import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import grpc
import uvicorn

from likewise_common.database import open_database
from likewise_common.errors import UnavailableError
from likewise_common.settings import Settings
from likewise_gateway.app import create_app
from likewise_gateway.backend import Backend
from likewise_gateway.keys import Keys, kept_key

KEY_FILE = "api-key"
DRAIN_S = 2


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise UnavailableError(
            f"Cannot listen on {host} port {port}: {error.strerror}. Choose another --port or --host."
        ) from error
    # asyncio sets this only on sockets of its own making. Without it each reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class Gateway:
    def __init__(self, server: uvicorn.Server, listener: socket.socket) -> None:
        host, port = listener.getsockname()[:2]
        self.url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self._server = server
        self._thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        self._thread.start()
        while not server.started:
            if not self._thread.is_alive():
                raise UnavailableError("The HTTP server did not start.")
            time.sleep(0.01)

    def drain(self, timeout_s: float = DRAIN_S) -> None:
        """Take no more requests, and give those under way some time."""
        self._server.should_exit = True
        self._thread.join(timeout_s)


@contextmanager
def run(settings: Settings, listener: socket.socket, channels: dict[str, grpc.Channel]) -> Iterator[Gateway]:
    """Serve in a thread until the block ends."""
    with open_database(settings, "gateway") as database:
        key = (
            settings.api_key.get_secret_value().strip() if settings.api_key else kept_key(settings.data_dir / KEY_FILE)
        )
        app = create_app(Backend(channels), Keys(database, key))
        config = uvicorn.Config(app, log_config=None, access_log=False, lifespan="off", ws="none", server_header=False)
        gateway = Gateway(uvicorn.Server(config), listener)
        try:
            yield gateway
        finally:
            gateway.drain()
