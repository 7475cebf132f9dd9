"""Messages of any size as a stream of small ones."""

from collections.abc import Iterable, Iterator

from likewise.v1.types_pb2 import Chunk

CHUNK_BYTES = 2**20


def split(message: bytes) -> Iterator[Chunk]:
    for start in range(0, len(message) or 1, CHUNK_BYTES):
        end = start + CHUNK_BYTES
        yield Chunk(data=message[start:end], last=end >= len(message))


def join(chunks: Iterable[Chunk]) -> Iterator[bytes]:
    parts = []
    for chunk in chunks:
        parts.append(chunk.data)
        if chunk.last:
            yield b"".join(parts)
            parts = []
