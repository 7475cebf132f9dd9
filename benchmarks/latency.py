"""A summary over REST against sumy's LexRank on the same page, and the server's memory.

python -m benchmarks.latency DATA, where DATA holds subsume/.
"""

import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks import peers
from benchmarks.measuring import read_lines, watching_memory
from harness.support import KEY, client, server_process

PAGE_SENTENCES = 450
INTENTS = 30


def milliseconds(work: Callable[..., object], *arguments: Any, **options: Any) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return 1000 * (time.perf_counter() - start)


def main(data: Path) -> None:
    pages = {page["id"]: page["sentences"] for page in read_lines(data / "subsume/documents.jsonl")}
    page = min(pages, key=lambda name: abs(len(pages[name]) - PAGE_SENTENCES))
    tasks = [task for task in read_lines(data / "subsume/tasks.jsonl") if page not in task["examples"]]
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(folder, LIKEWISE_API_KEY=KEY) as (process, url),
        client(url) as http,
        watching_memory(process.pid) as peak,
    ):

        def post(path: str, **body: Any) -> Any:
            return http.post(path, json=body).raise_for_status().json()

        start = time.perf_counter()
        collection = "/v1/collections/" + post("/v1/collections", name="states")["id"]
        ids = {name: post(f"{collection}/documents", name=name, sentences=pages[name])["id"] for name in pages}
        while (state := http.get(collection).json())["state"] == "analyzing":
            time.sleep(0.5)
        if state["state"] != "ready":
            sys.exit(state["reason"])
        ready_s = time.perf_counter() - start

        # Every timed summary has an intent of its own, so none repeats an earlier one.
        learning, summarizing = [], []
        for task in tasks[:: len(tasks) // INTENTS]:
            examples = [{"document": ids[name], "sentences": chosen} for name, chosen in task["examples"].items()]
            start = time.perf_counter()
            intent = post(f"{collection}/intents", examples=examples)["id"]
            learning.append(1000 * (time.perf_counter() - start))
            summarizing.append(milliseconds(post, f"{collection}/summaries", documents=[ids[page]], intent=intent))
        for id_ in ids.values():
            post(f"{collection}/summaries", documents=[id_], intent=intent)
        megabytes = peak()

    lexrank = peers.summarizer("LexRank")
    baseline = statistics.median(milliseconds(peers.ranking, lexrank, pages[page]) for _ in range(5))
    figures = {
        "page_sentences": len(pages[page]),
        "summary_ms": round(statistics.median(summarizing), 1),
        "lexrank_ms": round(baseline),
        "times_faster": round(baseline / statistics.median(summarizing), 1),
        "new_intent_ms": round(statistics.median(learning)),
        "ready_s": round(ready_s),
        "peak_mb": round(megabytes),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
