"""What is in a file, as far as it must be known before the server has it."""

import sys
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from likewise.v1.ingest_pb2 import Source
from likewise_common.errors import InvalidError, TooLargeError
from likewise_common.limits import MAX_FILE_BYTES
from likewise_ingest.formats import catalog
from likewise_ingest.formats.decoding import decode
from likewise_ingest.refusal import Refusal

if TYPE_CHECKING:
    from likewise_ingest.isolation import Isolation

# In a folder, anything else is taken to be there for another reason. A file that is named outright is always tried.
SUFFIXES = {"", *catalog.SUFFIXES}
ROWS_SUFFIXES = catalog.ROWS_SUFFIXES
STANDARD_INPUT = Path("-")


def read_bytes(path: Path) -> bytes:
    try:
        if path == STANDARD_INPUT:
            data = _standard_input()
        elif path.is_dir():
            raise InvalidError(f"Cannot read the folder {path}, so its files are missing. Check its permissions.")
        else:
            with path.open("rb") as file:
                data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        is_broken = isinstance(error, FileNotFoundError) and path.is_symlink()
        cause = "It is a link to something that is not there" if is_broken else error.strerror
        raise InvalidError(f"Cannot read {path}: {cause}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"{path} is over the limit of {MAX_FILE_BYTES // 2**20} MB. Split it.")
    return data


@cache
def _standard_input() -> bytes:
    """It gives its bytes only once."""
    return sys.stdin.buffer.read(MAX_FILE_BYTES + 1) if sys.stdin else b""


def isolated() -> "closing[Isolation]":
    from likewise_ingest.isolation import Isolation  # slow to import, and most runs leave all reading to the server

    return closing(Isolation())


def is_plain_text(path: Path) -> bool:
    """By its content. Any other file may have highlights."""
    found = catalog.file_format("", read_bytes(path))
    return found.is_text and ".html" not in found.suffixes


def read_text(path: Path) -> str:
    """By its content, since an example may be plain text named like its PDF, or be pasted into Word."""
    data = read_bytes(path)
    try:
        if catalog.file_format("", data).is_text:
            return decode(data)
    except Refusal as refusal:
        raise refusal.of(str(path)) from None
    with isolated() as isolation:
        return isolation.read(Source(name=str(path), file=data)).text
