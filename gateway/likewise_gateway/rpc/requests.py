"""A gRPC request as the REST request that it stands for."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import httpx
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from likewise.calls import as_form
from likewise.paths import fill
from likewise_common.errors import InvalidError, quoted
from likewise_gateway.operations import JSON, Api, Field, Operation


def rest_request(api: Api, operation: Operation, first: Any, rest: Iterator[Any]) -> httpx.Request:
    """Only an upload has more than a first message."""
    url = httpx.URL(
        fill(operation.path, _values(api, operation.path_fields, first)),
        params=_values(api, operation.query_fields, first),
    )
    body = _values(api, operation.body_fields, first)
    if operation.upload_type:
        parts = (message.data for message in chain([first], rest))
        return httpx.Request(operation.method, url, content=parts, headers={"Content-Type": operation.upload_type})
    if operation.file and first.HasField("file"):
        if not (form := as_form(body)).get("name"):
            raise InvalidError("name: A file needs one. Its suffix tells HTML and Markdown from plain text.")
        return httpx.Request(operation.method, url, data=form, files={"file": ("file", first.file)})
    if operation.method == "PATCH":
        body |= _cleared(operation.body_fields, first.clear, body)
    content = json.dumps(body, ensure_ascii=False) if operation.has_json_body else None
    return httpx.Request(operation.method, url, content=content, headers={"Content-Type": JSON})


def _values(api: Api, fields: Iterable[Field], message: Message) -> dict[str, Any]:
    """Protobuf cannot tell an empty list from none, so one counts as left out unless the field is required."""

    def value(field: Field, item: Any) -> Any:
        if field.type in api.models:
            return _values(api, api.models[field.type].fields, item)
        return MessageToDict(item) if field.type == "object" else item

    values = {}
    for field in fields:
        given = getattr(message, field.name)
        if field.is_list:
            if given or field.is_required:
                values[field.name] = [value(field, item) for item in given]
        elif message.DESCRIPTOR.fields_by_name[field.name].has_presence:
            if message.HasField(field.name):
                values[field.name] = value(field, given)
        elif given or field.is_required:
            values[field.name] = value(field, given)
    return values


def _cleared(fields: Iterable[Field], names: Iterable[str], body: dict[str, Any]) -> dict[str, Any]:
    empty: dict[str, Any] = {field.name: [] if field.is_list else None for field in fields}
    for name in names:
        if name not in empty or name in body:
            raise InvalidError(f"clear: {quoted(name)} is no field, or has a value. Name any of {', '.join(empty)}.")
    return {name: empty[name] for name in names}
