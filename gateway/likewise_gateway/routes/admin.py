"""Tenants and their keys, for the operator. The gate lets only the admin key in."""

from typing import Annotated

from fastapi import APIRouter, Path, Request

from likewise_gateway import tenants
from likewise_gateway.accounts import TheAccounts
from likewise_gateway.backend import Services, Token
from likewise_gateway.routes.usage import Limits, Since, Usage, usage_of
from likewise_gateway.schemas import Body, Id, Page, Paging, Positive, Reply

router = APIRouter(prefix="/admin/tenants", tags=["admin"])

TenantName = Annotated[str, Path(description="Its name.")]


class LimitsChange(Body):
    """What is left out stays as it is, and null goes back to the server's default."""

    requests_per_minute: Positive | None = None
    storage_mb: Positive | None = None
    concurrent_solves: Positive | None = None


class NewTenant(LimitsChange):
    """A limit that is left out is the server's default."""

    name: Id


class Tenant(Reply):
    id: str
    """What the logs call it."""
    name: str
    limits: Limits
    created_at: str


class Tenants(Page):
    tenants: list[Tenant]


class Key(Reply):
    id: str
    tenant: str
    created_at: str


class NewKey(Key):
    key: str | None
    """Shown this once. A reply that is repeated for an Idempotency-Key has null."""


class Keys(Page):
    keys: list[Key]


@router.post("", status_code=201)
def create_tenant(body: NewTenant, accounts: TheAccounts, token: Token) -> Tenant:
    """It starts with no key and no data."""
    return _shown(accounts.tenants.create(body.name, body.model_dump(exclude={"name"}), f"ten_{token}"))


@router.get("")
def list_tenants(accounts: TheAccounts, page: Paging) -> Tenants:
    """By name."""
    found, next_ = page.cut(accounts.tenants.by_name(page.limit + 1, page.after), lambda tenant: tenant.name)
    return Tenants(tenants=list(map(_shown, found)), next=next_)


@router.get("/{tenant}")
def get_tenant(tenant: TenantName, accounts: TheAccounts) -> Tenant:
    """With the limits that apply to it."""
    return _shown(accounts.tenants.get(tenant))


@router.patch("/{tenant}")
def update_tenant(tenant: TenantName, body: LimitsChange, accounts: TheAccounts) -> Tenant:
    """Sets its limits, from its next request on."""
    return _shown(accounts.tenants.set_limits(tenant, body.model_dump(exclude_unset=True)))


@router.delete("/{tenant}", status_code=204)
def delete_tenant(tenant: TenantName, accounts: TheAccounts) -> None:
    """Deletes its keys, its usage and its collections, with all that was derived from them."""
    accounts.delete_tenant(tenant)


@router.get("/{tenant}/usage")
def get_tenant_usage(tenant: TenantName, accounts: TheAccounts, services: Services, since: Since = None) -> Usage:
    """Its limits, what it stores, and its calls by day."""
    return usage_of(accounts.tenants.get(tenant), since, accounts, services)


@router.post("/{tenant}/keys", status_code=201)
def create_key(tenant: TenantName, request: Request, accounts: TheAccounts) -> NewKey:
    """Only the key's hash is kept."""
    record, key = accounts.keys.add(accounts.tenants.get(tenant))
    request.state.secret_field = "key"
    return NewKey(**record._asdict(), key=key)


@router.get("/{tenant}/keys")
def list_keys(tenant: TenantName, accounts: TheAccounts, page: Paging) -> Keys:
    """Oldest first."""
    records = accounts.keys.records(accounts.tenants.get(tenant), page.limit + 1, page.after)
    found, next_ = page.cut(records, lambda record: record.created_at + record.id)
    return Keys(keys=[Key(**record._asdict()) for record in found], next=next_)


@router.delete("/{tenant}/keys/{key}", status_code=204)
def revoke_key(tenant: TenantName, key: Annotated[str, Path(description="Its id.")], accounts: TheAccounts) -> None:
    """The key stops working at once."""
    accounts.keys.revoke(key, accounts.tenants.get(tenant))


def _shown(tenant: tenants.Tenant) -> Tenant:
    return Tenant(**tenant._asdict() | {"limits": Limits(**tenant.limits._asdict())})
