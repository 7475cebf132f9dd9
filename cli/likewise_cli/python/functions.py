"""`likewise.summarize`, `likewise.teach` and `likewise.table`. docs/python.md is their manual."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, Unpack

from likewise import Client
from likewise_cli.python.arguments import (
    Documents,
    Examples,
    Intent,
    PathName,
    example_sources,
    given_answers,
    given_documents,
    intent_columns,
    listed,
    optional_path,
)
from likewise_cli.python.calling import connected, public
from likewise_cli.python.results import Intents, Summaries, Table
from likewise_cli.workflows import teach as teaching
from likewise_cli.workflows.columns import Column
from likewise_cli.workflows.options import SummaryOptions, TableOptions, TeachOptions, UsageError
from likewise_cli.workflows.summarize import summarizing
from likewise_cli.workflows.table import make_table


@public
def summarize(
    texts_or_paths: Documents,
    *,
    examples: Examples | None = None,
    intent: Intent | None = None,
    preset: str | None = None,
    paql: str | None = None,
    data_dir: PathName | None = None,
    client: Client | None = None,
    **options: Unpack[SummaryOptions],
) -> Summaries:
    """A list with a summary of each document, in the document's own sentences.

    Args:
        texts_or_paths: A text, a `pathlib.Path` to a file or folder, a list of either, or texts by name in a dict or a
            pandas Series. A string is never read as a path.
        examples: A list like `[{"text": ..., "quotes": [...]}]`, or a folder of example files, named like documents.
            Those documents get no summary.
        intent: In place of examples, what `teach` returned or the file that it was saved in.
        preset: In place of examples, a ready-made column such as "contracts/Governing Law".
        paql: Run this PaQL, not the generated one.
        data_dir: Keep the files' analysis here for later programs. By default nothing outlasts this one.
        client: Let that server do the work.

    The other arguments are the options of `likewise summarize`, such as `query`, `max_words` and `together`.
    """
    if examples is not None and intent is not None:
        raise UsageError("An intent has its own examples. Give one or the other.")
    given, sources = given_documents(texts_or_paths), [*example_sources(examples), *intent_columns(intent)]
    sources += Column.ready_made(preset) if preset else []
    if not given:
        return Summaries()
    connect = partial(connected, client, data_dir)
    with summarizing(connect, given, sources, paql, options, unshown="concepts") as run:
        return Summaries.of(run)


@public
def teach(
    paths: Documents = (),
    *,
    examples: Examples,
    output: PathName | None = None,
    data_dir: PathName | None = None,
    client: Client | None = None,
    **options: Unpack[TeachOptions],
) -> Intents:
    """What the examples teach, to give as `intent=` or to `save`. It holds the example documents' full text.

    Args:
        paths: With a folder of examples, the documents that they are from, as `pathlib.Path`.
        examples: A list like `[{"text": ..., "quotes": [...]}]`, a dict of such lists by column, or a folder with a
            subfolder for each column.
        output: Also save it in this file.

    The other arguments are as for `summarize`, and the options of `likewise teach`, such as `query` and `name`.
    """
    connect, given = partial(connected, client, data_dir), given_documents(paths)
    return Intents(teaching.teach(connect, given, example_sources(examples), optional_path(output), options))


@public
def table(
    texts_or_paths: Documents,
    *,
    examples: Examples | None = None,
    intent: Intent | Iterable[Intent] | None = None,
    preset: str | Iterable[str] | None = None,
    query: str | Iterable[str] | None = None,
    answers: Iterable[Mapping[str, Any]] = (),
    output: PathName | None = None,
    highlight: PathName | None = None,
    data_dir: PathName | None = None,
    client: Client | None = None,
    **options: Unpack[TableOptions],
) -> Table:
    """A review table: a row for each document, a column for each subject, and quotes in the cells.

    `.to_pandas()` gives it as a DataFrame, and `.save("review.xlsx")` as a workbook.

    Args:
        examples: Columns to teach, as for `teach`.
        intent: Columns that were taught: what `teach` returned, its file, or a list of those.
        preset: Ready-made columns, such as "contracts", or a list of those.
        answers: Your own for some cells, each like `{"document": ..., "column": ..., "value": ..., "quotes": [...]}`.
            With neither a value nor quotes, it says "nothing here".
        query: A question, or a list of them. Each is a column.
        output: Also save it in this file.
        highlight: Write a copy of each document into this folder, with its quotes highlighted.

    The other arguments are as for `summarize`, and the options of `likewise table`.
    """
    ready = [column for name in listed(preset) for column in Column.ready_made(name)]
    sources = [*example_sources(examples), *intent_columns(intent), *ready, *map(Column.asking, listed(query))]
    connect, given = partial(connected, client, data_dir), given_documents(texts_or_paths)
    made = make_table(
        connect, given, sources, optional_path(output), optional_path(highlight), options, given_answers(answers)
    )
    return Table(made.table.columns, made.table.rows, [path.absolute() for path in made.inputs], made.record)
