"""A model's own files, in a folder or on the hub."""

import errno
import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import Any

from likewise_common.errors import ModelError, quoted
from likewise_topics.runtime.catalog import Pinned
from likewise_topics.runtime.progress import Report

TOKENIZER = "tokenizer.json"
SAFETENSORS = "model.safetensors"
# The fastest first.
EXPORTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


class Source(ABC):
    def __init__(self, label: str) -> None:
        self.label = label

    @abstractmethod
    def has(self, name: str) -> bool: ...

    @abstractmethod
    def path(self, name: str) -> Path: ...

    def json(self, name: str) -> Any:
        """An empty object if there is no such file."""
        try:
            return json.loads(self.path(name).read_bytes()) if self.has(name) else {}
        except ValueError as error:
            raise self.unusable(f"its {name} is not JSON") from error

    def digest(self, names: Collection[str]) -> str:
        digest = hashlib.sha256()
        for name in names:
            with self.path(name).open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def unusable(self, cause: str) -> ModelError:
        return ModelError(f"The model {self.label} cannot be used: {cause}. docs/models.md says which models can.")


class Folder(Source):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder.absolute().name)
        self._folder = folder

    def has(self, name: str) -> bool:
        return self.path(name).is_file()

    def path(self, name: str) -> Path:
        return self._folder / name


class Hub(Source):
    """`choice` is a hub name with an optional @revision."""

    def __init__(self, choice: str, report: Report) -> None:
        repository, _, revision = choice.partition("@")
        super().__init__(repository)
        self._revision = revision or None
        self._report = report

    def has(self, name: str) -> bool:
        return name in self._listing if self._listing is not None else self._is_cached(name)

    def path(self, name: str) -> Path:
        from huggingface_hub import hf_hub_download

        try:
            path = hf_hub_download(
                self.label,
                name,
                revision=self._revision,
                local_files_only=self._listing is None,
                tqdm_class=self._report.bar_class(),
            )
        except Exception as error:  # the hub's client and its HTTP client share no base class
            raise self._not_downloaded(error) from error
        return Path(path)

    @cached_property
    def _listing(self) -> Collection[str] | None:
        """None if the hub does not answer but the cache holds the model.

        Asking for each file in turn would not do: a mirror's refusal looks like a file that the model lacks.
        """
        from huggingface_hub import model_info

        try:
            info = model_info(self.label, revision=self._revision, timeout=30)
        except Exception as error:
            # Weights are downloaded last, so where they are, the rest is too.
            if _is_hub_name(self.label) and any(map(self._is_cached, (SAFETENSORS, *EXPORTS))):
                return None
            raise self._not_downloaded(error) from error
        return {file.rfilename for file in info.siblings or ()}

    def _is_cached(self, name: str) -> bool:
        from huggingface_hub import try_to_load_from_cache

        return isinstance(try_to_load_from_cache(self.label, name, revision=self._revision), str)

    def _not_downloaded(self, error: BaseException) -> ModelError:
        if not _is_hub_name(self.label):
            return ModelError(f"The model {quoted(self.label, 200)} is neither a folder nor a name like OWNER/MODEL.")
        elsewhere = "run `likewise models fetch` on a machine that can download it, and copy its HF_HOME here"
        match status := _status(error):
            case 401 | 403:
                cause = f"huggingface.co, or a proxy, refused it ({status})"
                remedy = f"Check the name, set HF_TOKEN if the model is private or gated, or {elsewhere}"
            case 404:
                cause = "huggingface.co, or its mirror, does not have it (404)"
                remedy = f"Check the name and the revision, or {elsewhere}"
            case int():
                cause, remedy = f"huggingface.co answered {status}", f"Try again later, or {elsewhere}"
            case _ if isinstance(error, OSError) and error.errno in (errno.EACCES, errno.ENOSPC, errno.EROFS):
                cause, remedy = str(error.strerror), "Set HF_HOME to a folder that can be written and has room"
            case _:
                cause = "huggingface.co cannot be reached, or HF_HUB_OFFLINE is set"
                remedy = f"Connect once, or {elsewhere}"
        return ModelError(f"The model {self.label} could not be downloaded: {cause}. {remedy}.")


class PinnedHub(Hub):
    """Knows its files, so it asks the hub for nothing that is in the cache."""

    def __init__(self, name: str, pinned: Pinned, report: Report) -> None:
        super().__init__(f"{name}@{pinned.revision}", report)
        self._listing = {pinned.weights, *pinned.files}
        self._stated = pinned.stated

    def json(self, name: str) -> Any:
        return self._stated.get(name) or super().json(name)


def _is_hub_name(name: str) -> bool:
    from huggingface_hub.errors import HFValidationError
    from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

    try:
        validate_repo_id(name)
    except HFValidationError:
        return False
    return True


def _status(error: BaseException | None) -> int | None:
    """The hub's client wraps most HTTP errors in one that speaks only of the connection."""
    if error is None:
        return None
    return getattr(getattr(error, "response", None), "status_code", None) or _status(error.__cause__)
