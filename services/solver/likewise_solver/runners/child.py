"""A process that solves one subproblem after another, read from standard input."""

import os
import queue
import struct
import sys
import threading
from typing import IO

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


def main() -> None:
    from likewise_solver.engine import solve_subproblem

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
    while True:
        send(replies, solve_subproblem(*tasks.get()))


if __name__ == "__main__":
    main()
