"""How the time and memory of `likewise summarize` grow with a file's rows, from a data folder that is new.

python -m benchmarks.rows [ROWS...] [OPTION...], by default 1000 and 10000 rows with a question. The options are those
of `likewise summarize`, and take the question's place. The ratios are against the first number of rows.
"""

import csv
import json
import random
import resource
import subprocess
import sys
import tempfile
import time
from itertools import takewhile
from pathlib import Path

from benchmarks.measuring import watching_memory
from harness.support import LIKEWISE, environment

QUERY = "Was the delivery late?"
THINGS = ("kettle", "lamp", "blender", "tent", "printer", "saddle", "heater", "camera", "mattress", "drill")
SENTENCES = (
    "The {thing} arrived {number} days late, and nobody told us why.",
    "I paid {number} euros for this {thing}, which seems fair.",
    "After {number} weeks the {thing} still works as it did on the first day.",
    "Support took {number} hours to answer a simple question about the {thing}.",
    "The manual of the {thing} has {number} pages and explains very little.",
    "Our last {thing} broke after {number} months, so we hope for better.",
)


def write_reviews(path: Path, count: int) -> list[str]:
    """Three sentences each, with few that repeat. Returns the ids."""
    chance, ids = random.Random(0), [f"{number:06}" for number in range(count)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerow(["id", "stars", "review"])
        for id_ in ids:
            thing, chosen = chance.choice(THINGS), chance.sample(SENTENCES, 3)
            review = " ".join(sentence.format(thing=thing, number=chance.randint(2, 9999)) for sentence in chosen)
            csv.writer(file).writerow([id_, chance.randint(1, 5), review])
    return ids


def measured(count: int, options: list[str]) -> dict[str, float]:
    def processor_s() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as out:
        ids = write_reviews(Path(folder, "reviews.csv"), count)
        command = [LIKEWISE, "summarize", "reviews.csv", *options, "--format", "json", "--data-dir", "data"]
        began, used = time.perf_counter(), processor_s()
        with (
            subprocess.Popen(command, cwd=folder, env=environment(), stdout=out) as run,
            watching_memory(run.pid) as mb,
        ):
            assert run.wait() == 0
        figures = {"clock_s": time.perf_counter() - began, "processor_s": processor_s() - used, "memory_mb": mb()}
        out.seek(0)
        assert [summary["metadata"]["id"] for summary in json.load(out)] == ids
    return figures


def main(counts: list[int], options: list[str]) -> None:
    first: dict[str, float] = {}
    for count in counts:
        figures = measured(count, options)
        first = first or figures
        ratios = {name: round(value / first[name], 2) for name, value in figures.items()}
        rounded = {name: round(value, 1) for name, value in figures.items()}
        print(json.dumps({"rows": count, **rounded, "ratio": ratios}), flush=True)


if __name__ == "__main__":
    given = list(map(int, takewhile(str.isdigit, sys.argv[1:])))
    main(given or [1_000, 10_000], sys.argv[1 + len(given) :] or ["--query", QUERY])
