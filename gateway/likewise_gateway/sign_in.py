"""Codes that a link can carry in place of an API key."""

import secrets
import threading

from cachetools import TTLCache

LIFETIME_S = 600


class SignInCodes:
    """A code works once and not for long, so one that is found in a log or a browser's history opens nothing."""

    def __init__(self, lifetime_s: float = LIFETIME_S) -> None:
        self._keys: TTLCache[str, str] = TTLCache(maxsize=16, ttl=lifetime_s)
        self._lock = threading.Lock()

    def issue(self, key: str) -> str:
        code = secrets.token_urlsafe(18)
        with self._lock:
            self._keys[code] = key
        return code

    def redeem(self, code: str) -> str | None:
        with self._lock:
            return self._keys.pop(code, None)
