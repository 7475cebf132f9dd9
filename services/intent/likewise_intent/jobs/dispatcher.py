"""One replica's work on jobs: it takes leases, keeps them, and works on each in a thread."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import NamedTuple

from likewise.v1.types_pb2 import CollectionRef
from likewise_common.errors import INTERNAL_MESSAGE, NotFoundError, UnavailableError
from likewise_common.platform.background import repeating
from likewise_common.platform.leases import renewing
from likewise_common.platform.logs import REQUEST_ID_HEADER, log_failure
from likewise_common.platform.metrics import stage
from likewise_common.platform.observing import observed
from likewise_common.rpc.call import serving
from likewise_intent.jobs.batch import Batch, Stop
from likewise_intent.jobs.leases import Lease, Leases
from likewise_intent.jobs.news import News

# Batches under way. Most are waiting for the solver, so this is also how many workers one replica can keep busy.
PLACES = 12
# Of one job, so many are being prepared at once. More would only wait here for work that another replica could do.
_PREPARING = 2
_LOOK_EVERY_S = 1.0  # for other replicas' jobs and lapsed leases
_STOPPING_S = 3.0


class _Work(NamedTuple):
    lease: Lease
    stop: Stop
    thread: threading.Thread


class Dispatcher:
    def __init__(
        self, leases: Leases, batch: Callable[[Lease], Batch], catch_up: Callable[[CollectionRef], None], news: News
    ) -> None:
        self._leases = leases
        self._batch = batch
        self._catch_up = catch_up
        self._news = news
        self._work: dict[str, _Work] = {}  # by lease
        self._preparing: dict[str, Lease] = {}
        self._woken = threading.Event()
        self._is_stopping = False

    @contextmanager
    def running(self) -> Iterator[None]:
        """At the end, unfinished documents are given back, so that no replica need wait for their leases to lapse."""
        try:
            with repeating(self._fill, 0):
                try:
                    yield
                finally:
                    self._is_stopping = True
                    self.wake()
        finally:
            under_way, deadline = list(self._work.values()), time.monotonic() + _STOPPING_S
            for work in under_way:
                work.stop.set()
            for work in under_way:
                work.thread.join(max(0, deadline - time.monotonic()))

    def wake(self) -> None:
        self._woken.set()

    def _fill(self) -> None:
        self._woken.clear()
        try:
            while not self._is_stopping and (lease := self._take()):
                self._preparing[lease.id] = lease
                stop = Stop()
                thread = threading.Thread(target=self._do, args=[lease, stop], daemon=True)
                self._work[lease.id] = _Work(lease, stop, thread)
                thread.start()
        finally:
            if not self._is_stopping:
                self._woken.wait(_LOOK_EVERY_S)

    def _take(self) -> Lease | None:
        preparing = self._preparing.copy().values()
        counts = Counter(lease.ref.id for lease in preparing)
        full = {lease.ref.id for lease in preparing if lease.is_in_sight or counts[lease.ref.id] >= _PREPARING}
        return self._leases.take([work.lease for work in list(self._work.values())], PLACES, but=full)

    def _end_preparing(self, lease: Lease) -> None:
        if self._preparing.pop(lease.id, None):
            self.wake()

    def _do(self, lease: Lease, stop: Stop) -> None:
        def renew() -> None:
            if not self._leases.renew(lease):
                stop.set()

        serving.set(stop)
        try:
            with renewing(renew, self._leases.lasts_s), observed("job", {REQUEST_ID_HEADER: lease.ref.id}) as call:
                call.tenant = lease.ref.collection.tenant
                left, obstacle = self._summarize(lease, stop)
                call.status = UnavailableError.http_status if obstacle else call.status
                if left:
                    _persist(partial(self._leases.give_back, lease, obstacle), stop)
                    self._news.tell(lease.ref.collection)
        finally:
            del self._work[lease.id]
            self._end_preparing(lease)
            self.wake()

    def _summarize(self, lease: Lease, stop: Stop) -> tuple[int, str | None]:
        """How many documents are left without a result, and the fault, if that is why."""
        left, obstacle = len(lease.entries), None
        try:
            with closing(self._batch(lease).run()) as each:
                for results in each:
                    self._end_preparing(lease)
                    if not results:
                        continue
                    if any(result.HasField("error") for result in results):
                        with suppress(NotFoundError):
                            self._catch_up(lease.ref.collection)  # a deleted document gets no error, but is dropped
                    with stage("job_store"):
                        _persist(partial(self._leases.record, lease, results), stop)
                    self._news.tell(lease.ref.collection)
                    left -= len(results)
        except UnavailableError as error:
            obstacle = str(error)
        except Exception as error:
            log_failure("A job", error)
            obstacle = INTERNAL_MESSAGE
        return (left, obstacle) if stop.is_active() else (len(lease.entries), None)


def _persist(write: Callable[[], None], stop: Stop) -> None:
    """Outlast a database that is restarting, rather than do the work again."""
    while True:
        with suppress(UnavailableError):
            return write()
        if stop.event.wait(0.5):
            return None
