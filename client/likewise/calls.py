"""A call of the API as an HTTP request, and a failed reply as an error."""

import enum
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import httpx
from pydantic import BaseModel, ConfigDict
from pydantic_core import PydanticSerializationError, to_json

from likewise.errors import InvalidError, LikewiseError, error_from
from likewise.paths import fill

File = bytes | os.PathLike[str]
"""A file's content, or its path. A plain string could be taken for either."""


class Unset(enum.Enum):
    """The default of a change's fields, where None means to clear one."""

    UNSET = enum.auto()


UNSET = Unset.UNSET


class Model(BaseModel):
    # A newer server's fields are kept, so that its `inputs` can be sent back whole.
    model_config = ConfigDict(extra="allow", defer_build=True)


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    ids: Mapping[str, object] = field(default_factory=dict)
    query: Mapping[str, Any] = field(default_factory=dict)
    body: Mapping[str, Any] | None = None
    file: File | None = None
    upload_type: str | None = None
    idempotency_key: str | None = None

    def arguments(self) -> dict[str, Any]:
        """For httpx. The transport adds an upload's content."""
        if isinstance(self.file, str):
            raise InvalidError("file: Give a pathlib.Path or bytes, not a string.")
        arguments: dict[str, Any] = {
            "method": self.method,
            "url": fill(self.path, self.ids),
            "params": {name: value for name, value in self.query.items() if value is not None},
            "headers": {},
        }
        if self.idempotency_key is not None:
            arguments["headers"]["Idempotency-Key"] = self.idempotency_key
        absent = UNSET if self.method == "PATCH" else None
        body = {name: value for name, value in (self.body or {}).items() if value is not absent}
        if self.upload_type:
            arguments["headers"]["Content-Type"] = self.upload_type
        elif self.file is not None:
            path = None if isinstance(self.file, bytes) else Path(self.file)
            arguments["data"] = ({"name": path.name} if path else {}) | as_form(body)
            arguments["files"] = {"file": ("file", path.read_bytes() if path else self.file)}
            if "name" not in arguments["data"]:
                raise InvalidError("name: A file that is given as bytes needs one.")
        elif self.body is not None:
            arguments["headers"]["Content-Type"] = "application/json"
            arguments["content"] = _json(body)
        return arguments


def as_form(body: Mapping[str, Any]) -> dict[str, str]:
    """The fields that go beside a file. Any that is not a string is written as in JSON."""
    if others := body.keys() & {"text", "texts", "html", "sentences"}:
        raise InvalidError(f"Give either file or {min(others)}, not both.")
    return {name: value if isinstance(value, str) else _json(value).decode() for name, value in body.items()}


def _json(body: object) -> bytes:
    def plain(value: object) -> object:
        if isinstance(value, Mapping | Sequence):  # such as a range of indexes
            return dict(value) if isinstance(value, Mapping) else list(value)
        raise TypeError(f"A {type(value).__name__} cannot be sent.")

    try:
        return to_json(body, fallback=plain)
    except (PydanticSerializationError, TypeError) as error:
        raise InvalidError(f"The request cannot be written as JSON: {error}") from None


def error_of(reply: httpx.Response) -> LikewiseError:
    status = reply.status_code
    detail = f"{reply.url.netloc.decode()} answered {status} {reply.reason_phrase}. Is it a Likewise server?"
    fields = {"detail": detail}
    with suppress(ValueError, LookupError, TypeError):  # a proxy's own page, perhaps
        fields = reply.json() | {"detail": str(reply.json()["detail"])}
    wait = reply.headers.get("retry-after", "")
    return error_from({**fields, "status": status}, int(wait) if wait.isdecimal() else None)
