"""Summaries, which are computed on request and not stored."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, Self

from fastapi import APIRouter, Response
from pydantic import ConfigDict, Field, StrictBool, model_validator

from likewise.v1 import intent_pb2 as pb
from likewise.v1.ingest_pb2 import ListDocumentsRequest
from likewise_common import exports
from likewise_common.errors import BY_HTTP_STATUS
from likewise_common.limits import MAX_SUMMARY_DOCUMENTS, MAX_TIME_BUDGET_MS
from likewise_common.metadata import Metadata, loaded
from likewise_common.rpc.messages import fields
from likewise_gateway.backend import InCollection, Services
from likewise_gateway.gate.kinds import kind
from likewise_gateway.offsets import Offsets, Unit
from likewise_gateway.routes.documents import Sentence
from likewise_gateway.schemas import Body, Id, Index, ModelName, Positive, Question, Reply

router = APIRouter(tags=["summaries"])

_MEDIA_TYPES = {"markdown": "text/markdown", "csv": "text/csv", "json": "application/json"}
# What explains a summary and each of its sentences. A brief reply leaves it out.
_EXPLANATION = {"concepts", "paql", "parameters", "inputs", "relaxed", "evidence", "solve"}
_OF_A_SENTENCE = {"why", "topics"}
NOT_IN_BRIEF: dict[str, Any] = dict.fromkeys(_EXPLANATION, True) | {"sentences": {"__all__": _OF_A_SENTENCE}}
BRIEF = "Leave out all that explains a summary: its PaQL, inputs, concepts and reasons."


def _optional(names: set[str]) -> Callable[[dict[str, Any]], None]:
    return lambda schema: schema.update(required=[name for name in schema["required"] if name not in names])


class Options(Body):
    method: Id | None = None
    """One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else `auto`."""
    query: Question | None = None
    """A question, or some words, that the summary should answer. It takes the place of the intent's."""
    strategy: Id | None = None
    """`auto` (the default), `direct`, `reduced` or `sketchrefine`."""
    max_words: Positive | None = None
    max_sentences: Positive | None = None
    ratio: float | None = Field(None, gt=0, le=1)
    """Most sentences, as a share of those in the documents, but at least one."""
    time_budget_ms: Positive | None = Field(None, le=MAX_TIME_BUDGET_MS)
    """Answer within this time. A round of feedback has 500 by default; other searches end after a number of steps."""
    exploration: Id | None = None
    """For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second solve."""
    all_scores: StrictBool | None = None
    """Give every sentence's merit, in `scores`."""
    readable: StrictBool | None = None
    """A sentence that opens with "It" or "However" comes only with the one before. Under `auto`, examples decide."""
    compress: StrictBool | None = None
    """Shorten English sentences by deletion. `max_words` then counts the words that are kept."""
    reasons: StrictBool | None = None
    """false saves the time for `concepts` and for each sentence's `why`, which are then empty."""
    concepts: StrictBool | None = None
    """false saves the time for `concepts` alone."""


class Inputs(Options):
    """With its `paql`, all that decides a summary. Send both back to get it again."""

    documents: list[Id] = Field([], max_length=MAX_SUMMARY_DOCUMENTS)
    intent: Id | None = None
    revision: Positive | None = None
    topic_model: Positive | None = None
    encoder: ModelName | None = None
    ranker: Id | None = None
    reranker: ModelName | None = None
    warm_start: list[Index] = Field([])
    """Where the search started, if bounds were relaxed."""


class Asking(Options):
    """What every request for one summary takes."""

    paql: str | None = None
    """PaQL to run instead of the generated or saved one. It is never relaxed."""
    inputs: Inputs | None = None
    """An earlier summary's. The request's other fields override it."""
    brief: StrictBool | None = Field(None, description=BRIEF)
    offset_unit: Unit | None = None
    """What `start` and `end` count. The default is `codepoint`, and `utf16` suits JavaScript, Java and C#."""

    def merged_inputs(self) -> pb.Inputs:
        merged = self.inputs.model_dump(exclude_none=True) if self.inputs else {}
        own = self.model_dump(include=set(Inputs.model_fields), exclude_none=True)
        if "intent" in own and merged.get("intent", own["intent"]) != own["intent"]:
            merged |= {"revision": None, "topic_model": None}  # they belong to the other intent
        if self.brief:
            own["reasons"] = False
        return pb.Inputs(**merged | own)


