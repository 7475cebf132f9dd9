"""Gathering what a call's inputs name."""

import time
from collections.abc import Callable, Sequence, Set
from functools import cache, partial

from likewise.v1 import intent_pb2 as pb
from likewise.v1.ingest_pb2 import Document
from likewise.v1.topics_pb2 import TopicModel, TopicModelRef
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.errors import ConflictError, InvalidError, quoted
from likewise_common.homes import model_home
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.document import Example
from likewise_intent.corpus.embedder import Embedder, Encoder
from likewise_intent.corpus.library import Library
from likewise_intent.intents.drafting import Drafter
from likewise_intent.intents.examples import Examples
from likewise_intent.intents.learner import Learner, as_examples, check_query
from likewise_intent.intents.revising import Reviser
from likewise_intent.intents.store import Store, home_of
from likewise_intent.methods import DEFAULT_METHOD, check_method, method_named
from likewise_intent.methods.paql import has_topics
from likewise_intent.methods.plan import Request, Tools
from likewise_intent.scoring import assuming
from likewise_intent.scoring.column import ColumnModel
from likewise_intent.scoring.presets import classifier_of
from likewise_intent.scoring.query import Query
from likewise_intent.summary.checking import Checker
from likewise_intent.values.picking import Picker


class Requests:
    def __init__(
        self,
        store: Store,
        library: Library,
        embedder: Embedder,
        examples: Examples,
        learner: Learner,
        checker: Checker,
        tools: Tools,
    ) -> None:
        self._drafter = Drafter(store, library, learner, checker)
        self._reviser = Reviser(store, library, self._drafter)
        self._examples = examples
        self._learner = learner
        self._library = library
        self._embedder = embedder
        self._checker = checker
        self._tools = tools

    def about_documents(self, collection: CollectionRef, inputs: pb.Inputs, paql: str | None) -> Request:
        if inputs.documents or paql is None:
            entries = self._library.find(collection, list(dict.fromkeys(inputs.documents)))
        else:
            entries = self._library.everything(collection)
        if not entries:
            raise InvalidError("There is nothing to summarize. Give the id of at least one document in `documents`.")
        return self.about_any(collection, inputs, paql)(entries)

    def about_any(
        self, collection: CollectionRef, inputs: pb.Inputs, paql: str | None, assumes: bool = False
    ) -> Callable[[Sequence[Document]], Request]:
        """Gathers once what the summaries of a batch share. The function gives the request about some documents.

        It `assumes` examples only for the review table, where they are shown.
        """
        start = time.monotonic()
        intent = self.intent(collection, inputs)
        inputs = with_defaults(inputs, intent)
        reads = self._reads(collection.tenant, intent, paql)
        topic_model = self.topic_model(collection, inputs, intent, reads)
        home = model_home(collection, intent)
        if assumes and intent.assumed:
            examples, guesses = self._learner.with_guesses(
                home_of(collection.tenant, intent), intent, topic_model.version
            )
        else:
            examples, guesses = self._learner.examples(home, intent.examples, topic_model.version), []
        about_corpus = self._about_corpus(collection, inputs, paql, intent, examples, topic_model, reads, guesses)
        spent = time.monotonic() - start

        def about(entries: Sequence[Document]) -> Request:
            began = time.monotonic() - spent
            request = about_corpus(self._library.corpus(collection, entries, topic_model.version, home.id), began)
            request.inputs.documents[:] = [entry.id for entry in entries]
            return request

        return about

    def about_unstored(self, call: pb.SummarizeTextRequest, each: bool = False) -> list[Callable[[], Request]]:
        """The functions give the request about all its documents, or else about `each`."""
        began, nowhere = time.monotonic(), CollectionRef(tenant=call.tenant)
        intent, paql = self.intent(nowhere, call.inputs), call.paql if call.HasField("paql") else None
        inputs, home = with_defaults(call.inputs, intent), model_home(nowhere, intent)
        reads = self._reads(call.tenant, intent, paql)
        if inputs.documents or (inputs.topic_model and not home.id):
            raise InvalidError(
                f"`inputs.{'documents' if inputs.documents else 'topic_model'}` belongs to a collection, and this text "
                "is in none. Leave it out, or add the text to the collection and ask for its summary there."
            )
        version = self.topic_model(nowhere, inputs, intent, reads).version if home.id else 0
        trains = not home.id and (has_topics(reads) or method_named(inputs.method).reads_topics)
        if each and trains:  # a document's topics must owe nothing to the others
            return [partial(self._about_one, call, document) for document in call.documents]
        given = [*call.documents, *(Document(id=e.document, name=e.name, content=e.content) for e in call.examples)]
        analyzed, topic_model = self._library.unstored(given, TopicModelRef(collection=home, version=version), trains)
        documents, shown = analyzed[: len(call.documents)], analyzed[len(call.documents) :]
        settled = self._examples.of_unstored(call.tenant, call.examples, shown)
        if shown:
            intent.examples.extend(settled.examples)
            examples = as_examples(shown, settled.examples)
        else:
            examples = self._learner.examples(home, intent.examples, version)
        about_corpus = self._about_corpus(nowhere, inputs, paql, intent, examples, topic_model, reads)

        def about(own: slice) -> Request:
            request = about_corpus(Corpus(documents[own]), began)
            warnings = [warning for one in (*documents[own], *shown) for warning in one.content.warnings]
            request.warnings.extend(warnings + settled.warnings)
            return request

        return [
            partial(about, own) for own in ([slice(n, n + 1) for n in range(len(documents))] if each else [slice(None)])
        ]

    def _about_one(self, call: pb.SummarizeTextRequest, document: Document) -> Request:
        paql = call.paql if call.HasField("paql") else None
        alone = pb.SummarizeTextRequest(
            tenant=call.tenant, documents=[document], inputs=call.inputs, paql=paql, examples=call.examples
        )
        return self.about_unstored(alone)[0]()

    def _about_corpus(
        self,
        collection: CollectionRef,
        inputs: pb.Inputs,
        paql: str | None,
        intent: pb.Intent,
        examples: Sequence[Example],
        topic_model: TopicModel,
        reads: frozenset[str],
        guesses: Sequence[Example] = (),
    ) -> Callable[[Corpus, float], Request]:
        """The function also takes the time at which the request began."""
        home, examples_in = model_home(collection, intent), partial(assuming.for_languages, examples, guesses)
        lesson_in = cache(
            lambda languages: self._learner.lesson(home, examples_in(languages), topic_model.version, languages)
        )
        feedback = self._learner.feedback(collection.tenant, intent.feedback)
        query_in = cache(partial(self._learner.query, collection, inputs))

        is_asked = inputs.query or examples or intent.preset
        question = inputs.query if intent.id else ""  # a passing question is answered by its sentences
        picker = Picker.of(examples, intent.value_kind, question) if is_asked else None

        @cache
        def column_in(languages: frozenset[str]) -> ColumnModel | None:
            lesson, encoder = lesson_in(languages)
            if not (lesson or intent.preset):
                return None
            hints = self._learner.hints(collection, [intent.name, inputs.query], languages) if lesson else ()
            answered = {example.document for example in intent.examples}
            assumed = sum(example.document.id not in answered for example in examples_in(languages))
            preset = classifier_of(intent.preset) if intent.preset else None
            return ColumnModel(lesson, self._tools.ranker, encoder.within(collection), hints, preset, assumed)

        def about(corpus: Corpus, began: float) -> Request:
            (lesson, encoder), query = lesson_in(corpus.languages), query_in(corpus.languages)
            column = column_in(corpus.languages)
            if query and not lesson:
                encoder = query.reader.encoder
            own = self._pinned(inputs, encoder, query, uses_ranker=bool(lesson))
            if topic_model.version:
                own.topic_model = topic_model.version
            return Request(
                collection.tenant,
                own,
                self._tools,
                corpus,
                encoder.within(collection),
                topic_model,
                corpus.words,
                column,
                query,
                feedback,
                picker,
                only_knows_what_is_not_wanted=bool(intent.examples) and not (column or query or feedback),
                sent_paql=paql,
                saved_paql=intent.paql if intent.edited else None,
                edited_reads=reads,
                began=began,
            )

        return about

    def _reads(self, tenant: str, intent: pb.Intent, paql: str | None) -> frozenset[str]:
        """The columns of the user's own PaQL."""
        is_saved = paql is None and intent.edited
        return self._checker.saved_columns(tenant, intent.paql) if is_saved else self.columns(paql)

    def columns(self, paql: str | None) -> frozenset[str]:
        return frozenset() if paql is None else self._checker.columns(paql)

    def topic_model(
        self, collection: CollectionRef, inputs: pb.Inputs, intent: pb.Intent, reads: Set[str]
    ) -> TopicModel:
        """An empty one if none is named and the PaQL reads no topics, so that nobody waits for training in vain."""
        version = inputs.topic_model or intent.topic_model
        if version or has_topics(reads) or method_named(inputs.method).reads_topics:
            return self._library.topic_model(model_home(collection, intent), version)
        return TopicModel()

    def intent(self, collection: CollectionRef, inputs: pb.Inputs) -> pb.Intent:
        """The one that the inputs name, from any of the tenant's collections, or else an empty one."""
        if inputs.HasField("intent"):
            which = pb.IntentRef(collection=collection, id=inputs.intent, revision=inputs.revision)
            return self._drafter.finished(collection.tenant, self._reviser.usable(which))
        if inputs.HasField("revision"):
            raise InvalidError("A `revision` is an intent's. Name the `intent` too.")
        return pb.Intent()

    def _pinned(self, inputs: pb.Inputs, encoder: Encoder, query: Query | None, uses_ranker: bool) -> pb.Inputs:
        """A copy that names the models that run."""
        encoders = [self._embedder.models().static, encoder.name, *([query.reader.encoder.name] if query else [])]
        pinned = pb.Inputs(
            encoder="+".join(dict.fromkeys(encoders)),
            reranker=query.reader.reranker if query else None,
            ranker=self._tools.ranker.version if uses_ranker else None,
        )
        for model in ("encoder", "reranker", "ranker"):
            if (named := getattr(inputs, model)) and (running := getattr(pinned, model)) and named != running:
                raise ConflictError(
                    f"These inputs name the {model} {quoted(named, 200)}, but the server runs {running}, so the "
                    f"summary could differ. Leave `{model}` out to use that.",
                    code="models_changed",
                )
        pinned.MergeFrom(inputs)
        return pinned


def with_defaults(given: pb.Inputs, intent: pb.Intent) -> pb.Inputs:
    """The inputs with the intent's defaults. A mistake is refused now, and not after waiting for analysis."""
    inputs = pb.Inputs(
        revision=intent.revision or None, query=intent.query or None, method=intent.method or DEFAULT_METHOD
    )
    inputs.MergeFrom(given)
    check_method(inputs)
    if inputs.HasField("query"):
        check_query(inputs.query)
    return inputs
