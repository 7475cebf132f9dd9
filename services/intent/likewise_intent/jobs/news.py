"""Waiting for a job to change."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar
from weakref import WeakValueDictionary

from likewise.v1.jobs_pb2 import JobRef
from likewise_common.rpc.call import is_cancelled
from likewise_common.time_limit import TimeLimit

# Nobody tells this replica what the others have done.
LOOK_EVERY_S = 0.5

Seen = TypeVar("Seen")


class News:
    def __init__(self) -> None:
        self._next = WeakValueDictionary[tuple[str, str], threading.Event]()  # for as long as someone waits
        self._lock = threading.Lock()

    def tell(self, job: JobRef) -> None:
        with self._lock:
            if event := self._next.pop(_key(job), None):
                event.set()

    def wait(self, job: JobRef, seconds: float, look: Callable[[], Seen], is_new: Callable[[Seen, Seen], bool]) -> Seen:
        """What `look` gives once `is_new` says so, of the first look and the latest, or once the time is over."""
        limit, first = TimeLimit(time.monotonic() + seconds, is_cancelled=is_cancelled), None
        while True:
            with self._lock:  # before the look, so that no news can fall between the two
                told = self._next.setdefault(_key(job), threading.Event())
            latest = look()
            first = latest if first is None else first
            if is_new(first, latest) or not limit.seconds:
                return latest
            told.wait(min(LOOK_EVERY_S, limit.seconds))


def _key(job: JobRef) -> tuple[str, str]:
    return job.collection.tenant, job.id
