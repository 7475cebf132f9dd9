"""From a choice of model to a folder in the cache that holds all that running it needs."""

import atexit
import hashlib
import json
import re
import shutil
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from likewise_topics.runtime.catalog import PINNED
from likewise_topics.runtime.network import Converted, Exported, Network
from likewise_topics.runtime.progress import Report, logger
from likewise_topics.runtime.recipe import Recipe, Role, read_recipe
from likewise_topics.runtime.sources import TOKENIZER, Folder, Hub, PinnedHub, Source
from likewise_topics.runtime.tokens import Tokens

# Raise this with any change to the results or the folder. It is part of each name, so what was stored is made anew.
VERSION = 2
_CARD = "card.json"


@dataclass(frozen=True)
class Prepared:
    folder: Path
    name: str
    recipe: Recipe

    @property
    def is_kept(self) -> bool:
        """Whether it outlives this process."""
        return self.folder.parent == _cache()

    def open(self, role: Role) -> tuple[Tokens, Network]:
        tokens = Tokens(self.folder / TOKENIZER, self.recipe)
        if self.recipe.is_converted:
            return tokens, Converted(self.folder, gives_logits=role == "reranker")
        return tokens, Exported(self.folder / Path(self.recipe.weights).name)


def pinned_name(choice: str) -> str | None:
    """Known without any file, unlike the name of a model that the user chose."""
    return f"{choice}@{PINNED[choice].revision[:12]}.{VERSION}" if choice in PINNED else None


def prepare(choice: str, role: Role) -> Prepared:
    """A hub model that was prepared before needs neither the network nor its original files."""
    report = Report(choice)
    source: Source
    if choice in PINNED:
        source, key = PinnedHub(choice, PINNED[choice], report), pinned_name(choice)
    elif (folder := Path(choice).expanduser()).is_dir():
        source = Folder(folder)
        key = _name(source, read_recipe(source, role))
    else:
        source, key = Hub(choice, report), choice
    label = re.sub(r"[^\w.-]", "_", source.label[-60:])
    entry = f"{label}-{_short_hash(key, role)}"
    if (_cache() / entry).is_dir():
        return _read(_cache() / entry)
    return _read(_make_once(choice, source, role, entry, report))


def _cache() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE, "likewise", "models")


def _writable_cache() -> Path:
    """A cache that is mounted read-only may hold a model's files without their converted copy."""
    try:
        _cache().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=_cache()).close()
    except OSError:
        logger.warning("%s cannot be written, so models are prepared anew at every start", _cache())
        folder = tempfile.mkdtemp(prefix="likewise-models-")
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)
    return _cache()


def _make_once(choice: str, source: Source, role: Role, entry: str, report: Report) -> Path:
    """The folder appears whole or not at all, and of several processes only one does the work."""
    from filelock import FileLock

    cache = _writable_cache()
    folder, draft = cache / entry, cache / f"{entry}.draft"
    with FileLock(cache / f"{entry}.lock"):
        if not folder.is_dir():
            shutil.rmtree(draft, ignore_errors=True)  # left by a process that was killed
            draft.mkdir()
            try:
                _fill(draft, choice, source, role, report)
                draft.rename(folder)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
    return folder


def _fill(folder: Path, choice: str, source: Source, role: Role, report: Report) -> None:
    recipe = read_recipe(source, role, PINNED[choice].weights if choice in PINNED else None)
    paths = {name: source.path(name) for name in _files(source, recipe)}
    report.converting()
    if recipe.is_converted:
        _convert(source, paths.pop(recipe.weights), role, folder)
    for name, path in paths.items():
        shutil.copyfile(path, folder / Path(name).name)
    prepared = Prepared(folder, pinned_name(choice) or _name(source, recipe), recipe)
    _try_out(prepared, source, role)
    (folder / _CARD).write_text(json.dumps({"name": prepared.name, "recipe": asdict(recipe)}, indent=2))


def _convert(source: Source, weights: Path, role: Role, folder: Path) -> None:
    # Only converting needs the onnx package, which is slow to import.
    from likewise_topics.runtime.graph import convert
    from likewise_topics.runtime.weights import Weights

    try:
        convert(Weights(weights), source.json("config.json"), role, folder)
    except KeyError as error:
        raise source.unusable(f"it lacks {error.args[0]}, which every {role} has") from error


def _try_out(prepared: Prepared, source: Source, role: Role) -> None:
    tokens, network = prepared.open(role)
    (output,) = network.outputs(
        (tokens.paired_windows("a", "b") if role == "reranker" else tokens.windows("a", ""))[:1]
    )
    if role == "reranker" and output.shape != (1,):
        raise source.unusable(f"it gives {output.size} numbers for a pair of texts, and a reranker gives one")
    if prepared.recipe.unknown_module and output.ndim > 1:
        raise source.unusable(f"its ONNX export leaves out its {prepared.recipe.unknown_module} module")


def _read(folder: Path) -> Prepared:
    card = json.loads((folder / _CARD).read_text())
    return Prepared(folder, card["name"], Recipe(**card["recipe"]))


def _files(source: Source, recipe: Recipe) -> list[str]:
    """A large export keeps its weights in a second file."""
    return [name for name in (TOKENIZER, f"{recipe.weights}_data", recipe.weights) if source.has(name)]


def _name(source: Source, recipe: Recipe) -> str:
    contents = source.digest(_files(source, recipe))
    return f"{source.label}@{_short_hash(contents, asdict(recipe), source.json('config.json'))}"


def _short_hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps([VERSION, *parts], sort_keys=True).encode()).hexdigest()[:12]
