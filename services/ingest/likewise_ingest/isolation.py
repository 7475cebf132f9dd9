"""Reading in child processes, so that a file that hangs or crashes its reader costs one document and no more."""

from likewise.v1.ingest_pb2 import Content, Source
from likewise_common.cores import CORES
from likewise_common.processes.pool import DiedError, OutOfMemoryError, Pool, TooSlowError
from likewise_common.rpc.call import is_cancelled
from likewise_common.time_limit import TimeLimit
from likewise_ingest.refusal import Excess, Refusal

MAX_READ_S = 120
MAX_READ_BYTES = 2 * 2**30


class Isolation:
    def __init__(self, seconds: int = MAX_READ_S, memory: int = MAX_READ_BYTES) -> None:
        self._seconds, self._memory = seconds, memory
        self._pool = Pool("likewise_ingest.child", places=2 * CORES + 2, memory=memory)

    def close(self) -> None:
        self._pool.close()

    def read(self, source: Source, tenant: str = "") -> Content:
        """Sources that belong to no collection have no tenant, and take their turns as if they were one's."""
        try:
            return Content.FromString(self._call("read_source", source.SerializeToString(), tenant))
        except Refusal as refusal:
            raise refusal.of(source.name) from None

    def _call(self, function: str, payload: bytes, tenant: str) -> bytes:
        try:
            return self._pool.call(function, payload, tenant, TimeLimit(is_cancelled=is_cancelled), self._seconds)
        except OutOfMemoryError:
            raise Excess(f"takes over {self._memory // 2**20:,} MB of memory to read. Split it.") from None
        except TooSlowError:
            raise Excess(f"takes over {self._seconds} seconds to read. Split it.") from None
        except DiedError:
            raise Refusal("made its reader crash. It may be damaged or too complex: export it again.") from None
