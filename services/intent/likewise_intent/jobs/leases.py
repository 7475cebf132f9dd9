"""How replicas share out jobs' documents through the database.

A lease only spares work. What keeps a result from being doubled is that it is written to a row that is still waiting,
so clocks that disagree and replicas that wake from a freeze do no harm.
"""

import math
import secrets
import time
from collections.abc import Callable, Collection, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from likewise.v1.jobs_pb2 import Job, JobRef, Result
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import Database, among, rows_among
from likewise_common.platform.fair_queue import has_room
from likewise_intent.jobs import rows
from likewise_intent.jobs.rows import in_job, is_job
from likewise_intent.tables import job_documents, jobs

RETRY_S = 2.0
# A batch has at most so many results, or else so many documents, and in either case so many sentences.
BATCH_RESULTS, BATCH_DOCUMENTS = 256, 16
BATCH_SENTENCES = 4_000
# A short job is cut into this many batches too, so that it can use several workers.
_BATCHES = 4
# A document whose leases keep lapsing may be what kills their holders. It then goes alone, so that only it is blamed.
ALONE_AFTER_LAPSES = 2
MAX_LAPSES = 6
# So many come first in a table, and go together if their documents have no more than so many sentences.
_CELLS_IN_SIGHT, _QUICK_SENTENCES = 32, 1_000

_columns = job_documents.c


class Entry(NamedTuple):
    position: int
    document: str
    name: str
    lapses: int


@dataclass(frozen=True)
class Lease:
    id: str
    ref: JobRef
    job: Job
    entries: list[Entry]
    makes_cells: bool = False

    @property
    def is_in_sight(self) -> bool:
        """Someone is looking at a table's first cells, so no larger batch may hold them up."""
        return self.makes_cells and self.entries[0].position < _CELLS_IN_SIGHT


