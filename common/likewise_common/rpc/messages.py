"""A message as plain data, and an error as a message."""

from functools import cache
from typing import Any

from google.protobuf.message import Message

from likewise.v1.solver_pb2 import Failure
from likewise_common.errors import LikewiseError


def failure_of(error: LikewiseError) -> Failure:
    return Failure(status=error.http_status, detail=str(error), code=error.code)


def fields(message: Message) -> dict[str, Any]:
    """Without the optional ones that are not set. Protobuf's `MessageToDict` takes four times as long."""
    plain = {name: make() for name, make in _blanks(message.DESCRIPTOR)}
    for field, value in message.ListFields():
        name = field.name
        if name not in plain:
            plain[name] = fields(value) if field.message_type else value
        elif isinstance(blank := plain[name], list):
            plain[name] = list(map(fields, value) if field.message_type else value)
        else:
            plain[name] = dict(value) if isinstance(blank, dict) else value
    return plain


@cache
def _blanks(descriptor: Any) -> list[tuple[str, type]]:
    """The fields that have a value even if none was set, each with its type."""
    return [
        (
            field.name,
            dict if field.message_type and field.message_type.GetOptions().map_entry else type(field.default_value),
        )
        for field in descriptor.fields
        if not field.has_presence
    ]
