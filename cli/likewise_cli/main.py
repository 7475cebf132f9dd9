"""The command line. Commands import their work late, so that help and mistakes answer at once."""

import logging
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import platformdirs
import typer

from likewise_cli.formats import Format, printable
from likewise_common.errors import LikewiseError

if TYPE_CHECKING:
    from likewise_common.settings import Settings

app = typer.Typer(
    help="Show it a few summaries, and it summarizes the rest likewise.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
keys_app = typer.Typer(help="Manage API keys.", no_args_is_help=True)
app.add_typer(keys_app, name="keys")

DataDir = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where data is kept. [default: the user's data folder]")
]


def _settings(data_dir: Path | None) -> "Settings":
    from likewise_common.settings import Settings

    return Settings(data_dir=data_dir) if data_dir else Settings()


@app.command()
def summarize(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Text or HTML files, or folders of them.")],
    examples: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A file per example, named like its document, of sentences pasted from it."),
    ] = None,
    together: Annotated[bool, typer.Option("--together", help="Write one summary of all the documents.")] = False,
    max_words: Annotated[int | None, typer.Option(metavar="N", min=1, help="Most words in a summary.")] = None,
    max_sentences: Annotated[int | None, typer.Option(metavar="N", min=1, help="Most sentences in a summary.")] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help="auto, sudocu, centroid or lead.")] = "auto",
    paql: Annotated[Path | None, typer.Option(metavar="FILE", help="Run this query, not the generated one.")] = None,
    format_: Annotated[Format, typer.Option("--format", help="How to write the summaries.")] = Format.TEXT,
    data_dir: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where analysis is kept for the next run. [default: the user's cache folder]"),
    ] = None,
) -> None:
    """Summarize documents. Needs no running server."""
    from likewise_cli.files import find_job
    from likewise_cli.summarize import run

    job = find_job(paths, examples, paql)
    options = {"method": method, "max_words": max_words, "max_sentences": max_sentences}
    if not run(job, options, together, format_, data_dir or platformdirs.user_cache_path("likewise")):
        raise typer.Exit(1)


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8080,
    host: Annotated[str, typer.Option(help="The address to listen on. There is no TLS.")] = "127.0.0.1",
    data_dir: DataDir = None,
) -> None:
    """Run the REST API and all services in this process."""
    with suppress(KeyboardInterrupt):
        from likewise_cli.embedded import run_embedded
        from likewise_gateway.service import KEY_FILE

        settings = _settings(data_dir)
        with run_embedded(settings, host, port) as url:
            key_place = "LIKEWISE_API_KEY" if settings.api_key else settings.data_dir / KEY_FILE
            print(f"Likewise is at {url}, with docs at {url}/docs", file=sys.stderr)
            print(f"The API key is in {key_place}", file=sys.stderr)
            while True:
                time.sleep(0.2)  # another thread may catch the signal, which then does not end a longer sleep


@app.command()
def worker() -> None:
    """Solve SketchRefine's subproblems from the Redis at LIKEWISE_BROKER_URL, one at a time. Run one per core."""
    from likewise_solver.worker import run

    run(_settings(None))


@keys_app.command("create")
def create_key(
    tenant: Annotated[str, typer.Option(metavar="NAME", help="Whose data the key opens. A new name starts empty.")],
    data_dir: DataDir = None,
) -> None:
    """Print a new key. Only its hash is kept."""
    from likewise_gateway.keys import open_keys

    with open_keys(_settings(data_dir)) as keys:
        print(keys.create(tenant))


@keys_app.command("list")
def list_keys(data_dir: DataDir = None) -> None:
    """Print each created key's id, tenant and date."""
    from likewise_gateway.keys import open_keys

    with open_keys(_settings(data_dir)) as keys:
        for record in keys.records():
            print(*record, sep="\t")


@keys_app.command("revoke")
def revoke_key(
    id_: Annotated[str, typer.Argument(metavar="ID", help="As `keys list` shows it.")], data_dir: DataDir = None
) -> None:
    """Make a key stop working, at once."""
    from likewise_gateway.keys import open_keys

    with open_keys(_settings(data_dir)) as keys:
        keys.revoke(id_)


def _interrupt(_signal: int, _frame: object) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)  # a second signal ends the process at once
    raise KeyboardInterrupt


def main() -> None:
    # These libraries would write their own progress and retries among ours. They read the settings on import.
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    logging.basicConfig(level=logging.ERROR, format="%(asctime)s %(levelname)s %(message)s")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    try:
        sys.exit(app(standalone_mode=False))
    except typer.TyperException as error:
        message = error.format_message()  # the help itself, if no command was given
        print(message if message.startswith("Usage:") else f"error: {message} See --help.", file=sys.stderr)
        sys.exit(error.exit_code)
    except LikewiseError as error:
        sys.exit(f"error: {printable(str(error))}")
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # if the output failed, flushing it at exit would fail again
        sys.exit(f"error: {printable(str(error.filename or 'Cannot write the output'))}: {error.strerror}.")
