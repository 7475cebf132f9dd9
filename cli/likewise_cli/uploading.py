"""Getting a command's files into a collection, and its examples matched to their sentences."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from likewise import Client
from likewise.types import DocumentWithContent, Example
from likewise_cli.collection import Collection
from likewise_cli.console import progress_bars, warn
from likewise_cli.files import Files, read_bytes, read_text
from likewise_cli.matching import match
from likewise_common.errors import InvalidError, TooLargeError, quoted


def upload(client: Client, files: Files) -> Collection:
    """With the documents that could be read. An earlier run's are not read again."""
    identity, contents = _survey(files.documents)
    collection = Collection(client, identity)
    with progress_bars("Reading") as bars:
        # The examples go first, since every summary waits for their analysis.
        for done, name in enumerate(sorted(contents, key=lambda name: name not in files.examples), 1):
            with _skipping_bad_input(alone=len(files.documents) == 1):
                if name not in collection.ids:
                    content = contents[name]
                    collection.add(name, file=read_bytes(content) if isinstance(content, Path) else content)
            bars.show("Reading", done / len(contents))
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
        pasted = read_text(file)
        document = collection.client.get_document(collection.id, collection.ids[name])
        sentences, misses = match(pasted, parts_of(document))
        for miss in misses:
            found = f"matches {miss.places} places in" if miss.places else "matches no sentence of"
            warn(f"{file}, line {miss.line}: {quoted(miss.text)} {found} {name}, and is skipped.")
        if sentences or not pasted.strip():  # a blank example says "nothing here"
            examples[name] = Example(document=document.id, sentences=sentences)
        else:
            warn(f"{file} selects no sentence of {name}, and is skipped.")
    if files and not any(example.sentences for example in examples.values()):
        raise InvalidError("No example selects a sentence. Paste sentences from each document into its example.")
    return examples


def parts_of(document: DocumentWithContent) -> list[tuple[str, int | None]]:
    """Its sentences with their indexes, and with None what lies between them: headings and speakers' labels."""
    parts: list[tuple[str, int | None]] = []
    end = 0
    for sentence in document.sentences:
        parts += [(line, None) for line in document.text[end : sentence.start].splitlines() if line.strip()]
        parts.append((sentence.text, sentence.index))
        end = sentence.end
    return [*parts, (document.text[end:], None)]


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
