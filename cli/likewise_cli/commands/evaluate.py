"""`likewise evaluate`."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

import typer

from likewise_cli.commands.connecting import connected
from likewise_cli.commands.options import CacheDir, with_options
from likewise_cli.workflows.options import AnswerOptions, given
from likewise_common.errors import InvalidError

if TYPE_CHECKING:
    from likewise import Client
    from likewise_cli.evaluation.tasks import Exam


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


@with_options
def evaluate(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Documents or folders of them, with --references; or one task folder."),
    ],
    references: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A file per document, named like it: an abstract, or pasted sentences."),
    ] = None,
    examples: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Learn from these. [default: from the other references that are pasted]"),
    ] = None,
    method: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Repeat it to compare methods. [default: auto]")
    ] = None,
    shots: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Most examples. [default: all; in a task folder, 5]")
    ] = None,
    every: Annotated[int, typer.Option(metavar="N", min=1, help="Take every Nth task or reference.")] = 1,
    intent: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Take only tasks whose intent holds this. Repeatable.")
    ] = None,
    rounds: Annotated[
        int, typer.Option(metavar="N", min=0, help="Rounds of simulated feedback, in place of examples and a query.")
    ] = 0,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="For the bootstrap intervals.")] = 0,
    format_: Annotated[Format, typer.Option("--format", help="How to write the figures.")] = Format.TABLE,
    data_dir: CacheDir = None,
    **options: Unpack[AnswerOptions],
) -> None:
    """Score summaries against references. Needs no running server."""
    if rounds and (examples or options.get("query") or shots):
        raise InvalidError("--rounds measures feedback alone. Leave out --examples, --shots and --query.")
    upload = _read(paths, references, examples, shots, every, intent or [])

    from likewise_cli.evaluation import report
    from likewise_cli.evaluation.examiner import wait_for_analysis
    from likewise_intent.methods import method_named

    methods = method or ["auto"]
    for name in methods:
        method_named(name)  # refuse a mistake before the wait
    with connected(None, data_dir, is_brief=False) as client:
        exam = upload(client)
        wait_for_analysis(exam)
        found = report.evaluate(exam, methods, given(**options), rounds, seed)
        print(report.json_text(found) if format_ is Format.JSON else report.table(found), flush=True)
        exam.collection.delete_older_ones()


def _read(
    paths: Sequence[Path],
    references: Path | None,
    examples: Path | None,
    shots: int | None,
    every: int,
    intents: Sequence[str],
) -> "Callable[[Client], Exam]":
    """Checks what it can without a server, and leaves the rest to the function that it returns."""
    if references:
        from likewise_cli.evaluation.references import find_references, upload_references

        if intents:
            raise InvalidError("--intent picks among the tasks of a task folder. Leave it out with --references.")
        return partial(upload_references, files=find_references(paths, references, examples), shots=shots, every=every)

    from likewise_cli.evaluation.task_folder import DEFAULT_SHOTS, DOCUMENTS, TASKS, read_task_folder

    if len(paths) > 1 or not all((paths[0] / name).is_file() for name in (DOCUMENTS, TASKS)):
        raise InvalidError(
            f"There is nothing to score against. Add --references DIR, or name one folder with {DOCUMENTS} and {TASKS}."
        )
    if examples:
        raise InvalidError("A task folder has its own examples. Leave out --examples.")
    return read_task_folder(paths[0], DEFAULT_SHOTS if shots is None else shots, every, intents).upload
