"""`likewise tenants`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from likewise_cli.commands.options import DataDir, settings_for

if TYPE_CHECKING:
    from likewise_gateway.tenants import Tenant

app = typer.Typer(help="Manage tenants. `likewise keys create` makes one.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME")]
Limit = Annotated[int | None, typer.Option(metavar="N", min=0, max=2**31 - 1, help="0 goes back to the default.")]


@app.command("list")
def list_tenants(data_dir: DataDir = None) -> None:
    """Print each tenant's id, name and limits."""
    from likewise_gateway.keys import open_keys

    with open_keys(settings_for(data_dir), may_start=False) as keys:
        for tenant in keys.tenants.by_name():
            _show(tenant)


@app.command("limit")
def limit_tenant(
    name: Name,
    requests_per_minute: Limit = None,
    storage_mb: Limit = None,
    concurrent_solves: Limit = None,
    data_dir: DataDir = None,
) -> None:
    """Give a tenant limits of its own, from its next request on."""
    from likewise_gateway.keys import open_keys

    given = {
        "requests_per_minute": requests_per_minute,
        "storage_mb": storage_mb,
        "concurrent_solves": concurrent_solves,
    }
    with open_keys(settings_for(data_dir), may_start=False) as keys:
        _show(keys.tenants.set_limits(name, {limit: n or None for limit, n in given.items() if n is not None}))


@app.command("delete")
def delete_tenant(
    name: Name,
    yes: Annotated[bool, typer.Option("--yes", help="Confirm that its data is to go for good.")] = False,
    data_dir: DataDir = None,
) -> None:
    """Delete a tenant, with its keys and all its data."""
    from likewise_common.errors import InvalidError, quoted
    from likewise_gateway.accounts import SWEEP_EVERY_S
    from likewise_gateway.keys import open_keys

    with open_keys(settings_for(data_dir), may_start=False) as keys:
        keys.tenants.get(name)
        if not yes:
            raise InvalidError(f"This deletes every collection of {quoted(name)} for good. Add --yes to go ahead.")
        keys.tenants.delete(name)
    print(
        f"Its keys no longer work. The server deletes its data within {SWEEP_EVERY_S} s, or when it next starts.",
        file=sys.stderr,
    )


def _show(tenant: "Tenant") -> None:
    print(tenant.id, tenant.name, *(f"{limit}={n}" for limit, n in tenant.limits._asdict().items()), sep="\t")
