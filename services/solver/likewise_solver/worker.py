"""A Celery worker, which solves one subproblem at a time."""

import base64
import threading
import time
from contextlib import closing, suppress
from typing import Any

import redis

from likewise_common.background import repeating
from likewise_common.errors import InvalidError
from likewise_common.settings import Settings
from likewise_solver.budget import Budget
from likewise_solver.runners import broker
from likewise_solver.runners.local import LocalRunner

RENEW_EVERY_S = 0.2
_REPLY_KEPT_S = 60


def run(settings: Settings) -> None:
    """Work until SIGINT or SIGTERM. The solving is done in a child, whose crash or overrun this process survives."""
    if settings.broker_url is None:
        raise InvalidError("A worker needs a broker. Set LIKEWISE_BROKER_URL, as in redis://127.0.0.1:6379/0.")
    app, connection = broker.connect(settings.broker_url.get_secret_value())
    with closing(LocalRunner()) as runner:
        runner.warm_up()
        worker = _Worker(connection, runner)

        def solve(batch: str, number: int, payload: str) -> None:  # Celery cannot make a task of a bound method
            worker.solve(batch, number, payload)

        app.task(solve, name=broker.TASK)
        with repeating(worker.renew, RENEW_EVERY_S):
            app.Worker(pool="solo", concurrency=1, quiet=True, without_heartbeat=True, loglevel="WARNING").start()


class _Worker:
    def __init__(self, connection: redis.Redis, runner: LocalRunner) -> None:
        self._redis: Any = connection  # its annotations cannot tell the blocking client from the async one
        self._runner = runner
        self._current: tuple[str, int, threading.Event] | None = None

    def solve(self, batch: str, number: int, payload: str) -> None:
        start = self._redis.pipeline().pttl(broker.wanted(batch)).set(broker.lease(number), 1, px=broker.LEASE_MS)
        left_ms = start.zadd(broker.STARTED, {"number": number}, gt=True).execute()[0]
        if left_ms <= 0:
            return  # cancelled, or past its deadline
        cancelled = threading.Event()
        self._current = (batch, number, cancelled)
        try:
            budget = Budget(time.monotonic() + left_ms / 1000, is_cancelled=cancelled.is_set)
            outcome = self._runner.attempt(base64.b64decode(payload), budget)
        finally:
            self._current = None
        if outcome:
            key = broker.replies(batch)
            reply = b"%d:%b" % (number, outcome.SerializeToString())
            self._redis.pipeline().rpush(key, reply).expire(key, _REPLY_KEPT_S).execute()

    def renew(self) -> None:
        with suppress(redis.RedisError):  # Celery reports it, and connects again
            self._redis.set(broker.ALIVE, 1, px=broker.LEASE_MS)
            if current := self._current:
                batch, number, cancelled = current
                self._redis.set(broker.lease(number), 1, px=broker.LEASE_MS)
                if not self._redis.exists(broker.wanted(batch)):
                    cancelled.set()
