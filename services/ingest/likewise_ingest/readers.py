"""Reading in child processes, where a hang, a crash or a hunger for memory costs one document and not the service."""

import os
import signal
import subprocess
import sys
import threading
from multiprocessing import Pipe

from likewise.v1.ingest_pb2 import Content, Source
from likewise_common.errors import BY_HTTP_STATUS, UnavailableError
from likewise_common.rpc.call import is_cancelled
from likewise_ingest.refusal import Excess, Refusal

MAX_READ_S = 120
MAX_READ_BYTES = 2 * 2**30
READ, OUT_OF_MEMORY = 200, 507  # a reply's status, if it is not that of an error

_CORES = os.cpu_count() or 1
# A process keeps the memory that it once needed, so one that has been given this much is not used again.
_LARGE_BYTES = 4 * 2**20
_STOPPING = "The server is stopping. Try again once it is back."


class Readers:
    def __init__(self, seconds: int = MAX_READ_S, memory: int = MAX_READ_BYTES) -> None:
        self._seconds, self._memory = seconds, memory
        self._idle: list[_Process] = []
        self._lock = threading.Lock()
        # More than the cores, so that a few long files slow the short ones down but do not lock them out.
        self._slots = threading.Semaphore(2 * _CORES + 2)
        self._closed = False

    def read(self, source: Source) -> Content:
        request = source.SerializeToString()
        with self._slots:
            process, reply = self._take(), None
            try:
                reply = self._ask(process, request)
            finally:
                self._release(process, reusable=reply is not None and len(request) + len(reply) < _LARGE_BYTES)
        status = int(reply[:3]) if reply else None
        if reply and status == READ:
            return Content.FromString(reply[3:])
        if reply and status in BY_HTTP_STATUS:
            raise BY_HTTP_STATUS[status](reply[3:].decode())
        if status == OUT_OF_MEMORY:
            raise Excess(f"takes over {self._memory // 2**20:,} MB of memory to read. Split it.").of(source.name)
        if process.child.returncode == -signal.SIGALRM:
            raise Excess(f"takes over {self._seconds} seconds to read. Split it.").of(source.name)
        raise Refusal("made its reader crash. It may be damaged or too complex: export it again.").of(source.name)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()

    def _ask(self, process: "_Process", request: bytes) -> bytes | None:
        """None if the process died."""
        try:
            process.connection.send_bytes(request)
            while not process.connection.poll(0.1):
                if self._closed or is_cancelled():
                    raise UnavailableError(_STOPPING)
            return process.connection.recv_bytes()
        except (EOFError, OSError):
            return None

    def _take(self) -> "_Process":
        with self._lock:
            while self._idle and self._idle[-1].child.poll() is not None:  # that is no crash of this file's making
                self._idle.pop().close()
            if self._idle:
                return self._idle.pop()
        return _Process(self._seconds, self._memory)

    def _release(self, process: "_Process", reusable: bool) -> None:
        with self._lock:
            if reusable and not self._closed and len(self._idle) < _CORES:
                self._idle.append(process)
                return
        process.close()


class _Process:
    def __init__(self, seconds: int, memory: int) -> None:
        self.connection, theirs = Pipe()
        with theirs:
            # It opens files from anyone, so it is given none of the service's keys.
            environment = {name: value for name, value in os.environ.items() if not name.startswith("LIKEWISE_")}
            self.child = subprocess.Popen(
                [sys.executable, "-P", "-m", "likewise_ingest.reader", str(seconds), str(memory)],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,  # libraries quote the document in their warnings
                env=environment | {"OPENBLAS_NUM_THREADS": "1"},
                process_group=0,  # Ctrl-C is for the parent to handle
            )

    def close(self) -> None:
        self.child.kill()
        self.child.wait()
        self.connection.close()
