"""The wait for a new collection, against the bare int8 encoder on the same sentences and cores.

python -m benchmarks.analysis DATA, where DATA holds states/.
"""

import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, Truncation

from harness.support import KEY, LIKEWISE, Collection, client, environment, ok, server_process
from likewise.v1.ingest_pb2 import Source
from likewise_common.content import sentence_texts
from likewise_common.cores import CORES
from likewise_ingest.reading import read
from likewise_topics.runtime.catalog import ENCODER, PINNED

MAX_TOKENS = 256
BATCH_TOKENS = 512


def bare_encoder_s(sentences: list[str]) -> float:
    """Tokenizing and inference alone, with the model loaded, and all the sentences sorted into batches together."""
    import onnxruntime  # only after Likewise has turned its telemetry off
    from huggingface_hub import hf_hub_download

    pinned = PINNED[ENCODER]
    tokenizer = Tokenizer.from_file(hf_hub_download(ENCODER, "tokenizer.json", revision=pinned.revision))
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=MAX_TOKENS)
    compiled = tokenizer.compile()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a batch to a core is faster than the cores on one batch
    session = onnxruntime.InferenceSession(hf_hub_download(ENCODER, pinned.weights, revision=pinned.revision), options)

    def run(batch: list[list[int]]) -> None:
        ids = np.array([tokens + [0] * (len(batch[0]) - len(tokens)) for tokens in batch])
        session.run(None, {"input_ids": ids, "attention_mask": (ids > 0).astype(np.int64), "token_type_ids": 0 * ids})

    start = time.perf_counter()
    tokens = sorted((encoding.ids for encoding in compiled.encode_batch(sentences)), key=len, reverse=True)
    batches, done = [], 0
    while done < len(tokens):
        batches.append(tokens[done : done + BATCH_TOKENS // len(tokens[done])])
        done += len(batches[-1])
    with ThreadPoolExecutor(CORES) as cores:
        list(cores.map(run, batches))
    return time.perf_counter() - start


def ready_s(files: list[Path]) -> float:
    """From the first upload to a server that has just started."""
    with (
        tempfile.TemporaryDirectory() as folder,
        server_process(folder, LIKEWISE_API_KEY=KEY) as (_, url),
        client(url) as http,
    ):
        start, collection = time.perf_counter(), Collection(http)
        for file in files:
            ok(http.post(f"{collection.path}/documents", files={"file": (file.name, file.read_bytes())}))
        while (state := collection.get())["state"] == "analyzing":
            time.sleep(0.25)
        if state["state"] != "ready":
            sys.exit(state["reason"])
        return time.perf_counter() - start


def command_s(states: Path, folder: str, *options: str) -> tuple[float, float]:
    """From the command's start to its first summary, and to its end."""
    command = [LIKEWISE, "summarize", states / "pages", "--examples", states / "examples", "--data-dir", folder]
    command += options
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment()) as process:
        assert process.stdout
        process.stdout.readline()
        first = time.perf_counter() - start
        process.stdout.read()
    if process.returncode:
        sys.exit("likewise summarize failed")
    return first, time.perf_counter() - start


def main(states: Path) -> None:
    files = sorted((states / "pages").iterdir())
    sentences = [s for file in files for s in sentence_texts(read(Source(name=file.name, file=file.read_bytes())))]
    bare, ready = bare_encoder_s(sentences), ready_s(files)
    with tempfile.TemporaryDirectory() as folder:
        first, whole = command_s(states, folder)
        _, again = command_s(states, folder)
        _, changed = command_s(states, folder, "--max-sentences", "10")
    seconds = {
        "bare": bare,
        "ready": ready,
        "first_summary": first,
        "first_run": whole,
        "second_run": again,
        "changed_run": changed,
    }
    ratios = {
        "ready_to_bare": ready / bare,
        "first_summary_to_ready": first / ready,
        "second_run_to_ready": again / ready,
        "changed_run_to_ready": changed / ready,
    }
    figures = {f"{name}_s": round(value, 1) for name, value in seconds.items()}
    print(json.dumps({"sentences": len(sentences), **figures, **{name: round(r, 3) for name, r in ratios.items()}}))


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "states")
