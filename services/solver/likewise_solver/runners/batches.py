"""The calls of a job's batch, each answered whole by a local process, so that none holds up this one's threads."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from likewise.v1.solver_pb2 import Batch, BatchResponse, Failure
from likewise_common.limits import DEADLINE_S
from likewise_common.platform.cores import CORES
from likewise_common.platform.fair_queue import FairQueue
from likewise_common.platform.time_limit import OverError
from likewise_common.processes.pool import Pool
from likewise_solver.budget import Budget
from likewise_solver.runners.base import CrashError, retrying

# After this long a batch starts no more calls, and the rest go to the back of the queue.
SLICE_S = 1.0
# A process keeps to a call's budget by itself. This is for its start, and for one that hangs.
_GRACE_S = 60

# A document that always does this must not be tried for ever, so the status is not that of a passing fault.
CRASHED = BatchResponse.Answer(failure=Failure(status=500, detail=str(CrashError())))


class LocalBatches:
    def __init__(self) -> None:
        self.queue = FairQueue(2 * CORES)  # a turn is for a whole batch, so the pool need limit nothing
        self._pool = Pool("likewise_solver.runners.inline", places=math.inf)

    def close(self) -> None:
        self._pool.close()

    def answer(
        self, calls: Sequence[Batch.Call], budget: Budget, may_go_on: Callable[[], bool] = lambda: True
    ) -> BatchResponse:
        """As many as fit in a slice of time, and in the budget. `may_go_on` is asked after each."""
        response = BatchResponse()
        # One tenant's jobs leave a core free. Others get in beside them, however long its solves take.
        with self.queue.place(budget.tenant, budget, most=max(1, CORES - 1)), suppress(OverError):
            until = time.monotonic() + SLICE_S
            for call in calls:
                response.answers.append(self._answer(call, budget))
                if time.monotonic() > until or not may_go_on():
                    break
        return response

    def _answer(self, call: Batch.Call, budget: Budget) -> BatchResponse.Answer:
        payload = call.SerializeToString()
        seconds = (call.parts[0].problem.time_budget_ms / 1000 or DEADLINE_S) + _GRACE_S
        try:
            reply = retrying(lambda: self._pool.call("answer", payload, budget.tenant, budget, seconds))
        except CrashError:
            return CRASHED
        return BatchResponse.Answer.FromString(reply)
