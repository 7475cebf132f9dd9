"""Sentence compression in token F1, against the whole sentence and against cutting it off at the same length.

python -m benchmarks.compression DATA, where DATA holds compression/pairs.jsonl.
"""

import json
import re
import statistics
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

from scipy.stats import sem

from benchmarks.measuring import read_lines
from likewise_common.settings import Settings
from likewise_intent.english.compression.variants import compress
from likewise_intent.english.wordnet import load_wordnet

# The rules were debugged on the first pairs, so those do not count.
SEEN = 200


def tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def f1(kept: list[str], reference: list[str]) -> float:
    return 200 * (Counter(kept) & Counter(reference)).total() / (len(kept) + len(reference))


def measure(pairs: list[Any]) -> dict[str, float]:
    wordnet = load_wordnet(Settings().wordnet)
    start = time.process_time()
    compressions = [compress(pair["text"], wordnet) for pair in pairs]
    seconds = time.process_time() - start
    ours, whole, cut_off, lengths = [], [], [], []
    for pair, compression in zip(pairs, compressions, strict=True):
        source, reference = tokens(pair["text"]), tokens(pair["summaries"][0])
        kept = tokens(compression.best.text) if compression.best else source
        ours.append(f1(kept, reference))
        whole.append(f1(source, reference))
        cut_off.append(f1(source[: len(kept)], reference))
        lengths.append(len(kept) / len(source))
    return {
        "pairs": len(pairs),
        "f1": round(statistics.mean(ours), 1),
        "whole_f1": round(statistics.mean(whole), 1),
        "cut_off_f1": round(statistics.mean(cut_off), 1),
        "error_of_lead_over_cut_off": round(sem([one - other for one, other in zip(ours, cut_off, strict=True)]), 2),
        "shortened": round(statistics.mean(length < 1 for length in lengths), 2),
        "length": round(statistics.mean(lengths), 2),
        "ms_per_sentence": round(1000 * seconds / len(pairs), 2),
    }


if __name__ == "__main__":
    print(json.dumps(measure(read_lines(Path(sys.argv[1]) / "compression/pairs.jsonl")[SEEN:])))
