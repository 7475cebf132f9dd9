"""`likewise keys`."""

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
    from likewise_gateway.keys import open_keys

    with open_keys(settings_for(data_dir)) as keys:
        print(keys.create(tenant))


@app.command("list")
def list_keys(data_dir: DataDir = None) -> None:
    """Print each created key's id, tenant and date."""
    from likewise_gateway.keys import open_keys

    with open_keys(settings_for(data_dir)) as keys:
        for record in keys.records():
            print(*record, sep="\t")


@app.command("revoke")
def revoke_key(
    id_: Annotated[str, typer.Argument(metavar="ID", help="As `keys list` shows it.")], data_dir: DataDir = None
) -> None:
    """Make a key stop working, at once."""
    from likewise_gateway.keys import open_keys

    with open_keys(settings_for(data_dir)) as keys:
        keys.revoke(id_)
