"""`likewise worker`."""

from likewise_cli.commands.options import settings_for


def worker() -> None:
    """Solve SketchRefine's subproblems from the Redis at LIKEWISE_BROKER_URL, one at a time. Run one per core."""
    from likewise_solver.worker import run

    run(settings_for(None))
