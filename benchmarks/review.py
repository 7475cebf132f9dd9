"""A review table of ten intents against one of a single intent, each from files that were never read.

python -m benchmarks.review DATA, where DATA holds cuad/.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measuring import read_lines
from harness.support import LIKEWISE, environment

INTENTS, EXAMPLES = 10, 3


def lay_out(cuad: Path, folder: Path) -> list[str]:
    """The contracts as plain text, which leaves the least work to share, and a subfolder for each intent."""
    sentences = {line["id"]: line["sentences"] for line in read_lines(cuad / "documents.jsonl")}
    (folder / "contracts").mkdir()
    for name, own in sentences.items():
        (folder / "contracts" / f"{name}.txt").write_text("\n\n".join(own), encoding="utf-8")
    tasks = {task["intent"].replace("/", " "): task for task in reversed(read_lines(cuad / "tasks.jsonl"))}
    intents = sorted(tasks)[:INTENTS]
    for intent in intents:
        (folder / "examples" / intent).mkdir(parents=True)
        for name, indexes in list(tasks[intent]["examples"].items())[:EXAMPLES]:
            quotes = "\n".join(sentences[name][index] for index in indexes)
            (folder / "examples" / intent / f"{name}.txt").write_text(quotes, encoding="utf-8")
    return intents


def timed(folder: Path, examples: Path, data_dir: str) -> dict[str, float]:
    def processor_s() -> float:
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return used.ru_utime + used.ru_stime

    command = [LIKEWISE, "table", "contracts", "--examples", str(examples), "-o", "table.xlsx", "--data-dir", data_dir]
    began, used = time.perf_counter(), processor_s()
    subprocess.run(command, cwd=folder, env=environment(), check=True)
    return {"clock_s": round(time.perf_counter() - began, 1), "processor_s": round(processor_s() - used, 1)}


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        intents = lay_out(data / "cuad", folder)
        one = timed(folder, folder / "examples" / intents[0], "one")
        ten = timed(folder, folder / "examples", "ten")
        (folder / "contracts" / "new.txt").write_text("This Agreement is governed by the laws of Ohio.")
        again = timed(folder, folder / "examples", "ten")
    ratios = {kind: round(ten[kind] / one[kind], 2) for kind in one}
    print(json.dumps({"intents": intents, "one": one, "all": ten, "ratio": ratios, "one more file": again}, indent=2))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
