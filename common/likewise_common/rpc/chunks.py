"""Messages of any size as a stream of small ones."""

from collections.abc import Iterable, Iterator

from likewise.v1.types_pb2 import Chunk

CHUNK_BYTES = 2**20


def split(message: bytes) -> Iterator[Chunk]:
    for start in range(0, len(message) or 1, CHUNK_BYTES):
        end = start + CHUNK_BYTES
        yield Chunk(data=message[start:end], last=end >= len(message))


def split_each(messages: Iterable[bytes]) -> Iterator[Chunk]:
    """Small ones go together, since a stream's cost is by the chunk."""
    small, size = list[bytes](), 0
    for message in messages:
        if small and size + len(message) > CHUNK_BYTES:
            yield Chunk(whole=small)
            small, size = [], 0
        if len(message) > CHUNK_BYTES:
            yield from split(message)
        else:
            small.append(message)
            size += len(message)
    if small:
        yield Chunk(whole=small)


def join(chunks: Iterable[Chunk]) -> Iterator[bytes]:
    parts = []
    for chunk in chunks:
        yield from chunk.whole
        parts.append(chunk.data)
        if chunk.last:
            yield b"".join(parts)
            parts = []
