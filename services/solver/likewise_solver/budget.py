"""How much a solve may spend."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Budget:
    deadline: float  # on the monotonic clock
    node_limit: int = 0  # per ILP; 0 for none
    is_cancelled: Callable[[], bool] = lambda: False

    @property
    def seconds(self) -> float:
        return 0.0 if self.is_cancelled() else max(0.0, self.deadline - time.monotonic())

    def share(self, fraction: float) -> "Budget":
        return replace(self, deadline=time.monotonic() + fraction * self.seconds)
