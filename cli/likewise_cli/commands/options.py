"""What several commands take."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from likewise_common.settings import Settings

DataDir = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Where data is kept. [default: the user's data folder]")
]


def settings_for(data_dir: Path | None) -> "Settings":
    from likewise_common.settings import Settings

    return Settings(data_dir=data_dir) if data_dir else Settings()
