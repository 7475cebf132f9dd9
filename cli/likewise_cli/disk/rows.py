"""Files that hold many documents, one a row. They are split here, so that examples can be named like their rows."""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from likewise.v1.ingest_pb2 import Row, RowsFile
from likewise_cli.console import warn
from likewise_cli.disk.contents import STANDARD_INPUT, isolated, read_bytes
from likewise_cli.disk.walking import is_unreachable
from likewise_common.errors import InvalidError, TooLargeError, quoted
from likewise_common.exports.text import EXCEL_MARK
from likewise_ingest.formats import catalog
from likewise_ingest.refusal import Refusal

_OWN_CSV = tuple(f"{EXCEL_MARK}{start}".encode() for start in ('"Document","', '"document","index","start",'))
_OWN_SHEETS = (b'<sheet name="Table" ', b'<sheet name="Quotes" ')


def has_rows(path: Path) -> bool:
    if path != STANDARD_INPUT and is_unreachable(path):
        return False
    if (suffix := path.suffix.lower()) in catalog.SUFFIXES | catalog.ROWS_SUFFIXES:
        return suffix in catalog.ROWS_SUFFIXES
    try:  # any other pipe would give its bytes to this test alone
        return (path.is_file() or path == STANDARD_INPUT) and catalog.file_format("", read_bytes(path)).has_rows
    except (InvalidError, TooLargeError, Refusal):  # its upload will say so
        return False


def read_rows(name: str, data: bytes, **options: Any) -> dict[str, Row]:
    """By their documents' names, in order. A bad row has an error, which says where it is."""
    with isolated() as isolation:
        found = isolation.rows(RowsFile(name=name, data=data, **options))
    if found.unclear:
        advice = "Name the one with the text: --text-column NAME, or text_column in a call."
        raise InvalidError(f"{found.unclear} {advice}")
    for warning in found.warnings:
        warn(f"{name}: {warning}", "note")
    for row in found.rows:
        if row.error:
            row.error = f"{quoted(name, 200)}, row {row.number}: {row.error}"
    return {row.source.name: row for row in found.rows}


def refuse_rows(name: str, data: bytes) -> None:
    """For a pipe, which could not be looked into beforehand. The server's advice would be for callers of the API."""
    with suppress(Refusal):  # its upload will say so
        if catalog.file_format(name, data).has_rows:
            raise InvalidError(f"{quoted(name, 200)} holds rows. Pipe it to -, or give --text-column NAME.")


def is_own_output(path: Path) -> bool:
    """Whether Likewise wrote it. People save a review table in the folder that it reviews."""
    with suppress(OSError, KeyError, zipfile.BadZipFile), path.open("rb") as file:
        if not (opening := file.read(64)).startswith(b"PK"):
            return not opening or opening.startswith(_OWN_CSV)  # a shell makes the file before the command runs
        with zipfile.ZipFile(file) as archive, archive.open("xl/workbook.xml") as member:
            listing = member.read(2**16)
            return all(sheet in listing for sheet in _OWN_SHEETS)
    return False
