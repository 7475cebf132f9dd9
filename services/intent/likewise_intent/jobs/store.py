"""Jobs and their results in the database."""

import re
from collections.abc import Sequence, Set

import sqlalchemy as sa

from likewise.v1 import jobs_pb2 as pb
from likewise.v1.ingest_pb2 import Document
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import Database, in_collection, now
from likewise_common.errors import InvalidError, NotFoundError, StorageFullError, TooManyRequestsError, quoted
from likewise_common.paging import page
from likewise_intent.jobs import rows
from likewise_intent.jobs.rows import in_job, is_job
from likewise_intent.scoring.presence import presence
from likewise_intent.tables import job_documents, jobs, revisions

MAX_RUNNING = 100  # of one tenant
MAX_PAGE = 100
_PAGE_BYTES = 2**20
_IDS_AT_ONCE = 5_000
_EXAMPLE_GONE = (
    "An example document of its intent was deleted or replaced, so its results, which were learned from that "
    "document, were deleted too. Update the intent's examples, and start a new job."
)


class JobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(
        self, request: pb.CreateJobRequest, documents: Sequence[Document], examples: list[str], checked: int
    ) -> pb.Job:
        """The request's inputs are pinned by now. A job of this id that is there already stays as it is."""
        job, inputs = request.job, request.inputs
        key = {"tenant": job.collection.tenant, "collection": job.collection.id}
        pinned = {"intent": inputs.intent, "revision": inputs.revision} if inputs.HasField("intent") else {}
        with self._database.writing(job.collection.tenant) as connection:
            if connection.scalar(sa.select(jobs.c.id).where(is_job(job))):
                return _job(connection, job)
            intent = sa.select(revisions.c.id).filter_by(**key, id=inputs.intent, revision=inputs.revision)
            if pinned and not connection.scalar(intent):
                raise NotFoundError(f"The intent {quoted(inputs.intent)} has just been deleted.")
            _check_room(connection, job.collection.tenant, request.storage_limit)
            connection.execute(
                jobs.insert().values(
                    **key | pinned | dict.fromkeys(["succeeded", "failed", "size", "turn_at"], 0),
                    id=job.id,
                    examples=examples,
                    inputs=inputs.SerializeToString(),
                    paql=request.paql.encode() if request.HasField("paql") else None,
                    state=rows.RUNNING,
                    total=len(documents),
                    created_at=now(),
                    checked=checked,
                )
            )
            connection.execute(
                job_documents.insert().values(**key, job=job.id, state=rows.WAITING, leased_until=0, lapses=0),
                [
                    {"position": n, "document": d.id, "name": d.name, "sentence_count": d.sentence_count}
                    for n, d in enumerate(documents)
                ],
            )
            return _job(connection, job)

    def job(self, job: pb.JobRef) -> pb.Job:
        with self._database.reading() as connection:
            return _job(connection, job)

    def jobs(self, request: pb.ListJobsRequest) -> pb.ListJobsResponse:
        query = sa.select(jobs).where(in_collection(jobs, request.collection))
        with self._database.reading() as connection:
            found, next_ = page(connection, query, request.limit, request.after)
        return pb.ListJobsResponse(jobs=map(rows.as_job, found), next=next_)

    def results(self, request: pb.ListResultsRequest) -> pb.ListResultsResponse:
        if not re.fullmatch("[0-9]{0,9}", request.after):
            raise InvalidError(f"{quoted(request.after)} is no position. Give `after` the `next` of an earlier reply.")
        columns, limit = job_documents.c, min(request.limit or MAX_PAGE, MAX_PAGE)
        own = (in_job(request.job), columns.position > int(request.after or -1))
        reply, size = pb.ListResultsResponse(), 0
        with self._database.reading() as connection:
            # Batches end in any order. A page that passed over a waiting document would lose it to the cursor.
            is_running = _job(connection, request.job).state == rows.RUNNING
            listed = sa.select(columns.position, sa.func.length(columns.result)).where(*own)
            listed = listed if is_running else listed.where(columns.state != rows.WAITING)
            positions: list[int] = []
            for position, length in connection.execute(listed.order_by(columns.position).limit(limit + 1)).all():
                if length is None:
                    break
                if len(positions) == limit or size > _PAGE_BYTES:
                    reply.next = str(positions[-1])
                    break
                positions.append(position)
                size += length
            chosen = sa.select(columns.result).where(*own, columns.position.in_(positions))
            reply.results.extend(map(_result, connection.scalars(chosen.order_by(columns.position))))
        return reply

    def cancel(self, job: pb.JobRef) -> pb.Job:
        with self._database.writing(job.collection.tenant) as connection:
            running = jobs.update().where(is_job(job), jobs.c.state == rows.RUNNING)
            connection.execute(running.values(state=rows.CANCELLED, reason=None, finished_at=now()))
            return _job(connection, job)

    def delete(self, job: pb.JobRef) -> None:
        with self._database.deleting(job.collection.tenant) as connection:
            if not connection.execute(jobs.delete().where(is_job(job))).rowcount:
                raise _no_job(job)

    def delete_all(self, collection: CollectionRef) -> None:
        with self._database.deleting(collection.tenant) as connection:
            connection.execute(jobs.delete().where(in_collection(jobs, collection)))

    def collections(self) -> dict[tuple[str, str], int]:
        """For each tenant's collection that has jobs, the revision up to which all have been checked."""
        query = sa.select(jobs.c.tenant, jobs.c.collection, sa.func.min(jobs.c.checked))
        with self._database.reading() as connection:
            found = connection.execute(query.group_by(jobs.c.tenant, jobs.c.collection))
            return {(tenant, collection): checked for tenant, collection, checked in found}

    def documents_left(self) -> int:
        left = sa.func.sum(jobs.c.total - jobs.c.succeeded - jobs.c.failed)
        with self._database.reading() as connection:
            return connection.scalar(sa.select(left).where(jobs.c.state == rows.RUNNING)) or 0

    def unchecked(self, collection: CollectionRef, revision: int) -> dict[str, list[str]]:
        """The jobs whose documents may have gone by this revision, each with its examples."""
        query = sa.select(jobs.c.id, jobs.c.examples).where(in_collection(jobs, collection), jobs.c.checked < revision)
        with self._database.reading() as connection:
            return {row.id: row.examples for row in connection.execute(query)}

    def keep_only(self, job: pb.JobRef, examples: list[str], existing: Set[str], revision: int) -> None:
        """Delete what the job derived from any document that no longer exists."""
        with self._database.reading() as connection:
            gone = list(set(connection.scalars(sa.select(job_documents.c.document).where(in_job(job)))) - existing)
        has_examples = existing >= set(examples)
        changing = self._database.writing if has_examples and not gone else self._database.deleting
        with changing(job.collection.tenant) as connection:
            own, update = job_documents.delete().where(in_job(job)), jobs.update().where(is_job(job))
            connection.execute(update.where(jobs.c.checked < revision).values(checked=revision))
            if not has_examples:
                connection.execute(own)
                ended = sa.func.coalesce(jobs.c.finished_at, now())
                connection.execute(update.values(state=rows.FAILED, reason=_EXAMPLE_GONE, finished_at=ended))
                connection.execute(update.values(succeeded=0, failed=0, size=0))
            elif gone:
                for start in range(0, len(gone), _IDS_AT_ONCE):
                    connection.execute(own.where(job_documents.c.document.in_(gone[start : start + _IDS_AT_ONCE])))
                connection.execute(update.where(jobs.c.state != rows.FAILED).values(_counts(connection, job)))
                rows.finish_if_complete(connection, job)


