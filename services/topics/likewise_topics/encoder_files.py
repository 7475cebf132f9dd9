"""Finding an encoder's files, on the hub or in a folder."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from likewise_common.errors import UnavailableError, quoted

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
DEFAULT_NAME = f"{REPOSITORY}@{REVISION[:12]}"

# The fastest first.
_MODELS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"


@dataclass(frozen=True)
class EncoderFiles:
    model: Path
    tokenizer: Path
    pools_first_token: bool = False

    def digest(self) -> str:
        digest = hashlib.sha256(bytes(self.pools_first_token))
        for path in (self.model, self.tokenizer):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:12]


def default_files() -> EncoderFiles:
    from huggingface_hub import hf_hub_download

    model, tokenizer = (hf_hub_download(REPOSITORY, name, revision=REVISION) for name in (_MODELS[0], _TOKENIZER))
    return EncoderFiles(Path(model), Path(tokenizer))


def chosen_files(choice: str) -> EncoderFiles:
    """`choice` is a folder, or a hub name with an optional @revision."""
    model = next(filter(None, (_find(choice, name) for name in _MODELS)), None)
    tokenizer = _find(choice, _TOKENIZER)
    if not model or not tokenizer:
        raise UnavailableError(
            f"LIKEWISE_ENCODER names {quoted(choice, 200)}: found no {_TOKENIZER if model else 'ONNX model'}. "
            f"Name a folder or a model on the hub with {_TOKENIZER}, and model.onnx or onnx/model.onnx."
        )
    _find(choice, f"{next(name for name in _MODELS if model.as_posix().endswith(name))}_data")  # a large one's weights
    pooling = _find(choice, _POOLING)
    return EncoderFiles(
        model, tokenizer, bool(pooling and json.loads(pooling.read_text()).get("pooling_mode_cls_token"))
    )


def _find(choice: str, name: str) -> Path | None:
    if (folder := Path(choice).expanduser()).is_dir():
        return folder / name if (folder / name).is_file() else None
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

    repository, _, revision = choice.partition("@")
    with suppress(
        errors.EntryNotFoundError,
        errors.RepositoryNotFoundError,
        errors.RevisionNotFoundError,
        errors.HFValidationError,
    ):
        # A download asks the hub even about a file that is in the cache, or that the cache knows not to exist.
        if known := try_to_load_from_cache(repository, name, revision=revision or None):
            return Path(known) if isinstance(known, str) else None
        return Path(hf_hub_download(repository, name, revision=revision or None))
    return None
