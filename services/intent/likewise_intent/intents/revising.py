"""Making and revising intents."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Protocol

from likewise.v1 import intent_pb2 as pb
from likewise.v1.topics_pb2 import TopicModel
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import new_id
from likewise_common.errors import InvalidError, quoted
from likewise_intent.corpus.library import Library, check_index
from likewise_intent.intents import verdicts
from likewise_intent.intents.learner import Learner, check_query
from likewise_intent.intents.store import Store
from likewise_intent.intents.verdicts import Verdicts
from likewise_intent.methods import auto, method_named
from likewise_intent.methods.paql import has_topics


class Checks(Protocol):
    """What the pipeline can tell of some PaQL."""

    def columns(self, text: str) -> frozenset[str]: ...

    def check(self, tenant: str, text: str, topic_model: TopicModel) -> None: ...


class Intents:
    def __init__(
        self,
        store: Store,
        library: Library,
        learner: Learner,
        verdicts: Verdicts,
        checker: Checks,
    ) -> None:
        self._store = store
        self._library = library
        self._learner = learner
        self._verdicts = verdicts
        self._checker = checker

    def create(self, collection: CollectionRef, given: pb.Intent) -> pb.Intent:
        self._library.check_collection(collection)
        intent = pb.Intent(id=given.id or new_id("int"), examples=self._checked(collection, given.examples))
        intent.topic_model, intent.edited, intent.paql = given.topic_model, given.edited, given.paql
        if given.HasField("query"):
            check_query(given.query)
            intent.query = given.query
        _set_method(intent, given.method)
        intent.feedback.extend(given.feedback)
        verdicts.check_count(len(intent.feedback))
        self._complete(collection, intent)
        if not self._store.add_revision(collection, intent, given.revision):  # the caller is trying again
            intent = self._store.intent(pb.IntentRef(collection=collection, id=intent.id))
        return self._shown(collection, [intent])[0]

    def get(self, intent: pb.IntentRef) -> pb.Intent:
        return self._shown(intent.collection, [self._store.intent(intent)])[0]

    def page(self, request: pb.ListIntentsRequest) -> pb.ListIntentsResponse:
        intents, next_ = self._store.intents(request.collection, request.limit, request.after)
        return pb.ListIntentsResponse(
            intents=self._shown(request.collection, intents, request.with_overruled), next=next_
        )

    def update(self, request: pb.UpdateIntentRequest) -> pb.Intent:
        def change(intent: pb.Intent) -> None:
            if request.HasField("examples"):
                del intent.examples[:]
                intent.examples.extend(self._checked(request.intent.collection, request.examples.examples))
            if request.query:
                check_query(request.query)
                intent.query = request.query
            elif request.HasField("query"):
                intent.ClearField("query")
            if request.HasField("paql"):
                intent.paql, intent.edited = request.paql, bool(request.paql)
            if request.HasField("method") or not intent.edited:
                _set_method(intent, request.method)
            if request.HasField("topic_model"):
                intent.topic_model = request.topic_model

        return self._revise(request.intent, change)

    def add_feedback(self, request: pb.AddFeedbackRequest) -> pb.Intent:
        collection = request.intent.collection
        made = self._verdicts.made(request, self._store.intent(request.intent).topic_model)
        revised = self._revise(request.intent, lambda intent: verdicts.add(intent, made))
        self._learner.feedback(collection.tenant, revised.feedback)  # now, and not within the next round's budget
        return revised

    def undo_feedback(self, request: pb.UndoFeedbackRequest) -> pb.Intent:
        return self._revise(request.intent, lambda intent: verdicts.undo(intent, request))

    def _revise(self, which: pb.IntentRef, change: Callable[[pb.Intent], None]) -> pb.Intent:
        while True:  # of two changes at once, the later is made again on top of the earlier
            intent = self._store.intent(pb.IntentRef(collection=which.collection, id=which.id))
            change(intent)
            self._complete(which.collection, intent)
            if self._store.add_revision(which.collection, intent):
                return self._shown(which.collection, [intent])[0]

    def _shown(
        self, collection: CollectionRef, intents: list[pb.Intent], with_overruled: bool = False
    ) -> list[pb.Intent]:
        existing = self._library.existing(collection, list({e.document for i in intents for e in i.examples}))
        for intent in intents:
            intent.missing_examples[:] = [e.document for e in intent.examples if e.document not in existing]
            if not with_overruled:
                in_force = verdicts.in_force(intent.feedback)
                del intent.feedback[:]
                intent.feedback.extend(in_force)
        return intents

    def _checked(self, collection: CollectionRef, examples: Sequence[pb.Example]) -> list[pb.Example]:
        entries = self._library.find(collection, [example.document for example in examples])
        for id_, count in Counter(example.document for example in examples).items():
            if count > 1:
                raise InvalidError(f"Document {quoted(id_)} has {count} examples. Put its sentences in one.")
        for example, entry in zip(examples, entries, strict=True):
            for index in example.sentences:
                check_index(index, entry.name, entry.sentence_count)
        return [pb.Example(document=e.document, sentences=sorted(set(e.sentences))) for e in examples]

    def _complete(self, collection: CollectionRef, intent: pb.Intent) -> None:
        """Check the user's PaQL or write one. The topic model is pinned once the PaQL reads topics."""
        is_steered = bool(intent.query or intent.feedback)
        reads_topics = any(example.sentences for example in intent.examples) and not is_steered
        if intent.edited:
            reads_topics = has_topics(self._checker.columns(intent.paql))
        topic_model = TopicModel()
        if intent.topic_model or reads_topics:
            topic_model = self._library.topic_model(collection, intent.topic_model)
        intent.topic_model = version = topic_model.version
        if intent.edited:
            self._checker.check(collection.tenant, intent.paql, topic_model)
        else:
            lesson, _ = self._learner.lesson(
                collection, self._learner.examples(collection, intent.examples, version), version
            )
            has_own_length = bool(lesson or intent.feedback or (intent.examples and not is_steered))
            intent.paql = auto.intent_paql(lesson, is_steered, has_own_length, topic_model.topics)


def _set_method(intent: pb.Intent, name: str) -> None:
    """PaQL is written for one method's merit, so the method is kept for as long as the PaQL is."""
    intent.ClearField("method")
    if name:
        method_named(name)
        if not intent.edited:
            raise InvalidError("An intent keeps a `method` only with your own PaQL. Send `paql` too.")
        intent.method = name
