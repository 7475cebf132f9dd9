"""`likewise keys`."""

import sys
from typing import Annotated

import typer

from likewise_cli.commands.options import DataDir, settings_for

app = typer.Typer(help="Manage API keys.", no_args_is_help=True)


@app.command("create")
def create_key(
    tenant: Annotated[str, typer.Option(metavar="NAME", help="Whose data the key opens. A new name starts empty.")],
    data_dir: DataDir = None,
) -> None:
    """Print a new key. Only its hash is kept."""
    from likewise_gateway.keys import has_data, open_keys

    settings = settings_for(data_dir)
    is_new = not has_data(settings)
    with open_keys(settings) as keys:
        print(keys.create(tenant))
    if is_new:
        print(f"{settings.data_dir} is a new data folder. The key opens only a server that uses it.", file=sys.stderr)


@app.command("list")
def list_keys(
    tenant: Annotated[str | None, typer.Option(metavar="NAME", help="Only this tenant's.")] = None,
    data_dir: DataDir = None,
) -> None:
    """Print each created key's id, tenant and date."""
    from likewise_gateway.keys import open_keys

    with open_keys(settings_for(data_dir), may_start=False) as keys:
        for record in keys.records(keys.tenants.get(tenant) if tenant else None):
            print(*record, sep="\t")


@app.command("revoke")
def revoke_key(
    id_: Annotated[str, typer.Argument(metavar="ID", help="As `keys list` shows it.")], data_dir: DataDir = None
) -> None:
    """Make a key stop working, at once."""
    from likewise_gateway.keys import open_keys

    with open_keys(settings_for(data_dir), may_start=False) as keys:
        keys.revoke(id_)
