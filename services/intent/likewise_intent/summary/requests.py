"""Gathering what a call's inputs name."""

import time
from collections.abc import Callable, Sequence
from functools import cache, partial

from likewise.v1 import intent_pb2 as pb
from likewise.v1.ingest_pb2 import Document
from likewise.v1.topics_pb2 import TopicModel
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.errors import ConflictError, InvalidError, quoted
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.intents.learner import Learner, check_query
from likewise_intent.intents.store import Store
from likewise_intent.methods import DEFAULT_METHOD, check_method
from likewise_intent.methods.plan import Request, Tools

_OF_COLLECTIONS = ("documents", "intent", "revision", "topic_model")


class Requests:
    def __init__(self, store: Store, learner: Learner, tools: Tools) -> None:
        self._store = store
        self._learner = learner
        self._library = tools.library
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
        self, collection: CollectionRef, inputs: pb.Inputs, paql: str | None
    ) -> Callable[[Sequence[Document]], Request]:
        """Gathers once what the summaries of a batch share. The function gives the request about some documents."""
        start = time.monotonic()
        intent = self.intent(collection, inputs)
        inputs = with_defaults(inputs, intent)
        topic_model = self._library.topic_model(collection, inputs.topic_model or intent.topic_model)
        inputs.topic_model = topic_model.version
        lesson = self._learner.lesson(collection, intent.examples, topic_model.version)
        self._pin_models(inputs, topic_model, uses_ranker=bool(lesson))
        feedback = self._learner.feedback(collection.tenant, intent.feedback)
        query_in = cache(partial(self._learner.query, collection.tenant, inputs))
        spent = time.monotonic() - start

        def about(entries: Sequence[Document]) -> Request:
            began, own = time.monotonic() - spent, pb.Inputs()
            own.CopyFrom(inputs)
            own.documents[:] = [entry.id for entry in entries]
            corpus = self._library.corpus(collection, entries, topic_model.version)
            return Request(
                collection.tenant,
                own,
                self._tools,
                corpus,
                topic_model,
                corpus.words,
                lesson,
                query_in(corpus.language),
                feedback,
                sent_paql=paql,
                saved_paql=intent.paql if intent.edited else None,
                began=began,
            )

        return about

    def about_text(self, tenant: str, text: str, inputs: pb.Inputs, paql: str | None) -> Request:
        began = time.monotonic()
        if named := [field.name for field, _ in inputs.ListFields() if field.name in _OF_COLLECTIONS]:
            raise InvalidError(
                f"`inputs.{named[0]}` belongs to a collection, and this text is in none. "
                "Leave it out, or add the text to the collection and ask for its summary there."
            )
        inputs = with_defaults(inputs, pb.Intent())
        document, topic_model = self._library.read(text)
        self._pin_models(inputs, topic_model, uses_ranker=False)
        corpus, query = Corpus([document]), self._learner.query(tenant, inputs, document.language)
        return Request(
            tenant, inputs, self._tools, corpus, topic_model, corpus.words, query=query, sent_paql=paql, began=began
        )

    def intent(self, collection: CollectionRef, inputs: pb.Inputs) -> pb.Intent:
        """The one that the inputs name, or else an empty one."""
        if inputs.HasField("intent"):
            return self._store.intent(pb.IntentRef(collection=collection, id=inputs.intent, revision=inputs.revision))
        if inputs.HasField("revision"):
            raise InvalidError("A `revision` is an intent's. Name the `intent` too.")
        return pb.Intent()

    def _pin_models(self, inputs: pb.Inputs, topic_model: TopicModel, uses_ranker: bool) -> None:
        running = {"encoder": topic_model.encoder} | ({"ranker": self._tools.ranker.version} if uses_ranker else {})
        for model, name in running.items():
            if (named := getattr(inputs, model)) and named != name:
                raise ConflictError(
                    f"These inputs name the {model} {quoted(named)}, but the server runs {name}. "
                    f"Leave `{model}` out to use that."
                )
            setattr(inputs, model, name)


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
