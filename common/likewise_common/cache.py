"""A bounded cache that threads share."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from cachetools import LRUCache

Value = TypeVar("Value")


class Cache(Generic[Value]):
    """Holds the most recently used values up to a total size. Every key starts with a tenant."""

    def __init__(self, megabytes: int, size_in_bytes: Callable[[Value], int]) -> None:
        self._values: LRUCache[tuple[Hashable, ...], Value] = LRUCache(megabytes * 2**20, size_in_bytes)
        self._lock = threading.Lock()

    def get(self, key: tuple[Hashable, ...]) -> Value | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: tuple[Hashable, ...], value: Value) -> Value:
        with self._lock:
            if self._values.getsizeof(value) <= self._values.maxsize:
                self._values[key] = value
        return value

    def get_or_make(self, key: tuple[Hashable, ...], make: Callable[[], Value]) -> Value:
        value = self.get(key)
        return self.put(key, make()) if value is None else value
