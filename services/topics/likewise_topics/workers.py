"""Threads that run each task once, those that a request waits for first."""

import itertools
import queue
import threading
import time
from collections.abc import Callable, Hashable
from concurrent import futures
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from cachetools import TTLCache

from likewise_common.errors import INTERNAL_MESSAGE, LikewiseError, UnavailableError
from likewise_common.logs import log_failure
from likewise_common.rpc.call import is_cancelled

# A failure is reported for this long before its task may run again.
RETRY_AFTER_S = 10

_Queue = queue.PriorityQueue[tuple[int, int, Hashable]]  # priority, order of arrival, and a task's key


class Priority(IntEnum):
    AWAITED = 0
    PLANNING = 1
    BACKGROUND = 2


@dataclass
class Task:
    run: Callable[["Task"], Any]
    priority: Priority
    future: futures.Future[Any] = field(default_factory=futures.Future)
    sentences_done: int = 0

    @property
    def failure(self) -> BaseException | None:
        return self.future.exception() if self.future.done() else None


class Workers:
    """A task must never wait for another: all the threads might be doing the same.

    Awaited tasks have threads of their own too, so that they never queue behind long documents in the background.
    """

    def __init__(self, count: int) -> None:
        self._any, self._awaited = _Queue(), _Queue()
        self._order = itertools.count()
        self._lock = threading.Lock()
        self._tasks: dict[Hashable, Task] = {}
        self._failed: TTLCache[Hashable, Task] = TTLCache(100_000, RETRY_AFTER_S)
        self._stopping = False
        # Daemons, because a stalled download cannot be interrupted and must not keep the process alive.
        self._threads = [
            threading.Thread(target=self._work, args=[keys], daemon=True) for keys in [self._any, self._awaited] * count
        ]
        for thread in self._threads:
            thread.start()

    def submit(self, key: Hashable, run: Callable[[Task], Any], priority: Priority) -> Task:
        """Queue a task, unless one with this key is waiting, running or has just failed."""
        with self._lock:
            task = self._failed.get(key) or self._tasks.get(key)
            if task is None or priority < task.priority:
                task = task or self._tasks.setdefault(key, Task(run, priority))
                task.priority = priority
                for keys in (self._any, self._awaited) if priority == Priority.AWAITED else (self._any,):
                    keys.put((priority, next(self._order), key))
            return task

    def wait(self, task: Task) -> Any:
        while not futures.wait([task.future], timeout=0.1).done:
            self.check_running()
        return task.future.result()

    def check_running(self) -> None:
        """Long work calls this often, so that it ends soon after the service does, or after its caller has left."""
        if self._stopping or is_cancelled():
            raise UnavailableError("The server is stopping. Try again once it is back.")

    def close(self) -> None:
        self._stopping = True
        for keys in [self._any, self._awaited] * len(self._threads):
            keys.put((-1, next(self._order), None))
        deadline = time.monotonic() + 5
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _work(self, keys: _Queue) -> None:
        while (key := keys.get()[2]) is not None:
            with self._lock:
                task = self._tasks.get(key)
                if task is None or task.future.running():
                    continue  # it was queued more than once
                task.future.set_running_or_notify_cancel()
            result, failure = None, None
            try:
                result = task.run(task)
            except LikewiseError as error:
                failure = type(error)(*error.args)  # without the frames, which hold the document
            except Exception as error:
                log_failure("Analysis", error)
                failure = LikewiseError(INTERNAL_MESSAGE)
            with self._lock:
                del self._tasks[key]
                if failure:
                    self._failed[key] = task
                    task.future.set_exception(failure)
                else:
                    task.future.set_result(result)
