"""Documents in, and summaries out."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from likewise import Client, types
from likewise_cli.console import progress_bars
from likewise_cli.workflows.collection import Collection, Connect
from likewise_cli.workflows.columns import Column
from likewise_cli.workflows.documents import Documents, Given, find_documents
from likewise_cli.workflows.example_files import one_for_each
from likewise_cli.workflows.examples import read_examples
from likewise_cli.workflows.inputs import Source
from likewise_cli.workflows.jobs import delete_old_jobs, job_results
from likewise_cli.workflows.options import RowOptions, SummaryOptions, UsageError, given
from likewise_cli.workflows.texts import summaries_of
from likewise_cli.workflows.uploading import report_bad_input, upload
from likewise_common.errors import InvalidError, LikewiseError, quoted
from likewise_common.exports import Summary
from likewise_common.metadata import Metadata, loaded
from likewise_common.platform.background import repeating

# Asking for the progress of analysis has the server list every document, so a large collection is asked less often.
_BAR_EVERY_S, _DOCUMENTS_LISTED_PER_S = 0.5, 250
# With these alone no model reads a row, and keeping it would take longer than summarizing it again.
_CHEAP_OPTIONS = {"max_sentences", "max_words", "ratio", "compress", "reasons", "concepts"}
_NONE_LEFT = "There is no document left to summarize. Name a readable one that has no example."


class Run(NamedTuple):
    names: list[str]  # of the documents that have no example, in order
    summaries: Iterator[Summary]  # of those that do not fail, each as soon as it is made
    failures: Mapping[str, str]  # by name. It is whole once the summaries have ended.
    metadata: Mapping[str, Metadata]
    text_of: Callable[[str], str]


@contextmanager
def summarizing(
    connect: Connect,
    paths: Given,
    sources: Sequence[Source],
    paql: str | None,
    options: SummaryOptions,
    unshown: Literal["reasons", "concepts"] | None = None,
) -> Iterator[Run]:
    """Files go into a collection, which a later run uses again. Texts do not, nor do rows whose summaries are cheap."""
    folder, saved = _subject(sources)
    documents = find_documents(paths, options, [folder] if folder else [])
    examples = one_for_each(folder, documents)
    asked = given(paql=paql, **{k: v for k, v in options.items() if k not in RowOptions.__annotations__})
    asked |= {unshown: False} if unshown else {}
    together, names = asked.pop("together", False), [name for name in documents.names if name not in examples]
    is_cheap = documents.rows.keys() == set(names) and not (sources or together or asked.keys() - _CHEAP_OPTIONS)
    stores = not (isinstance(paths, Mapping) or is_cheap)
    with connect(stores=stores) as client, ExitStack() as stack:
        if saved:
            saved = replace(saved, origin=saved.origin or quoted(saved.name))
            asked["intent"] = stack.enter_context(saved.borrowed(client))
        if not stores:
            yield stack.enter_context(_of_texts(client, documents, together, asked))
            return
        collection = upload(client, documents)
        names = collection.opened(names)
        if examples:
            taught = Column.taught("", list(read_examples(collection, list(examples.values())).values()))
            same = next(filter(taught.is_like, client.list_intents(collection.id)), None)  # so that the output is too
            asked["intent"] = taught.intent_in(collection, same).id
        if not (readable := [name for name in names if name in collection.ids]):
            raise InvalidError(_NONE_LEFT)
        groups = [readable] if together else [[name] for name in readable]
        summaries = stack.enter_context(closing(_of_files(collection, groups, asked)))

        def text_of(name: str) -> str:
            return documents.rows[name].source.text if name in documents.rows else collection.text_of(name)

        yield Run(names, summaries, collection.failures, collection.metadata, text_of)
        delete_old_jobs(collection)
        collection.delete_older_ones()


def _subject(sources: Sequence[Source]) -> tuple[Path | None, Column | None]:
    match sources:
        case []:
            return None, None
        case [Path() as folder]:
            return folder, None
        case [Column() as saved]:
            return None, saved
    if any(isinstance(source, Path) for source in sources):
        raise UsageError("An intent has its own examples. Give one or the other.")
    raise InvalidError(f"There are {len(sources)} intents. Pick one, or for a column from each, use `likewise table`.")


@contextmanager
def _of_texts(client: Client, documents: Documents, together: bool, asked: Mapping[str, Any]) -> Iterator[Run]:
    failures = {name: row.error for name, row in documents.rows.items() if row.error}
    report_bad_input(failures.values(), len(documents.rows) == 1)
    if not (texts := {name: row.source.text for name, row in documents.rows.items() if not row.error}):
        raise InvalidError(_NONE_LEFT)
    metadata = {name: loaded(row.metadata) for name, row in documents.rows.items() if row.metadata}
    with closing(summaries_of(client, texts, together, asked, failures)) as summaries:
        yield Run(
            documents.names, (_with_metadata(own, metadata) for own in summaries), failures, metadata, texts.__getitem__
        )


def _of_files(collection: Collection, groups: list[list[str]], asked: dict[str, Any]) -> Generator[Summary, None, None]:
    """One for each group of documents, in order."""

    def show_analysis() -> None:
        with suppress(LikewiseError):  # the summaries meet the same fault, and report it
            bars.show("Analyzing", collection.client.get_collection(collection.id).progress)

    with (
        progress_bars("Analyzing", "Summarizing") as bars,
        repeating(show_analysis, max(_BAR_EVERY_S, len(collection.ids) / _DOCUMENTS_LISTED_PER_S)),
        closing(_made(collection, [[collection.ids[name] for name in group] for group in groups], asked)) as summaries,
    ):
        for done, (summary, group) in enumerate(zip(summaries, groups, strict=True), 1):
            bars.show("Summarizing", done / len(groups))
            with bars.hidden():
                yield _with_metadata(
                    {"documents": group, **summary.model_dump(exclude_unset=True)}, collection.metadata
                )


def _made(
    collection: Collection, groups: list[list[str]], asked: dict[str, Any]
) -> Generator[types.Summary, None, None]:
    """The first is a request, which does not wait for a batch, and may be of several documents. A job does the rest."""
    yield collection.patiently(collection.client.summarize_documents, documents=groups[0], **asked)
    with closing(job_results(collection, [document for (document,) in groups[1:]], asked)) as results:
        for result in results:
            if not result.summary:
                raise LikewiseError(f"{result.document_name}: {result.error and result.error.detail}")
            yield result.summary


def _with_metadata(summary: dict[str, Any], metadata: Mapping[str, Metadata]) -> Summary:
    """In a summary of several documents, each sentence has that of its own."""
    holders = [(summary, summary["documents"][0])]
    if len(summary["documents"]) > 1:
        holders = [(sentence, sentence["document_name"]) for sentence in summary["sentences"]]
    for holder, name in holders:
        if own := metadata.get(name):
            holder["metadata"] = own
    return summary
