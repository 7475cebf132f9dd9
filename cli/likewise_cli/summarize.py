"""`likewise summarize`: files in and summaries out, through any server."""

import io
import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

from likewise import Client
from likewise.types import Example, Job, Summary
from likewise_cli import formats
from likewise_cli.collection import Collection
from likewise_cli.console import progress_bars, warn
from likewise_cli.files import Files
from likewise_cli.summary_cache import SummaryCache
from likewise_cli.uploading import read_examples, upload
from likewise_common import writing
from likewise_common.background import repeating
from likewise_common.errors import InvalidError, LikewiseError
from likewise_common.limits import MAX_SUMMARY_DOCUMENTS

_BAR_EVERY_S = 0.5
# A run deletes its job. One that has outlasted this was left by a run that was killed.
_ABANDONED_AFTER = timedelta(days=1)


def run(
    files: Files,
    options: Mapping[str, Any],
    together: bool,
    format_: formats.Format,
    client: Client,
    kept: SummaryCache | None = None,
) -> bool:
    """Write each summary to standard output as it comes. False if some document had to be left out."""
    collection = upload(client, files)
    examples = list(read_examples(collection, files.examples).values())
    names = [name for name in files.documents if name in collection.ids and name not in files.examples]
    if not names:
        raise InvalidError("There is no document left to summarize. Name a readable one that has no example.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected stream may default to one that lacks the text's letters
    groups = [names] if together else [[name] for name in names]
    with closing(_summaries(collection, examples, {**options, "paql": files.paql}, groups, kept)) as summaries:
        formats.write(summaries, format_, sys.stdout)
    _delete_abandoned_jobs(collection)
    collections = collection.delete_older_ones()
    if kept:
        kept.trim(collections)
    return files.documents.keys() <= collection.ids.keys()


def _summaries(
    collection: Collection,
    examples: list[Example],
    options: dict[str, Any],
    groups: list[list[str]],
    kept: SummaryCache | None,
) -> Generator[writing.Summary, None, None]:
    """One for each group of documents, in order."""

    def show_analysis() -> None:
        with suppress(LikewiseError):  # the summaries meet the same fault, and report it
            bars.show("Analyzing", collection.client.get_collection(collection.id).progress)

    with progress_bars("Analyzing", "Summarizing") as bars, repeating(show_analysis, _BAR_EVERY_S):
        if examples:
            options = options | {"intent": _intent(collection, examples)}
        requests = [options | {"documents": [collection.ids[name] for name in group]} for group in groups]
        known = [kept.get(collection.id, request) if kept else None for request in requests]
        wanted = [request["documents"] for request, summary in zip(requests, known, strict=True) if not summary]
        with closing(_new_summaries(collection, wanted, options)) as new:
            for done, (group, request, summary) in enumerate(zip(groups, requests, known, strict=True), 1):
                if not summary:
                    summary = next(new).model_dump(exclude_unset=True)
                    if kept:
                        kept.put(collection.id, request, summary)
                bars.show("Summarizing", done / len(groups))
                with bars.hidden():
                    yield {"documents": group, **summary}


def _intent(collection: Collection, examples: list[Example]) -> str:
    """An earlier run's if the examples are the same, so that the output is too."""
    same = (intent for intent in collection.client.list_intents(collection.id) if intent.examples == examples)
    return (next(same, None) or collection.patiently(collection.client.create_intent, examples=examples)).id


def _new_summaries(
    collection: Collection, groups: list[list[str]], options: dict[str, Any]
) -> Generator[Summary, None, None]:
    """The first is a request, which does not wait for a batch, and may be of several documents. A job does the rest."""
    yield collection.patiently(collection.client.summarize_documents, documents=groups[0], **options)
    rest = [document for (document,) in groups[1:]]
    for start in range(0, len(rest), MAX_SUMMARY_DOCUMENTS):
        yield from _by_job(collection, rest[start : start + MAX_SUMMARY_DOCUMENTS], options)


def _by_job(collection: Collection, documents: Sequence[str], options: dict[str, Any]) -> Iterator[Summary]:
    client, warn_once = collection.client, cache(warn)

    def check(job: Job) -> None:
        if job.state == "running" and job.reason:
            warn_once(f"Waiting for the server: {job.reason}")
            client.wait_until_ready(collection.id)  # raises if analysis has failed, which waiting will not mend
        elif job.state in ("cancelled", "failed") or job.total < len(documents):
            raise LikewiseError(job.reason or "The job was cancelled, or lost a document. Run the command again.")

    id_ = client.create_job(collection.id, documents=documents, **options).id
    try:
        for result in client.follow_job(collection.id, id_, check):
            if not result.summary:
                raise LikewiseError(f"{result.document_name}: {result.error and result.error.detail}")
            yield result.summary
    finally:
        with suppress(LikewiseError):  # it must not hide why the run ended
            client.delete_job(collection.id, id_)


def _delete_abandoned_jobs(collection: Collection) -> None:
    for job in collection.client.list_jobs(collection.id):
        if job.finished_at and datetime.fromisoformat(job.finished_at) < datetime.now(UTC) - _ABANDONED_AFTER:
            with suppress(LikewiseError):  # another run was quicker
                collection.client.delete_job(collection.id, job.id)
