"""A task folder's documents as the methods see them, with no server in between."""

import hashlib
import json
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from likewise.v1.ingest_pb2 import Content, Spans
from likewise.v1.topics_pb2 import Analysis, Features
from likewise_common.arrays import pack
from likewise_intent.corpus.document import Document
from likewise_intent.scoring import weights
from likewise_intent.scoring.query import Query
from likewise_topics import terms
from likewise_topics.features import analyze
from likewise_topics.runtime import Encoder

CACHE = platformdirs.user_cache_path("likewise") / "training"

_encoder = Encoder()


def load(folder: Path) -> tuple[dict[str, Document], list[dict[str, Any]]]:
    """The documents by id, and the tasks."""
    documents, tasks = (
        [json.loads(line) for line in (folder / name).open(encoding="utf-8")]
        for name in ("documents.jsonl", "tasks.jsonl")
    )
    with ThreadPoolExecutor(2) as threads:
        loaded = threads.map(lambda document: _document(document["id"], document["sentences"]), documents)
        return {document.id: document for document in loaded}, tasks


def query(text: str) -> Query:
    embedding = _encoder.encode([text])[0].astype(np.float32)
    return Query.of(text, terms.stems(terms.words(text)), embedding)


def save(path: Path, credit: str, values: object) -> None:
    rounded = json.loads(json.dumps(values, default=np.ndarray.tolist), parse_float=lambda x: float(f"{float(x):.4g}"))
    path.write_text(json.dumps({"trained_on": credit, "weights": rounded}, separators=(",", ":")) + "\n", "utf-8")


def shipped(name: str) -> Path:
    return weights.FOLDER / f"{name}.json"


def cached_at(sentences: Sequence[str]) -> Path:
    return CACHE / hashlib.sha256(json.dumps(sentences).encode()).hexdigest()


def _document(id_: str, sentences: list[str]) -> Document:
    if not (file := cached_at(sentences)).exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        file.write_bytes(analyze(terms.Text(sentences), _encoder).SerializeToString())
    starts = [0, *accumulate(len(sentence) + 1 for sentence in sentences)]
    content = Content(text=" ".join(sentences), sentences=Spans(starts=starts[:-1], ends=[s - 1 for s in starts[1:]]))
    nothing = pack(np.zeros((len(sentences), 0)))  # no trained model looks at topics
    analysis = Analysis.FromString(file.read_bytes())
    return Document.of(id_, id_, content, Features(analysis=analysis, topic_scores=nothing, word_frequency=nothing))
