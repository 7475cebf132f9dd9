"""Warnings and progress bars, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from likewise_cli.formats import printable

# File names and pasted lines are users' text, not markup.
_console = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def warn(message: str, level: str = "warning") -> None:
    _console.print(f"{level}: {printable(message)}")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the share that is done. Off a terminal, only a finished bar is written."""
    columns = (TextColumn(f"{label:12}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    with Progress(*columns, console=_console, redirect_stdout=False) as progress:
        task = progress.add_task(label, total=1)
        try:
            yield lambda done: progress.update(task, completed=done)
        except BaseException:
            progress.remove_task(task)
            raise
        progress.update(task, completed=1)
