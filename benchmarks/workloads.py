"""What `benchmarks.release` asks of a `likewise` program. Each uses only what the release's API has too."""

import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil

from benchmarks.measuring import processor_ms, read_lines, watching_memory
from harness.support import KEY, Collection, client, environment, eventually, ok, server_process
from likewise_common.platform.executor import IDLE_AFTER_S

TEXTS, TEXT_SENTENCES = 40, 12
JOB_DOCUMENTS, DOCUMENT_SENTENCES = 60, 20
# The release would take minutes to analyze a thousand longer ones.
THOUSAND_SENTENCES = 10
WARM_PAGES = 6
ROUNDS = 10
# It lacks the commonest English words, so the language detector is loaded for it, and not while time is counted.
UNTELLING = "Rainfall peaks in May. Snow falls in winter."

Figures = dict[str, float]


class Server:
    def __init__(self, pid: int, http: Any, peak_mb: Callable[[], float]) -> None:
        self._process = psutil.Process(pid)
        self.http = http
        self.peak_mb = peak_mb

    def processor_ms(self) -> float:
        """So far, with that of its children, dead or alive."""
        return processor_ms([self._process, *self._process.children(recursive=True)])

    def spent_ms(self, work: Callable[[], object]) -> float:
        before = self.processor_ms()
        work()
        return self.processor_ms() - before

    def wait_until_idle(self) -> None:
        """Until it has done all that it does when nobody calls."""
        time.sleep(IDLE_AFTER_S)
        eventually(lambda: self.spent_ms(lambda: time.sleep(2)) < 100, 3600)


@contextmanager
def serving(program: Path) -> Iterator[Server]:
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(folder, (program,), LIKEWISE_API_KEY=KEY) as (process, url),
        client(url) as http,
        watching_memory(process.pid) as peak_mb,
    ):
        yield Server(process.pid, http, peak_mb)


def command(program: Path, data: Path) -> Figures:
    """`likewise summarize` on the states' pages, with an empty data folder."""
    pages, examples = data / "states/pages", data / "states/examples"
    with tempfile.TemporaryDirectory() as folder:
        line = [program, "summarize", pages, "--examples", examples, "--data-dir", folder]
        start, used = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        with (
            subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment()) as process,
            watching_memory(process.pid) as peak_mb,
        ):
            process.stdout.readline()
            first_s = time.perf_counter() - start
            process.stdout.read()
            process.wait()
            whole_s = time.perf_counter() - start
        if process.returncode:
            sys.exit(f"{program} summarize failed")
        return {
            "first_summary_s": first_s,
            "whole_s": whole_s,
            "processor_s": sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used,
            "peak_mb": peak_mb(),
            "disk_to_text": _size(Path(folder), "*.sqlite*") / _size(pages, "*"),
        }


def text(program: Path, data: Path) -> Figures:
    """`/v1/summarize`, each time on a new text."""
    texts = [" ".join(sentences) for sentences in all_excerpts(data, TEXT_SENTENCES)[::10]]
    with serving(program) as server:

        def summarize(some: list[str]) -> None:
            for one in some:
                ok(server.http.post("/v1/summarize", json={"text": one}))

        summarize([UNTELLING, *texts[-10:]])
        return {"processor_ms": server.spent_ms(lambda: summarize(texts[:TEXTS])) / TEXTS}


def jobs(program: Path, data: Path) -> Figures:
    """Processor time for each short document. Every job has an intent of its own, so none repeats another."""
    excerpts = all_excerpts(data, DOCUMENT_SENTENCES)[::5]
    with serving(program) as server:
        collection = Collection(server.http)
        shown = _upload(collection, excerpts[-3:])
        intents = [
            ok(collection.post("/intents", examples=[{"document": id_, "sentences": [n, n + 1]} for id_ in shown]))
            for n in (0, 6, 12)
        ]
        # This loads the models and starts the processes.
        _run_job(collection, intents[0], _upload(collection, [[UNTELLING], *excerpts[-13:-3]]), strategy="direct")
        ids: list[str] = []

        def from_upload() -> None:
            ids.extend(_upload(collection, excerpts[:JOB_DOCUMENTS]))
            _run_job(collection, intents[0], ids)

        figures = {"from_upload_ms": server.spent_ms(from_upload)}
        # No job has seen these, so nothing of them is in memory, and no shortlist has been encoded.
        for state, intent, start in (("just_analyzed", intents[1], 1), ("after_idling", intents[2], 2)):
            fresh = all_excerpts(data, DOCUMENT_SENTENCES)[start::5][:JOB_DOCUMENTS]
            ids = _upload(collection, fresh)
            collection.wait()
            if state == "after_idling":
                server.wait_until_idle()
            figures[f"{state}_ms"] = server.spent_ms(lambda intent=intent, ids=ids: _run_job(collection, intent, ids))
        return {name: spent / JOB_DOCUMENTS for name, spent in figures.items()}


