"""The functions that ingest's child processes run. A payload to read is a line of JSON, and then the source."""

import gc
import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from likewise.v1.ingest_pb2 import Highlighting, Rows, RowsFile, Source
from likewise_common.errors import LikewiseError
from likewise_common.processes.child import retire
from likewise_ingest.formats import catalog
from likewise_ingest.refusal import Refusal
from likewise_ingest.scans.needs import NeedsOcr
from likewise_ingest.sources import read

# A process keeps the memory that it once needed, so one that has been given this much is not used again.
_LARGE_BYTES = 4 * 2**20
# A process that has done OCR holds its models, so it ends when no page has come for this long.
_IDLE_S = 60
_idle_timers: list[threading.Timer] = []

gc.set_threshold(200_000)  # or a long file's many objects are searched for garbage again and again


def read_source(payload: bytes, _seconds: float) -> bytes:
    """Takes what OCR has found. Gives a line with the pages that need OCR, and if there are none, the content."""
    (scanned, source), pages, content = _parts(payload), [], b""
    try:
        with _refusing(source.name):
            try:
                content = read(source, dict(scanned)).SerializeToString()
            except NeedsOcr as needs:
                pages = needs.pages
    finally:
        if len(payload) + len(content) >= _LARGE_BYTES:
            retire()
    return json.dumps(pages).encode() + b"\n" + content


def split_rows(payload: bytes, _seconds: float) -> bytes:
    from likewise_ingest.rows.splitting import read_rows

    file, reply = RowsFile.FromString(payload), b""
    try:
        with _refusing(file.name):
            reply = read_rows(file).SerializeToString()
    finally:
        if len(payload) + len(reply) >= _LARGE_BYTES:
            retire()
    return reply


def read_each(payload: bytes, _seconds: float) -> bytes:
    batch = Rows.FromString(payload)
    for row in batch.rows:
        try:
            with _refusing(row.source.name):
                row.source.content.CopyFrom(read(row.source))
        except LikewiseError as error:
            row.source.ClearField("form")
            row.status, row.error, row.code = error.http_status, str(error), error.code
    if len(payload) >= _LARGE_BYTES:
        retire()
    return batch.SerializeToString()


def highlight(payload: bytes, _seconds: float) -> bytes:
    from likewise_ingest.highlights.copies import highlighted
    from likewise_ingest.highlights.picture import page_of

    task = Highlighting.FromString(payload)
    try:
        with _refusing(task.original.name):
            copy = highlighted(task.original, task.content, task.groups)
            return (page_of(copy, task.page) if task.page else copy).SerializeToString()
    finally:
        if len(payload) >= _LARGE_BYTES:
            retire()


def scan_page(payload: bytes, _seconds: float) -> bytes:
    while _idle_timers:
        _idle_timers.pop().cancel()
    number, source = _parts(payload)
    try:
        with _refusing(source.name):
            return catalog.scan_page(source.name, source.file, number).encode()
    finally:
        gc.collect()  # a page's few objects would never set it off, however large they are
        _idle_timers.append(threading.Timer(_IDLE_S, os._exit, [0]))
        _idle_timers[0].start()


def _parts(payload: bytes) -> tuple[Any, Source]:
    line, _, source = payload.partition(b"\n")
    return json.loads(line), Source.FromString(source)


@contextmanager
def _refusing(name: str) -> Iterator[None]:
    try:
        yield
    except (LikewiseError, MemoryError):
        raise
    except Refusal as refusal:
        raise refusal.of(name) from None
    except Exception as error:
        failure = Refusal(f"could not be read ({type(error).__name__}). It may be damaged: export it again.")
        raise failure.of(name) from None
