"""`likewise summarize`: files in and summaries out, through any server's REST API."""

import hashlib
import io
import sys
from collections.abc import Generator, Iterator, Mapping
from concurrent import futures
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import httpx

from likewise_cli import formats
from likewise_cli.collection import POLL_S, Collection
from likewise_cli.console import Bars, progress_bars, warn
from likewise_cli.files import Job, read_bytes, read_text
from likewise_cli.matching import match
from likewise_common.errors import InvalidError, TooLargeError, quoted

# While one summary is being solved, the next is being scored.
_REQUESTS_AT_ONCE = 2

Result = TypeVar("Result")


def run(job: Job, options: Mapping[str, Any], together: bool, format_: formats.Format, http: httpx.Client) -> bool:
    """Write each summary to standard output as it comes. False if some document had to be left out."""
    digest, contents = _survey(job.documents)
    collection = Collection(http, digest)
    # The examples go first, since every summary waits for their analysis.
    ids = _upload(collection, dict(sorted(contents.items(), key=lambda item: item[0] not in job.examples)), job)
    examples = _examples(collection, job.examples, ids)
    names = [name for name in contents if name in ids and name not in job.examples]
    if not names:
        raise InvalidError("There is no document left to summarize. Name a readable one that has no example.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected stream may default to one that lacks the text's letters
    groups = [{name: ids[name] for name in names}] if together else [{name: ids[name]} for name in names]
    with closing(_summaries(collection, examples, {**options, "paql": job.paql}, groups)) as summaries:
        formats.write(summaries, format_, sys.stdout)
    collection.delete_older_ones()
    return len(ids) == len(job.documents)


def _survey(documents: Mapping[str, Path]) -> tuple[str, dict[str, Path | bytes]]:
    """A name for this set of files, and those that can be read. Only a pipe's bytes are held, as it gives them once."""
    digest = hashlib.sha256(version("likewise").encode())  # another version may read the same files better
    hashes, contents = {}, dict[str, Path | bytes]()
    for name, path in documents.items():
        with _skipping_bad_input(alone=len(documents) == 1):
            data = read_bytes(path)
            hashes[name], contents[name] = hashlib.sha256(data).digest(), path if path.is_file() else data
    for name in sorted(hashes):
        digest.update(hashes[name] + name.encode() + b"\0")
    return digest.hexdigest()[:32], contents


def _upload(collection: Collection, contents: Mapping[str, Path | bytes], job: Job) -> dict[str, str]:
    """The ids of the documents that could be read, by name. What an earlier run stored is not read again."""
    ids = {document["name"]: document["id"] for document in collection.listed("/documents", "documents")}
    with progress_bars("Reading") as bars:
        for done, (name, content) in enumerate(contents.items(), 1):
            with _skipping_bad_input(alone=len(job.documents) == 1):
                if name not in ids:
                    data = read_bytes(content) if isinstance(content, Path) else content
                    ids[name] = collection.call("POST", "/documents", files={"file": data}, data={"name": name})["id"]
            bars.show("Reading", done / len(contents))
    return ids


def _examples(collection: Collection, files: Mapping[str, Path], ids: Mapping[str, str]) -> list[dict[str, Any]]:
    examples = []
    for name, file in files.items():
        if name not in ids:
            raise InvalidError(f"The document of the example {file} could not be read. Mend it, or drop the example.")
        document = collection.call("GET", f"/documents/{ids[name]}")
        parts = sorted(document["sentences"] + document["headings"], key=lambda part: part["start"])
        sentences, misses = match(read_text(file), [(part["text"], part.get("index")) for part in parts])
        for miss in misses:
            found = f"matches {miss.places} places in" if miss.places else "matches no sentence of"
            warn(f"{file}, line {miss.line}: {quoted(miss.text)} {found} {name}, and is skipped.")
        if sentences:
            examples.append({"document": ids[name], "sentences": sentences})
        else:
            warn(f"{file} selects no sentence of {name}, and is skipped.")
    if files and not examples:
        raise InvalidError("No example selects a sentence. Paste sentences from each document into its example.")
    return examples


def _summaries(
    collection: Collection, examples: list[dict[str, Any]], options: dict[str, Any], groups: list[dict[str, str]]
) -> Generator[formats.Summary, None, None]:
    """In order. Each waits only for the analysis of its own documents, which goes ahead of the rest."""
    threads = futures.ThreadPoolExecutor(_REQUESTS_AT_ONCE)
    try:
        with progress_bars("Analyzing", "Summarizing") as bars:
            if examples:
                options = options | {"intent": _awaited(threads.submit(collection.intent, examples), collection, bars)}
            bodies = [options | {"documents": list(group.values())} for group in groups]
            replies = [threads.submit(collection.post_patiently, "/summaries", body) for body in bodies][::-1]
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


@contextmanager
def _skipping_bad_input(alone: bool) -> Iterator[None]:
    """One bad file among others is named, and the others go through."""
    try:
        yield
    except (InvalidError, TooLargeError) as error:
        if alone:
            raise
        warn(str(error), "error")
