"""`likewise summarize`."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import platformdirs
import typer

from likewise_cli.commands.options import CacheDir, Compress, MaxSentences, MaxWords, Query, given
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
    query: Query = None,
    together: Annotated[bool, typer.Option("--together", help="Write one summary of all the documents.")] = False,
    max_words: MaxWords = None,
    max_sentences: MaxSentences = None,
    method: Annotated[str, typer.Option(metavar="NAME", help="One of those in docs/methods.md.")] = "auto",
    compress: Compress = False,
    paql: Annotated[Path | None, typer.Option(metavar="FILE", help="Run this PaQL, not the generated one.")] = None,
    format_: Annotated[Format, typer.Option("--format", help="How to write the summaries.")] = Format.TEXT,
    data_dir: CacheDir = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Send the files to this server, with LIKEWISE_API_KEY.")
    ] = None,
) -> None:
    """Summarize documents. Needs no running server."""
    from likewise_cli.files import find_files

    files = find_files(paths, examples, paql)
    options = given(method=method, query=query, max_words=max_words, max_sentences=max_sentences, compress=compress)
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
    with private_server(data_dir, takes_feedback=False) as client:
        return run(files, options, together, format_, client, summary_cache(data_dir))