class SummaryRequest(Asking):
    model_config = ConfigDict(json_schema_extra={"examples": [{"documents": ["doc_…"], "intent": "int_…"}]})

    documents: list[Id] | None = Field(None, min_length=1, max_length=MAX_SUMMARY_DOCUMENTS)
    """Ids. The reply is one summary of them all. Without this, `paql` ranges over the whole collection."""
    intent: Id | None = None


class SummaryToExport(Body):
    model_config = ConfigDict(json_schema_extra={"examples": [{"inputs": {"documents": ["doc_…"]}, "format": "csv"}]})

    inputs: Inputs
    """The summary's."""
    paql: str | None = None
    """The summary's."""
    format: Literal["markdown", "csv", "json"] = "markdown"


class NearestExample(Reply):
    document: str
    index: int
    text: str
    similarity: float
    """The cosine of the two sentences' embeddings."""


class Why(Reply):
    example: NearestExample | None = None
    """The examples' sentence that is nearest in meaning."""
    terms: list[str]
    """The sentence's words and phrases that counted most."""


class KeptSpan(Reply):
    start: int
    """In the document's text, as `offset_unit` counts."""
    end: int


class ChosenSentence(Sentence):
    model_config = ConfigDict(json_schema_extra=_optional(_OF_A_SENTENCE))

    document: str
    """Its id."""
    document_name: str
    score: float
    """The sentence's `merit`."""
    topics: list[float]
    """Its `topic_1`, `topic_2` and so on. Empty where the summary used no `topic_model`."""
    why: Why | None = None
    """Under `auto`, for up to 200 sentences."""
    kept: list[KeptSpan]
    """With `compress`, the parts of `text` that remain."""
    compressed: str | None = None
    """Those parts, joined."""
    answers: bool = False
    """Whether it answers a pointed question, and is not only context."""
    support: list[str] = Field(default_factory=list)
    """In a summary of several documents, the ids of those that say the same, its own among them."""


class SentenceSpan(Reply):
    document: str
    index: int
    """The sentence's."""
    start: int
    """In the document's text, as `offset_unit` counts."""
    end: int


class Concept(Reply):
    id: str
    text: str
    weight: float
    """What it adds to `COVERAGE`."""
    spans: list[SentenceSpan]


class Evidence(Reply):
    kind: str
    label: str
    score: float
    parent: int | None = None
    """The index of the item that it belongs to."""
    spans: list[SentenceSpan]


class Scores(Reply):
    document: str
    merit: list[float]
    """By sentence index."""


class Relaxation(Reply):
    column: str
    side: Literal["lower", "upper"]
    original: float
    widened: float
    amount: float


class Parameter(Reply):
    name: str
    """Without its colon."""
    value: float


class Solve(Reply):
    strategy: str
    status: Literal["optimal", "feasible", "infeasible", "timeout"]
    """`optimal` and `infeasible` are proven. A search cut short is `feasible` with a package, and else `timeout`."""
    objective: float | None = None
    bound: float | None = None
    """A value that no package can beat."""


class Value(Reply):
    kind: str
    items: list[str]
    """In its plain form, such as `2024-03-01` or `90 days`. Only a list has several."""
    words: list[str]
    """The very words that each was read from. A label has none."""
    confidence: float
    """That it is the right one, given that the sentences are."""


