"""The intents that a command names: by examples, by a query, or by a file that holds them."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from likewise.types import Example, IntentFile
from likewise_cli.collection import Collection
from likewise_cli.files import read_bytes
from likewise_common.errors import InvalidError, LikewiseError, quoted


@dataclass(frozen=True)
class Column:
    name: str
    body: dict[str, Any]  # of the call that makes its intent, without the name
    file: Path | None = None  # if it was saved in one

    @classmethod
    def taught(cls, name: str, examples: Sequence[Example], query: str | None = None) -> "Column":
        return cls(name, {"examples": [e.model_dump(exclude_unset=True) for e in examples], "query": query})

    @cached_property
    def digest(self) -> str:
        """The same for every run in which it teaches the same."""
        return hashlib.sha256(json.dumps(self.body, sort_keys=True).encode()).hexdigest()

    @contextmanager
    def intent(self, collection: Collection) -> Iterator[str]:
        """Yields the id of an intent that lasts as long as the block."""
        client = collection.client
        try:
            if self.file:
                id_ = client.create_saved_intent(**self.body).id
            else:
                id_ = collection.patiently(client.create_intent, **self.body).id
        except InvalidError as error:
            raise InvalidError(f"{self.file or quoted(self.name)}: {error}") from error
        try:
            yield id_
        finally:
            with suppress(LikewiseError):  # it must not hide why the run ended
                client.delete_saved_intent(id_) if self.file else client.delete_intent(collection.id, id_)


def saved_columns(file: Path) -> list[Column]:
    """The file holds one intent's export, or a list of them."""
    advice = "Name a file that `likewise teach` wrote, or an intent's export."
    try:
        content = json.loads(read_bytes(file))
    except (ValueError, RecursionError):
        raise InvalidError(f"{file} is not JSON. {advice}") from None
    bodies = content if isinstance(content, list) else [content]
    if not bodies or not all(isinstance(body, dict) and body for body in bodies):
        raise InvalidError(f"{file} holds no intent. {advice}")
    if unknown := [field for body in bodies for field in body if field not in IntentFile.model_fields]:
        raise InvalidError(f"{file} has {quoted(unknown[0])}, which is no part of an intent. {advice}")
    return [Column(str(body.pop("name", None) or body.get("query") or file.stem), body, file) for body in bodies]
