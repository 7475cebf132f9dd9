"""A tenant's storage, which is spread over the services."""

from collections.abc import Callable
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Request

from likewise.v1 import types_pb2 as pb
from likewise_common.database import Database, stored_in
from likewise_common.errors import UnavailableError
from likewise_common.storage import does_not_fit
from likewise_gateway.backend import Backend
from likewise_gateway.tenants import Tenant

_PATIENCE_S = 2


class Storage:
    def __init__(self, database: Database, backend: Backend) -> None:
        self._database = database
        self._services: list[Callable[..., pb.Stored]] = [
            service.GetStored for service in (backend.ingest, backend.topics, backend.intent)
        ]

    def stored(self, tenant: Tenant) -> pb.Stored:
        stored = stored_in(self._database, tenant.id)
        for ask in self._services:
            stored.MergeFrom(ask(pb.TenantRef(id=tenant.id)))
        return stored

    def limit(self, tenant: Tenant) -> pb.StorageLimit:
        """For a service to check a write against. It does without one that is away, which must not stop uploads."""
        limit = pb.StorageLimit(size=tenant.limits.storage_bytes, stored=stored_in(self._database, tenant.id))
        for ask in self._services:
            with suppress(UnavailableError):
                limit.stored.MergeFrom(ask(pb.TenantRef(id=tenant.id), timeout=_PATIENCE_S))
        return limit


def check_room(limit: pb.StorageLimit, what: str) -> None:
    """For a topic model, whose size shows only once it is stored."""
    if sum(limit.stored.sizes.values()) >= limit.size:
        raise does_not_fit(what, limit)


def _storage_limit(request: Request) -> pb.StorageLimit:
    storage: Storage = request.app.state.accounts.storage
    return storage.limit(request.state.account)


StorageLimit = Annotated[pb.StorageLimit, Depends(_storage_limit)]
