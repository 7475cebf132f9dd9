"""The REST application."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from importlib.metadata import version

import grpc
from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from fastapi_offline import FastAPIOffline

from likewise_common.database import open_database
from likewise_common.errors import UnavailableError
from likewise_common.platform.background import repeating
from likewise_common.settings import Settings
from likewise_gateway.accounts import SWEEP_EVERY_S, Accounts
from likewise_gateway.backend import Backend
from likewise_gateway.gate.admission import ROUTE_THREADS
from likewise_gateway.gate.middleware import Gate
from likewise_gateway.gate.shared import SharedLimits
from likewise_gateway.problems import answer_errors_as_problems
from likewise_gateway.resources import Resources
from likewise_gateway.routes import docs, health, page
from likewise_gateway.usage import SAVE_EVERY_S

DESCRIPTION = """
Show it a few summaries, and it summarizes the rest likewise.

1. Press **Authorize** and paste an API key. `likewise serve` says where the first one is.
2. Create a **collection** and add **documents**.
3. Create an **intent** from a few of them, with quotes of the sentences that matter in each.
4. Ask for a **summary** of any other document with that intent.
"""


@contextmanager
def open_app(
    settings: Settings, channels: dict[str, grpc.Channel], first_key: str | None, on_demand: bool = False
) -> Iterator[FastAPI]:
    """The application, with all that it keeps, until the block ends. Its server must run its lifespan."""
    with open_database(settings, "gateway") as database:
        app = create_app(on_demand)
        app.state.backend = Backend(channels)
        app.state.accounts = accounts = Accounts(database, settings, app.state.backend, first_key)
        app.state.shared = SharedLimits(settings.broker_url.get_secret_value() if settings.broker_url else None)
        app.add_middleware(Gate, resources=app.state.resources, accounts=accounts, shared=app.state.shared)
        try:
            with repeating(accounts.sweep, SWEEP_EVERY_S), repeating(accounts.usage.save, SAVE_EVERY_S):
                yield app
        finally:
            with suppress(UnavailableError):
                accounts.usage.save()


def create_app(on_demand: bool = False) -> FastAPI:
    """The routes alone, which is enough to describe the API."""
    app = FastAPIOffline(
        title="Likewise",
        version=version("likewise"),
        description=DESCRIPTION,
        docs_url=None,
        redoc_url=None,
        static_url=f"/{docs.FILES}",
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,  # or a DELETE with an empty id would be sent on to what holds it
        lifespan=_lifespan,
    )
    for router in (health.router, docs.router, page.router):
        app.include_router(router)
    app.state.resources = Resources(app)
    if not on_demand:
        app.state.resources.add_all()
    answer_errors_as_problems(app)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    app.state.loop = asyncio.get_running_loop()  # gRPC calls run on it too
    current_default_thread_limiter().total_tokens = ROUTE_THREADS
    yield
    await app.state.shared.close()
