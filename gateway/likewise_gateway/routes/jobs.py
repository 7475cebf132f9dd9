"""Jobs, which summarize many documents in the background."""

import re
from collections.abc import Iterator
from itertools import chain, groupby
from typing import Annotated, Any, Literal, Self

from fastapi import APIRouter, Depends, Path, Query, Response
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field, model_validator

from likewise.v1 import jobs_pb2 as pb
from likewise.v1.ingest_pb2 import ListDocumentsRequest
from likewise.v1.intent_pb2 import Inputs as InputsMessage
from likewise.v1.intent_pb2 import IntentRef
from likewise_common import exports
from likewise_common.errors import ConflictError, InvalidError
from likewise_common.exports.table import Cell, Row, Table
from likewise_common.limits import MAX_JOB_INTENTS, MAX_SUMMARY_DOCUMENTS
from likewise_common.rpc.messages import fields
from likewise_gateway.accounts import TheAccounts
from likewise_gateway.backend import Backend, InCollection, Services, Token
from likewise_gateway.gate.kinds import kind
from likewise_gateway.offsets import Offsets, Unit, UnitInQuery
from likewise_gateway.routes.documents import get_document, metadata_of
from likewise_gateway.routes.scans import MAX_WAIT_S
from likewise_gateway.routes.summaries import (
    BRIEF,
    NOT_IN_BRIEF,
    ChosenSentence,
    DocumentError,
    Inputs,
    Options,
    Summary,
    Value,
)
from likewise_gateway.schemas import Id, Page, Paging, Positive, Reply
from likewise_gateway.storage import StorageLimit

router = APIRouter(prefix="/collections/{collection}/jobs", tags=["jobs"])

# Each format's media type and suffix.
FORMATS = {
    "jsonl": ("application/jsonl", "jsonl"),
    "json": ("application/json", "json"),
    "csv": ("text/csv", "csv"),
    "markdown": ("text/markdown", "md"),
    "xlsx": ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"),
    "html": ("text/html", "html"),
}
# JSON allows these in a string, but some readers end a line at them.
_LINE_ENDS = re.compile("[\x85\u2028\u2029]")


class NewJob(Options):
    model_config = ConfigDict(json_schema_extra={"examples": [{"intent": "int_…"}]})

    intent: Id | None = None
    intents: list[Id] | None = Field(None, min_length=1, max_length=MAX_JOB_INTENTS)
    """Ids, in place of `intent`. The job is then a table, with a result for each document and intent."""
    revision: Positive | None = None
    """The intent's. By default the latest."""
    documents: list[Id] | None = Field(None, min_length=1, max_length=MAX_SUMMARY_DOCUMENTS)
    """Ids. By default, all that the collection has now except, outside a table, the intent's examples."""
    paql: str | None = None
    """PaQL to run for each document instead of the generated or saved one. It is never relaxed."""
    reuse: bool | None = None
    """true gives you an earlier job, if one is `done` without errors and its results would all be the same now."""

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if self.intents and (self.intent or self.revision or self.query):
            raise ValueError("With intents, leave out intent, revision and query: each column has its own")
        if self.intents and len(set(self.intents)) < len(self.intents):
            raise ValueError("Name each of the intents once")
        return self


class JobIntent(Reply):
    """A column of a table."""

    id: str
    name: str
    inputs: Inputs
    """What its summaries are made from."""


class Job(Reply):
    id: str
    state: Literal["running", "done", "cancelled", "failed"]
    """`done` means that every document has a summary or an error."""
    progress: float
    """The share of its documents that have a result, from 0 to 1."""
    total: int
    """Its documents, times the number of `intents` if it has them."""
    succeeded: int
    """Those with a summary."""
    failed: int
    """Those with an error."""
    size: int
    """The bytes that its results take in storage."""
    inputs: Inputs
    """What every summary is made from."""
    intents: list[JobIntent]
    """The columns, if it is a table."""
    paql: str | None = None
    reason: str | None = None
    """Why it failed, or what it is waiting for."""
    created_at: str
    finished_at: str | None = None

    @classmethod
    def of(cls, job: pb.Job) -> "Job":
        return cls(**fields(job), progress=(job.succeeded + job.failed) / job.total if job.total else 1)


class Jobs(Page):
    jobs: list[Job]


class OwnSummary(Reply):
    sentences: list[ChosenSentence]
    """Those that you chose. None means "nothing here", unless there is a value."""
    value: Value | None = None


class Result(Reply):
    """A summary, an error, or your own example."""

    position: int
    """Its place in the job, from 0. A table's go row by row. Send it as `after` for the results that follow."""
    document: str
    """Its id."""
    document_name: str
    metadata: dict[str, Any] | None = None
    """The document's."""
    intent: str | None = None
    """In a table, the id of the column's intent."""
    summary: Summary | None = None
    example: OwnSummary | None = None
    """In a table, in place of a summary, where the document is one of the intent's examples."""
    error: DocumentError | None = None


class Results(Page):
    results: list[Result]
    job: Job
    """Once it is no longer `running`, a page without `next` is the last."""


