"""Likewise: extractive summarization by example.

`Client` and `AsyncClient` call a server. `likewise.types` has what they give, and `likewise.errors` what they raise.
`likewise.api.v1` holds the stubs of the public gRPC API, and `likewise.v1` those of the services behind it.
"""

from typing import TYPE_CHECKING

from likewise.errors import LikewiseError

if TYPE_CHECKING:
    from likewise.client import AsyncClient, Client

__all__ = ["AsyncClient", "Client", "LikewiseError"]


def __getattr__(name: str) -> object:
    # Every service and solver process imports this package for its stubs, and should not wait for an HTTP library.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from likewise import client

    return getattr(client, name)
