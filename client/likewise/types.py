"""What the API takes and gives. `make stubs` writes this file from the gateway's routes."""

from typing import Any

from likewise.calls import Model


class Collection(Model):
    id: str
    name: str
    revision: int
    """Rises whenever a document is added or deleted."""
    document_count: int
    size: int
    """The bytes that its documents take in storage."""
    created_at: str


class Collections(Model):
    next: str | None = None
    """Send it as `after` for the rest. null at the end."""
    collections: list[Collection]


class CollectionWithState(Model):
    id: str
    name: str
    revision: int
    """Rises whenever a document is added or deleted."""
    document_count: int
    size: int
    """The bytes that its documents take in storage."""
    created_at: str
    state: str
    """One of `analyzing`, `ready`, `failed`."""
    progress: float
    """The share of analysis that is done, from 0 to 1."""
    reason: str | None = None
    """Why analysis failed, and the remedy."""


class Document(Model):
    id: str
    name: str
    sentence_count: int
    size: int
    """The bytes that it takes in storage."""
    created_at: str


class Documents(Model):
    documents: list[Document]
    next: str | None = None
    """If `limit` left some out, the `after` that returns them."""


class Sentence(Model):
    start: int
    """In Unicode code points of the document's text."""
    end: int
    text: str
    index: int


class Span(Model):
    start: int
    """In Unicode code points of the document's text."""
    end: int
    text: str


class DocumentWithContent(Model):
    id: str
    name: str
    sentence_count: int
    size: int
    """The bytes that it takes in storage."""
    created_at: str
    language: str
    """Its ISO 639-1 code, as detected."""
    text: str
    sentences: list[Sentence]
    headings: list[Span]


class Word(Model):
    word: str
    weight: float
    """The word's probability within the topic."""


class Topic(Model):
    column: str
    """The topic's name in PaQL."""
    label: str
    words: list[Word]
    """The most telling first."""


class TopicModel(Model):
    version: int
    """0 while the collection has had no documents."""
    topics: list[Topic]


class Example(Model):
    document: str
    sentences: list[int]
    """Indexes of the sentences that belong in the document's summary."""


class Intent(Model):
    id: str
    revision: int
    examples: list[Example]
    paql: str
    """The query for every document."""
    edited: bool
    """Whether `paql` is your own. If so it is never relaxed, and new examples change only the merit."""
    topic_model: int
    """The version that gives the topic columns their meaning."""
    created_at: str
    """When this revision was made."""


class Intents(Model):
    intents: list[Intent]


class Inputs(Model):
    """With its `paql`, all that decides a summary. Send both back to get it again."""

    method: str | None = None
    """`auto` (the default), `sudocu`, `centroid` or `lead`."""
    strategy: str | None = None
    """`auto` (the default), `direct`, `reduced` or `sketchrefine`."""
    max_words: int | None = None
    max_sentences: int | None = None
    ratio: float | None = None
    """Most sentences, as a share of those in the documents, but at least one."""
    time_budget_ms: int | None = None
    """Let the solver search this long, instead of for its fixed number of steps."""
    documents: list[str] | None = None
    intent: str | None = None
    revision: int | None = None
    topic_model: int | None = None
    encoder: str | None = None
    warm_start: list[int] | None = None
    """Where the search started, if bounds were relaxed."""


class ChosenSentence(Model):
    start: int
    """In Unicode code points of the document's text."""
    end: int
    text: str
    index: int
    document: str
    """Its id."""
    score: float
    """The sentence's `merit`."""
    topics: list[float]
    """Its `topic_1`, `topic_2` and so on."""


class Relaxation(Model):
    column: str
    side: str
    """One of `lower`, `upper`."""
    original: float
    widened: float
    amount: float


class Solve(Model):
    strategy: str
    status: str
    """One of `optimal`, `feasible`, `infeasible`, `timeout`. `optimal` and `infeasible` are proven. A search
    cut short is `feasible` with a package, and else `timeout`.
    """
    objective: float | None = None
    bound: float | None = None
    """A value that no package can beat."""


class Summary(Model):
    sentences: list[ChosenSentence]
    """In reading order."""
    concepts: list[dict[str, Any]]
    """Concepts to rate. No current method offers any."""
    paql: str
    """The query that ran."""
    inputs: Inputs
    relaxed: list[Relaxation]
    """The bounds that had to be widened."""
    confidence: float
    """From 0 to 1, that the documents hold what was asked for at all. It ranks documents, but is not
    calibrated.
    """
    solve: Solve
    reason: str | None = None
    """Why the summary is empty, if it is."""


class Limits(Model):
    requests_per_minute: int
    storage_mb: int
    """For its documents' text, in units of 2^20 bytes."""
    concurrent_solves: int
    """Calls that may have to wait for analysis or the solver, running at once."""


class Count(Model):
    day: str
    """In UTC, as YYYY-MM-DD."""
    counter: str
    """An operation's name, for its calls that succeeded, or `refused`, for those that went over a limit."""
    total: int


class Usage(Model):
    tenant: str
    limits: Limits
    collection_count: int
    document_count: int
    size: int
    """The bytes that count against `storage_mb`."""
    counts: list[Count]


class Tenant(Model):
    id: str
    """What the logs call it."""
    name: str
    limits: Limits
    created_at: str


class Tenants(Model):
    next: str | None = None
    """Send it as `after` for the rest. null at the end."""
    tenants: list[Tenant]


class NewKey(Model):
    id: str
    tenant: str
    created_at: str
    key: str | None = None
    """Shown this once. A reply that is repeated for an Idempotency-Key has null."""


class Key(Model):
    id: str
    tenant: str
    created_at: str


class Keys(Model):
    next: str | None = None
    """Send it as `after` for the rest. null at the end."""
    keys: list[Key]
