"""A pool of local processes. Unlike the standard library's, it can end a task that is running, and pickles nothing."""

import math
import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent import futures
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from likewise.v1.subproblem_pb2 import SubproblemOutcome
from likewise_solver.budget import Budget
from likewise_solver.runners import child
from likewise_solver.runners.base import MAX_ATTEMPTS, CrashError, Outcome, Runner, Task

CORES = os.cpu_count() or 1
_WATCH_EVERY_S = 0.02

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Process:
    def __init__(self) -> None:
        self._ready = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", child.__name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )

    def solve(self, payload: bytes, budget: Budget) -> bytes | None:
        """None if the process died or was killed."""
        assert self._process.stdin
        assert self._process.stdout
        try:
            if not self._ready:
                child.receive(self._process.stdout)
                self._ready = True
            # SCIP stops early enough to hand over its best solution; only if it overruns that margin is it killed.
            seconds = budget.seconds
            child.send(self._process.stdin, payload, seconds - min(seconds / 2, 0.05 + seconds / 20))
            return child.receive(self._process.stdout)[0]
        except (EOFError, OSError):
            return None

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:  # closes the pipes and waits
            pass


class LocalRunner(Runner):
    def __init__(self) -> None:
        self._idle: list[_Process] = []
        self._lock = threading.Lock()
        # More than the cores, so that a few long solves slow the short ones down but do not lock them out.
        self._slots = threading.Semaphore(4 * CORES)
        self._closed = False

    def warm_up(self) -> None:
        """Start a process now, so that the first task need not wait for its imports."""
        self._give_back(_Process())

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()

    def run(self, tasks: Sequence[Task], budget: Budget) -> list[Outcome]:
        def solve(task: Task, attempt: Callable[[bytes], SubproblemOutcome]) -> Outcome:
            payload = task.payload()
            for _ in range(MAX_ATTEMPTS):
                if not (outcome := attempt(payload)).crashed:
                    return Outcome.of(outcome, len(payload))
            raise CrashError

        return [outcome or Outcome() for outcome in self._watch(solve, tasks, budget)]

    def attempt(self, payload: bytes, budget: Budget) -> SubproblemOutcome | None:
        """One try at one subproblem. None if the budget ended first."""
        return self._watch(lambda data, attempt: attempt(data), [payload], budget)[0]

    def _watch(
        self,
        work: Callable[[Item, Callable[[bytes], SubproblemOutcome]], Result],
        items: Sequence[Item],
        budget: Budget,
    ) -> list[Result | None]:
        """Do the work in threads, which block on their processes, while this one watches the budget."""
        if budget.seconds == 0:
            return [None] * len(items)
        busy: set[_Process] = set()
        ended = threading.Event()
        own = replace(budget, is_cancelled=ended.is_set)
        threads = futures.ThreadPoolExecutor(CORES)
        try:
            jobs = [threads.submit(work, item, lambda payload: self._attempt(payload, own, busy)) for item in items]
            while budget.seconds > 0 and not self._closed:
                done, waiting = futures.wait(jobs, min(_WATCH_EVERY_S, budget.seconds), futures.FIRST_EXCEPTION)
                if not waiting or any(job.exception() for job in done):
                    break
            return [job.result() if job.done() else None for job in jobs]
        finally:
            with self._lock:
                ended.set()
                while busy:
                    busy.pop().kill()
            threads.shutdown(wait=False, cancel_futures=True)

    def _attempt(self, payload: bytes, budget: Budget, busy: set[_Process]) -> SubproblemOutcome:
        with self._slots:
            with self._lock:
                if budget.seconds == 0:
                    return SubproblemOutcome(bound=math.inf)
                while self._idle and self._idle[-1].has_ended:  # that is no crash of this task's making
                    self._idle.pop().close()
                process = self._idle.pop() if self._idle else _Process()
                busy.add(process)
            reply = process.solve(payload, budget)
            with self._lock:
                alive = reply is not None and process in busy
                busy.discard(process)
            self._give_back(process) if alive else process.close()
            return SubproblemOutcome(crashed=True) if reply is None else SubproblemOutcome.FromString(reply)

    def _give_back(self, process: _Process) -> None:
        with self._lock:
            if not self._closed and len(self._idle) < CORES:
                self._idle.append(process)
                return
        process.close()
