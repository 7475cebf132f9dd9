"""`likewise summarize`."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import platformdirs
import typer

from likewise_cli.formats import Format

if TYPE_CHECKING:
    from likewise_cli.files import Files


def summarize(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Files such as PDF, Word, HTML, text and scans, or folders."),
    ],
    examples: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A file per example, named like its document, of sentences pasted from it."),
    ] = None,
    query: Annotated[str | None, typer.Option(metavar="TEXT", help="What the summaries should be about.")] = None,
    together: Annotated[bool, typer.Option("--together", help="Write one summary of all the documents.")] = False,
    max_words: Annotated[int | None, typer.Option(metavar="N", min=1, help="Most words in a summary.")] = None,
    max_sentences: Annotated[int | None, typer.Option(metavar="N", min=1, help="Most sentences in a summary.")] = None,
    method: Annotated[str, typer.Option(metavar="NAME", help="One of those in docs/methods.md.")] = "auto",
    compress: Annotated[bool, typer.Option("--compress", help="Shorten the chosen sentences.")] = False,
    paql: Annotated[Path | None, typer.Option(metavar="FILE", help="Run this PaQL, not the generated one.")] = None,
    format_: Annotated[Format, typer.Option("--format", help="How to write the summaries.")] = Format.TEXT,
    data_dir: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where analysis is kept for the next run. [default: the user's cache folder]"),
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Send the files to this server, with LIKEWISE_API_KEY.")
    ] = None,
) -> None:
    """Summarize documents. Needs no running server."""
    from likewise_cli.files import find_files

    files = find_files(paths, examples, paql)
    chosen = {"query": query, "max_words": max_words, "max_sentences": max_sentences, "compress": compress or None}
    options = {"method": method} | {name: value for name, value in chosen.items() if value is not None}
    if server is not None and data_dir:
        raise typer.BadParameter("With --server nothing is kept here.", param_hint="--data-dir")
    if server is not None:
        is_whole = _remotely(files, options, together, format_, server)
    else:
        is_whole = _locally(files, options, together, format_, data_dir or platformdirs.user_cache_path("likewise"))
    if not is_whole:
        raise typer.Exit(1)


def _remotely(files: "Files", options: dict[str, Any], together: bool, format_: Format, server: str) -> bool:
    from likewise import Client
    from likewise_cli.summarize import run

    if not server:  # as from a variable that is not set; the client would take its default
        raise typer.BadParameter("The URL is empty.", param_hint="--server")
    with Client(server) as client:
        return run(files, options, together, format_, client)


def _locally(files: "Files", options: dict[str, Any], together: bool, format_: Format, data_dir: Path) -> bool:
    # Imports make many objects that live for good. Searching them for garbage, now and at exit, takes seconds.
    gc.disable()
    from likewise_cli.private_server import private_server
    from likewise_cli.summarize import run
    from likewise_cli.summary_cache import summary_cache
    from likewise_intent.methods import method_named

    gc.freeze()
    gc.enable()
    method_named(options["method"])  # refuse a mistake before the wait
    with private_server(data_dir) as client:
        return run(files, options, together, format_, client, summary_cache(data_dir))
