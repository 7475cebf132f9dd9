"""What this process is downloading or converting. The command line shows these lines of the log."""

import logging
import threading
import time
from typing import Any

logger = logging.getLogger("likewise.models")

_LOG_EVERY_S = 2


class Report:
    def __init__(self, model: str) -> None:
        self._model = model
        self._logged_at = float("-inf")

    def downloaded(self, done_bytes: float, total_bytes: float) -> None:
        if total_bytes >= 1e6 and time.monotonic() > self._logged_at + _LOG_EVERY_S:
            self._logged_at = time.monotonic()
            logger.info("Downloading %s: %.0f of %.0f MB", self._model, done_bytes / 1e6, total_bytes / 1e6)

    def converting(self) -> None:
        logger.info("Preparing %s for its first use", self._model)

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
