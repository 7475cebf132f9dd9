"""What benchmarks share."""

import json
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from likewise_common.platform.background import repeating


def read_lines(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def seconds(*command: object) -> float:
    start = time.monotonic()
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    return time.monotonic() - start


def compare(work: str, ours: float, theirs: float, baseline: str, unit: str = "s") -> None:
    print(f"{work}: {ours:.2f} {unit}, against {theirs:.2f} for {baseline}. Ratio {ours / theirs:.2f}", flush=True)


def processor_ms(processes: Iterable[psutil.Process]) -> float:
    """So far, with that of their children that have ended."""
    seconds = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return 1000 * seconds


@contextmanager
def watching_memory(pid: int, with_itself: bool = True) -> Iterator[Callable[[], float]]:
    """Yields a function that gives the most megabytes that a process and its children have held at once."""
    process, samples = psutil.Process(pid), [0]

    def sample() -> None:
        with suppress(psutil.NoSuchProcess):
            members = [process] * with_itself + process.children(recursive=True)
            samples.append(sum(member.memory_info().rss for member in members))

    with repeating(sample, 0.1):
        yield lambda: max(samples) / 2**20
