"""What the API takes and gives. `make stubs` writes this file from the gateway's routes."""

from typing import Any

from pydantic import Field

from likewise.calls import Model


class Inputs(Model):
    """With its `paql`, all that decides a summary. Send both back to get it again."""

    method: str | None = None
    """One of those in docs/methods.md. By default the one saved with the intent's PaQL, or else `auto`."""
    query: str | None = None
    """A question, or some words, that the summary should answer. It takes the place of the intent's."""
    strategy: str | None = None
    """`auto` (the default), `direct`, `reduced` or `sketchrefine`."""
    max_words: int | None = None
    max_sentences: int | None = None
    ratio: float | None = None
    """Most sentences, as a share of those in the documents, but at least one."""
    time_budget_ms: int | None = None
    """Answer within this time. A round of feedback has 500 by default; other searches end after a number of
    steps.
    """
    exploration: str | None = None
    """For `sherlock`: `joint`, `active` or `positive` takes the concepts to rate from a second solve."""
    all_scores: bool | None = None
    """Give every sentence's merit, in `scores`."""
    readable: bool | None = None
    """A sentence that opens with \"It\" or \"However\" comes only with the one before. Under `auto`, examples
    decide.
    """
    compress: bool | None = None
    """Shorten English sentences by deletion. `max_words` then counts the words that are kept."""
    reasons: bool | None = None
    """false saves the time for `concepts` and for each sentence's `why`, which are then empty."""
    concepts: bool | None = None
    """false saves the time for `concepts` alone."""
    documents: list[str] = Field([])
    intent: str | None = None
    revision: int | None = None
    topic_model: int | None = None
    encoder: str | None = None
    ranker: str | None = None
    reranker: str | None = None
    warm_start: list[int] = Field([])
    """Where the search started, if bounds were relaxed."""


class Layout(Model):
    """How an exported text was divided, so that no server divides it otherwise."""

    document: str
    """The id that it had."""
    language: str
    sentences: str
    """Where each starts and ends, in code points, as in `0-45 46-90`."""
    headings: str
    lists: str | None = None
    """Each lead-in's index with that of one of its items, as in `4-5 4-6`."""


class Example(Model):
    """A `document` or a `text`, with `sentences`, `quotes` or a `summary`. With none it says \"nothing here\"."""

    document: str | None = None
    name: str | None = None
    """For a `text`."""
    sentences: list[int] | None = None
    """Indexes of the sentences that belong in the document's summary."""
    quotes: list[str] | None = None
    """Passages of the document, which may be lightly reworded."""
    summary: str | None = None
    """What matters in the document, in your own words."""
    value: str | None = None
    """What it says in short, such as `90 days`, with `;` between a list's items. It needs no sentences."""
    text: str | None = None
    """Plain text. It becomes a document of the intent's collection, or is held by a saved intent."""
    layout: Layout | None = None
    """An export gives it with a `text`. Leave it out if you change that."""


class NearestExample(Model):
    document: str
    index: int
    text: str
    similarity: float
    """The cosine of the two sentences' embeddings."""


class Why(Model):
    example: NearestExample | None = None
    """The examples' sentence that is nearest in meaning."""
    terms: list[str]
    """The sentence's words and phrases that counted most."""


class KeptSpan(Model):
    start: int
    """In the document's text, as `offset_unit` counts."""
    end: int


class ChosenSentence(Model):
    start: int
    """In the document's text, as `offset_unit` counts."""
    end: int
    text: str
    index: int
    section: str | None = None
    """The heading that it stands under, with the number of its clause."""
    page: int | None = None
    """The page or slide on which it starts, from 1."""
    speaker: str | None = None
    """Who says it."""
    time_s: float | None = None
    """The second at which its cue or turn starts."""
    lead_in: int | None = None
    """If it is an item of a list, the index of the sentence that leads into that."""
    document: str
    """Its id."""
    document_name: str
    score: float
    """The sentence's `merit`."""
    topics: list[float] = Field([])
    """Its `topic_1`, `topic_2` and so on. Empty where the summary used no `topic_model`."""
    why: Why | None = None
    """Under `auto`, for up to 200 sentences."""
    kept: list[KeptSpan]
    """With `compress`, the parts of `text` that remain."""
    compressed: str | None = None
    """Those parts, joined."""
    answers: bool
    """Whether it answers a pointed question, and is not only context."""
    support: list[str]
    """In a summary of several documents, the ids of those that say the same, its own among them."""


