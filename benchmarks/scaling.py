"""The cost of ten times the documents and of ten times the length, and how soon input past a limit is refused.

python -m benchmarks.scaling DATA, where DATA holds subsume/.
"""

import json
import os
import sys
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from benchmarks.measuring import read_lines, watching_memory
from harness.files import PAST_LIMITS, column, pdf, word_file
from harness.support import KEY, Collection, client, eventually, ok, server_process
from likewise.v1.ingest_pb2 import Source
from likewise_common.errors import TooLargeError
from likewise_ingest.isolation import Isolation
from likewise_ingest.refusal import MAX_SENTENCES

_PAGE_LINES = 55


@contextmanager
def measuring(pid: int, figures: dict[str, float]) -> Iterator[None]:
    """Of a process and its children together."""
    with watching_memory(pid) as peak:
        eventually(peak)  # the first sample
        start = time.perf_counter()
        yield
        figures |= {"s": round(time.perf_counter() - start, 3), "mb": round(peak())}


def served(documents: list[str]) -> dict[str, float]:
    """From the first upload to `ready` and a summary, on a server that has loaded its libraries and its model."""
    figures: dict[str, float] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(folder, LIKEWISE_API_KEY=KEY) as (process, url),
        client(url) as http,
    ):
        ok(http.post("/v1/summarize", json={"text": "The ferry is cancelled. Buses leave hourly."}))
        with measuring(process.pid, figures):
            collection = Collection(http)
            for number, text in enumerate(documents):
                collection.add(str(number), text=text)
            while collection.get()["state"] == "analyzing":
                time.sleep(0.1)
            collection.summarize("0", max_sentences=5)
    return figures


def paragraphs(sentences: list[str]) -> list[str]:
    return [" ".join(sentences[start : start + 5]) for start in range(0, len(sentences), 5)]


def as_pdf(sentences: list[str]) -> bytes:
    lines = textwrap.wrap(" ".join(sentences).encode("ascii", "ignore").decode(), 80)
    return pdf(*(column(lines[start : start + _PAGE_LINES]) for start in range(0, len(lines), _PAGE_LINES)))


FORMATS: dict[str, Callable[[list[str]], bytes]] = {
    "txt": lambda sentences: "\n\n".join(paragraphs(sentences)).encode(),
    "md": lambda sentences: "\n\n".join(paragraphs(sentences)).encode(),
    "html": lambda sentences: ('<a href="/">Home</a>' * 20 + "<p>".join(["", *paragraphs(sentences)])).encode(),
    "docx": lambda sentences: word_file(*paragraphs(sentences)),
    "pdf": as_pdf,
}


def read(name: str, data: bytes, warm_up: bytes) -> dict[str, float]:
    """In a reader that has loaded its libraries. The memory is the reader's own."""
    figures: dict[str, float] = {}
    with closing(Isolation()) as isolation:
        isolation.read(Source(name=name, file=warm_up))
        (reader,) = psutil.Process(os.getpid()).children()
        with measuring(reader.pid, figures):
            try:
                isolation.read(Source(name=name, file=data))
            except TooLargeError:
                figures["refused"] = True
    return figures


def report(what: str, small: dict[str, float], large: dict[str, float]) -> None:
    ratios = {f"{key}_ratio": round(large[key] / small[key], 1) for key in ("s", "mb")}
    print(json.dumps({"what": what, "small": small, "large": large, **ratios}), flush=True)


def serving(pool: list[str]) -> None:
    # Every tenth sentence, so that the small input has the same kinds of sentence as the large.
    large, small = pool[:10_000], pool[:10_000:10]
    report("200 and 2,000 documents", served(paragraphs(small)), served(paragraphs(large)))
    report("1,000 and 10,000 sentences", *(served(["\n\n".join(paragraphs(part))]) for part in (small, large)))


def reading(pool: list[str]) -> None:
    for suffix, make in FORMATS.items():
        files, warm_up = (make(pool[:10_000:10]), make(pool[:10_000])), make(pool[:20])
        tries = ([read(f"a.{suffix}", file, warm_up) for _ in range(3)] for file in files)
        report(f"reading {suffix}", *(min(figures, key=lambda one: one["s"]) for figures in tries))
    too_many = ("sentences.txt", lambda: b"It is the rain. " * (MAX_SENTENCES + 1), "")
    for name, make_file, _ in [*PAST_LIMITS, too_many]:
        print(json.dumps({"what": name, **read(name, make_file(), b"This is the start.")}), flush=True)


if __name__ == "__main__":
    pages = read_lines(Path(sys.argv[1]) / "subsume/documents.jsonl")
    for part in (serving, reading):
        part([sentence for page in pages for sentence in page["sentences"]])
