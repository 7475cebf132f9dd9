"""A process that reads one source after another. A reply is three digits of status, then the content or a message."""

import gc
import resource
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection

from likewise.v1.ingest_pb2 import Source
from likewise_common.errors import LikewiseError
from likewise_ingest.readers import OUT_OF_MEMORY, READ
from likewise_ingest.reading import read
from likewise_ingest.refusal import Refusal


def main(seconds: int, memory: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the document
    with suppress(ValueError):  # a lower limit is in force already, or the system has none
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    gc.set_threshold(200_000)  # or a long file's many objects are searched for garbage again and again
    with Connection(sys.stdin.fileno()) as connection, suppress(EOFError):
        while True:
            source = Source.FromString(connection.recv_bytes())
            # The kernel ends the process, even inside a library's loop, and even if the parent has gone.
            signal.alarm(seconds)
            connection.send_bytes(b"%d%b" % _answer(source))
            signal.alarm(0)


def _answer(source: Source) -> tuple[int, bytes]:
    try:
        return READ, read(source).SerializeToString()
    except MemoryError:
        return OUT_OF_MEMORY, b""
    except LikewiseError as error:
        return error.http_status, str(error).encode()
    except Exception as error:
        failure = Refusal(f"could not be read ({type(error).__name__}). It may be damaged: export it again.")
        return failure.error.http_status, str(failure.of(source.name)).encode()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
