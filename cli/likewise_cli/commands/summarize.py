"""`likewise summarize`."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Unpack

import typer

from likewise_cli.commands import printing
from likewise_cli.commands.connecting import connected
from likewise_cli.commands.options import CacheDir, Paths, Server, with_options
from likewise_cli.commands.printing import Format
from likewise_cli.workflows.options import SummaryOptions


@with_options
def summarize(
    paths: Paths,
    examples: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="A file per example, named like its document: pasted sentences, or a highlighted copy."
        ),
    ] = None,
    intent: Annotated[Path | None, typer.Option(metavar="FILE", help="An intent that `likewise teach` saved.")] = None,
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="One ready-made column.")] = None,
    paql: Annotated[Path | None, typer.Option(metavar="FILE", help="Run this PaQL, not the generated one.")] = None,
    format_: Annotated[Format, typer.Option("--format", help="How to write the summaries.")] = Format.TEXT,
    data_dir: CacheDir = None,
    server: Server = None,
    **options: Unpack[SummaryOptions],
) -> None:
    """Summarize documents. Needs no running server."""
    from likewise_cli.disk.contents import read_text
    from likewise_cli.workflows.columns import Column, saved_columns
    from likewise_cli.workflows.summarize import summarizing

    sources: list[Path | Column] = [*([examples] if examples else []), *(saved_columns(intent) if intent else [])]
    sources += Column.ready_made(preset) if preset else []
    connect = partial(connected, server, data_dir, options.get("method"))
    with summarizing(
        connect,
        paths,
        sources,
        read_text(paql) if paql else None,
        options,
        None if format_ is Format.JSON else "reasons",
    ) as run:
        printing.use_utf8()
        printing.write(run.summaries, format_, sys.stdout, run.metadata.values())
    if run.failures:
        raise typer.Exit(1)
