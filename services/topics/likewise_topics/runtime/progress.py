"""What this process is downloading or converting, for the log and for whoever waits."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

logger = logging.getLogger("likewise.models")

_LOG_EVERY_S = 2
_lines: dict[str, str] = {}  # by model


def progress_line() -> str | None:
    """As in "Downloading OWNER/MODEL: 12 of 91 MB". None while no model is being prepared."""
    return next(iter(_lines.copy().values()), None)


class Report:
    def __init__(self, model: str) -> None:
        self._model = model
        self._logged_at = float("-inf")

    def downloaded(self, done_bytes: float, total_bytes: float) -> None:
        _lines[self._model] = line = f"Downloading {self._model}: {done_bytes / 1e6:.0f} of {total_bytes / 1e6:.0f} MB"
        if total_bytes >= 1e6 and time.monotonic() > self._logged_at + _LOG_EVERY_S:
            self._logged_at = time.monotonic()
            logger.info(line)

    def converting(self) -> None:
        _lines[self._model] = line = f"Preparing {self._model} for its first use"
        logger.info(line)

    def bar_class(self) -> Any:
        """The hub's client tells its progress only to a kind of tqdm."""
        from tqdm import tqdm

        report, lock = self, threading.Lock()

        class Bar(tqdm):  # type: ignore[misc]
            def __init__(self, **options: Any) -> None:
                super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

            def update(self, n: float = 1) -> None:
                with lock:
                    self.n += n
                    report.downloaded(self.n, self.total or self.n)

            def update_transfer(self, n: float = 1) -> None:
                """Without this the client would open a second bar, for compressed bytes."""

            def set_transfer_postfix_str(self, *_: Any, **__: Any) -> None:
                pass

        return Bar


@contextmanager
def reporting(model: str) -> Iterator[Report]:
    try:
        yield Report(model)
    finally:
        _lines.pop(model, None)
