"""Likewise: extractive summarization by example.

`summarize`, `teach` and `table` need no server. `Client` and `AsyncClient` call one. `likewise.types` has what the
clients give, and `likewise.errors` what all of them raise. `likewise.api.v1` holds the stubs of the public gRPC API,
and `likewise.v1` those of the services behind it.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, NoReturn

from likewise.errors import LikewiseError, LikewiseWarning

if TYPE_CHECKING:
    from likewise.client import AsyncClient, Client
    from likewise_cli.python.functions import summarize, table, teach

__all__ = ["AsyncClient", "Client", "LikewiseError", "LikewiseWarning", "summarize", "table", "teach"]


def __getattr__(name: str) -> object:
    # Every service and solver process imports this package for its stubs, and should not wait for an HTTP library.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name.endswith("Client"):
        return getattr(import_module("likewise.client"), name)
    return (
        getattr(import_module("likewise_cli.python.functions"), name) if find_spec("likewise_cli") else _not_installed
    )


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def _not_installed(*_: object, **__: object) -> NoReturn:
    """It fails when it is called, so that `help` and `import *` still work."""
    raise ImportError(
        "likewise.summarize, teach and table run the services, which likewise-client lacks. Uninstall likewise-client, "
        "and install the distribution `likewise` in its place. Or call a server with likewise.Client."
    )
