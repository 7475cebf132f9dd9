"""A review table that is put together from jobs, so that one column can be made again without the others."""

from collections.abc import Iterator
from itertools import chain
from typing import Literal

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse
from pydantic import ConfigDict, Field

from likewise.v1 import ingest_pb2 as pb
from likewise.v1.jobs_pb2 import GetJobRequest, JobRef
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.errors import ConflictError, InvalidError, NotFoundError, TooLargeError, quoted
from likewise_common.limits import MAX_TABLE_INTENTS
from likewise_common.writing import copies, write_table
from likewise_common.writing.table import Cell, Row, Table
from likewise_gateway.backend import Backend, InCollection, Services
from likewise_gateway.gate.kinds import kind
from likewise_gateway.offsets import Offsets
from likewise_gateway.routes.documents import metadata_of
from likewise_gateway.routes.jobs import FORMATS, all_results, attachment
from likewise_gateway.schemas import Body, Id, Question

router = APIRouter(prefix="/collections/{collection}/table", tags=["jobs"])

_UNCOVERED = Cell("failed", error="its job has no result for this document.")
_ZIP = "application/zip"


class TableColumn(Body):
    job: Id
    """One that has ended, and whose `intents` name one intent."""
    name: Question | None = None
    """By default, the name that the job has for its intent."""


class JoinedTable(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"columns": [{"job": "job_…"}]}]})

    columns: list[TableColumn] = Field(min_length=1, max_length=MAX_TABLE_INTENTS)
    documents: list[Id] | None = Field(None, min_length=1)
    """The rows' ids, in their order. By default all of the collection's, oldest first."""


class TableExport(JoinedTable):
    format: Literal["xlsx", "csv", "markdown", "json", "html"] | None = None
    """`xlsx` by default."""


@router.post(
    "/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for name, (media_type, _) in FORMATS.items() if name != "jsonl"}}},
)
@kind(is_solve=True, is_read=True)
def export_table(collection: InCollection, body: TableExport, services: Services) -> Response:
    """A review table with a column from each of these jobs. Nothing is summarized again."""
    format_ = body.format or "xlsx"
    media_type, suffix = FORMATS[format_]
    table, _ = _joined(collection, body, services)
    return Response(write_table(table, format_), headers=attachment(f"table.{suffix}"), media_type=media_type)


@router.post("/highlighted", response_class=StreamingResponse, responses={200: {"content": {_ZIP: {}}}})
@kind(is_solve=True, is_read=True)
def highlight_table(collection: InCollection, body: JoinedTable, services: Services) -> StreamingResponse:
    """A ZIP file of the same table's documents, each with its quotes highlighted in a colour for each column."""
    table, documents = _joined(collection, body, services)

    def files() -> Iterator[tuple[str, bytes]]:
        for document, row in zip(documents, table.rows, strict=True):
            marks = copies.marks_of(table.columns, row)
            request = pb.HighlightRequest(
                document=pb.DocumentRef(collection=collection, id=document.id),
                groups=[pb.HighlightGroup(label=label, sentences=sentences) for label, sentences in marks],
            )
            try:
                copy = services.ingest.Highlight(request).data
                yield copies.copy_name(document.name, copy), copy
            except (InvalidError, TooLargeError) as error:
                yield f"{document.name} is not highlighted.txt", str(error).encode()

    pieces = copies.as_zip(files())
    # The first is made here, while a failure can still be told by the status.
    return StreamingResponse(chain([next(pieces)], pieces), headers=attachment("highlighted.zip"), media_type=_ZIP)


def _joined(collection: CollectionRef, body: JoinedTable, services: Backend) -> tuple[Table, list[pb.Document]]:
    """With the documents that its rows are of."""
    listed = services.ingest.ListDocuments(pb.ListDocumentsRequest(collection=collection)).documents
    documents = {document.id: document for document in listed}
    chosen = list(dict.fromkeys(body.documents or documents))
    if unknown := [id_ for id_ in chosen if id_ not in documents]:
        raise NotFoundError(f"The collection has no document {quoted(unknown[0])}. List its documents to see the ids.")
    names, columns = zip(*(_column(collection, column, services) for column in body.columns), strict=True)
    metadata = dict(metadata_of(collection, services))

    def row(document: pb.Document) -> Row:
        cells = [column.get(document.id, _UNCOVERED) for column in columns]
        return Row(document.name, cells, [*document.warnings], metadata=metadata.get(document.id, {}))

    # All rows are numbered, so that a document has the same name whichever of them are chosen.
    whole = Table.of(names, map(row, listed))
    rows = dict(zip(documents, whole.rows, strict=True))
    return Table(whole.columns, [rows[id_] for id_ in chosen]), [documents[id_] for id_ in chosen]


def _column(collection: CollectionRef, column: TableColumn, services: Backend) -> tuple[str, dict[str, Cell]]:
    """Its name, and its cells by document."""
    ref = JobRef(collection=collection, id=column.job)
    job = services.jobs.GetJob(GetJobRequest(job=ref))
    if len(job.intents) != 1:
        raise InvalidError(f"The job {quoted(job.id)} is not one column. Start it with `intents`, and one id in that.")
    if job.state == "running":
        raise ConflictError(f"The job {quoted(job.id)} is still running. Wait for it, or cancel it.")
    results = all_results(ref, job, services, Offsets.in_collection("codepoint", collection, services))
    return column.name or job.intents[0].name, {result.document: Cell.of(result.model_dump()) for result in results}
