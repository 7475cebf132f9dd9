"""What the gate must know of a call before it lets the call in. A route says so with `@kind`."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from fastapi.routing import APIRoute

from likewise_common.limits import MAX_REQUEST_BYTES

Endpoint = TypeVar("Endpoint", bound=Callable[..., object])


class Kind(NamedTuple):
    is_solve: bool = False  # it may take minutes, and counts as one of the tenant's concurrent solves
    is_wait: bool = False  # it may sit idle for minutes, and so must not take the place of a call that works
    is_read: bool = False  # it changes nothing, so it takes no Idempotency-Key and may end when its caller leaves
    max_bytes: int = MAX_REQUEST_BYTES
    has_reply: bool = True


_DECLARED: dict[Callable[..., object], Kind] = {}


def kind(
    *, is_solve: bool = False, is_wait: bool = False, is_read: bool = False, max_bytes: int = MAX_REQUEST_BYTES
) -> Callable[[Endpoint], Endpoint]:
    """A route without it is quick, has the usual limit of size, and is a read only if it is a GET."""

    def declare(endpoint: Endpoint) -> Endpoint:
        _DECLARED[endpoint] = Kind(is_solve, is_wait, is_read, max_bytes)
        return endpoint

    return declare


def is_admin(path: str) -> bool:
    """Which key a call needs follows from its path alone, so that no route can forget to say."""
    return path.startswith("/v1/admin")


def kind_of(route: APIRoute | None, method: str) -> Kind:
    if not route:
        return Kind(is_read=True)  # it can only be refused
    declared = _DECLARED.get(route.endpoint, Kind())
    return declared._replace(is_read=declared.is_read or method == "GET", has_reply=route.status_code != 204)