async def _job(collection: InCollection, job: Annotated[str, Path(description="Its id.")]) -> pb.JobRef:
    return pb.JobRef(collection=collection, id=job)


TheJob = Annotated[pb.JobRef, Depends(_job)]


@router.post("", status_code=202)
@kind(is_solve=True)
def create_job(
    collection: InCollection,
    body: NewJob,
    services: Services,
    token: Token,
    storage: StorageLimit,
    accounts: TheAccounts,
    response: Response,
) -> Job:
    """Starts a summary of each document. Later changes to the intent or the topic model do not affect it."""
    job = services.jobs.CreateJob(
        pb.CreateJobRequest(
            job=pb.JobRef(collection=collection, id=f"job_{token}"),
            inputs=InputsMessage(**body.model_dump(exclude={"paql", "intents", "reuse"}, exclude_none=True)),
            intents=body.intents,
            paql=body.paql,
            reuse=bool(body.reuse),
            storage_limit=storage,
        )
    )
    if job.id == f"job_{token}":
        accounts.usage.count(collection.tenant, "job_documents", job.total)
    response.headers["Location"] = f"/v1/collections/{collection.id}/jobs/{job.id}"
    return Job.of(job)


@router.get("")
def list_jobs(collection: InCollection, services: Services, page: Paging) -> Jobs:
    """Oldest first."""
    found = services.jobs.ListJobs(pb.ListJobsRequest(collection=collection, limit=page.limit, after=page.after))
    return Jobs(jobs=list(map(Job.of, found.jobs)), next=found.next)


@router.get("/{job}")
@kind(is_wait=True)
def get_job(
    job: TheJob,
    services: Services,
    wait_s: Annotated[float, Query(ge=0, le=MAX_WAIT_S, description="How long to wait for it to end.")] = 0,
) -> Job:
    """Its state and progress."""
    return Job.of(services.jobs.GetJob(pb.GetJobRequest(job=job, wait_s=wait_s)))


@router.post("/{job}/cancel")
def cancel_job(job: TheJob, services: Services) -> Job:
    """Stops it, and keeps the results so far. A job that has ended stays as it is."""
    return Job.of(services.jobs.CancelJob(job))


@router.delete("/{job}", status_code=204)
def delete_job(job: TheJob, services: Services, accounts: TheAccounts) -> None:
    """Stops it, and deletes its results."""
    services.jobs.DeleteJob(job)
    accounts.replies.erase_naming(job.collection, job.id)


@router.get("/{job}/results", response_model=Results)
@kind(is_wait=True)
def list_results(
    job: TheJob,
    services: Services,
    page: Paging,
    wait_s: Annotated[
        float, Query(ge=0, le=MAX_WAIT_S, description="How long to wait for a result, a new `state` or a new `reason`.")
    ] = 0,
    brief: Annotated[bool, Query(description=BRIEF)] = False,
    offset_unit: UnitInQuery = "codepoint",
) -> Response:
    """By position. A page ends early, with a `next`, once its results take about 3 MB as they are stored.

    While the job runs, they end before the first document that has none yet.
    """
    found = services.jobs.ListResults(pb.ListResultsRequest(job=job, limit=page.limit, after=page.after, wait_s=wait_s))
    results = _converted(job, found, services, Offsets.in_collection(offset_unit, job.collection, services), brief)
    reply = Results(results=list(results), next=found.next, job=Job.of(found.job))
    left_out = {"results": {"__all__": {"summary": NOT_IN_BRIEF, "example": NOT_IN_BRIEF}}} if brief else None
    return Response(reply.model_dump_json(exclude=left_out), media_type="application/json")


@router.get(
    "/{job}/export",
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type, _ in FORMATS.values()}}},
)
def export_job(
    job: TheJob,
    services: Services,
    format: Literal["jsonl", "json", "csv", "markdown", "xlsx", "html"] = "jsonl",
    order: Literal["position", "most_confident", "least_confident"] = "position",
    examples: Annotated[bool, Query(description="End with the intent's examples, marked as such.")] = False,
    offset_unit: UnitInQuery = "codepoint",
) -> StreamingResponse:
    """All its results as one file, once it has ended. A line of `jsonl` is a result.

    `xlsx` and `html` are a review table, with a row for each document. So are the other formats if the job has
    `intents`. If not, a row of `csv` is a sentence.
    """
    if examples and format == "jsonl":
        raise InvalidError("A line of `jsonl` is a result, which an example is not. Choose another format.")
    found = services.jobs.GetJob(pb.GetJobRequest(job=job))
    if found.state == "running":
        raise ConflictError(
            "The job is still running. Wait for it, cancel it, or list the results so far.", code="not_ready"
        )
    if found.intents and order != "position":
        raise InvalidError("A table's row has a confidence for each intent, and none to sort by. Leave out `order`.")
    offsets = Offsets.in_collection(offset_unit, job.collection, services)
    results = all_results(job, found, services, offsets, brief=not format.startswith("json"))
    if order != "position":
        results = _by_confidence(job, results, services, offsets, descending=order == "most_confident")
    pieces: Iterator[str | bytes]
    own = _examples(job, found, services, offset_unit) if examples else iter(())
    if format == "jsonl":
        pieces = (f"{_LINE_ENDS.sub(_escape, result.model_dump_json())}\n" for result in results)
    elif found.intents or format not in exports.WRITERS:
        pieces = iter([exports.write_table(_table(job, found, results, own, services), format)])
    else:
        metadata = (one for _, one in metadata_of(job.collection, services))
        pieces = exports.write_summaries(chain(map(_for_writing, results), own), format, metadata)
    media_type, suffix = FORMATS[format]
    return StreamingResponse(pieces, headers=attachment(f"{found.id}.{suffix}"), media_type=media_type)


