"""The server that a command's files go to."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs
import typer

from likewise_cli.disk.state import recall, remember

if TYPE_CHECKING:
    from likewise import Client


@contextmanager
def connected(
    server: str | None,
    data_dir: Path | None,
    method: str | None = None,
    is_brief: bool = True,
    stores: bool = True,
) -> Iterator["Client"]:
    """The first command that `stores` copies of the user's files there says where."""
    from likewise_cli.console import warn

    with client_of(server, data_dir, method, is_brief) as client:
        yield client
    place = server or str(data_folder(data_dir).resolve())
    if stores and recall("told", place) is None:
        option = ["--server", place] if server else ["--data-dir", place] if data_dir else []
        clearing = shlex.join(["likewise", "clear", *option])
        warn(f"Copies of your files are kept for the next run, at {place}. To delete them, run: {clearing}", "note")
        remember("told", place)


def data_folder(given: Path | None) -> Path:
    return given or platformdirs.user_cache_path("likewise")


@contextmanager
def client_of(
    server: str | None, data_dir: Path | None, method: str | None = None, is_brief: bool = True
) -> Iterator["Client"]:
    """That of `--server`, or else of a private one."""
    if server is not None:
        from likewise import Client

        if data_dir:
            raise typer.BadParameter("With --server nothing is kept here.", param_hint="--data-dir")
        if not server:  # as from a variable that is not set; the client would take its default
            raise typer.BadParameter("The URL is empty.", param_hint="--server")
        with Client(server) as client:
            yield client
        return
    from likewise_cli.servers.private import private_server

    if method:
        from likewise_intent.methods import method_named

        method_named(method)  # refuse a mistake before the wait
    with private_server(data_folder(data_dir), is_brief) as client:
        yield client
