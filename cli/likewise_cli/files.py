"""Finding the documents and examples that the command line names."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from likewise.v1.ingest_pb2 import Source
from likewise_cli.console import warn
from likewise_common.errors import InvalidError, TooLargeError, quoted
from likewise_common.limits import MAX_FILE_BYTES
from likewise_ingest.decoding import decode
from likewise_ingest.formats import catalog
from likewise_ingest.refusal import Refusal

# In a folder, anything else is taken to be there for another reason. A file that is named outright is always tried.
SUFFIXES = {"", *catalog.SUFFIXES}
# Hidden files, and the locks that Word keeps beside an open document.
_HIDDEN = (".", "~$")


@dataclass(frozen=True)
class Files:
    documents: dict[str, Path]  # by name
    examples: dict[str, Path]  # by their document's name
    paql: str | None
    references: dict[str, Path] = field(default_factory=dict)  # like the examples


def find_files(
    paths: Sequence[Path], examples: Path | None, paql: Path | None, references: Path | None = None
) -> Files:
    folders = {kind: folder for kind, folder in (("example", examples), ("reference", references)) if folder}
    for kind, folder in folders.items():
        if not folder.is_dir():
            raise InvalidError(f"There is no folder {folder}. --{kind}s takes a folder with a file per {kind}.")
    documents = _find_documents(paths, [folder.resolve() for folder in folders.values()])
    paired = {kind: _pair(folder, documents, kind) for kind, folder in folders.items()}
    return Files(documents, paired.get("example", {}), read_text(paql) if paql else None, paired.get("reference", {}))


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InvalidError(f"Cannot read {path}: {error.strerror}.") from error
    if len(data) > MAX_FILE_BYTES:
        raise TooLargeError(f"{path} is over the limit of {MAX_FILE_BYTES // 2**20} MB. Split it.")
    return data


def read_text(path: Path) -> str:
    """By its content, since an example may be plain text named like its PDF, or be pasted into Word."""
    data = read_bytes(path)
    try:
        if catalog.file_format("", data).is_text:
            return decode(data)
    except Refusal as refusal:
        raise refusal.of(str(path)) from None
    from likewise_ingest.reading import read

    return read(Source(name=str(path), file=data)).text


def _find_documents(paths: Sequence[Path], without: Sequence[Path]) -> dict[str, Path]:
    """A document is named by its path below the folder that holds them all."""
    files: dict[Path, None] = {}
    for path in paths:
        if not path.exists():
            raise InvalidError(f"There is no file or folder {path}. Check the path.")
        for file in _files_in(path, without) if path.is_dir() else [path]:
            files[file.parent.resolve() / file.name] = None
    if not files:
        raise InvalidError(
            f"There is no file that Likewise reads in {', '.join(map(str, paths))}. Name another folder."
        )
    root = os.path.commonpath([file.parent for file in files])
    return {_name(file.relative_to(root)): file for file in files}


def _files_in(folder: Path, without: Sequence[Path] = ()) -> list[Path]:
    files = []
    for file in sorted(folder.rglob("*")):
        below = file.relative_to(folder)
        hidden = any(part.startswith(_HIDDEN) for part in below.parts)
        hidden = hidden or any(_belongs_to_page(folder / parent) for parent in below.parents[:-1])
        if hidden or not file.is_file() or any(other in file.resolve().parents for other in without):
            continue
        if file.suffix.lower() in SUFFIXES:
            files.append(file)
        else:
            warn(f"{file} is left out: Likewise reads no {file.suffix} files.")
    return files


def _belongs_to_page(folder: Path) -> bool:
    """Whether it is where a browser put the pictures, scripts and advertisements of a page that it saved."""
    page = re.fullmatch(r"(.+)(?:_files|-Dateien|_fichiers|_archivos|_pliki)", folder.name)
    return bool(page and any(folder.with_name(page[1] + suffix).is_file() for suffix in (".html", ".htm")))


def _name(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode(errors="backslashreplace")


def _pair(folder: Path, documents: dict[str, Path], kind: str) -> dict[str, Path]:
    """An example belongs to the document of its name, or else to the only one that differs just in suffix or case."""
    examples: dict[str, Path] = {}
    for file in _files_in(folder):
        name = _name(file.relative_to(folder))
        matches = [name] if name in documents else [other for other in documents if _is_like(name, other)]
        if len(matches) != 1:
            found = f"fits {len(matches)} documents" if matches else "is named like none of the documents"
            raise InvalidError(f"The {kind} {file} {found}. Give it its document's name, and include that document.")
        if matches[0] in examples:
            raise InvalidError(f"{file} and {examples[matches[0]]} are {kind}s of {quoted(matches[0])}. Keep one.")
        examples[matches[0]] = file
    if not examples:
        raise InvalidError(f"There is no {kind} in {folder}. Add a text file, named like the document it is from.")
    return examples


def _is_like(example: str, document: str) -> bool:
    wanted, name = PurePosixPath(example.casefold()), PurePosixPath(document.casefold())
    return any(f"/{form}".endswith(f"/{wanted.with_suffix('')}") for form in (name, name.with_suffix("")))
