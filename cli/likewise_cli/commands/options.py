"""What several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from likewise_common.settings import Settings

DataDir = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where data is kept. [default: the user's data folder]")
]
CacheDir = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where analysis is kept for the next run. [default: the user's cache folder]"),
]
Query = Annotated[str | None, typer.Option(metavar="TEXT", help="What the summaries should be about.")]
MaxWords = Annotated[int | None, typer.Option(metavar="N", min=1, help="Most words in a summary.")]
MaxSentences = Annotated[int | None, typer.Option(metavar="N", min=1, help="Most sentences in a summary.")]
Compress = Annotated[bool, typer.Option("--compress", help="Shorten the chosen sentences.")]
Host = Annotated[str, typer.Option(help="The address to listen on.")]
MetricsPort = Annotated[
    int | None, typer.Option(min=1, max=65535, help="Serve /metrics, /healthz and /readyz on this port, without TLS.")
]


def given(**options: object) -> dict[str, Any]:
    """Without those that were left out."""
    return {name: value for name, value in options.items() if value is not None and value is not False}


def settings_for(data_dir: Path | None) -> "Settings":
    """A data folder named on the command line outranks a database named in the environment."""
    from pydantic import ValidationError

    from likewise_common.errors import InvalidError
    from likewise_common.settings import Settings

    try:
        return Settings(data_dir=data_dir, database_url=None) if data_dir else Settings()
    except ValidationError as error:
        first = error.errors()[0]
        place = f"LIKEWISE_{str(first['loc'][0]).upper()}: " if first["loc"] else ""
        raise InvalidError(f"{place}{first['msg'].removeprefix('Value error, ')}.") from None
