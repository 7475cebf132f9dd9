"""Sending subproblems to Celery workers, and sending them again when a worker dies."""

import base64
import math
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import redis
from celery import Celery
from celery.exceptions import OperationalError

from likewise.v1.subproblem_pb2 import SubproblemOutcome
from likewise_common.errors import UnavailableError
from likewise_solver.budget import Budget
from likewise_solver.runners import broker
from likewise_solver.runners.base import MAX_ATTEMPTS, CrashError, Outcome, Runner, Task

_CHECK_EVERY_S = 0.25
# Redis ends a blocking wait up to a tenth of a second late, so near a deadline we poll instead.
_BLOCK_S = 0.1


class RemoteRunner(Runner):
    def __init__(self, url: str) -> None:
        self._app, self._redis = broker.connect(url)

    def close(self) -> None:
        self._app.close()
        self._redis.close()

    def run(self, tasks: Sequence[Task], budget: Budget) -> list[Outcome]:
        batch = _Batch(self._app, self._redis, budget)
        try:
            return batch.run(tasks)
        except (redis.RedisError, OperationalError) as error:
            raise UnavailableError(
                f"The broker cannot be used ({type(error).__name__}). Check Redis and LIKEWISE_BROKER_URL."
            ) from None


@dataclass
class _Job:
    payload: bytes
    number: int = 0  # of its latest sending
    attempts: int = 0
    seen: float = 0  # when it was last known to be queued or running
    outcome: Outcome | None = None


class _Batch:
    def __init__(self, app: Celery, connection: redis.Redis, budget: Budget) -> None:
        self.id = secrets.token_hex(12)
        self._app = app
        self._redis: Any = connection  # its annotations cannot tell the blocking client from the async one
        self._budget = budget
        self._by_number: dict[int, _Job] = {}

    def run(self, tasks: Sequence[Task]) -> list[Outcome]:
        self._check_workers()
        self._redis.set(broker.wanted(self.id), 1, px=max(1, math.floor(1000 * self._budget.seconds)))
        try:
            return self._collect(tasks)
        finally:
            self._redis.delete(broker.wanted(self.id), broker.replies(self.id))

    def _collect(self, tasks: Sequence[Task]) -> list[Outcome]:
        jobs = []
        for task in tasks:
            jobs.append(job := _Job(task.payload() if self._budget.seconds else b""))
            self._send(job)
        checked = time.monotonic()
        while self._budget.seconds and (waiting := [job for job in jobs if job.outcome is None]):
            if not self._receive() and time.monotonic() - checked > _CHECK_EVERY_S:
                self._check_workers()
                self._send_lost(waiting)
                checked = time.monotonic()
        return [job.outcome or Outcome() for job in jobs]

    def _check_workers(self) -> None:
        if not self._redis.exists(broker.ALIVE):
            raise UnavailableError("No solver worker is running. Start `likewise worker`, or use another strategy.")

    def _send(self, job: _Job) -> None:
        if job.attempts == MAX_ATTEMPTS:
            raise CrashError
        if self._budget.seconds:
            job.number, job.attempts, job.seen = self._redis.incr(broker.SENT), job.attempts + 1, time.monotonic()
            self._by_number[job.number] = job
            arguments = [self.id, job.number, base64.b64encode(job.payload).decode()]
            self._app.send_task(broker.TASK, arguments, argsrepr=f"({job.number})")

    def _receive(self) -> bool:
        key = broker.replies(self.id)
        if self._budget.seconds > 3 * _BLOCK_S:
            reply = (self._redis.blpop([key], _BLOCK_S) or (key, None))[1]
        elif (reply := self._redis.lpop(key)) is None:
            time.sleep(0.005)
        if reply is None:
            return False
        number, _, data = reply.partition(b":")
        job, outcome = self._by_number[int(number)], SubproblemOutcome.FromString(data)
        # A task is pure, so if it ran twice either answer will do.
        if not outcome.crashed:
            job.outcome = Outcome.of(outcome, len(job.payload))
        elif job.outcome is None and job.number == int(number):
            self._send(job)
        return True

    def _send_lost(self, jobs: Sequence[_Job]) -> None:
        """The queue is first in, first out: a task has left it if it is empty, or if that task's turn has passed."""
        leases = self._redis.mget([broker.lease(job.number) for job in jobs])
        started = self._redis.zscore(broker.STARTED, "number") or 0
        queue_is_empty = not self._redis.llen(broker.QUEUE)
        now = time.monotonic()
        for job, leased in zip(jobs, leases, strict=True):
            if leased or not (queue_is_empty or started >= job.number):
                job.seen = now
            elif now - job.seen > 2 * _CHECK_EVERY_S:
                self._send(job)