class SentenceSpan(Model):
    document: str
    index: int
    """The sentence's."""
    start: int
    """In the document's text, as `offset_unit` counts."""
    end: int


class Concept(Model):
    id: str
    text: str
    weight: float
    """What it adds to `COVERAGE`."""
    spans: list[SentenceSpan]


class Scores(Model):
    document: str
    merit: list[float]
    """By sentence index."""


class Parameter(Model):
    name: str
    """Without its colon."""
    value: float


class Relaxation(Model):
    column: str
    side: str
    """One of `lower`, `upper`."""
    original: float
    widened: float
    amount: float


class Evidence(Model):
    kind: str
    label: str
    score: float
    parent: int | None = None
    """The index of the item that it belongs to."""
    spans: list[SentenceSpan]


class Solve(Model):
    strategy: str
    status: str
    """One of `optimal`, `feasible`, `infeasible`, `timeout`. `optimal` and `infeasible` are proven. A search
    cut short is `feasible` with a package, and else `timeout`.
    """
    objective: float | None = None
    bound: float | None = None
    """A value that no package can beat."""


class Value(Model):
    kind: str
    items: list[str]
    """In its plain form, such as `2024-03-01` or `90 days`. Only a list has several."""
    words: list[str]
    """The very words that each was read from. A label has none."""
    confidence: float
    """That it is the right one, given that the sentences are."""


class Summary(Model):
    """The fields that are not required are there unless it is `brief`."""

    sentences: list[ChosenSentence]
    """In reading order. The themes of many short documents come the commonest first."""
    concepts: list[Concept] = Field([])
    """Those in the summary that are not yet rated, the most useful to rate first."""
    explored: list[ChosenSentence]
    """With `exploration`, the sentences that `concepts` come from instead."""
    scores: list[Scores]
    """With `all_scores`, one for each document."""
    paql: str | None = None
    """The PaQL that ran."""
    parameters: list[Parameter] = Field([])
    """What the parameters in it, such as `:length`, stood for in this summary."""
    inputs: Inputs | None = None
    relaxed: list[Relaxation] = Field([])
    """The bounds that had to be widened."""
    confidence: float
    """The probability that the documents hold what was asked for at all."""
    presence: str
    """One of `found`, `unsure`, `absent`. `found` from a `confidence` of 0.6, and `absent` under 0.25."""
    absent: bool
    """Whether `presence` is `absent`. The sentences are then merely the nearest, and no answer."""
    evidence: list[Evidence] = Field([])
    """The chains, concepts or tree that a classical method went by."""
    solve: Solve | None = None
    reason: str | None = None
    """Why the summary is empty, if it is."""
    warnings: list[str]
    """What the method could not use, and what could not be read in a file or an example that came with the
    call.
    """
    left_out: list[str]
    """In a summary of several documents, the ids of those that are in no sentence's `support`."""
    value: Value | None = None
    """If the intent has values, and the sentences give one."""


class DocumentError(Model):
    status: int
    """As a request for this summary would have been answered."""
    detail: str
    code: str


class TextResult(Model):
    """A summary or an error."""

    summary: Summary | None = None
    error: DocumentError | None = None


class TextResults(Model):
    results: list[TextResult]
    """One for each text, in order."""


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
    """The share of OCR and analysis that is done, from 0 to 1."""
    reason: str | None = None
    """Why analysis failed or is held up, and the remedy."""


