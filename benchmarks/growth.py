"""How the classical methods' time grows: one long document against the mean of its ten tenths.

python -m benchmarks.growth DATA, where DATA holds subsume/. The sentences repeat if there are too few.
"""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks.measuring import read_lines
from likewise_common.settings import Settings
from likewise_intent.english.wordnet import load_wordnet
from likewise_intent.methods.classical.chains import lexical_chains
from likewise_intent.methods.classical.evidence import Documents
from likewise_intent.methods.classical.rhetorical import rhetorical
from likewise_intent.methods.classical.wavefront import wavefront

# The sentences of each long document, and the runs of which the fastest counts.
RUNS = {2_000: 3, 20_000: 2, 100_000: 1}


def seconds(method: Callable[[Documents], object], sentences: list[str]) -> float:
    start = time.process_time()
    method([sentences])
    return time.process_time() - start


def main(data: Path) -> None:
    text = [sentence for page in read_lines(data / "subsume/documents.jsonl") for sentence in page["sentences"]]
    wordnet = load_wordnet(Settings().wordnet)
    methods = {
        "lexical-chains": partial(lexical_chains, wordnet=wordnet),
        "wavefront": partial(wavefront, wordnet=wordnet),
        "rhetorical": rhetorical,
    }
    for name, method in methods.items():
        method([text])  # or filling WordNet's caches would count against the tenths, and flatter the growth
        for size, runs in RUNS.items():
            whole = list(islice(cycle(text), size))
            tenths = [whole[start : start + size // 10] for start in range(0, size, size // 10)]
            short = min(sum(seconds(method, tenth) for tenth in tenths) / 10 for _ in range(runs))
            long = min(seconds(method, whole) for _ in range(runs))
            figures = {"method": name, "sentences": size, "seconds": round(long, 2), "growth": round(long / short, 1)}
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
