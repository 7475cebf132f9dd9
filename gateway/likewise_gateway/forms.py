"""Routes whose JSON body may come as a form instead, with a file beside it."""

import json
from collections.abc import Callable, Coroutine
from functools import cache
from typing import Annotated, Any, NamedTuple

from fastapi import Depends, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel
from starlette.datastructures import FormData, Headers, UploadFile
from starlette.types import Message

from likewise_common.errors import InvalidError, quoted
from likewise_common.limits import MAX_REQUEST_BYTES
from likewise_gateway.gate.exchange import spooling

_MAX_FIELDS = 100


class File(NamedTuple):
    name: str
    data: bytes


class FormRoute(APIRoute):
    """FastAPI cannot declare a body that is either, so a form is turned into the JSON that it stands for."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        assert self.body_field
        model: Any = self.body_field.field_info.annotation

        async def either(request: Request) -> Response:
            if not is_form(request):
                return await handle(request)
            file, fields = await read_form(request, _in_json(model))
            request.state.file = File(file.name or "file", file.data)
            body = json.dumps(fields).encode()

            async def receive() -> Message:
                return {"type": "http.request", "body": body}

            headers = Headers(scope=request.scope).mutablecopy()
            headers["content-type"] = "application/json"
            return await handle(Request({**request.scope, "headers": headers.raw}, receive))

        return either


@cache
def _in_json(model: type[BaseModel]) -> set[str]:
    properties = model.model_json_schema()["properties"]
    return {name for name, part in properties.items() if part.get("anyOf", [part])[0].get("type") != "string"}


def form_schema(file: str, **fields: str) -> dict[str, Any]:
    """For OpenAPI. The arguments describe its file and its other fields, which are strings."""
    described = {name: {"type": "string"} | ({"description": text} if text else {}) for name, text in fields.items()}
    properties = {"file": {"type": "string", "format": "binary", "description": file}, **described}
    return {"type": "object", "required": ["file"], "properties": properties}


def is_form(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith("multipart/form-data")


async def read_form(request: Request, in_json: set[str]) -> tuple[File, dict[str, object]]:
    """Its file and its other fields, of which those `in_json` are parsed."""
    with spooling():
        form = await request.form(max_files=1, max_fields=_MAX_FIELDS, max_part_size=MAX_REQUEST_BYTES)
    try:
        if not isinstance(file := form.get("file"), UploadFile):
            raise InvalidError("The form has no file. Attach one under the field name `file`.")
        return File(file.filename or "", await file.read()), _fields(form, in_json)
    finally:
        await form.close()


def _fields(form: FormData, in_json: set[str]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in form.multi_items():
        if name in fields:
            raise InvalidError(f"The form has the field {quoted(name)} twice. Send it once.")
        try:
            fields[name] = json.loads(str(value)) if name in in_json else value
        except (ValueError, RecursionError):
            raise InvalidError(f"{name}: In a form, write it as in JSON.") from None
    del fields["file"]
    return fields


async def _file(request: Request) -> File | None:
    return getattr(request.state, "file", None)


Attached = Annotated[File | None, Depends(_file)]
