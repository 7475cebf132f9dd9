"""Getting a command's files into a collection, and its examples matched to their sentences."""

import hashlib
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from likewise import Client
from likewise.types import Example, Match
from likewise_cli.collection import Collection
from likewise_cli.console import progress_bars, warn
from likewise_cli.files import Files, read_bytes, read_text
from likewise_common.errors import InvalidError, TooLargeError, quoted

_SHOWN_CHARACTERS = 300
# Files are read in child processes, so several can be read side by side.
_FILES_AT_ONCE = 2


def upload(client: Client, files: Files) -> Collection:
    """With the documents that could be read. An earlier run's are not read again."""
    identity, contents = _survey(files.documents)
    collection = Collection(client, identity)

    def add(name: str) -> None:
        if name not in collection.ids:
            content = contents[name]
            collection.add(name, file=read_bytes(content) if isinstance(content, Path) else content)

    threads = ThreadPoolExecutor(_FILES_AT_ONCE)
    try:
        with progress_bars("Reading") as bars:
            for done, added in enumerate([threads.submit(add, name) for name in contents], 1):
                with _skipping_bad_input(alone=len(files.documents) == 1):
                    added.result()
                bars.show("Reading", done / len(contents))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    if collection.scans:
        with progress_bars("OCR") as bars:
            for reason in collection.wait_for_scans(partial(bars.show, "OCR")):
                with _skipping_bad_input(alone=len(files.documents) == 1):
                    raise InvalidError(reason)
    for name in contents:
        for warning in collection.warnings.get(name, ()):
            warn(f"{name}: {warning}")
    return collection


def read_examples(collection: Collection, files: Mapping[str, Path]) -> dict[str, Example]:
    """By their document's name."""
    examples = {}
    for name, file in files.items():
        if name not in collection.ids:
            raise InvalidError(f"The document of the example {file} could not be read. Mend it, or drop the example.")
        pasted, document = read_text(file), collection.ids[name]
        if not pasted.strip():  # a blank example says "nothing here"
            examples[name] = Example(document=document, sentences=[])
            continue
        found = collection.patiently(collection.client.match_quotes, document=document, quotes=[pasted])
        if found.mistake:
            raise InvalidError(f"{file}: {found.mistake}")
        for match in found.matches:
            _tell(file, name, match)
        if found.sentences:
            examples[name] = Example(document=document, sentences=found.sentences)
        else:
            warn(f"{file} selects no sentence of {name}, and is skipped.")
    if files and not any(example.sentences for example in examples.values()):
        raise InvalidError("No example selects a sentence. Paste sentences from each document into its example.")
    return examples


def _tell(file: Path, name: str, match: Match) -> None:
    """Whatever was not found word for word."""
    line = f"{file}, line {match.line}: {quoted(match.text)}"
    if match.outcome == "reworded":
        taken = " and ".join(quoted(sentence.text, _SHOWN_CHARACTERS) for sentence in match.sentences)
        warn(f"{line} is taken to mean {taken} in {name}.", "note")
    elif not match.sentences:
        found = f"matches {match.places} places in" if match.places else "matches no sentence of"
        warn(f"{line} {found} {name}, and is skipped.")


def _survey(documents: Mapping[str, Path]) -> tuple[bytes, dict[str, Path | bytes]]:
    """What sets these files apart, and those that can be read. Only a pipe's bytes are held, as it gives them once."""
    hashes, contents = {}, dict[str, Path | bytes]()
    for name, path in documents.items():
        with _skipping_bad_input(alone=len(documents) == 1):
            data = read_bytes(path)
            hashes[name], contents[name] = hashlib.sha256(data).digest(), path if path.is_file() else data
    return b"".join(hashes[name] + name.encode() + b"\0" for name in sorted(hashes)), contents


@contextmanager
def _skipping_bad_input(alone: bool) -> Iterator[None]:
    """One bad file among others is named, and the others go through."""
    try:
        yield
    except (InvalidError, TooLargeError) as error:
        if alone:
            raise
        warn(str(error), "error")
