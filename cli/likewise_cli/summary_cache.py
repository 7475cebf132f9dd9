"""Summaries that an earlier run of the command was given."""

import hashlib
import json
import os
import shutil
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from likewise_common.settings import Settings

_PACKAGES = ("likewise_common", "likewise_gateway", "likewise_intent", "likewise_solver", "likewise_topics")
# Of one collection. Trying one set of examples after another must not fill the disk.
_KEPT_BYTES = 100 * 2**20


def summary_cache(data_dir: Path) -> "SummaryCache | None":
    """None if settings name models outside the program, which may change unseen."""
    settings = Settings()
    is_customized = settings.encoder or settings.reranker or settings.ranker or settings.wordnet
    return None if is_customized else SummaryCache(data_dir / "summaries")


class SummaryCache:
    """The same request to the same program gets the same summary, so the private server is asked only once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._program = _installed_files()

    def get(self, collection: str, request: dict[str, Any]) -> Any:
        with suppress(OSError, ValueError):
            return json.loads(self._path(collection, request).read_bytes())
        return None

    def put(self, collection: str, request: dict[str, Any], summary: dict[str, Any]) -> None:
        """`summary` may also be a job's result."""
        if summary.get("solve", {}).get("status") == "timeout":
            return  # another try may get further
        path = self._path(collection, request)
        with suppress(OSError):  # it only saves time
            self._folder.mkdir(mode=0o700, exist_ok=True)
            path.parent.mkdir(exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:
                json.dump(summary, file)
            Path(file.name).replace(path)

    def trim(self, collections: list[str]) -> None:
        """Forget every other collection, and any that has grown too large."""
        for folder in self._folder.glob("*"):
            with suppress(OSError):
                if folder.name not in collections or sum(f.stat().st_size for f in folder.iterdir()) > _KEPT_BYTES:
                    shutil.rmtree(folder)

    def _path(self, collection: str, request: dict[str, Any]) -> Path:
        key = hashlib.sha256(json.dumps([self._program, request], sort_keys=True).encode())
        return self._folder / collection / f"{key.hexdigest()[:32]}.json"


def _installed_files() -> str:
    """Changes with an upgrade, an edit, or newly trained weights."""
    digest = hashlib.sha256()
    for spec in filter(None, map(find_spec, _PACKAGES)):
        for path in sorted(Path(str(spec.origin)).parent.rglob("*")):
            if path.suffix != ".pyc" and path.is_file():
                digest.update(b"%b %d %d\n" % (os.fsencode(path), path.stat().st_size, path.stat().st_mtime_ns))
    return digest.hexdigest()
