"""Messages of any size as a stream of small ones."""

import sys
from collections.abc import Iterable, Iterator

from likewise.v1.types_pb2 import Chunk
from likewise_common.platform.batches import batched

CHUNK_BYTES = 2**20


def split(message: bytes) -> Iterator[Chunk]:
    for start in range(0, len(message) or 1, CHUNK_BYTES):
        end = start + CHUNK_BYTES
        yield Chunk(data=message[start:end], last=end >= len(message))


def split_each(messages: Iterable[bytes]) -> Iterator[Chunk]:
    """Small ones go together, since a stream's cost is by the chunk."""
    for batch in batched(messages, sys.maxsize, CHUNK_BYTES, len):
        yield from split(batch[0]) if len(batch[0]) > CHUNK_BYTES else [Chunk(whole=batch)]


def join(chunks: Iterable[Chunk]) -> Iterator[bytes]:
    parts = []
    for chunk in chunks:
        yield from chunk.whole
        parts.append(chunk.data)
        if chunk.last:
            yield b"".join(parts)
            parts = []
