"""A Celery worker, which does one task at a time: a subproblem, or when none is waiting, a batch of a job's solves."""

import base64
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from typing import Any

import redis

from likewise.v1.solver_pb2 import Batch
from likewise_common.background import repeating
from likewise_common.errors import InvalidError
from likewise_common.observing import observed
from likewise_common.settings import Settings
from likewise_solver.budget import Budget
from likewise_solver.runners import broker
from likewise_solver.runners.batches import LocalBatches
from likewise_solver.runners.local import LocalRunner
from likewise_solver.runners.watching import OverError

RENEW_EVERY_S = 0.2
# A job's solve that has taken this long is dropped for a subproblem that waits. A shorter one is cheaper to finish.
_INTERRUPT_AFTER_S = 0.5
_REPLY_KEPT_S = 60


def run(settings: Settings) -> None:
    """Work until SIGINT or SIGTERM. The solving is done in a child, whose crash or overrun this process survives."""
    if settings.broker_url is None:
        raise InvalidError("A worker needs a broker. Set LIKEWISE_BROKER_URL, as in redis://127.0.0.1:6379/0.")
    app, connection = broker.connect(settings.broker_url.get_secret_value())
    with closing(LocalRunner()) as runner, closing(LocalBatches()) as batches:
        runner.warm_up()
        worker = _Worker(connection, runner, batches)

        # Celery cannot make a task of a bound method.
        def solve_subproblem(task: str, number: int, payload: str, headers: dict[str, str]) -> None:
            with observed("solve_subproblem", headers):
                worker.solve_subproblem(_Task(broker.QUEUE, task, number), base64.b64decode(payload))

        def solve_batch(task: str, number: int, payload: str, headers: dict[str, str], gives_way: bool) -> None:
            with observed("solve_batch", headers):
                worker.solve_batch(_Task(broker.JOB_QUEUE, task, number, gives_way), base64.b64decode(payload))

        app.task(solve_subproblem, name=broker.TASKS[broker.QUEUE])
        app.task(solve_batch, name=broker.TASKS[broker.JOB_QUEUE])
        with repeating(worker.renew, RENEW_EVERY_S):
            app.Worker(pool="solo", concurrency=1, quiet=True, without_heartbeat=True, loglevel="WARNING").start()


@dataclass
class _Task:
    queue: str
    id: str
    number: int
    gives_way: bool = False
    solving_since: float = field(default_factory=time.monotonic)
    stopped: threading.Event = field(default_factory=threading.Event)


class _Worker:
    def __init__(self, connection: redis.Redis, runner: LocalRunner, batches: LocalBatches) -> None:
        self._redis: Any = connection  # its annotations cannot tell the blocking client from the async one
        self._runner = runner
        self._batches = batches
        self._name = secrets.token_hex(8)
        self._current: _Task | None = None

    def solve_subproblem(self, task: _Task, payload: bytes) -> None:
        self._do(task, lambda budget: self._runner.attempt(payload, budget))

    def solve_batch(self, task: _Task, payload: bytes) -> None:
        def may_go_on() -> bool:
            task.solving_since = time.monotonic()
            return not self._redis.llen(broker.QUEUE)

        calls = Batch.FromString(payload).calls
        self._do(task, lambda budget: self._batches.answer(calls, budget, may_go_on).SerializeToString())

    def renew(self) -> None:
        with suppress(redis.RedisError):  # Celery reports it, and connects again
            seconds, microseconds = self._redis.time()  # Redis's clock, since workers' own may differ
            now_ms = 1000 * seconds + microseconds // 1000
            alive = self._redis.pipeline().zadd(broker.ALIVE, {self._name: now_ms})
            alive.zremrangebyscore(broker.ALIVE, 0, now_ms - broker.LEASE_MS)
            alive.pexpire(broker.ALIVE, broker.LEASE_MS).execute()
            if task := self._current:
                asked = self._redis.pipeline().set(broker.lease(task.number), 1, px=broker.LEASE_MS)
                _, is_wanted, waiting = asked.exists(broker.wanted(task.id)).llen(broker.QUEUE).execute()
                is_long = time.monotonic() - task.solving_since > _INTERRUPT_AFTER_S
                if not is_wanted or (task.gives_way and waiting and is_long):
                    task.stopped.set()

    def _do(self, task: _Task, work: Callable[[Budget], bytes | None]) -> None:
        with suppress(redis.RedisError, OverError):  # the solver notices, and sends it again if it is still wanted
            start = self._redis.pipeline().pttl(broker.wanted(task.id))
            start.set(broker.lease(task.number), 1, px=broker.LEASE_MS)
            left_ms = start.zadd(broker.STARTED, {task.queue: task.number}, gt=True).execute()[0]
            if left_ms <= 0:
                return  # cancelled, or past its deadline
            self._current = task
            try:
                reply = work(Budget(time.monotonic() + left_ms / 1000, is_cancelled=task.stopped.is_set))
            finally:
                self._current = None
            if reply is not None:
                key = broker.replies(task.id)
                self._redis.pipeline().rpush(key, reply).expire(key, _REPLY_KEPT_S).execute()
