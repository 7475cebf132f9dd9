"""Rounds of feedback on 10, 50 and 1,000 documents: their time, and how near they come to the best summary.

python -m benchmarks.rounds DATA [URL], where DATA holds the task folders. A server at URL must take LIKEWISE_API_KEY.
"""

import json
import math
import os
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from benchmarks.measuring import read_lines
from harness.support import KEY, Collection, client, eventually, ok, server_process

FOLDERS = ("subsume", "squality-train", "squality", "qmsum", "cuad", "opinosis")
READERS = 4
ROUNDS = 10
MAX_WORDS = 250
LONG_SEARCH_MS = 60_000


def collections(data: Path) -> dict[int, list[list[str]]]:
    """The largest is all the data's sentences, cut into documents of 101."""
    pages = [page["sentences"] for page in read_lines(data / "subsume/documents.jsonl")]
    sentences = cycle(s for f in FOLDERS for d in read_lines(data / f / "documents.jsonl") for s in d["sentences"])
    return {10: pages[:10], 50: pages, 1000: [list(islice(sentences, 101)) for _ in range(1000)]}


def readers(data: Path) -> list[str]:
    """For each of a few intents, all the text that anyone chose for it."""
    pages = {page["id"]: page["sentences"] for page in read_lines(data / "subsume/documents.jsonl")}
    chosen: dict[str, set[str]] = {}
    for task in read_lines(data / "subsume/tasks.jsonl")[::5]:
        texts = {pages[name][index] for name, indexes in task["targets"].items() for index in indexes}
        chosen.setdefault(task["intent"], set()).update(texts)
    return [" ".join(sorted(texts)).lower() for texts in chosen.values()][:READERS]


def timed(collection: Collection, **request: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    reply = collection.post("/summaries", **request)
    return 1000 * (time.perf_counter() - start), ok(reply)


def search(collection: Collection, summary: Any, strategy: str) -> tuple[float, Any]:
    """The milliseconds and the `solve` of a long search for the same summary."""
    request = {"inputs": summary["inputs"], "paql": summary["paql"], "time_budget_ms": LONG_SEARCH_MS}
    milliseconds, again = timed(collection, **request, strategy=strategy)
    return milliseconds, again["solve"]


def share_of_best(collection: Collection, summary: Any) -> float:
    """Nothing can beat a proven bound, so long searches are needed only while that is missing or far off."""
    value, bound = summary["solve"]["objective"], summary["solve"]["bound"] or math.inf
    best = value
    for strategy in ("reduced", "sketchrefine", "direct"):
        if value >= 0.99 * bound:
            return value / bound
        solve = search(collection, summary, strategy)[1]
        best, bound = max(best, solve["objective"] or 0), min(bound, solve["bound"] or math.inf)
    return value / best


def measure(collection: Collection, wanted_texts: list[str], against_whole_ilp: bool) -> dict[str, Any]:
    request = {"documents": list(collection.ids.values()), "max_words": MAX_WORDS}
    loading_ms, _ = timed(collection, **request)
    rounds, feedback_ms = [], []
    for wanted in wanted_texts:
        intent = ok(collection.post("/intents"))["id"]
        for _ in range(ROUNDS):
            rounds.append(timed(collection, **request, intent=intent))
            if not rounds[-1][1]["concepts"]:  # the reader has rated all of it
                break
            verdicts: dict[str, list[str]] = {"accept": [], "reject": []}
            for concept in rounds[-1][1]["concepts"][:40]:
                verdicts["accept" if concept["text"].lower() in wanted else "reject"].append(concept["id"])
            start = time.perf_counter()
            ok(collection.post(f"/intents/{intent}/feedback", **verdicts))
            feedback_ms.append(1000 * (time.perf_counter() - start))

    # Rounds that repeat one another, as every reader's first does, need to be judged only once.
    distinct = {summary["solve"]["objective"]: summary for _, summary in rounds}
    shares = [share_of_best(collection, summary) for summary in distinct.values()]
    times = [milliseconds for milliseconds, _ in rounds]
    figures = {
        "first_request_ms": round(loading_ms),
        "median_ms": round(statistics.median(times)),
        "p95_ms": round(statistics.quantiles(times, n=20)[-1]),
        "feedback_median_ms": round(statistics.median(feedback_ms)),
        "least_share_of_best": round(min(shares), 4),
    }
    if against_whole_ilp:
        whole = [(search(collection, summary, "direct")[0], milliseconds) for milliseconds, summary in rounds[::4]]
        figures["whole_ilp_median_ms"] = round(statistics.median(slow for slow, _ in whole))
        figures["times_faster"] = round(statistics.median(slow / fast for slow, fast in whole), 1)
    return figures


def main(data: Path, url: str | None) -> None:
    with ExitStack() as stack:
        key = os.environ["LIKEWISE_API_KEY"] if url else KEY
        if url is None:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            _, url = stack.enter_context(server_process(folder, LIKEWISE_API_KEY=KEY))
        http = stack.enter_context(client(url, key))
        for size, documents in collections(data).items():
            collection = Collection(http)
            for number, sentences in enumerate(documents):
                collection.add(str(number), sentences=sentences)
            eventually(lambda c=collection: time.sleep(1) or c.get()["state"] == "ready", 3600)
            figures = measure(collection, readers(data), against_whole_ilp=size == 10)
            print(json.dumps({"documents": size, "sentences": sum(map(len, documents)), **figures}), flush=True)
            ok(http.delete(collection.path))


if __name__ == "__main__":
    main(Path(sys.argv[1]), next(iter(sys.argv[2:]), None))
