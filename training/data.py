"""A task folder's documents as the methods see them, with no server in between."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs

from likewise.v1 import ingest_pb2
from likewise.v1.topics_pb2 import Features
from likewise_common.arrays import Floats, quantized, unit
from likewise_common.words import Text, parse
from likewise_intent.corpus.document import Document, Part
from likewise_intent.scoring import weights
from likewise_intent.scoring.query import Query
from likewise_topics.features import analyze
from likewise_topics.runtime import Encoder, Static, in_turn
from likewise_topics.vectors import encoded

CACHE = platformdirs.user_cache_path("likewise") / "training.sqlite"

_static = Static()


class KeptEncoder:
    """Gives the vectors that a server would, and keeps them from run to run."""

    def __init__(self, choice: str | None = None) -> None:
        self._encoder = Encoder(choice)
        CACHE.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(CACHE, timeout=60)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (encoder, text, vector)")
            kept = database.execute("SELECT text, vector FROM vectors WHERE encoder = ?", [self._encoder.name])
            self._known: dict[str, bytes] = dict(kept.fetchall())

    def of_texts(self, texts: Sequence[str]) -> Floats:
        if missing := [text for text in dict.fromkeys(texts) if text not in self._known]:
            made = dict(zip(missing, map(bytes, encoded(missing, self._encoder, in_turn)), strict=True))
            self._known |= made
            with closing(sqlite3.connect(CACHE, timeout=60)) as database, database:
                rows = [(self._encoder.name, *pair) for pair in made.items()]
                database.executemany("INSERT INTO vectors VALUES (?, ?, ?)", rows)
        return unit(np.array([np.frombuffer(self._known[text], np.int8) for text in texts]))

    def of_parts(self, parts: Sequence[Part]) -> list[Floats]:
        return [self.of_texts([document.sentences[row] for row in rows]) for document, rows in parts]


def load(folder: Path) -> tuple[dict[str, Document], list[dict[str, Any]]]:
    """The documents by id, and the tasks."""
    documents = _lines(folder / "documents.jsonl")
    return {document["id"]: analyzed(document["id"], document["sentences"]) for document in documents}, tasks(folder)


def tasks(folder: Path) -> list[dict[str, Any]]:
    return _lines(folder / "tasks.jsonl")


def analyzed(id_: str, sentences: list[str]) -> Document:
    """No trained model looks at topics, so it has none."""
    starts = [0, *accumulate(len(sentence) + 1 for sentence in sentences)]
    spans = ingest_pb2.Spans(starts=starts[:-1], ends=[start - 1 for start in starts[1:]])
    stored = ingest_pb2.Document(
        id=id_, name=id_, content=ingest_pb2.Content(text=" ".join(sentences), sentences=spans)
    )
    return Document.of(stored, Features(analysis=analyze(Text(sentences), _static)))


def query(text: str) -> Query:
    return Query.of(text, parse(text).stems, unit(quantized(_static.embed([text])))[0])


def save(path: Path, credit: str, values: object) -> None:
    rounded = json.loads(json.dumps(values, default=np.ndarray.tolist), parse_float=lambda x: float(f"{float(x):.4g}"))
    path.write_text(json.dumps({"trained_on": credit, "weights": rounded}, separators=(",", ":")) + "\n", "utf-8")


def shipped(name: str) -> Path:
    return weights.FOLDER / f"{name}.json"


def _lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))
