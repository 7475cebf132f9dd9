"""Giving each file back with its row's quotes highlighted."""

import shutil
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from likewise.types import NewHighlightGroup
from likewise_cli.collection import Collection
from likewise_cli.console import progress_bars, warn
from likewise_cli.files import Files, write_bytes
from likewise_common.errors import InvalidError, TooLargeError
from likewise_common.writing.copies import copy_name, is_web_page, marks_of
from likewise_common.writing.table import Row

_REPLACED = ".replaced"  # hidden, so that what is in it is never taken for an example


def check_folder(folder: Path, files: Files) -> None:
    """No copy may take the place of a document, or of an example with a reviewer's corrections."""
    if folder.exists() and not folder.is_dir():
        raise InvalidError(f"{folder} is a file. --highlight takes a folder.")
    for file in [*files.documents.values(), *(example.path for example in files.example_files)]:
        if file.resolve().is_relative_to(folder.resolve()):
            raise InvalidError(f"The highlighted copies could replace {file}. Give --highlight a folder of its own.")


def highlight(collection: Collection, columns: Sequence[str], rows: Sequence[Row], folder: Path) -> bool:
    """Each copy has its document's name, and a further suffix if it is of another kind. False if one is left out."""
    readable = [row for row in rows if row.document in collection.ids]
    written, aside = 0, folder / _REPLACED / datetime.now().strftime("%Y-%m-%d %H.%M.%S.%f")
    with progress_bars("Highlighting") as bars:
        for done, row in enumerate(readable, 1):
            try:
                _write(row.document, _marked(collection, columns, row), folder, aside)
                written += 1
            except (InvalidError, TooLargeError) as error:
                warn(f"{row.document} is not highlighted: {error}", "error")
            bars.show("Highlighting", done / len(readable))
    if aside.exists():
        warn(f"The earlier copies that differed are now in {aside}.", "note")
    return written == len(readable)


def _marked(collection: Collection, columns: Sequence[str], row: Row) -> bytes:
    groups = [NewHighlightGroup(label=label, sentences=sentences) for label, sentences in marks_of(columns, row)]
    return b"".join(collection.client.highlight_document(collection.id, collection.ids[row.document], groups=groups))


def _write(name: str, data: bytes, folder: Path, aside: Path) -> None:
    if is_web_page(data) and Path(name).suffix.lower() in (".pdf", ".docx"):
        warn(f"{name} cannot take highlights, so its text is given back as a web page.")
    name = copy_name(name, data)
    file = folder / name
    if file.is_file() and file.read_bytes() != data:  # it may hold a reviewer's corrections
        (aside / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, aside / name)
    file.parent.mkdir(parents=True, exist_ok=True)
    write_bytes(file, data)
