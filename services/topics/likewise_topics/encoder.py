"""Sentence embeddings from an ONNX model."""

import threading
from collections.abc import Callable, Sequence

import huggingface_hub
import numpy as np
import onnxruntime
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from likewise_common.arrays import Floats
from likewise_common.errors import UnavailableError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
ENCODER = f"{REPOSITORY}@{REVISION[:12]}"

DIMENSIONS = 384
MAX_TOKENS = 256
BATCH_TOKENS = 512


class Encoder:
    """Loads its model on first use, so that a service without one still starts and can say what is wrong."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._model: tuple[CompiledTokenizer, onnxruntime.InferenceSession] | None = None

    def encode(self, sentences: Sequence[str], on_batch: Callable[[int], None]) -> Floats:
        """A unit vector per sentence. `on_batch` learns how many are done, and may raise to stop the work.

        An int8 vector depends on its batch mates, so a call takes one whole document and batches it in a fixed order.
        """
        tokenizer, session = self._load()
        distinct = {sentence: row for row, sentence in enumerate(dict.fromkeys(sentences))}
        # No token limit is reached later than this, and tokenizing the rest would be wasted.
        tokens = [np.array(tokenizer.encode(sentence[: 20 * MAX_TOKENS]).ids, np.int32) for sentence in distinct]
        order = sorted(range(len(tokens)), key=lambda row: -len(tokens[row]))
        vectors = np.empty((len(tokens), DIMENSIONS), np.float16)
        done = 0
        while done < len(order):
            width = len(tokens[order[done]])
            batch = order[done : done + BATCH_TOKENS // width]
            ids, mask = np.zeros((2, len(batch), width), np.int64)
            for place, row in enumerate(batch):
                ids[place, : len(tokens[row])] = tokens[row]
                mask[place, : len(tokens[row])] = 1
            states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
            pooled = np.einsum("std,st->sd", states, mask.astype(np.float32))
            vectors[batch] = pooled / np.linalg.norm(pooled, axis=1, keepdims=True)
            done += len(batch)
            on_batch(done)
        return vectors[[distinct[sentence] for sentence in sentences]]

    def _load(self) -> tuple[CompiledTokenizer, onnxruntime.InferenceSession]:
        with self._lock:
            if self._model is None:
                try:
                    self._model = _load_model()
                except Exception as error:  # the hub, its HTTP client and the runtime share no base class
                    raise UnavailableError(
                        f"The model {REPOSITORY} could not be downloaded or loaded ({type(error).__name__}). "
                        "Connect to huggingface.co once, or set HF_HOME to a cache that holds the model."
                    ) from error
            return self._model


def _load_model() -> tuple[CompiledTokenizer, onnxruntime.InferenceSession]:
    tokenizer = Tokenizer.from_file(_download("tokenizer.json"))
    tokenizer.padding = None
    tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # documents run side by side instead
    model = _download("onnx/model_quantized.onnx")
    return tokenizer.compile(), onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def _download(filename: str) -> str:
    return str(huggingface_hub.hf_hub_download(REPOSITORY, filename, revision=REVISION))