class Scan(Model):
    id: str
    """The id that the upload was answered with. Deleting that document ends the scan."""
    name: str
    state: str
    """One of `reading`, `done`, `failed`."""
    pages: int
    """How many need OCR."""
    pages_read: int
    document: str | None = None
    """Once it is done: `id`, or the id of the document that had the same name and text already."""
    reason: str | None = None
    """Why it failed."""
    created_at: str


class InnerDocument(Model):
    id: str
    name: str
    scan: Scan | None = None


class Document(Model):
    id: str
    name: str
    sentence_count: int
    size: int
    """The bytes that it takes in storage, with its original and its metadata."""
    created_at: str
    warnings: list[str]
    """What could not be read."""
    has_original: bool
    """Whether it came as a file, which is then kept."""
    highlights: list[int]
    """The indexes of the sentences that are highlighted, or commented on, in the file."""
    metadata: dict[str, Any] | None = None
    """Your own JSON, or the other columns of its row."""
    scan: Scan | None = None
    """Set if an upload is answered with 202: the file is safe, but there is no document until OCR has read it."""
    parts: list[InnerDocument]
    """In the reply to an upload: the documents that its attachments, or the files of a ZIP, became."""


class Documents(Model):
    next: str | None = None
    """Send it as `after` for the rest. null at the end."""
    documents: list[Document]


class Sentence(Model):
    start: int
    """In the document's text, as `offset_unit` counts."""
    end: int
    text: str
    index: int
    section: str | None = None
    """The heading that it stands under, with the number of its clause."""
    page: int | None = None
    """The page or slide on which it starts, from 1."""
    speaker: str | None = None
    """Who says it."""
    time_s: float | None = None
    """The second at which its cue or turn starts."""
    lead_in: int | None = None
    """If it is an item of a list, the index of the sentence that leads into that."""


class Span(Model):
    start: int
    """In the document's text, as `offset_unit` counts."""
    end: int
    text: str


class HighlightGroup(Model):
    """The sentences that are highlighted with the same comment, or with none and in the same colour."""

    label: str | None = None
    """The comment."""
    colour: str | None = None
    """Its plain name, such as `yellow`. Null for a comment on text that has no colour."""
    sentences: list[int]


class DocumentWithContent(Model):
    id: str
    name: str
    sentence_count: int
    size: int
    """The bytes that it takes in storage, with its original and its metadata."""
    created_at: str
    warnings: list[str]
    """What could not be read."""
    has_original: bool
    """Whether it came as a file, which is then kept."""
    highlights: list[int]
    """The indexes of the sentences that are highlighted, or commented on, in the file."""
    metadata: dict[str, Any] | None = None
    """Your own JSON, or the other columns of its row."""
    scan: Scan | None = None
    """Set if an upload is answered with 202: the file is safe, but there is no document until OCR has read it."""
    parts: list[InnerDocument]
    """In the reply to an upload: the documents that its attachments, or the files of a ZIP, became."""
    language: str
    """Its ISO 639-1 code, as detected."""
    text: str
    sentences: list[Sentence]
    headings: list[Span]
    left_out: list[str]
    """What the file shows and the text lacks, such as running heads, menus and lists of references."""
    highlight_groups: list[HighlightGroup]
    """The highlights by subject, in order of first appearance. A sentence may be in several."""


class NewHighlightGroup(Model):
    label: str
    """The comment on each of its highlights."""
    sentences: list[int]
    """Their indexes. A group without any still takes its turn of the colours."""
    colour: str | None = None
    """One of `yellow`, `green`, `turquoise`, `pink`, `grey`, `red`. By default, the groups get these in turn."""


class JobIntent(Model):
    """A column of a table."""

    id: str
    name: str
    inputs: Inputs
    """What its summaries are made from."""


class Job(Model):
    id: str
    state: str
    """One of `running`, `done`, `cancelled`, `failed`. `done` means that every document has a summary or an
    error.
    """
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


