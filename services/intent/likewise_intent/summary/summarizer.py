"""Gathering what a request for a summary names."""

import time

from likewise.v1 import intent_pb2 as pb
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.errors import InvalidError, quoted
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.library import Library
from likewise_intent.intents.learner import Learner, check_query
from likewise_intent.intents.store import Store
from likewise_intent.intents.verdicts import Verdicts
from likewise_intent.methods import method_named
from likewise_intent.methods.plan import Tools
from likewise_intent.methods.sherlock import EXPLORATIONS
from likewise_intent.scoring.wish import Wish
from likewise_intent.summary.composing import Composer, Order
from likewise_intent.summary.table import Sentences


class Summarizer:
    def __init__(
        self,
        store: Store,
        library: Library,
        learner: Learner,
        verdicts: Verdicts,
        solver: SolverServiceStub,
        tools: Tools,
    ) -> None:
        self._store = store
        self._library = library
        self._learner = learner
        self._verdicts = verdicts
        self._solver = solver
        self._composer = Composer(library, tools)

    def summarize(
        self, collection: CollectionRef, inputs: pb.Inputs, edited: str | None, solver: SolverServiceStub | None = None
    ) -> pb.Summary:
        """`solver` is for a caller whose solves go another way than the service's own."""
        began = time.monotonic()
        check(inputs)
        if inputs.documents or edited is None:
            entries = self._library.find(collection, list(dict.fromkeys(inputs.documents)))
        else:
            entries = self._library.everything(collection)
        if not entries:
            raise InvalidError("There is nothing to summarize. Give the id of at least one document in `documents`.")
        inputs.documents[:] = [entry.id for entry in entries]
        intent = pb.Intent()
        if inputs.HasField("intent"):
            intent = self._store.intent(pb.IntentRef(collection=collection, id=inputs.intent, revision=inputs.revision))
            inputs.revision = intent.revision
        if intent.HasField("query") and not inputs.HasField("query"):
            inputs.query = intent.query
        topic_model = self._library.topic_model(collection, inputs.topic_model or intent.topic_model)
        inputs.topic_model = topic_model.version

        lesson = self._learner.lesson(collection, intent.examples, topic_model.version)
        sentences = self._library.sentences(collection, entries, topic_model.version)
        query = self._learner.query(collection.tenant, inputs, sentences.corpus.language)
        wish = Wish(lesson, query, self._verdicts.learned(collection.tenant, intent.feedback))
        edited = intent.paql if edited is None and intent.edited else edited
        order = Order(collection.tenant, sentences, topic_model, wish, inputs, edited, began)
        summary = self._composer.compose(solver or self._solver, order)
        if solver is None:
            self._verdicts.note_shown(collection, summary.concepts)
        return summary

    def summarize_text(self, tenant: str, text: str, inputs: pb.Inputs, edited: str | None) -> pb.Summary:
        began = time.monotonic()
        check(inputs)
        document, topic_model = self._library.read(text)
        wish = Wish(query=self._learner.query(tenant, inputs, document.language))
        order = Order(tenant, Sentences(Corpus([document])), topic_model, wish, inputs, edited, began)
        return self._composer.compose(self._solver, order)


def check(inputs: pb.Inputs) -> None:
    """Refuse a mistake before waiting for analysis."""
    method_named(inputs.method or "auto")
    if inputs.HasField("query"):
        check_query(inputs.query)
    if inputs.exploration and inputs.method != "sherlock":
        raise InvalidError("Only the method sherlock takes `exploration`. Name that method, or leave this out.")
    if inputs.exploration and inputs.exploration not in EXPLORATIONS:
        raise InvalidError(f"There is no exploration {quoted(inputs.exploration)}. Use {', '.join(EXPLORATIONS)}.")
