"""Telling the highlighted copies that earlier runs wrote from the documents that they lie among."""

import zipfile
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from likewise.v1.ingest_pb2 import Source
from likewise_cli.disk import outputs
from likewise_cli.disk.contents import isolated
from likewise_cli.disk.walking import real
from likewise_common.errors import LikewiseError
from likewise_common.limits import MAX_FILE_BYTES
from likewise_ingest.paragraphs import AUTHOR

if TYPE_CHECKING:
    from likewise_ingest.isolation import Isolation

# In a PDF, a web page and Word's comments.
_MARKS = [mark.format(AUTHOR).encode() for mark in ("/T ({})", '"generator" content="{} highlights"', ':author="{}"')]


def copies_among(files: Collection[Path]) -> set[Path]:
    """Those whose document is among the files too. Without it, a copy is all that there is to read.

    One that was changed or moved, or that release 0.2.0 wrote, is known by its folder, its name and its text.
    """
    by_name, given = defaultdict(list), {str(real(file)) for file in files}
    for file in files:
        by_name[file.name].append(file)
    recorded = {file for file in files if (record := outputs.record_of(file)) and record.subject in given}
    unchanged = set(filter(outputs.subject_of, recorded))
    doubles = [file for file in files if len(by_name[file.name]) > 1 or (file.suffix and by_name[file.stem])]
    # A copy in which nothing was found has no mark, but its neighbours have.
    folders = {file.parent for file in doubles if file in recorded or is_copy(file)}
    with isolated() as isolation:
        return unchanged | {
            file
            for file in doubles
            if file.parent in folders and file not in unchanged
            for original in by_name[file.name] + by_name[file.stem]
            if original.parent not in folders and _has_same_text(file, original, isolation)
        }


def is_copy(file: Path) -> bool:
    """Of any document."""
    if outputs.subject_of(file) not in (None, outputs.TABLE, outputs.INTENTS):
        return True
    with suppress(OSError, KeyError, zipfile.BadZipFile):
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive, archive.open("word/comments.xml") as comments:
                data = comments.read(MAX_FILE_BYTES)
        else:
            data = _bytes_of(file)
        return any(mark in data for mark in _MARKS)
    return False


def _has_same_text(copy: Path, original: Path, isolation: "Isolation") -> bool:
    with suppress(OSError, LikewiseError):
        sources = [Source(name="file" + file.suffix, file=_bytes_of(file)) for file in (copy, original)]
        if sources[0].file == sources[1].file:
            return True
        (first, scanned), (second, also_scanned) = (isolation.try_reading(source, {}, "") for source in sources)
        return (first.text, scanned) == (second.text, also_scanned)
    return False


def _bytes_of(file: Path) -> bytes:
    with file.open("rb") as opened:
        return opened.read(2 * MAX_FILE_BYTES)
