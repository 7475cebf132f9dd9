"""Sentence embeddings from an ONNX model."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from likewise_common.arrays import Floats, Integers
from likewise_common.errors import LikewiseError, UnavailableError
from likewise_topics.encoder_files import DEFAULT_NAME, REPOSITORY, EncoderFiles, chosen_files, default_files

MAX_TOKENS = 256
BATCH_TOKENS = 512
_TOKENIZED_AT_ONCE = 2_000

# Runs steps, perhaps side by side, and gives their results in order.
Spread = Callable[[Iterable[Callable[[], Floats]]], Iterator[Floats]]


def in_turn(steps: Iterable[Callable[[], Floats]]) -> Iterator[Floats]:
    return (step() for step in steps)


class EncoderError(UnavailableError):
    """The model is not to be had, which lasts until someone sees to it."""


class Encoder:
    """Loads the default model on first use, so that a service without it still starts and can say what is wrong.

    A model of the user's choice is loaded at once: its name, under which its vectors are kept, depends on its files.
    """

    def __init__(self, choice: str | None = None) -> None:
        self._lock = threading.Lock()
        self._network: _Network | None = None
        self.name = DEFAULT_NAME
        if choice:
            with _loading(choice):
                files = chosen_files(choice)
                self._network = _Network(files)
            label = Path(choice).name if Path(choice).expanduser().is_dir() else choice.partition("@")[0]
            self.name = f"{label}@{files.digest()}"

    def encode(
        self,
        sentences: Sequence[str],
        on_batch: Callable[[int], None] = lambda _done: None,
        spread: Spread = in_turn,
    ) -> Floats:
        """A unit vector per sentence. `on_batch` learns how many are done.

        An int8 vector depends on its batch mates, so a call takes one whole document and batches it in a fixed order.
        """
        network = self._load()
        distinct = {sentence: row for row, sentence in enumerate(dict.fromkeys(sentences))}
        tokens = network.tokenize(list(distinct))
        order = sorted(range(len(tokens)), key=lambda row: -len(tokens[row]))
        batches, done = [], 0
        while done < len(order):
            batches.append(order[done : done + BATCH_TOKENS // max(1, len(tokens[order[done]]))])
            done += len(batches[-1])
        vectors, done = np.empty((len(tokens), network.width), np.float16), 0
        steps = (partial(network.embed, [tokens[row] for row in batch]) for batch in batches)
        for batch, embedded in zip(batches, spread(steps), strict=True):
            vectors[batch] = embedded
            done += len(batch)
            on_batch(done)
        return vectors[[distinct[sentence] for sentence in sentences]]

    def _load(self) -> "_Network":
        with self._lock:
            if self._network is None:
                with _loading(REPOSITORY):
                    self._network = _Network(default_files())
            return self._network


class _Network:
    def __init__(self, files: EncoderFiles) -> None:
        # A run that finds every document analyzed can spare these imports.
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(files.tokenizer))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # batches run side by side instead
        self._session = onnxruntime.InferenceSession(files.model, options, providers=["CPUExecutionProvider"])
        self._inputs = [wanted.name for wanted in self._session.get_inputs()]
        outputs = [output.name for output in self._session.get_outputs()]
        self._output = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        self._pools_first_token = files.pools_first_token
        self.width: int = self.embed(self.tokenize(["width"])).shape[1]

    def tokenize(self, sentences: list[str]) -> list[Integers]:
        tokens: list[Integers] = []
        for start in range(0, len(sentences), _TOKENIZED_AT_ONCE):
            # No token limit is reached later than this, and tokenizing the rest would be wasted.
            texts = [sentence[: 20 * MAX_TOKENS] for sentence in sentences[start : start + _TOKENIZED_AT_ONCE]]
            tokens += (np.array(encoding.ids, np.int32) for encoding in self._tokenizer.encode_batch(texts))
        return tokens

    def embed(self, batch: list[Integers]) -> Floats:
        """The longest comes first."""
        ids, mask = np.zeros((2, len(batch), max(1, len(batch[0]))), np.int64)
        for place, tokens in enumerate(batch):
            ids[place, : len(tokens)] = tokens
            mask[place, : len(tokens)] = 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        pooled = self._session.run([self._output], {name: inputs[name] for name in self._inputs})[0]
        if pooled.ndim == 3:
            pooled = (
                pooled[:, 0] if self._pools_first_token else np.einsum("std,st->sd", pooled, mask.astype(np.float32))
            )
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True).clip(1e-12))


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except LikewiseError:
        raise
    except Exception as error:  # the hub, its HTTP client and the runtime share no base class
        raise EncoderError(
            f"The model {name} could not be downloaded or loaded ({type(error).__name__}). "
            "Connect to huggingface.co once, or set HF_HOME to a cache that holds the model."
        ) from error
