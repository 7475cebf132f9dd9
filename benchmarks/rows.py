"""Rows of three sentences, whole process against whole process, from cold files with the models in place.

python -m benchmarks.rows DATA [PART...], where the parts are generic, models, growth and replicas. DATA holds subsume/.
`generic` needs the dependency group `benchmarks`, and `replicas` needs PostgreSQL and Redis.
"""

import csv
import os
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import httpx

from benchmarks.load import each_service
from benchmarks.measuring import compare, read_lines, seconds, watching_memory
from benchmarks.workloads import serving
from harness.deployment import Deployment
from harness.support import LIKEWISE, Collection, client, ok
from likewise_common.platform.background import ahead

ROWS, MODEL_ROWS, CALL_ROWS = 10_000, 3_000, 250
QUERY = "When was it founded?"
ONE = ("--max-sentences", 1, "--format", "csv")
SPLIT = """
import csv, re, sys
rows = [re.split(r"(?<=[.]) ", row["text"]) for row in csv.DictReader(open(sys.argv[1]))]
"""
LEXRANK = """
from benchmarks.peers import ranking, summarizer
peer = summarizer("LexRank")
for row in rows:
    print(row[ranking(peer, row)[0]])
"""
MODELS = """
from concurrent.futures import ThreadPoolExecutor
from likewise_common.platform.cores import CORES
from likewise_topics.runtime import Encoder, Reranker, Static
sentences, threads = [sentence for row in rows for sentence in row], ThreadPoolExecutor(CORES)
spread = lambda steps: threads.map(lambda step: step(), steps)
Static().embed(sentences), Encoder().encode(sentences, spread=spread)
for query in sys.argv[2:]:
    Reranker().scores(query, sentences, spread)
"""
PYTHON = "import likewise, pathlib, sys; likewise.summarize(pathlib.Path(sys.argv[1]), max_sentences=1)"


def write_rows(data: Path, count: int, file: Path) -> list[list[str]]:
    """Of Wikipedia's sentences. None comes twice until all have come once."""
    pages = read_lines(data / "subsume/documents.jsonl")
    plain = sorted({text for page in pages for text in page["sentences"] if text.find(".") == len(text) - 1 > 20})
    chance, drawn = random.Random(file.name), list[str]()
    while len(drawn) < 3 * count:
        drawn += chance.sample(plain, len(plain))
    rows = [drawn[3 * number : 3 * number + 3] for number in range(count)]
    with file.open("w", newline="") as out:
        csv.writer(out).writerows([("id", "text"), *((number, " ".join(row)) for number, row in enumerate(rows))])
    return rows


def command(scratch: Path, *arguments: object) -> float:
    return seconds(LIKEWISE, "summarize", *arguments, "--data-dir", tempfile.mkdtemp(dir=scratch))


def generic(data: Path, scratch: Path) -> None:
    texts = list(map(" ".join, write_rows(data, ROWS, file := scratch / "rows.csv")))

    def served(work: Callable[[httpx.Client], object]) -> float:
        start = time.monotonic()
        with serving(LIKEWISE) as server:
            work(server.http)
        return time.monotonic() - start

    def by_calls(http: httpx.Client) -> None:
        bodies = (
            {"texts": texts[at : at + CALL_ROWS], "max_sentences": 1, "brief": True} for at in range(0, ROWS, CALL_ROWS)
        )
        for _, reply in ahead(lambda body: http.post("/v1/summarize/each", json=body), bodies):
            assert all(own["summary"] for own in ok(reply.result())["results"])

    ours = {
        "The command": command(scratch, file, *ONE),
        "The command, as JSON with reasons": command(scratch, file, "--max-sentences", 1, "--format", "json"),
        "Python": seconds(sys.executable, "-c", PYTHON, file),
        "REST, keeping nothing": served(by_calls),
        "REST, as a job": served(lambda http: run_job(uploaded(http, file))),
    }
    theirs = seconds(sys.executable, "-c", SPLIT + LEXRANK, file)
    for name, own in ours.items():
        compare(name, own, theirs, "LexRank")


def uploaded(http: httpx.Client, file: Path) -> Collection:
    collection = Collection(http)
    ok(http.post(f"{collection.path}/documents/bulk", files={"file": (file.name, file.read_bytes())}))
    return collection


def run_job(collection: Collection) -> None:
    path = "/jobs/" + ok(collection.post("/jobs", max_sentences=1, reasons=False))["id"]
    while collection.get(path, wait_s=20)["state"] == "running":
        pass
    assert len(collection.http.get(f"{collection.path}{path}/export?format=csv").text.splitlines()) > ROWS


def models(data: Path, scratch: Path) -> None:
    for count in (MODEL_ROWS, ROWS):
        _against_models(data, Path(tempfile.mkdtemp(dir=scratch)), count)


def _against_models(data: Path, scratch: Path, count: int) -> None:
    rows = write_rows(data, count, file := scratch / "asked.csv")
    (examples := scratch / "examples").mkdir()
    for number in range(3):
        (examples / f"{number}.txt").write_text(rows[number][number])
    bare = (sys.executable, "-c", SPLIT + MODELS, file)
    compare(
        f"A question to {count:,}",
        command(scratch, file, "--query", QUERY, *ONE),
        seconds(*bare, QUERY),
        "the bare models",
    )
    compare(
        f"Examples for {count:,}",
        command(scratch, file, "--examples", examples, *ONE),
        seconds(*bare),
        "the bare models",
    )


def growth(data: Path, scratch: Path) -> None:
    files, figures = [scratch / f"part-{number}.csv" for number in range(10)], []
    for file in files:
        write_rows(data, ROWS, file)
    for some in (files, files[:1]):
        with watching_memory(os.getpid(), with_itself=False) as peak_mb:
            figures.append((command(scratch, *some, *ONE), peak_mb()))
    for unit, pair in zip(("s", "MB"), zip(*figures, strict=True), strict=True):
        compare("Ten files", *pair, "one", unit)


def replicas(data: Path, scratch: Path) -> None:
    """A job over rows that are analyzed, by two replicas of intent and by one, and whose time it takes."""
    write_rows(data, ROWS, file := scratch / "job.csv")
    times = []
    for count in (2, 1):
        with (
            Deployment(Path(tempfile.mkdtemp(dir=scratch)), intent=count) as deployment,
            client(deployment.url) as http,
        ):

            def spent() -> Counter[str]:
                return each_service(deployment, lambda process: sum(process.cpu_times()[:4]))

            before = spent()
            (collection := uploaded(http, file)).wait()
            start = time.monotonic()
            run_job(collection)
            times.append(time.monotonic() - start)
            used = spent() - before
            print(
                ", ".join(f"{name} {own / used.total():.0%}" for name, own in used.most_common()), "from the upload on"
            )
    compare("Two replicas", *times, "one")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (generic, models, growth, replicas)}
    with tempfile.TemporaryDirectory() as temporary:
        for name in sys.argv[2:] or parts:
            parts[name](Path(sys.argv[1]), Path(temporary))
