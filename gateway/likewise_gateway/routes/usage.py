"""A tenant's own limits and usage."""

from datetime import UTC, date, datetime
from typing import Annotated

from fastapi import APIRouter, Query, Request

from likewise.v1.ingest_pb2 import ListCollectionsRequest
from likewise_gateway import tenants
from likewise_gateway.accounts import Accounts, TheAccounts
from likewise_gateway.backend import Backend, Services
from likewise_gateway.schemas import Reply

router = APIRouter(tags=["usage"])

Since = Annotated[date | None, Query(description="The first day to count. By default the first of this month.")]


class Limits(Reply):
    requests_per_minute: int
    storage_mb: int
    """For all that it stores, in units of 2^20 bytes."""
    concurrent_solves: int
    """Calls that may have to wait for analysis or the solver, running at once."""


class Count(Reply):
    day: str
    """In UTC, as YYYY-MM-DD."""
    counter: str
    """An operation's name, for its calls that succeeded, or `refused`, for those that went over a limit."""
    total: int


class Sizes(Reply):
    """Bytes, by what takes them."""

    collections: int
    """Apart from what they hold."""
    documents: int
    """With their originals, and the copies that saved intents hold."""
    scans: int
    topic_models: int
    intents: int
    """With all their revisions."""
    jobs: int
    """With their results."""
    replies: int
    """Those that are kept for 24 hours, for calls with an Idempotency-Key."""
    keys: int


class Usage(Reply):
    tenant: str
    limits: Limits
    collection_count: int
    document_count: int
    size: int
    """The bytes that count against `storage_mb`."""
    sizes: Sizes
    counts: list[Count]


@router.get("/usage")
def get_usage(request: Request, accounts: TheAccounts, services: Services, since: Since = None) -> Usage:
    """The limits of the key's tenant, what it stores, and its calls by day."""
    return usage_of(request.state.account, since, accounts, services)


def usage_of(tenant: tenants.Tenant, since: date | None, accounts: Accounts, services: Backend) -> Usage:
    collections = services.ingest.ListCollections(ListCollectionsRequest(tenant=tenant.id)).collections
    sizes = accounts.storage.stored(tenant).sizes
    first_day = since or datetime.now(UTC).date().replace(day=1)
    return Usage(
        tenant=tenant.name,
        limits=Limits(**tenant.limits._asdict()),
        collection_count=len(collections),
        document_count=sum(collection.document_count for collection in collections),
        size=sum(sizes.values()),
        sizes=Sizes(**sizes),
        counts=[Count(**count._asdict()) for count in accounts.usage.since(tenant.id, first_day.isoformat())],
    )
