"""Sending subproblems and batches to Celery workers, and sending them again when a worker dies."""

import base64
import math
import secrets
import threading
import time
from collections.abc import Sequence
from typing import Any

import redis
from celery.exceptions import OperationalError

from likewise.v1.solver_pb2 import Batch, BatchResponse
from likewise_common.errors import UnavailableError
from likewise_common.observing import onward_headers
from likewise_solver.budget import Budget
from likewise_solver.runners import broker
from likewise_solver.runners.base import MAX_ATTEMPTS, Outcome, Runner, Task, solved
from likewise_solver.runners.batches import CRASHED
from likewise_solver.runners.turns import Turns
from likewise_solver.runners.watching import OverError, side_by_side

# A queue is first in, first out, so a tenant may have only this many tasks out for each worker. The rest wait here.
TASKS_PER_WORKER = 3
_CHECK_EVERY_S = 0.25
_MAX_THREADS = 64


class RemoteRunner(Runner):
    def __init__(self, url: str) -> None:
        self._app, connection = broker.connect(url)
        self._redis: Any = connection  # its annotations cannot tell the blocking client from the async one
        self._workers = 1
        self._turns = {name: Turns(lambda own, _: own < TASKS_PER_WORKER * self._workers) for name in broker.TASKS}
        self._sending = threading.Lock()

    def close(self) -> None:
        self._app.close()
        self._redis.close()

    def waiting(self, queue: str) -> int:
        return int(self._redis.llen(queue)) + self._turns[queue].waiting()

    def run(self, tasks: Sequence[Task], budget: Budget) -> list[Outcome]:
        def solve(task: Task, own: Budget) -> Outcome:
            return solved(task, lambda payload: self._ask(broker.QUEUE, payload, own))

        return [outcome or Outcome() for outcome in side_by_side(solve, tasks, budget, _MAX_THREADS)]

    def answer(self, calls: Sequence[Batch.Call], budget: Budget) -> BatchResponse:
        """The first call's answer, or the first few's."""
        losses = interruptions = 0
        while losses <= MAX_ATTEMPTS:
            # After a loss the first goes alone, so that if it is the one that kills workers, only it is blamed.
            payload = Batch(calls=calls[:1] if losses else calls).SerializeToString()
            reply = self._ask(broker.JOB_QUEUE, payload, budget, gives_way=interruptions < MAX_ATTEMPTS)
            if reply:
                return BatchResponse.FromString(reply)
            losses, interruptions = losses + (reply is None), interruptions + (reply is not None)
        return BatchResponse(answers=[CRASHED])

    def _ask(self, queue: str, payload: bytes, budget: Budget, **options: bool) -> bytes | None:
        """A worker's reply, or None if the task was lost."""
        task = secrets.token_hex(12)
        try:
            with self._turns[queue].place(budget):
                self._count_workers()
                self._redis.set(broker.wanted(task), 1, px=max(1, math.floor(1000 * budget.seconds)))
                text = base64.b64encode(payload).decode()
                with self._sending:  # so that tasks stand in the queue in the order of their numbers
                    number = self._redis.incr(broker.SENT)
                    arguments = [task, number, text, onward_headers()]
                    self._app.send_task(
                        broker.TASKS[queue], arguments, options, queue=queue, argsrepr=f"({number})", kwargsrepr=""
                    )
                try:
                    return self._reply(queue, task, number, budget)
                finally:
                    self._redis.delete(broker.wanted(task), broker.replies(task))
        except (redis.RedisError, OperationalError) as error:
            raise UnavailableError(
                f"The broker cannot be used ({type(error).__name__}). Check Redis and LIKEWISE_BROKER_URL."
            ) from None

    def _reply(self, queue: str, task: str, number: int, budget: Budget) -> bytes | None:
        seen = time.monotonic()  # when it was last known to be queued or running
        while budget.seconds:
            if popped := self._redis.blpop([broker.replies(task)], _CHECK_EVERY_S):
                return bytes(popped[1])
            self._count_workers()
            if self._is_under_way(queue, task, number):
                seen = time.monotonic()
            elif time.monotonic() - seen > 2 * _CHECK_EVERY_S and budget.seconds:
                return None
        raise OverError

    def _is_under_way(self, queue: str, task: str, number: int) -> bool:
        """A task has left its queue if that is empty, or if the task's turn has passed."""
        asked = self._redis.pipeline().exists(broker.wanted(task)).exists(broker.lease(number), broker.replies(task))
        is_wanted, is_taken, length, started = asked.llen(queue).zscore(broker.STARTED, queue).execute()
        return bool(is_wanted and (is_taken or (length and (started or 0) < number)))  # a restart forgets it is wanted

    def _count_workers(self) -> None:
        if not (count := self._redis.zcard(broker.ALIVE)):
            raise UnavailableError("No solver worker is running. Start `likewise worker`, or use another strategy.")
        self._workers = count
