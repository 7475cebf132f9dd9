"""Getting a run's documents into a collection."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path

from likewise import Client
from likewise.v1.ingest_pb2 import Row
from likewise_cli.console import progress_bars, warn
from likewise_cli.disk.contents import read_bytes
from likewise_cli.disk.rows import refuse_rows
from likewise_cli.workflows.collection import Collection, noting_failure
from likewise_cli.workflows.documents import Documents
from likewise_common.errors import InvalidError, TooLargeError
from likewise_common.platform.background import ahead


def upload(client: Client, documents: Documents) -> Collection:
    """With the documents that could be read. An earlier run's are not read again if it had the very same files."""
    with uploaded(client, documents) as collection:
        return collection


@contextmanager
def uploaded(client: Client, documents: Documents, place: str | None = None) -> Iterator[Collection]:
    """Runs that name the same `place`, and have the same rows, share a collection, and take turns at the block.

    Only the files that have changed are read again.
    """
    rows = {name: documents.rows[name] for name in documents.names if name in documents.rows}
    is_alone = len(documents.names) == 1
    identity, contents, failures = _survey({n: p for n, p in documents.files.items() if n not in rows}, is_alone)
    collection = Collection(client, (os.fsencode(place) if place else identity) + _identity(rows))
    collection.failures |= failures

    def is_current(name: str, original: bytes) -> bool:
        return name in rows or (name in contents and _bytes_of(contents[name]) == original)

    with collection.turn() if place else nullcontext():
        with collection.renewing(is_current) if place else nullcontext():
            _add(collection, rows, contents, len(documents.names))
        if collection.scans:
            with progress_bars("OCR") as bars:
                report_bad_input(collection.wait_for_scans(partial(bars.show, "OCR")), is_alone)
        for name in collection.opened(list(contents)):
            for warning in collection.warnings.get(name, ()):
                warn(f"{name}: {warning}")
        yield collection


def _add(collection: Collection, rows: Mapping[str, Row], contents: Mapping[str, Path | bytes], total: int) -> None:
    with progress_bars("Reading") as bars:
        for done in collection.add_rows(rows):
            bars.show("Reading", done / total)
        report_bad_input([collection.failures[name] for name in rows if name in collection.failures], total == 1)
        missing = [name for name in contents if name not in collection.ids]
        sending = ahead(lambda name: collection.send(name, file=_bytes_of(contents[name])), missing)
        for done, (name, sent) in enumerate(sending, total - len(missing) + 1):
            with _skipping_bad_input(total == 1), noting_failure(name, collection.failures):
                collection.note(sent.result())
            bars.show("Reading", done / total)


def _identity(rows: Mapping[str, Row]) -> bytes:
    return b"".join(hashlib.sha256(row.SerializeToString(deterministic=True)).digest() for row in rows.values())


def _survey(documents: Mapping[str, Path], is_alone: bool) -> tuple[bytes, dict[str, Path | bytes], dict[str, str]]:
    """What sets these files apart, those that can be read, and why the others cannot.

    Only a pipe's bytes are held, as it gives them once.
    """
    hashes, contents, failures = {}, dict[str, Path | bytes](), dict[str, str]()
    for name, path in documents.items():
        with _skipping_bad_input(is_alone), noting_failure(name, failures):
            data = read_bytes(path)
            if not path.is_file():
                refuse_rows(name, data)
            hashes[name], contents[name] = hashlib.sha256(data).digest(), path if path.is_file() else data
    return b"".join(hashes[name] + name.encode() + b"\0" for name in sorted(hashes)), contents, failures


def _bytes_of(content: Path | bytes) -> bytes:
    return read_bytes(content) if isinstance(content, Path) else content


def report_bad_input(causes: Iterable[str], alone: bool) -> None:
    for cause in causes:
        with _skipping_bad_input(alone):
            raise InvalidError(cause)


@contextmanager
def _skipping_bad_input(alone: bool) -> Iterator[None]:
    """One bad file among others is named, and the others go through."""
    try:
        yield
    except (InvalidError, TooLargeError) as error:
        if alone:
            raise
        warn(str(error), "error")
