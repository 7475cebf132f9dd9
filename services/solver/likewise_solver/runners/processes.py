"""A pool of local processes. Unlike the standard library's, it can end a task that is running, and pickles nothing."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from likewise_solver.budget import Budget
from likewise_solver.runners import child
from likewise_solver.runners.base import seconds_for_scip
from likewise_solver.runners.turns import Turns
from likewise_solver.runners.watching import Item, OverError, Result, side_by_side

CORES = os.cpu_count() or 1

# One try at a task: its reply, or None if the process died.
Attempt = Callable[[bytes], bytes | None]


class _Process:
    def __init__(self, kind: str) -> None:
        self._ready = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", child.__name__, kind],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            process_group=0,  # Ctrl-C is for the parent to handle
        )

    def ask(self, payload: bytes, budget: Budget) -> bytes | None:
        """None if the process died or was killed."""
        assert self._process.stdin
        assert self._process.stdout
        try:
            if not self._ready:
                child.receive(self._process.stdout)
                self._ready = True
            child.send(self._process.stdin, payload, seconds_for_scip(budget))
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


class Processes:
    def __init__(self, kind: str, turns: Turns) -> None:
        """`kind` is one of those in `child`."""
        self._kind = kind
        self._turns = turns
        self._idle: list[_Process] = []
        self._lock = threading.Lock()
        self.is_closed = False

    def warm_up(self) -> None:
        """Start a process now, so that the first task need not wait for its imports."""
        self._give_back(_Process(self._kind))

    def close(self) -> None:
        with self._lock:
            self.is_closed = True
            while self._idle:
                self._idle.pop().close()

    def watch(
        self, work: Callable[[Item, Attempt], Result], items: Sequence[Item], budget: Budget
    ) -> list[Result | None]:
        """Do the work on each item. When the budget ends, kill the processes that are still at it."""
        busy: set[_Process] = set()
        try:
            return side_by_side(
                lambda item, own: work(item, lambda payload: self._attempt(payload, own, busy)),
                items,
                replace(budget, is_cancelled=lambda: self.is_closed or budget.is_cancelled()),
                CORES,
            )
        finally:
            with self._lock:
                while busy:
                    busy.pop().kill()

    def _attempt(self, payload: bytes, budget: Budget, busy: set[_Process]) -> bytes | None:
        with self._turns.place(budget):
            with self._lock:
                if budget.seconds == 0:
                    raise OverError
                while self._idle and self._idle[-1].has_ended:  # that is no crash of this task's making
                    self._idle.pop().close()
                process = self._idle.pop() if self._idle else _Process(self._kind)
                busy.add(process)
            reply = process.ask(payload, budget)
            with self._lock:
                alive = reply is not None and process in busy
                busy.discard(process)
            self._give_back(process) if alive else process.close()
            return reply

    def _give_back(self, process: _Process) -> None:
        with self._lock:
            if not self.is_closed and len(self._idle) < CORES:
                self._idle.append(process)
                return
        process.close()
