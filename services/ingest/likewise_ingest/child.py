"""The functions that ingest's child processes run."""

import gc

from likewise.v1.ingest_pb2 import Source
from likewise_common.errors import LikewiseError
from likewise_common.processes.child import retire
from likewise_ingest.reading import read
from likewise_ingest.refusal import Refusal

# A process keeps the memory that it once needed, so one that has been given this much is not used again.
_LARGE_BYTES = 4 * 2**20

gc.set_threshold(200_000)  # or a long file's many objects are searched for garbage again and again


def read_source(payload: bytes, _seconds: float) -> bytes:
    source, content = Source.FromString(payload), b""
    try:
        content = read(source).SerializeToString()
    except (LikewiseError, MemoryError):
        raise
    except Exception as error:
        refusal = Refusal(f"could not be read ({type(error).__name__}). It may be damaged: export it again.")
        raise refusal.of(source.name) from None
    finally:
        if len(payload) + len(content) >= _LARGE_BYTES:
            retire()
    return content