class Leases:
    def __init__(
        self, database: Database, lasts_s: float, keep_cells: Callable[[sa.Connection, JobRef, Sequence[Result]], None]
    ) -> None:
        """The results of a job that makes a review table's cells go to `keep_cells`, and not into the job."""
        self._database = database
        self.lasts_s = lasts_s
        self._keep_cells = keep_cells

    def take(self, held: Collection[Lease], places: int, but: Container[str] = ()) -> Lease | None:
        """By a fair queue's rules, for a replica that has so many places and holds these leases.

        Those who wait are rows that all replicas share, so the queue is the table. A tenant's own jobs take turns too.
        `but` are the ids of jobs to pass over.
        """
        free = _is_free([lease.id for lease in held])
        same_job = (
            _columns.tenant == jobs.c.tenant,
            _columns.collection == jobs.c.collection,
            _columns.job == jobs.c.id,
        )
        query = sa.select(*jobs.c["tenant", "collection", "id", "turn_at"], sa.exists().where(*same_job, free))
        with self._database.reading() as connection:
            running = connection.execute(query.where(jobs.c.state == rows.RUNNING).order_by(jobs.c.turn_at)).all()
        last_turns = {row.tenant: row.turn_at for row in running}
        tenants = [lease.ref.collection.tenant for lease in held]
        ready = [row for row in running if row[-1] and row.turn_at <= time.time() and row.id not in but]
        for row in sorted(ready, key=lambda row: (tenants.count(row.tenant), last_turns[row.tenant])):
            ref = JobRef(collection=CollectionRef(tenant=row.tenant, id=row.collection), id=row.id)
            if has_room(tenants.count(row.tenant), places - len(held)) and (lease := self._take(ref, free)):
                return lease
        return None

    def renew(self, lease: Lease) -> bool:
        """False if there is nothing left to do under it: the job has stopped, or another replica has taken over."""
        with self._database.writing(lease.ref.collection.tenant) as connection:
            renewal = job_documents.update().where(_under(lease)).values(leased_until=time.time() + self.lasts_s)
            return _is_running(connection, lease.ref) and connection.execute(renewal).rowcount > 0

    def record(self, lease: Lease, results: Sequence[Result]) -> None:
        counts, size = {rows.SUCCEEDED: 0, rows.FAILED: 0}, 0
        is_waiting = in_job(lease.ref), _columns.state == rows.WAITING
        waiting = sa.select(_columns.position).where(*is_waiting, among(_columns.position)).with_for_update()
        with self._database.writing(lease.ref.collection.tenant) as connection:
            if not _is_running(connection, lease.ref):
                return
            places = {row.position for row in rows_among(connection, waiting, (own.position for own in results), {})}
            values = []
            for result in (result for result in results if result.position in places):
                data = b"" if lease.makes_cells else result.SerializeToString()
                state = rows.FAILED if result.HasField("error") else rows.SUCCEEDED
                values.append({"place": result.position, "state": state, "result": data})
                counts[state] += 1
                size += len(data)
            if values:
                update = job_documents.update().where(*is_waiting, _columns.position == sa.bindparam("place"))
                connection.execute(update, values)
            if lease.makes_cells:
                self._keep_cells(connection, lease.ref, results)
            added = {name: jobs.c[name] + amount for name, amount in (counts | {"size": size}).items()}
            connection.execute(jobs.update().where(is_job(lease.ref)).values(reason=None, **added))
            rows.finish_if_complete(connection, lease.ref)

    def give_back(self, lease: Lease, obstacle: str | None = None) -> None:
        """With an obstacle, the job rests a while, and says what it is waiting for."""
        with self._database.writing(lease.ref.collection.tenant) as connection:
            connection.execute(job_documents.update().where(_under(lease)).values(lease=None, leased_until=0))
            if obstacle:
                running = jobs.update().where(is_job(lease.ref), jobs.c.state == rows.RUNNING)
                connection.execute(running.values(reason=obstacle, turn_at=time.time() + RETRY_S))

    def _take(self, ref: JobRef, free: sa.ColumnElement[bool]) -> Lease | None:
        lapses = _columns.lapses + sa.case((_columns.lease.is_(None), 0), else_=1)
        query = sa.select(*_columns["position", "document", "name"], lapses, _columns.sentence_count)
        with self._database.writing(ref.collection.tenant) as connection:
            row = connection.execute(sa.select(jobs).where(is_job(ref), jobs.c.state == rows.RUNNING)).first()
            if row is None:
                return None
            query = query.where(in_job(ref), free).order_by(_columns.position)
            width = rows.width(job := rows.as_job(row._asdict()))
            left = math.ceil((row.total - row.succeeded - row.failed) / width / _BATCHES)
            most = min(max(BATCH_DOCUMENTS, BATCH_RESULTS // width), left)
            if not (entries := _batch(connection.execute(query.limit(most * width)).all(), row.makes_cells)):
                return None
            lease, now = Lease(secrets.token_hex(10), ref, job, entries, bool(row.makes_cells)), time.time()
            taken = job_documents.update().where(in_job(ref), _columns.position.in_([e.position for e in entries]))
            connection.execute(taken.values(lease=lease.id, leased_until=now + self.lasts_s, lapses=lapses))
            connection.execute(jobs.update().where(is_job(ref)).values(turn_at=now))
        return lease


def _batch(candidates: Iterable[Sequence[Any]], makes_cells: bool) -> list[Entry]:
    """A document's entries stay together, so that a table's intents share the work on it."""
    entries: list[Entry] = []
    sentences = 0
    for *fields, sentence_count in candidates:
        entry = Entry(*fields)
        if entries and max(entry.lapses, entries[0].lapses) >= ALONE_AFTER_LAPSES:
            break
        if not entries or entry.document != entries[-1].document:
            sentences += sentence_count
            # A job begins with 1, 2, 4 and so on, as someone may be watching.
            is_quick = makes_cells and entry.position < _CELLS_IN_SIGHT and sentences <= _QUICK_SENTENCES
            if entries and not is_quick and (sentences > BATCH_SENTENCES or len(entries) > entries[0].position):
                break
        entries.append(entry)
    return entries


def _is_free(own: list[str]) -> sa.ColumnElement[bool]:
    """A replica's own leases lapse while the database is down, but it is still at work on them."""
    unheld = sa.or_(_columns.lease.is_(None), _columns.lease.not_in(own))
    return sa.and_(_columns.state == rows.WAITING, _columns.leased_until < time.time(), unheld)


def _under(lease: Lease) -> sa.ColumnElement[bool]:
    positions = _columns.position.in_([entry.position for entry in lease.entries])
    return sa.and_(in_job(lease.ref), positions, _columns.lease == lease.id, _columns.state == rows.WAITING)


def _is_running(connection: sa.Connection, job: JobRef) -> bool:
    return bool(connection.scalar(sa.select(jobs.c.state).where(is_job(job))) == rows.RUNNING)
