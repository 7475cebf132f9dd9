"""The REST application."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version

import grpc
from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from likewise_common.database import open_database
from likewise_common.settings import Settings
from likewise_gateway.backend import Backend
from likewise_gateway.gate import Gate
from likewise_gateway.keys import Keys
from likewise_gateway.problems import RESPONSES, answer_errors_as_problems
from likewise_gateway.routes import collections, documents, health, intents, summaries, topics

DESCRIPTION = """
Show it a few summaries, and it summarizes the rest likewise.

1. Press **Authorize** and paste an API key. `likewise serve` says where the first one is.
2. Create a **collection** and add **documents**.
3. Get a few documents, and create an **intent** from the indexes of the sentences that matter in them.
4. Ask for a **summary** of any other document with that intent.
"""


@contextmanager
def open_app(settings: Settings, channels: dict[str, grpc.Channel], first_key: str | None) -> Iterator[FastAPI]:
    """The application, with all that it keeps, until the block ends."""
    with open_database(settings, "gateway") as database:
        yield create_app(Backend(channels), Keys(database, first_key))


def create_app(backend: Backend, keys: Keys) -> FastAPI:
    # The docs page takes an API key, so it loads no script from another host.
    app = FastAPIOffline(
        title="Likewise",
        version=version("likewise"),
        description=DESCRIPTION,
        redoc_url=None,
        swagger_ui_parameters={"validatorUrl": None},
        generate_unique_id_function=lambda route: route.name,
    )
    app.state.backend = backend
    # HTTPBearer only tells OpenAPI about the key. The gate checks it.
    api = APIRouter(prefix="/v1", dependencies=[Depends(HTTPBearer(auto_error=False))], responses=RESPONSES)
    for resource in (collections, documents, topics, intents, summaries):
        api.include_router(resource.router)
    app.include_router(api)
    app.include_router(health.router)
    app.add_middleware(Gate, keys=keys)
    answer_errors_as_problems(app)
    return app
