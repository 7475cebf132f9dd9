"""`likewise summarize`."""

import gc
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from likewise_cli.formats import Format


def summarize(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="PDF, DOCX, HTML, Markdown or text files, or folders."),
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
    paql: Annotated[Path | None, typer.Option(metavar="FILE", help="Run this query, not the generated one.")] = None,
    format_: Annotated[Format, typer.Option("--format", help="How to write the summaries.")] = Format.TEXT,
    data_dir: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where analysis is kept for the next run. [default: the user's cache folder]"),
    ] = None,
) -> None:
    """Summarize documents. Needs no running server."""
    from likewise_cli.files import find_job

    job = find_job(paths, examples, paql)

    # Imports make many objects that live for good. Searching them for garbage, now and at exit, takes seconds.
    gc.disable()
    from likewise_cli.private_server import private_server
    from likewise_cli.summarize import run
    from likewise_cli.summary_cache import summary_cache
    from likewise_intent.methods import method_named

    gc.freeze()
    gc.enable()
    method_named(method)  # refuse a mistake before the wait
    chosen = {"query": query, "max_words": max_words, "max_sentences": max_sentences, "compress": compress or None}
    options = {"method": method} | {name: value for name, value in chosen.items() if value is not None}
    data_dir = data_dir or platformdirs.user_cache_path("likewise")
    with private_server(data_dir) as http:
        if not run(job, options, together, format_, http, summary_cache(data_dir)):
            raise typer.Exit(1)
