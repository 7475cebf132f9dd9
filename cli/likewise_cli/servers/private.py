"""A server for one command or one program alone."""

import gc
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pydantic import SecretStr

from likewise import Client
from likewise_cli.console import show_downloads
from likewise_cli.servers.embedded import run_embedded
from likewise_common.settings import Settings
from likewise_gateway.keys import new_key


@contextmanager
def private_server(data_dir: Path, is_brief: bool = False) -> Iterator[Client]:
    """Yields a client that holds the only key."""
    show_downloads(only_on_terminal=True)
    with (
        private_address(data_dir, is_brief) as (url, key),
        # It speaks plain HTTP on loopback, so loading the system's certificates would be time lost.
        Client(url, key, timeout_s=None, retries=0, verify=False) as client,
    ):
        yield client


@contextmanager
def private_address(data_dir: Path, is_brief: bool) -> Iterator[tuple[str, str]]:
    """Yields its URL and its only key."""
    key = new_key()
    # An operator's shell variables must not lead it into the database or the ports of a running deployment.
    settings = Settings(
        data_dir=data_dir,
        api_key=SecretStr(key),
        database_url=None,
        broker_url=None,
        tls_cert=None,
        tls_key=None,
        grpc_port=None,
        drain_s=0,  # its only caller has finished
    )
    with ExitStack() as stack:
        # Imports make many objects that live for good. Searching them for garbage, now and at exit, takes seconds.
        gc.disable()
        try:
            url = stack.enter_context(run_embedded(settings, is_brief=is_brief))
        finally:
            gc.freeze()
            gc.enable()
        yield url, key
