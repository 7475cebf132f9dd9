"""The calls of a job's batch, each answered whole by a local process, so that none holds up this one's threads."""

import time
from collections.abc import Callable, Sequence

from likewise.v1.solver_pb2 import Batch, BatchResponse, Failure
from likewise_common.limits import DEADLINE_S
from likewise_solver.budget import Budget
from likewise_solver.runners import child
from likewise_solver.runners.base import MAX_ATTEMPTS, CrashError
from likewise_solver.runners.processes import CORES, Attempt, Processes
from likewise_solver.runners.turns import Turns

# After this long a batch starts no more calls, and the rest go to the back of the queue.
SLICE_S = 1.0
# A process keeps to a call's budget by itself. This is for its start, and for one that hangs.
_GRACE_S = 60

# A document that always does this must not be tried for ever, so the status is not that of a passing fault.
CRASHED = BatchResponse.Answer(failure=Failure(status=500, detail=str(CrashError())))


class LocalBatches:
    def __init__(self) -> None:
        # One tenant's jobs leave a core free. Others get in beside them, however long its solves take.
        self.turns = Turns(lambda own, everyone: own < max(1, CORES - 1) and everyone < 2 * CORES)
        self._processes = Processes(child.CALLS, Turns(lambda _own, _everyone: True))

    def close(self) -> None:
        self._processes.close()

    def answer(
        self, calls: Sequence[Batch.Call], budget: Budget, may_go_on: Callable[[], bool] = lambda: True
    ) -> BatchResponse:
        """As many as fit in a slice of time. `may_go_on` is asked after each."""
        response = BatchResponse()
        with self.turns.place(budget):
            until = time.monotonic() + SLICE_S
            for call in calls:
                if (answer := self._answer(call, budget)) is None:
                    break
                response.answers.append(answer)
                if time.monotonic() > until or not may_go_on():
                    break
        return response

    def _answer(self, call: Batch.Call, budget: Budget) -> BatchResponse.Answer | None:
        """None if the batch's budget ended first."""
        payload = call.SerializeToString()
        seconds = (call.parts[0].problem.time_budget_ms / 1000 or DEADLINE_S) + _GRACE_S
        for _ in range(MAX_ATTEMPTS):
            own = Budget(time.monotonic() + seconds, is_cancelled=lambda: budget.seconds == 0)
            if reply := self._processes.watch(_once, [payload], own)[0]:
                return BatchResponse.Answer.FromString(reply)
            if budget.seconds == 0 or self._processes.is_closed:
                return None
        return CRASHED


def _once(payload: bytes, attempt: Attempt) -> bytes | None:
    return attempt(payload)
