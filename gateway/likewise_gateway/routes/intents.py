"""Intents."""

from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import AfterValidator, Field

from likewise.v1 import intent_pb2 as pb
from likewise_common.limits import MAX_EXAMPLES
from likewise_gateway.accounts import TheAccounts
from likewise_gateway.backend import InCollection, Services, Token, fields
from likewise_gateway.gate.kinds import kind
from likewise_gateway.schemas import MAX_INT32, Body, Id, Index, Page, Paging, Positive, Reply

router = APIRouter(prefix="/collections/{collection}/intents", tags=["intents"])

MAX_QUERY_CHARACTERS = 2_000


def _not_blank(query: str) -> str:
    if not query.strip():
        raise ValueError("It is blank. Ask something in words, or leave it out")
    return query


Question = Annotated[str, Field(max_length=MAX_QUERY_CHARACTERS), AfterValidator(_not_blank)]


class Example(Body):
    document: Id
    sentences: list[Index]
    """Indexes of the sentences that belong in the document's summary. None at all means "nothing here"."""


class NewIntent(Body):
    examples: list[Example] | None = Field(None, max_length=MAX_EXAMPLES)
    """One per document. With none, summaries are generic."""
    query: Question | None = None
    """A question, or some words, that summaries should answer. In a change, null removes it."""


class IntentChange(NewIntent):
    """What is left out stays as it is."""

    paql: str | None = Field(None, min_length=1)
    """Your own PaQL, for every document. null goes back to the generated one."""
    method: Id | None = None
    """The method that your PaQL was written for, which summaries then use by default. It goes when the PaQL does."""
    topic_model: Positive | None = None
    """Moves the intent to this version of the topic model."""


class Verdict(Reply):
    """About a concept, or else about the sentence at `document` and `index`."""

    id: str
    accepted: bool
    text: str
    concept: str | None = None
    document: str | None = None
    index: int | None = None
    revision: int
    """The intent's revision that added it."""


class Intent(Reply):
    id: str
    revision: int
    examples: list[Example]
    missing_examples: list[str]
    """The examples' documents that have been deleted or replaced. Update the examples before the next summary."""
    query: str | None = None
    feedback: list[Verdict]
    """The verdicts in force, oldest first."""
    paql: str
    """The PaQL for every document, where a request sets no limits."""
    edited: bool
    """Whether `paql` is your own. If so it is never relaxed, and new examples change only the merit."""
    method: str | None = None
    """The method that your PaQL was saved with."""
    topic_model: int
    """The version that gives the topic columns their meaning, or 0 while the PaQL has had no need of one."""
    created_at: str
    """When this revision was made."""


class Agreement(Reply):
    """How well an example is predicted from the others. An empty one scores 1 if it is found `absent`, and else 0."""

    document: str
    precision: float
    recall: float
    f1: float


class Report(Reply):
    examples: list[Agreement]
    """For the latest 20, if there are at least two."""
    outlook: str
    """How much the intent will find, in plain words."""
    next_document: str | None = None
    """The document whose summary is most in doubt, and so the most useful as a further example."""


class Intents(Page):
    intents: list[Intent]


@router.post("", status_code=201)
@kind(is_solve=True)
def create_intent(collection: InCollection, services: Services, token: Token, body: NewIntent | None = None) -> Intent:
    """Learns what the examples have in common. Waits for their documents' analysis and for the topic model."""
    body = body or NewIntent()
    intent = pb.Intent(id=f"int_{token}", examples=_examples(body), query=body.query)
    request = pb.CreateIntentRequest(collection=collection, intent=intent)
    return Intent(**fields(services.intent.CreateIntent(request)))


@router.get("")
def list_intents(collection: InCollection, page: Paging, services: Services) -> Intents:
    """Each at its latest revision, oldest first."""
    request = pb.ListIntentsRequest(collection=collection, limit=page.limit, after=page.after)
    return Intents(**fields(services.intent.ListIntents(request)))


@router.get("/{intent}")
def get_intent(
    collection: InCollection,
    intent: str,
    services: Services,
    revision: Annotated[int | None, Query(ge=1, le=MAX_INT32, description="The latest by default.")] = None,
) -> Intent:
    """A revision never changes."""
    return Intent(
        **fields(services.intent.GetIntent(pb.IntentRef(collection=collection, id=intent, revision=revision or 0)))
    )


@router.get("/{intent}/report")
@kind(is_solve=True)
def get_report(collection: InCollection, intent: str, services: Services) -> Report:
    """How far the intent's examples can be trusted, and which document to summarize next."""
    return Report(**fields(services.intent.GetReport(pb.IntentRef(collection=collection, id=intent))))


@router.patch("/{intent}")
@kind(is_solve=True)
def update_intent(collection: InCollection, intent: str, body: IntentChange, services: Services) -> Intent:
    """Makes a new revision."""
    request = pb.UpdateIntentRequest(
        intent=pb.IntentRef(collection=collection, id=intent),
        examples=None if body.examples is None else pb.UpdateIntentRequest.Examples(examples=_examples(body)),
        paql=(body.paql or "") if "paql" in body.model_fields_set else None,
        query=(body.query or "") if "query" in body.model_fields_set else None,
        method=(body.method or "") if "method" in body.model_fields_set else None,
        topic_model=body.topic_model,
    )
    return Intent(**fields(services.intent.UpdateIntent(request)))


@router.delete("/{intent}", status_code=204)
def delete_intent(collection: InCollection, intent: str, services: Services, accounts: TheAccounts) -> None:
    """Deletes all its revisions."""
    services.intent.DeleteIntent(pb.IntentRef(collection=collection, id=intent))
    accounts.replies.erase_naming(collection, intent)


def _examples(body: NewIntent) -> list[pb.Example]:
    return [pb.Example(**example.model_dump()) for example in body.examples or []]
