"""`likewise summarize`: files in and summaries out, through any server's REST API."""

import io
import sys
from collections.abc import Generator, Mapping
from concurrent import futures
from contextlib import closing
from typing import Any, TypeVar

import httpx

from likewise_cli import formats
from likewise_cli.collection import POLL_S, Collection
from likewise_cli.console import Bars, progress_bars
from likewise_cli.files import Job
from likewise_cli.summary_cache import SummaryCache
from likewise_cli.uploading import read_examples, upload
from likewise_common.errors import InvalidError

# While one summary is being solved, the next is being scored.
_REQUESTS_AT_ONCE = 2

Result = TypeVar("Result")


def run(
    job: Job,
    options: Mapping[str, Any],
    together: bool,
    format_: formats.Format,
    http: httpx.Client,
    cache: SummaryCache | None = None,
) -> bool:
    """Write each summary to standard output as it comes. False if some document had to be left out."""
    collection, ids = upload(http, job)
    examples = read_examples(collection, job.examples, ids)
    names = [name for name in ids if name not in job.examples]
    if not names:
        raise InvalidError("There is no document left to summarize. Name a readable one that has no example.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected stream may default to one that lacks the text's letters
    groups = [{name: ids[name] for name in names}] if together else [{name: ids[name]} for name in names]
    with closing(_summaries(collection, examples, {**options, "paql": job.paql}, groups, cache)) as summaries:
        formats.write(summaries, format_, sys.stdout)
    kept = collection.delete_older_ones()
    if cache:
        cache.trim(kept)
    return len(ids) == len(job.documents)


def _summaries(
    collection: Collection,
    examples: list[dict[str, Any]],
    options: dict[str, Any],
    groups: list[dict[str, str]],
    cache: SummaryCache | None,
) -> Generator[formats.Summary, None, None]:
    """In order. Each waits only for the analysis of its own documents, which goes ahead of the rest."""

    def summary_of(request: dict[str, Any]) -> Any:
        summary = cache and cache.get(collection.id, request)
        if not summary:
            summary = collection.post_patiently("/summaries", request)
            if cache:
                cache.put(collection.id, request, summary)
        return summary

    threads = futures.ThreadPoolExecutor(_REQUESTS_AT_ONCE)
    try:
        with progress_bars("Analyzing", "Summarizing") as bars:
            if examples:
                options = options | {"intent": _awaited(threads.submit(collection.intent, examples), collection, bars)}
            bodies = [options | {"documents": list(group.values())} for group in groups]
            replies = [threads.submit(summary_of, body) for body in bodies][::-1]
            for done, group in enumerate(groups, 1):
                summary = {"documents": list(group), **_awaited(replies.pop(), collection, bars)}
                bars.show("Summarizing", done / len(groups))
                with bars.hidden():
                    yield summary
    finally:
        threads.shutdown(wait=False, cancel_futures=True)


def _awaited(reply: futures.Future[Result], collection: Collection, bars: Bars) -> Result:
    while not futures.wait([reply], POLL_S).done:
        bars.show("Analyzing", collection.progress())
    return reply.result()
