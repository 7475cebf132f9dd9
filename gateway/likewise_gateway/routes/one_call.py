"""A summary of texts or a file that come with the call, and of which nothing is kept."""

from collections.abc import Iterable
from typing import Self

from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field, model_validator

from likewise.v1 import intent_pb2 as pb
from likewise.v1.ingest_pb2 import Document, ReadEachRequest, ReadRequest, Row, Source
from likewise_common.errors import InvalidError
from likewise_common.limits import MAX_EXAMPLES
from likewise_common.rpc.messages import fields
from likewise_gateway.backend import Backend, Services, Tenant
from likewise_gateway.examples import Example
from likewise_gateway.forms import Attached, File, FormRoute, form_schema
from likewise_gateway.gate.kinds import kind
from likewise_gateway.offsets import Offsets
from likewise_gateway.routes.summaries import NOT_IN_BRIEF, Asking, DocumentError, Summary, reply
from likewise_gateway.schemas import Id, Name, Reply

router = APIRouter(tags=["summaries"], route_class=FormRoute)

MAX_TEXTS = 1_000
MAX_EACH_BYTES = 4 * 2**20  # with their concepts, the summaries can be twenty times as large

_FORM = form_schema("A PDF, Word file, scan or other document.", query="", intent="") | {
    "description": "It takes the other fields of the JSON body too. Write any that is not a string as in JSON."
}


class _Unstored(Asking):
    intent: Id | None = None
    """A saved intent, or one of any of your collections."""
    examples: list[Example] | None = Field(None, min_length=1, max_length=MAX_EXAMPLES)
    """In place of an intent. Each has a `text`."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if self.examples and (self.intent or (self.inputs and self.inputs.intent)):
            raise ValueError("Give an intent or examples, and not both")
        if any(example.document for example in self.examples or ()):
            raise ValueError("Here an example needs a text. To use stored documents, make an intent of them")
        return self

    def message(self, documents: Iterable[Document], tenant: str, services: Backend) -> pb.SummarizeTextRequest:
        request = pb.SummarizeTextRequest(
            tenant=tenant, documents=documents, inputs=self.merged_inputs(), paql=self.paql
        )
        for n, given in enumerate(self.examples or ()):
            example = given.message()
            source = Source(name=given.name or f"examples[{n}]", text=given.text or "")
            if example.HasField("content"):
                source.content.CopyFrom(example.content)
            document = _read(f"examples[{n}]", source, tenant, services)
            example.ClearField("text")
            example.document, example.name = document.id, document.name
            example.content.CopyFrom(document.content)
            request.examples.append(example)
        return request


class TextSummaryRequest(_Unstored):
    """Exactly one of `text`, `texts` and a form's `file`."""

    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "The ferry is cancelled. Buses leave hourly.", "max_sentences": 1}]}
    )

    text: str | None = None
    texts: list[str] | None = Field(None, min_length=1, max_length=MAX_TEXTS)
    """The reply is one summary of them all. A sentence's `document` is its text's position, as in `"0"`."""
    name: Name | None = None
    """For a `text` or a file. The file's own by default."""

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if self.texts and self.name:
            raise ValueError("Leave out name: each of the texts goes by its position")
        return self

    def sources(self, file: File | None) -> dict[str, Source]:
        """By the id that each has in the reply."""
        if [self.text, self.texts, file].count(None) != 2:
            raise InvalidError("Give exactly one of text, texts and file.")
        if self.texts:
            return {str(n): Source(name=f"texts[{n}]", text=text) for n, text in enumerate(self.texts)}
        if file:
            return {"text": Source(name=self.name or file.name, file=file.data)}
        return {"text": Source(name=self.name or "text", text=self.text or "")}


@router.post(
    "/summarize",
    response_model=Summary,
    openapi_extra={"requestBody": {"content": {"multipart/form-data": {"schema": _FORM}}}},
)
@kind(is_solve=True, is_read=True)
def summarize_text(body: TextSummaryRequest, file: Attached, tenant: Tenant, services: Services) -> Response:
    """A summary of a text, of several or of a file, in one call. Nothing is kept."""
    documents = {id_: _read(id_, source, tenant, services) for id_, source in body.sources(file).items()}
    summary = services.intent.SummarizeText(body.message(documents.values(), tenant, services))
    offsets = Offsets(body.offset_unit or "codepoint", lambda id_: documents[id_].content.text)
    return reply(summary, offsets, body.brief)


class EachTextRequest(_Unstored):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"texts": ["It rains. Take a coat.", "It snows."], "max_sentences": 1}]}
    )

    texts: list[str] = Field(min_length=1, max_length=MAX_TEXTS)


class TextResult(Reply):
    """A summary or an error."""

    summary: Summary | None = None
    error: DocumentError | None = None


class TextResults(Reply):
    results: list[TextResult]
    """One for each text, in order."""


@router.post("/summarize/each", response_model=TextResults)
@kind(is_solve=True, is_read=True, max_bytes=MAX_EACH_BYTES)
def summarize_each(body: EachTextRequest, tenant: Tenant, services: Services) -> Response:
    """A summary of each of many texts, just as if it had been sent alone. Nothing is kept."""
    given = (Row(source=Source(name="text", text=text)) for text in body.texts)
    rows = services.ingest.ReadEach(ReadEachRequest(tenant=tenant, rows=given)).rows
    documents = (Document(id="text", name="text", content=row.source.content) for row in rows if not row.error)
    outcomes = iter(services.intent.SummarizeEach(body.message(documents, tenant, services)).outcomes)

    def result(row: Row, text: str) -> TextResult:
        if row.error:
            return TextResult(error=DocumentError(status=row.status, detail=row.error, code=row.code))
        if (outcome := next(outcomes)).HasField("error"):
            return TextResult(error=DocumentError(**fields(outcome.error)))
        offsets = Offsets(body.offset_unit or "codepoint", lambda _: text)
        return TextResult(summary=Summary.of(outcome.summary, offsets, body.brief))

    left_out = {"results": {"__all__": {"summary": NOT_IN_BRIEF}}} if body.brief else None
    written = TextResults(results=list(map(result, rows, body.texts))).model_dump_json(exclude=left_out)
    return Response(written, media_type="application/json")


def _read(id_: str, source: Source, tenant: str, services: Backend) -> Document:
    return Document(id=id_, name=source.name, content=services.ingest.Read(ReadRequest(tenant=tenant, source=source)))
