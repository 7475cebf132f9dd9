"""What benchmarks share."""

import json
import re
from pathlib import Path
from typing import Any

import psutil


def read_lines(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def peak_megabytes(pid: int) -> float:
    """The highest resident memory of a process and of each of its children, added up. Linux only."""
    family = [pid, *(child.pid for child in psutil.Process(pid).children(recursive=True))]
    peaks = (re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{member}/status").read_text()) for member in family)
    return sum(int(peak[1]) for peak in peaks if peak) / 1024
