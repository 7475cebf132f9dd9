"""`likewise serve`."""

import sys
import time
from contextlib import suppress
from typing import Annotated

import typer

from likewise_cli.commands.options import DataDir, settings_for


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8080,
    host: Annotated[str, typer.Option(help="The address to listen on. There is no TLS.")] = "127.0.0.1",
    data_dir: DataDir = None,
) -> None:
    """Run the REST API and all services in this process."""
    with suppress(KeyboardInterrupt):
        from likewise_cli.embedded import run_embedded
        from likewise_gateway.service import KEY_FILE

        settings = settings_for(data_dir)
        with run_embedded(settings, host, port) as url:
            key_place = "LIKEWISE_API_KEY" if settings.api_key else settings.data_dir / KEY_FILE
            print(f"Likewise is at {url}, with docs at {url}/docs", file=sys.stderr)
            print(f"The API key is in {key_place}", file=sys.stderr)
            while True:
                time.sleep(0.2)  # another thread may catch the signal, which then does not end a longer sleep
