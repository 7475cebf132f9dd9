"""The modules that hold the API's routes. Building them all takes a third of a second, and a command needs few."""

from collections.abc import Iterator
from importlib import import_module

from fastapi import Depends, FastAPI
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer

from likewise_gateway.problems import RESPONSES

_PREFIX = "/v1"
# In `routes/`. Those that short runs call come first.
_MODULES = (
    *("one_call", "collections", "documents", "summaries", "jobs", "bulk", "scans", "intents", "examples", "table"),
    *("table_checks", "table_exports", "table_sheets", "feedback", "topics", "saved_intents", "presets", "archives"),
    *("usage", "admin"),
)


class Resources:
    """Adds their routes to an application: all at once, or else in order and as far as each call needs."""

    def __init__(self, app: FastAPI) -> None:
        self._app = app
        self._added: dict[str, list[APIRoute]] = {}

    def add_all(self) -> None:
        list(self._routes())

    def route(self, method: str, path: str) -> APIRoute | None:
        below = path.removeprefix(_PREFIX)
        return next(
            (own for own in self._routes() if method in (own.methods or ()) and own.path_regex.match(below)), None
        )

    def _routes(self) -> Iterator[APIRoute]:
        for name in _MODULES:
            if name not in self._added:
                router = import_module(f"likewise_gateway.routes.{name}").router
                # HTTPBearer only tells OpenAPI about the key. The gate checks it.
                key = Depends(HTTPBearer(auto_error=False))
                self._app.include_router(router, prefix=_PREFIX, dependencies=[key], responses=RESPONSES)
                self._added[name] = router.routes
            yield from self._added[name]