class Jobs(Model):
    next: str | None = None
    """Send it as `after` for the rest. null at the end."""
    jobs: list[Job]


class OwnSummary(Model):
    sentences: list[ChosenSentence]
    """Those that you chose. None means \"nothing here\", unless there is a value."""
    value: Value | None = None


class Result(Model):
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


class Results(Model):
    next: str | None = None
    """Send it as `after` for the rest. null at the end."""
    results: list[Result]
    job: Job
    """Once it is no longer `running`, a page without `next` is the last."""


class NewDocument(Model):
    """A name, and exactly one of `text`, `html` and `sentences`."""

    name: str
    text: str | None = None
    """Plain text, kept exactly."""
    html: str | None = None
    sentences: list[str] | None = None
    """Never split again or filtered."""
    metadata: dict[str, Any] | None = None
    """Your own JSON, such as an id, which comes back with the document and beside its results."""


class AddedDocument(Model):
    row: int
    """Its row in the file, or its place in the list, from 1."""
    name: str
    id: str


class RowError(Model):
    row: int
    """Its row in the file, or its place in the list, from 1."""
    name: str
    status: int
    """As an upload of this document alone would have been answered."""
    detail: str


class AddedDocuments(Model):
    documents: list[AddedDocument]
    """In order, with those that were there already."""
    errors: list[RowError]
    """The rows that have no document."""
    text_column: str | None = None
    """The file's column that gave the text."""
    name_column: str | None = None
    """The one that named the documents, if any did."""
    warnings: list[str]
    """What in the file was not read."""


class Scans(Model):
    scans: list[Scan]


class MatchedSentence(Model):
    index: int
    text: str


class Match(Model):
    """What a stretch of an example's `quotes` or `summary` came to."""

    document: str
    quote: int
    """Which of the quotes it is in, from 0."""
    line: int
    """The line of that quote, or of the summary, on which it begins, from 1."""
    text: str
    outcome: str
    """One of `quoted`, `reworded`, `ambiguous`, `unsupported`. The last two are skipped."""
    places: int
    """How often the document has these very words."""
    sentences: list[MatchedSentence]


class Verdict(Model):
    """About a concept, or else about the sentence at `document` and `index`."""

    id: str
    accepted: bool
    text: str
    concept: str | None = None
    document: str | None = None
    index: int | None = None
    revision: int
    """The intent's revision that added it."""


class Intent(Model):
    id: str
    name: str | None = None
    revision: int
    examples: list[Example]
    """Each as a `document` and its `sentences`."""
    matches: list[Match]
    """What each quote or line came to. Only in the reply to the call that gave them."""
    missing_examples: list[str]
    """Deleted or replaced documents, without whose examples it goes on. Changing an example empties this."""
    warnings: list[str]
    """What was skipped or lost, or looks like a mistake."""
    notice: str | None = None
    """A saved intent says here that it holds its examples' documents."""
    query: str | None = None
    preset: str | None = None
    value_kind: str | None = None
    assumed: list[Example]
    """The question's best answers, from which the review table learns too. Give your own answer to replace
    one.
    """
    assumed_among: int
    """How many documents there were when those were chosen."""
    feedback: list[Verdict]
    """The verdicts in force, oldest first."""
    paql: str
    """The PaQL for every document, where a request sets no limits. Empty while it waits for analysis."""
    edited: bool
    """Whether `paql` is your own. If so it is never relaxed, and new examples change only the merit."""
    method: str | None = None
    """The method that your PaQL was saved with."""
    topic_model: int
    """The version that gives the topic columns their meaning, or 0 while the PaQL has had no need of one."""
    created_at: str
    """When this revision was made."""


class Intents(Model):
    next: str | None = None
    """Send it as `after` for the rest. null at the end."""
    intents: list[Intent]


class StoredVerdict(Model):
    id: str
    accepted: bool
    text: str
    concept: str | None = None
    document: str | None = None
    index: int | None = None
    revision: int


