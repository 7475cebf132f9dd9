"""A process that does one task after another, read from standard input. Its argument says of which kind."""

import os
import queue
import struct
import sys
import threading
from collections.abc import Callable
from typing import IO

SUBPROBLEMS = "subproblems"
CALLS = "calls"  # of a batch

_HEADER = struct.Struct("<dQ")  # seconds allowed, and the length of what follows


def send(pipe: IO[bytes], data: bytes, seconds: float = 0) -> None:
    pipe.write(_HEADER.pack(seconds, len(data)))
    pipe.write(data)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[bytes, float]:
    if len(header := pipe.read(_HEADER.size)) == _HEADER.size:
        seconds, size = _HEADER.unpack(header)
        if len(data := pipe.read(size)) == size:
            return data, seconds
    raise EOFError


def _work(kind: str) -> tuple[Callable[[bytes, float], bytes], Callable[[], bool]]:
    """What does a task, and what says that one has left a solve running."""
    if kind == SUBPROBLEMS:
        from likewise_solver.engine import solve_subproblem

        return solve_subproblem, lambda: False
    from likewise_solver.answering import Answerer
    from likewise_solver.runners.inline import InlineRunner

    runner = InlineRunner()
    answerer = Answerer(runner, runner, cache_mb=0)
    return lambda payload, _: answerer.answer(payload), lambda: bool(runner.running)


def main(kind: str) -> None:
    do, has_overrun = _work(kind)
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # what SCIP prints must not be taken for a reply
    tasks: queue.SimpleQueue[tuple[bytes, float]] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(receive(sys.stdin.buffer))
        finally:
            os._exit(0)  # the parent has gone, even if it was killed in the middle of a solve

    threading.Thread(target=listen, daemon=True).start()
    send(replies, b"")  # ready
    while not has_overrun():
        send(replies, do(*tasks.get()))
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
