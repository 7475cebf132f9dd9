"""Work in threads that never keep the process from ending."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from typing import TypeVar

from likewise_common.errors import UnavailableError
from likewise_common.platform.logs import log_failure

Item = TypeVar("Item")
Result = TypeVar("Result")


@contextmanager
def repeating(step: Callable[[], object], every_s: float, first_after_s: float = 0) -> Iterator[None]:
    """Run `step` in a thread, at intervals, until the block ends."""
    stopping = threading.Event()

    def loop() -> None:
        stopping.wait(first_after_s)
        while not stopping.is_set():
            try:
                step()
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


def started(work: Callable[[], Result]) -> Future[Result]:
    future = Future[Result]()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
    return future


def ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[tuple[Item, Future[Result]]]:
    """Each item with its work, in order. Two are under way, so that one can run while another waits."""
    under_way = deque[tuple[Item, Future[Result]]]()
    for item in items:
        under_way.append((item, started(partial(work, item))))
        if len(under_way) == 2:
            yield under_way.popleft()
    yield from under_way
