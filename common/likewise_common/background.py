"""Work that repeats for as long as a service runs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from likewise_common.errors import UnavailableError
from likewise_common.logs import log_failure


@contextmanager
def repeating(task: Callable[[], None], every_s: float) -> Iterator[None]:
    """Run `task` now and then at intervals, until the block ends."""
    stopping = threading.Event()

    def loop() -> None:
        while not stopping.is_set():
            try:
                task()
            except UnavailableError:
                pass  # the next turn tries again
            except Exception as error:
                log_failure("Background work", error)
            stopping.wait(every_s)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(timeout=5)