class PackedTopicModel(Model):
    """Its lists are joined by spaces, so that each takes one line."""

    version: int
    topic_count: int
    stems: str
    spellings: str
    counts: str
    topic_words: str
    """Topics by stems, as little-endian 32-bit floats in Base64."""


class IntentFile(Model):
    """An export has all of these. A new intent needs only some of `name`, `query` and `examples`."""

    notice: str | None = None
    """For whoever opens the file. It is not kept."""
    name: str | None = None
    query: str | None = None
    preset: str | None = None
    value_kind: str | None = None
    """One of `date`, `duration`, `amount`, `number`, `percentage`, `text`, `list`, `label`."""
    examples: list[Example] | None = None
    """A `document` may be in any of your collections, and is copied."""
    feedback: list[StoredVerdict] | None = None
    """Oldest first, with those that later ones overruled."""
    paql: str | None = None
    edited: bool | None = None
    """false says that `paql` was generated, and is to be generated again."""
    method: str | None = None
    """The method that your PaQL was written for."""
    topic_model: PackedTopicModel | None = None
    """If the PaQL reads topics. Without one, topics are learned from the examples' documents."""


class Agreement(Model):
    """How well an example is predicted from the others. An empty one scores 1 if it is found `absent`, and
    else 0.
    """

    document: str
    precision: float
    recall: float
    f1: float


class Report(Model):
    examples: list[Agreement]
    """For the latest 20, if there are at least two."""
    outlook: str
    """How much the intent will find, in plain words."""
    next_document: str | None = None
    """The document whose summary is most in doubt, and so the most useful as a further example."""


class Matches(Model):
    sentences: list[int]
    """The indexes of all that they come to."""
    matches: list[Match]
    mistake: str | None = None
    """Why they would be refused as an example."""


class Column(Model):
    intent: str
    """Its id."""
    name: str
    """The intent's name, or else its query, with a number if an earlier column has the same."""
    source: str | None = None
    revision: int
    """The intent's latest."""
    taught: bool
    """Whether the intent has an example, a query, feedback or your own PaQL. Until then its cells have no
    answer.
    """
    pending: int
    """How many of its cells are still to be made, or made again."""


class Quote(Model):
    """Sentences that follow one another in one place, or a list's lead-in and items, with \"…\" for those
    skipped.
    """

    text: str
    place: str
    """As in \"§ 8.2, p. 3\", or empty."""
    section: str | None = None
    page: int | None = None
    sentences: list[int]
    """Their indexes."""


class Cell(Model):
    """What one document says about one column's subject."""

    column: str
    """Its name."""
    presence: str | None = None
    """One of `found`, `unsure`, `absent`. null if there is no answer."""
    example: bool
    """Whether this is your own answer."""
    quotes: list[Quote]
    """The best first."""
    value: Any | None = None
    """What the quotes say in short, such as `2024-03-01`, `90 days` or a label."""
    value_kind: str | None = None
    value_number: float | None = None
    """Of an amount, a number or a percentage; and a duration in days, with 30 to a month and 360 to a year."""
    value_words: list[str]
    """The words in the quotes that it was read from."""
    error: str | None = None
    """Why it has no answer, or nothing to quote."""
    confidence: float | None = None
    """From 0 to 1, that the document has the subject. null for your own answer."""
    check_order: int | None = None
    """1 for the cell of its column that is most worth a person's look, then 2, and so on. null for your own
    answer.
    """
    pending: bool
    """Whether it is still to be made, or made again. Meanwhile it says what it said before."""
    revision: int | None = None
    """The intent's revision that made it."""
    changed_at: str | None = None
    """When it came to say what it says."""
    label: str
    """What stands above the quotes, or in their place. Quotes that were simply found need nothing."""


class Row(Model):
    document: str
    """Its name, with a number if an older document has the same."""
    id: str | None = None
    """The document's."""
    added_at: str | None = None
    """When the document came into the collection."""
    cells: list[Cell]
    """In the columns' order."""
    warnings: list[str]
    """What in its file could not be read."""
    error: str | None = None
    """Why its file could not be read at all. Only the command line's tables have such rows."""
    metadata: dict[str, Any]