class Summary(Reply):
    """The fields that are not required are there unless it is `brief`."""

    model_config = ConfigDict(json_schema_extra=_optional(_EXPLANATION))

    sentences: list[ChosenSentence]
    """In reading order. The themes of many short documents come the commonest first."""
    concepts: list[Concept]
    """Those in the summary that are not yet rated, the most useful to rate first."""
    explored: list[ChosenSentence]
    """With `exploration`, the sentences that `concepts` come from instead."""
    scores: list[Scores]
    """With `all_scores`, one for each document."""
    paql: str
    """The PaQL that ran."""
    parameters: list[Parameter]
    """What the parameters in it, such as `:length`, stood for in this summary."""
    inputs: Inputs
    relaxed: list[Relaxation]
    """The bounds that had to be widened."""
    confidence: float
    """The probability that the documents hold what was asked for at all."""
    presence: Literal["found", "unsure", "absent"]
    """`found` from a `confidence` of 0.6, and `absent` under 0.25."""
    absent: bool
    """Whether `presence` is `absent`. The sentences are then merely the nearest, and no answer."""
    evidence: list[Evidence]
    """The chains, concepts or tree that a classical method went by."""
    solve: Solve
    reason: str | None = None
    """Why the summary is empty, if it is."""
    warnings: list[str]
    """What the method could not use, and what could not be read in a file or an example that came with the call."""
    left_out: list[str] = Field(default_factory=list)
    """In a summary of several documents, the ids of those that are in no sentence's `support`."""
    value: Value | None = None
    """If the intent has values, and the sentences give one."""

    @classmethod
    def of(cls, message: pb.Summary, offsets: Offsets, brief: bool | None) -> "Summary":
        """Takes the concepts out of the message. They are most of it, and pydantic reads them faster by itself."""
        if brief:
            del message.concepts[:], message.evidence[:]
        offsets.convert(message)
        concepts = [Concept.model_validate(concept, from_attributes=True) for concept in message.concepts]
        message.ClearField("concepts")
        return cls(**fields(message) | {"concepts": concepts})


class DocumentError(Reply):
    status: int
    """As a request for this summary would have been answered."""
    detail: str
    code: str = ""

    @model_validator(mode="after")
    def _with_code(self) -> Self:
        """Results that an earlier version stored have none."""
        self.code = self.code or BY_HTTP_STATUS[self.status].code
        return self


def reply(message: pb.Summary, offsets: Offsets, brief: bool | None) -> Response:
    written = Summary.of(message, offsets, brief).model_dump_json(exclude=NOT_IN_BRIEF if brief else None)
    return Response(written, media_type="application/json")


@router.post("/collections/{collection}/summaries", response_model=Summary)
@kind(is_solve=True, is_read=True)
def summarize_documents(collection: InCollection, body: SummaryRequest, services: Services) -> Response:
    """While the collection is analyzing, this waits for the documents that it needs, and no others."""
    request = pb.SummarizeRequest(collection=collection, inputs=body.merged_inputs(), paql=body.paql)
    offsets = Offsets.in_collection(body.offset_unit or "codepoint", collection, services)
    return reply(services.intent.Summarize(request), offsets, body.brief)


@router.post(
    "/collections/{collection}/summaries/export",
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in _MEDIA_TYPES.values()}}},
)
@kind(is_solve=True, is_read=True)
def export_summary(collection: InCollection, body: SummaryToExport, services: Services) -> Response:
    """Makes a summary again from its `inputs` and `paql`, and gives it as the command line writes it."""
    inputs = pb.Inputs(**body.inputs.model_dump(exclude_none=True))
    message = services.intent.Summarize(pb.SummarizeRequest(collection=collection, inputs=inputs, paql=body.paql))
    made = Summary.of(message, Offsets.in_collection("codepoint", collection, services), brief=False)
    request = ListDocumentsRequest(collection=collection, ids=made.inputs.documents, with_metadata=True)
    documents = services.ingest.ListDocuments(request).documents
    names = {document.id: document.name for document in documents}
    metadata = {document.id: loaded(document.metadata) for document in documents if document.metadata}
    written = exports.write_summaries([_for_writing(made, names, metadata)], body.format, metadata.values())
    headers = {"Content-Disposition": "attachment", "X-Content-Type-Options": "nosniff"}
    return Response("".join(written), headers=headers, media_type=_MEDIA_TYPES[body.format])


def _for_writing(made: Summary, names: Mapping[str, str], metadata: Mapping[str, Metadata]) -> exports.Summary:
    """In a summary of several documents, each sentence has the metadata of its own."""
    ids = made.inputs.documents
    summary = {"documents": [names.get(id_, "A deleted document") for id_ in ids], **made.model_dump()}
    holders = [(summary, ids[0])] if len(ids) == 1 else [(one, one["document"]) for one in summary["sentences"]]
    for holder, id_ in holders:
        if id_ in metadata:
            holder["metadata"] = metadata[id_]
    return summary