def thousand(program: Path, data: Path) -> Figures:
    """Storing and analyzing 1,000 short documents, and then one summary of them all."""
    with serving(program) as server:
        collection, start = Collection(server.http), server.processor_ms()
        ids = _upload(collection, all_excerpts(data, THOUSAND_SENTENCES)[:1000])
        eventually(lambda: collection.get()["state"] == "ready", 3600)
        storing_ms = (server.processor_ms() - start) / len(ids)
        first_ms = _clock_ms(collection, documents=ids, max_words=250)[0]
        return {"store_and_analyze_ms": storing_ms, "first_request_ms": first_ms, "peak_mb": server.peak_mb()}


def warm(program: Path, data: Path) -> Figures:
    """Medians by the clock: a page's summary by a new intent each time, and rounds of feedback over all the pages."""
    pages = {page["id"]: page["sentences"] for page in read_lines(data / "subsume/documents.jsonl")}
    tasks = read_lines(data / "subsume/tasks.jsonl")
    names = [name for name, _ in Counter(name for task in tasks for name in task["examples"]).most_common(WARM_PAGES)]
    shown, targets = names[:3], names[3:]
    choices: dict[str, dict[str, list[int]]] = {}
    for task in tasks:
        choices.setdefault(task["intent"], {}).update(task["examples"])
    with serving(program) as server:
        collection = Collection(server.http)
        ids = dict(zip(names, _upload(collection, [pages[name] for name in names]), strict=True))
        eventually(lambda: collection.get()["state"] == "ready", 3600)
        examples = [
            [{"document": ids[name], "sentences": chosen[name]} for name in shown if name in chosen]
            for chosen in choices.values()
        ]

        def summaries(some: list[Any]) -> float:
            intents = [ok(collection.post("/intents", examples=each))["id"] for each in some if each]
            asked = [{"intent": intent, "documents": [ids[name]]} for intent in intents for name in targets]
            return statistics.median(_clock_ms(collection, **request)[0] for request in asked)

        figures = {"summary_just_analyzed_ms": summaries(examples[::2]), "round_ms": _round_ms(collection)}
        server.wait_until_idle()
        return figures | {"summary_after_idling_ms": summaries(examples[1::2]), "peak_mb": server.peak_mb()}


def _round_ms(collection: Collection) -> float:
    intent, times = ok(collection.post("/intents"))["id"], []
    for _ in range(ROUNDS):
        spent_ms, summary = _clock_ms(collection, documents=list(collection.ids.values()), intent=intent, max_words=250)
        concepts, start = [concept["id"] for concept in summary["concepts"][:20]], time.perf_counter()
        ok(collection.post(f"/intents/{intent}/feedback", accept=concepts[::4], reject=concepts[1::2]))
        times.append(spent_ms + 1000 * (time.perf_counter() - start))
    return statistics.median(times)


def _clock_ms(collection: Collection, **request: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    reply = collection.post("/summaries", **request)
    return 1000 * (time.perf_counter() - start), ok(reply)


def all_excerpts(data: Path, size: int) -> list[list[str]]:
    pages = [page["sentences"] for page in read_lines(data / "subsume/documents.jsonl")]
    return [page[end - size : end] for page in pages for end in range(size, len(page), size)]


def _upload(collection: Collection, documents: list[Any]) -> list[str]:
    return [collection.add(str(len(collection.ids)), sentences=sentences) for sentences in documents]


def _run_job(collection: Collection, intent: Any, ids: list[str], **options: str) -> None:
    path = "/jobs/" + ok(collection.post("/jobs", intent=intent["id"], documents=ids, **options))["id"]
    while (job := collection.get(path))["state"] == "running":
        time.sleep(0.25)
    if job["succeeded"] != len(ids) or not collection.get(f"{path}/results", limit=len(ids))["results"]:
        sys.exit(f"A job did not succeed: {job}")


def _size(folder: Path, pattern: str) -> int:
    return sum(file.stat().st_size for file in folder.glob(pattern))