class Table(Model):
    next: str | None = None
    """Send it as `after` for the rest. null at the end."""
    columns: list[Column]
    rows: list[Row]
    """Oldest first."""
    row_count: int
    """Of the whole table."""
    revision: int
    """Rises whenever other columns are chosen. While it is 0, they are the collection's own intents, oldest
    first.
    """
    version: int
    """Rises with every change. Send that of the first page as `since` to get only what changes from now on."""
    partial: bool
    """Whether rows that have not changed are left out. They are not if a row has gone or the columns are
    others.
    """
    reason: str | None = None
    """What the pending cells are waiting for."""


class NewColumn(Model):
    intent: str
    """Any of yours: one of this collection or of another, or a saved one."""
    source: str | None = None
    """Your own note of where the column came from, which is kept with it."""


class NamedColumn(Model):
    intent: str
    """Its id."""
    name: str
    """The intent's name, or else its query, with a number if an earlier column has the same."""
    source: str | None = None
    revision: int
    """The intent's latest."""


class Columns(Model):
    columns: list[NamedColumn]
    revision: int
    """The table's."""


class ValueCount(Model):
    says: str
    count: int


class Unusual(Model):
    document: str
    why: str


class Statement(Model):
    checked: int
    wrong: int
    covered: int
    """The other cells that were \"Found\" or \"Not found\" when the sample was drawn, and still say the same."""
    at_most: int
    """Of those, at most so many are wrong, with 95% confidence."""
    changed: int
    """The cells that the sample says nothing of, since they have changed or come since."""
    text: str


class Overview(Model):
    """Of one column."""

    counts: list[ValueCount]
    unusual: list[Unusual]
    to_check: list[str]
    """The documents whose cells were drawn at random and await your verdict. Take them in this order."""
    statement: Statement | None = None
    """What the verdicts so far show of the other cells."""


class CellVerdict(Model):
    document: str
    right: bool


class TableColumn(Model):
    job: str
    """One that has ended, and whose `intents` name one intent."""
    name: str | None = None
    """By default, the name that the job has for its intent."""


class FilledCell(Model):
    document: str
    """Its id."""
    value: str | None = None
    quotes: list[str]
    """With neither these nor a value, it says \"nothing here\"."""


class SheetColumn(Model):
    name: str
    query: str | None = None
    """Its header, if that is a question or no cell is filled."""
    examples: list[FilledCell]


class SheetColumns(Model):
    columns: list[SheetColumn]
    warnings: list[str]
    """What in the file was not read, or names no document."""


class SentenceRef(Model):
    document: str
    index: int


class Feedback(Model):
    feedback: list[Verdict]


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


class Preset(Model):
    id: str
    """To give as an intent's `preset`."""
    name: str
    usual: bool
    """Whether it is one of the dozen that most reviews want."""


class Presets(Model):
    presets: list[Preset]


class ImportedCollection(Model):
    id: str
    name: str
    revision: int
    """Rises whenever a document is added or deleted."""
    document_count: int
    size: int
    """The bytes that its documents take in storage."""
    created_at: str
    warnings: list[str]
    """What could not be carried over."""


class Limits(Model):
    requests_per_minute: int
    storage_mb: int
    """For all that it stores, in units of 2^20 bytes."""
    concurrent_solves: int
    """Calls that may have to wait for analysis or the solver, running at once."""


class Sizes(Model):
    """Bytes, by what takes them."""

    collections: int
    """Apart from what they hold."""
    documents: int
    """With their originals, and the copies that saved intents hold."""
    scans: int
    topic_models: int
    intents: int
    """With all their revisions."""
    jobs: int
    """With their results."""
    replies: int
    """Those that are kept for 24 hours, for calls with an Idempotency-Key."""
    keys: int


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
    sizes: Sizes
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