def _job(connection: sa.Connection, job: pb.JobRef) -> pb.Job:
    if (row := connection.execute(sa.select(jobs).where(is_job(job))).first()) is None:
        raise _no_job(job)
    return rows.as_job(row._asdict())


def _result(data: bytes) -> pb.Result:
    result = pb.Result.FromString(data)
    if result.HasField("summary") and not result.summary.presence:  # 0.1.0 stored none
        result.summary.presence = presence(result.summary.confidence)
    return result


def _no_job(job: pb.JobRef) -> NotFoundError:
    return NotFoundError(f"The collection has no job {quoted(job.id)}. List its jobs to see them.")


def _check_room(connection: sa.Connection, tenant: str, storage_limit: int) -> None:
    totals = sa.select(sa.func.count().filter(jobs.c.state == rows.RUNNING), sa.func.sum(jobs.c.size))
    running, size = connection.execute(totals.where(jobs.c.tenant == tenant)).one()
    if storage_limit and (size or 0) >= storage_limit:
        raise StorageFullError(
            f"The results of the tenant's jobs fill its {storage_limit // 2**20:,} MB. Delete some jobs first."
        )
    if running >= MAX_RUNNING:
        raise TooManyRequestsError(f"The tenant has {MAX_RUNNING} jobs running. Wait for one, or cancel it.")


def _counts(connection: sa.Connection, job: pb.JobRef) -> dict[str, int]:
    columns = job_documents.c
    query = sa.select(
        sa.func.count().label("total"),
        sa.func.count().filter(columns.state == rows.SUCCEEDED).label("succeeded"),
        sa.func.count().filter(columns.state == rows.FAILED).label("failed"),
        sa.func.coalesce(sa.func.sum(sa.func.length(columns.result)), 0).label("size"),
    )
    return connection.execute(query.where(in_job(job))).one()._asdict()