def attachment(name: str) -> dict[str, str]:
    """The headers of a file to save. Its name must need no escaping."""
    return {"Content-Disposition": f'attachment; filename="{name}"', "X-Content-Type-Options": "nosniff"}


def all_results(
    ref: pb.JobRef, job: pb.Job, services: Backend, offsets: Offsets, brief: bool = True
) -> Iterator[Result]:
    """The first page is fetched now, so that a failure still gets its status. A later one cuts the stream short."""
    if job.state == "failed":
        raise ConflictError(f"The job has failed. {job.reason}")

    def rest(page: pb.ListResultsResponse) -> Iterator[Result]:
        yield from _converted(ref, page, services, offsets, brief)
        while page.next:
            page = services.jobs.ListResults(pb.ListResultsRequest(job=ref, after=page.next))
            yield from _converted(ref, page, services, offsets, brief)

    return rest(services.jobs.ListResults(pb.ListResultsRequest(job=ref)))


def _by_confidence(
    ref: pb.JobRef, results: Iterator[Result], services: Backend, offsets: Offsets, descending: bool
) -> Iterator[Result]:
    """Each is fetched a second time, since a job's results need not fit in memory."""
    confidences = {result.position: result.summary.confidence if result.summary else 0 for result in results}
    for position in sorted(confidences, key=confidences.__getitem__, reverse=descending):
        request = pb.ListResultsRequest(job=ref, limit=1, after=str(position - 1) if position else "")
        again = _converted(ref, services.jobs.ListResults(request), services, offsets)
        yield from (result for result in again if result.position == position)


def _examples(ref: pb.JobRef, job: pb.Job, services: Backend, unit: Unit) -> Iterator[exports.Summary]:
    if not job.inputs.intent:
        return
    which = IntentRef(collection=ref.collection, id=job.inputs.intent, revision=job.inputs.revision)
    intent = services.intent.GetIntent(which)
    for example in intent.examples if intent.home == ref.collection.id else ():
        document = get_document(ref.collection, example.document, services, unit)
        sentences = [{"document": document.id, **document.sentences[n].model_dump()} for n in example.sentences]
        yield _with_metadata(exports.example(document.name, sentences), document.metadata)


def _table(
    ref: pb.JobRef, job: pb.Job, results: Iterator[Result], examples: Iterator[exports.Summary], services: Backend
) -> Table:
    documents = services.ingest.ListDocuments(ListDocumentsRequest(collection=ref.collection)).documents
    warnings = {document.id: list(document.warnings) for document in documents}
    columns = {intent.id: intent.name for intent in job.intents} or {"": job.inputs.query or "Summary"}
    rows = []
    for (id_, name), own in groupby(results, lambda result: (result.document, result.document_name)):
        first, *others = own
        cells = {result.intent or "": Cell.of(result.model_dump()) for result in (first, *others)}
        answers = [cells.get(column) or Cell(error="the job was cancelled first.") for column in columns]
        rows.append(
            Row(document=name, id=id_, cells=answers, warnings=warnings.get(id_, []), metadata=first.metadata or {})
        )
    rows += [
        Row(document=one["documents"][0], cells=[Cell.of({"example": one})], metadata=one.get("metadata", {}))
        for one in examples
    ]
    return Table.of(columns.values(), rows)


def _converted(
    ref: pb.JobRef, page: pb.ListResultsResponse, services: Backend, offsets: Offsets, brief: bool = False
) -> Iterator[Result]:
    ids = list({result.document for result in page.results})
    metadata = dict(metadata_of(ref.collection, services, ids)) if ids else {}
    for result in page.results:
        summary = Summary.of(result.summary, offsets, brief) if result.HasField("summary") else None
        result.ClearField("summary")
        offsets.convert_sentences(result.example.sentences)
        yield Result(**fields(result), summary=summary, metadata=metadata.get(result.document))


def _for_writing(result: Result) -> exports.Summary:
    if result.summary:
        return _with_metadata({"documents": [result.document_name], **result.summary.model_dump()}, result.metadata)
    assert result.error
    return _with_metadata(exports.failed(result.document_name, result.error.detail), result.metadata)


def _with_metadata(summary: exports.Summary, metadata: dict[str, Any] | None) -> exports.Summary:
    return {**summary, "metadata": metadata} if metadata else summary


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"
