"""Getting a command's documents into a collection, and its examples matched to their sentences."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

import httpx

from likewise_cli.collection import Collection
from likewise_cli.console import progress_bars, warn
from likewise_cli.files import Job, read_bytes, read_text
from likewise_cli.matching import match
from likewise_common.errors import InvalidError, TooLargeError, quoted


def upload(http: httpx.Client, job: Job) -> tuple[Collection, dict[str, str]]:
    """The collection, and by name the ids of the documents that could be read. An earlier run's are not read again."""
    digest, contents = _survey(job.documents)
    collection = Collection(http, digest)
    ids = {document["name"]: document["id"] for document in collection.listed("/documents", "documents")}
    with progress_bars("Reading") as bars:
        # The examples go first, since every summary waits for their analysis.
        for done, name in enumerate(sorted(contents, key=lambda name: name not in job.examples), 1):
            with _skipping_bad_input(alone=len(job.documents) == 1):
                if name not in ids:
                    data = read_bytes(content) if isinstance(content := contents[name], Path) else content
                    ids[name] = collection.call("POST", "/documents", files={"file": data}, data={"name": name})["id"]
            bars.show("Reading", done / len(contents))
    return collection, {name: ids[name] for name in contents if name in ids}


def read_examples(collection: Collection, files: Mapping[str, Path], ids: Mapping[str, str]) -> list[dict[str, Any]]:
    examples = []
    for name, file in files.items():
        if name not in ids:
            raise InvalidError(f"The document of the example {file} could not be read. Mend it, or drop the example.")
        pasted = read_text(file)
        sentences, misses = match(pasted, parts_of(collection.call("GET", f"/documents/{ids[name]}")))
        for miss in misses:
            found = f"matches {miss.places} places in" if miss.places else "matches no sentence of"
            warn(f"{file}, line {miss.line}: {quoted(miss.text)} {found} {name}, and is skipped.")
        if sentences or not pasted.strip():  # a blank example says "nothing here"
            examples.append({"document": ids[name], "sentences": sentences})
        else:
            warn(f"{file} selects no sentence of {name}, and is skipped.")
    if files and not any(example["sentences"] for example in examples):
        raise InvalidError("No example selects a sentence. Paste sentences from each document into its example.")
    return examples


def parts_of(document: Mapping[str, Any]) -> list[tuple[str, int | None]]:
    """Its sentences with their indexes and its headings with None, in reading order."""
    parts = sorted(document["sentences"] + document["headings"], key=lambda part: part["start"])
    return [(part["text"], part.get("index")) for part in parts]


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


@contextmanager
def _skipping_bad_input(alone: bool) -> Iterator[None]:
    """One bad file among others is named, and the others go through."""
    try:
        yield
    except (InvalidError, TooLargeError) as error:
        if alone:
            raise
        warn(str(error), "error")
