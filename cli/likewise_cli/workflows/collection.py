"""The collection that holds a run's documents."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib.metadata import version
from pathlib import PurePosixPath
from typing import Any, NamedTuple, Protocol, TypeVar

from likewise import Client, types
from likewise.client import OnProgress
from likewise.v1.ingest_pb2 import Row
from likewise_cli.disk.taking_turns import turn_at
from likewise_common.errors import LikewiseError, NotFoundError, UnavailableError
from likewise_common.metadata import loaded
from likewise_common.platform.batches import batched

# Each set of documents has a collection of its own, so that its summaries do not depend on earlier runs.
# Analysis is shared between them, and the oldest are deleted.
PREFIX = "likewise summarize "
KEPT = 8
_NAME = re.compile(PREFIX + "[0-9a-f]{32}")  # a user may begin a name in the same way
_CALL_ROWS, _CALL_BYTES = 1_000, 4 * 2**20

_NOTE = re.compile(r"likewise table ([0-9a-f]+) ?([0-9]*)")

Reply = TypeVar("Reply")


class Connect(Protocol):
    """A workflow checks its files first, so that a mistake need not wait for a server to start."""

    def __call__(self, *, stores: bool = True) -> AbstractContextManager[Client]: ...


class Note(NamedTuple):
    """What a run leaves as the `source` of a column that it made."""

    key: str
    revision: int | None  # at which it left the intent, unless that is borrowed

    def __str__(self) -> str:
        return f"likewise table {self.key} {self.revision or ''}".strip()


@contextmanager
def noting_failure(name: str, failures: dict[str, str]) -> Iterator[None]:
    try:
        yield
    except LikewiseError as error:
        failures[name] = str(error)
        raise


def delete_all(client: Client) -> int:
    """Those that commands made, each once no run is changing it. Returns how many documents they held."""
    made = _made_by_commands(client)
    for found in made:
        with _turn_at(found.id):
            _delete(client, found.id)
    return sum(found.document_count for found in made)


def _delete(client: Client, id_: str) -> None:
    """With the intents that its table has borrowed."""
    with suppress(NotFoundError):  # another run was quicker
        for column, note in _noted_columns(client, id_):
            if note.revision is None:
                client.delete_saved_intent(column.intent)
        client.delete_collection(id_)


def _noted_columns(client: Client, id_: str) -> list[tuple[types.NamedColumn, Note]]:
    notes = ((column, _NOTE.fullmatch(column.source or "")) for column in client.get_table_columns(id_).columns)
    return [(column, Note(note[1], int(note[2]) if note[2] else None)) for column, note in notes if note]


def container_of(name: str, files: Container[str]) -> str | None:
    """The file that a document was inside, which its name begins with."""
    return next((str(above) for above in PurePosixPath(name).parents if str(above) in files), None)


def _made_by_commands(client: Client) -> list[types.Collection]:
    return [found for found in client.list_collections() if _NAME.fullmatch(found.name)]


def _turn_at(id_: str) -> AbstractContextManager[None]:
    return turn_at(id_, "Waiting for another run of Likewise, which is working on the same documents.")


class Collection:
    def __init__(self, client: Client, identity: bytes) -> None:
        """An earlier run's if it had the same `identity`."""
        # Another version may read the same files better.
        name = PREFIX + hashlib.sha256(version("likewise").encode() + identity).hexdigest()[:32]
        with turn_at(name):  # or two first runs would make one each
            earlier = _made_by_commands(client)
            same = next((found for found in earlier if found.name == name), None)
            self.id = (same or client.create_collection(name=name)).id
        self._others = [found.id for found in earlier if found.name != name]
        self.client = client
        self.scans: set[str] = set()
        self.earlier_columns: list[tuple[types.NamedColumn, Note]] = []
        self.failures: dict[str, str] = {}  # why a file could not be read, by name
        self._list_documents()

    def turn(self) -> AbstractContextManager[None]:
        """For a run that deletes documents, on which another run may be working."""
        return _turn_at(self.id)

    def send(self, name: str, **content: Any) -> types.Document:
        """A file that needs OCR is only queued, so that the pages of many are read side by side."""
        return self.client.create_document(self.id, name=name, wait_s=0, **content)

    def note(self, document: types.Document) -> None:
        """What `send` has returned."""
        self.scans |= {own.id for own in (document, *(document.parts or ())) if own.scan}
        if document.parts:
            self._list_documents()
        elif not document.scan:
            self.ids[document.name], self.warnings[document.name] = document.id, document.warnings

    def opened(self, names: Sequence[str]) -> list[str]:
        """Each is followed by the documents that were inside it. A ZIP has no text, and gives way to them."""
        inside = defaultdict(list)
        for name in sorted(self.ids.keys() - (given := set(names))):
            inside[container_of(name, given)].append(name)
        # One from which something could not be read stays, to say so.
        zips = {name for name in self.ids if name.lower().endswith(".zip") and not self.warnings.get(name)}
        return [own for name in names for own in (name, *inside[name]) if own not in zips]

    def add_rows(self, rows: Mapping[str, Row]) -> Iterator[int]:
        """Those that are not there yet. Yields how many of them all are done."""
        self.failures |= {name: row.error for name, row in rows.items() if row.error}
        missing = [name for name, row in rows.items() if not row.error and name not in self.ids]
        done = len(rows) - len(missing)
        for names in batched(missing, _CALL_ROWS, _CALL_BYTES, lambda name: rows[name].ByteSize()):
            self.metadata |= {name: loaded(rows[name].metadata) for name in names}
            documents = [
                {"name": name, "text": rows[name].source.text, "metadata": self.metadata[name]} for name in names
            ]
            added = self.client.create_documents(self.id, documents=documents)
            self.ids |= {document.name: document.id for document in added.documents}
            self.warnings |= {document.name: [] for document in added.documents}
            self.failures |= {error.name: error.detail for error in added.errors}
            yield (done := done + len(names))

    def wait_for_scans(self, on_progress: OnProgress) -> list[str]:
        """Returns why each that failed did."""
        scans = self.client.wait_for_scans(self.id, on_progress)
        self._list_documents()
        failed = {scan.name: scan.reason for scan in scans if scan.id in self.scans and scan.reason}
        self.failures |= failed
        return list(failed.values())

    @contextmanager
    def renewing(self, is_current: Callable[[str, bytes], bool]) -> Iterator[None]:
        """Deletes the documents whose name and original the function does not want. The block adds those that it does.

        A scan that an earlier run left is deleted only afterwards, since adding its file again takes it over.
        """
        self.earlier_columns = _noted_columns(self.client, self.id)  # now, since a deleted example makes a revision
        scans = {scan.id for scan in self.client.list_scans(self.id).scans if scan.state == "reading"}
        documents, kept = [], set[str]()
        for document in sorted(self.client.list_documents(self.id), key=lambda document: len(document.name)):
            original = b"".join(self.client.get_original(self.id, document.id)) if document.has_original else b""
            if container_of(document.name, kept) or is_current(document.name, original):
                documents.append(document)
                kept.add(document.name)
            else:
                self.client.delete_document(self.id, document.id)
        self._note(documents)
        yield
        for id_ in scans - self.scans - set(self.ids.values()):
            with suppress(NotFoundError):
                self.client.delete_document(self.id, id_)

    def patiently(self, call: Callable[..., Reply], **fields: Any) -> Reply:
        """A request waits for the analysis that it needs, but only until its deadline. Long documents take longer."""
        try:
            return call(self.id, **fields)
        except UnavailableError:
            self.client.wait_until_ready(self.id)
            return call(self.id, **fields)

    def delete_older_ones(self) -> None:
        for id_ in self._others[: 1 - KEPT]:
            _delete(self.client, id_)

    def delete(self) -> None:
        with suppress(LikewiseError):  # it must not hide why the run ended
            _delete(self.client, self.id)

    def text_of(self, name: str) -> str:
        return self.client.get_document(self.id, self.ids[name]).text

    def _list_documents(self) -> None:
        self._note(list(self.client.list_documents(self.id)))

    def _note(self, documents: list[types.Document]) -> None:
        self.ids = {document.name: document.id for document in documents}
        self.warnings = {document.name: document.warnings for document in documents}
        self.metadata = {document.name: document.metadata or {} for document in documents}
