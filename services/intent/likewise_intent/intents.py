"""Making and revising intents, and summarizing with them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from likewise.v1 import ingest_pb2
from likewise.v1 import intent_pb2 as pb
from likewise.v1.solver_pb2 import Problem
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise.v1.topics_pb2 import TopicModel
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.cache import Cache
from likewise_common.database import new_id
from likewise_common.errors import ConflictError, InvalidError, quoted
from likewise_intent import bounds, paql
from likewise_intent.composing import compose
from likewise_intent.document import Example
from likewise_intent.length import DEFAULT_SENTENCES
from likewise_intent.library import Library
from likewise_intent.methods import method_named
from likewise_intent.sentences import Sentences
from likewise_intent.store import Store
from likewise_intent.wish import Wish

WISH_CACHE_MB = 128


class Intents:
    def __init__(self, store: Store, library: Library, solver: SolverServiceStub) -> None:
        self._store = store
        self._library = library
        self._solver = solver
        self._wishes = Cache[Wish](WISH_CACHE_MB, Wish.size_in_bytes)

    def create(self, collection: CollectionRef, examples: Sequence[pb.Example]) -> pb.Intent:
        intent = pb.Intent(id=new_id("int"), examples=self._checked(collection, examples))
        self._complete(collection, intent)
        self._store.add_revision(collection, intent)
        return intent

    def update(self, change: pb.UpdateIntentRequest) -> pb.Intent:
        collection = change.intent.collection
        while True:  # of two changes at once, the later is made again on top of the earlier
            intent = self._store.intent(pb.IntentRef(collection=collection, id=change.intent.id))
            if change.HasField("examples"):
                del intent.examples[:]
                intent.examples.extend(self._checked(collection, change.examples.examples))
            if change.HasField("paql"):
                intent.paql, intent.edited = change.paql, bool(change.paql)
            if change.HasField("topic_model"):
                intent.topic_model = change.topic_model
            self._complete(collection, intent)
            if self._store.add_revision(collection, intent):
                return intent

    def summarize(self, collection: CollectionRef, inputs: pb.Inputs, edited: str | None) -> pb.Summary:
        method_named(inputs.method or "auto")  # refuse a mistake before waiting for analysis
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
        topic_model = self._library.topic_model(collection, inputs.topic_model or intent.topic_model)
        inputs.topic_model = topic_model.version
        wish = self._wish(collection, intent.examples, topic_model.version)
        documents = self._library.load(collection, entries, topic_model.version)
        edited = intent.paql if edited is None and intent.edited else edited
        return compose(self._solver, collection.tenant, documents, topic_model, wish, inputs, edited)

    def summarize_text(self, tenant: str, text: str, inputs: pb.Inputs, edited: str | None) -> pb.Summary:
        method_named(inputs.method or "auto")
        document, topic_model = self._library.read(text)
        return compose(self._solver, tenant, [document], topic_model, Wish(), inputs, edited)

    def _checked(self, collection: CollectionRef, examples: Sequence[pb.Example]) -> list[pb.Example]:
        entries = self._library.find(collection, [example.document for example in examples])
        for id_, count in Counter(example.document for example in examples).items():
            if count > 1:
                raise InvalidError(f"Document {quoted(id_)} has {count} examples. Put its sentences in one.")
        for example, entry in zip(examples, entries, strict=True):
            _check_indexes(example, entry)
        return [pb.Example(document=e.document, sentences=sorted(set(e.sentences))) for e in examples]

    def _complete(self, collection: CollectionRef, intent: pb.Intent) -> None:
        """Pin the topic model, and check the user's query or write one."""
        topic_model = self._library.topic_model(collection, intent.topic_model)
        intent.topic_model = topic_model.version
        if intent.edited:
            self._check_paql(collection, intent.paql, topic_model)
        else:
            wish = self._wish(collection, intent.examples, topic_model.version)
            length = wish.length or DEFAULT_SENTENCES
            intent.paql = paql.write(length, bounds.wide(wish, length), topic_model.topics)

    def _check_paql(self, collection: CollectionRef, query: str, topic_model: TopicModel) -> None:
        columns = Sentences([], np.empty(0), len(topic_model.topics)).packed()
        columns.send(self._solver.Check, Problem(tenant=collection.tenant, paql=query, limits=[paql.NO_REPEATS]))

    def _wish(self, collection: CollectionRef, examples: Sequence[pb.Example], version: int) -> Wish:
        entries = self._library.existing(collection, [example.document for example in examples])
        for example in examples:
            if example.document not in entries:
                raise ConflictError(
                    f"The intent's example document {quoted(example.document)} has been deleted. "
                    "Update the intent's examples."
                )

        def learn() -> Wish:
            documents = self._library.load(collection, [entries[e.document] for e in examples], version)
            return Wish([Example(d, np.array(e.sentences)) for d, e in zip(documents, examples, strict=True)])

        key = (collection.tenant, collection.id, version, *(example.SerializeToString() for example in examples))
        return self._wishes.get_or_make(key, learn)


def _check_indexes(example: pb.Example, document: ingest_pb2.Document) -> None:
    if not example.sentences:
        raise InvalidError(f"The example of {quoted(document.name)} has no sentences. Choose at least one.")
    for index in example.sentences:
        if not 0 <= index < document.sentence_count:
            raise InvalidError(
                f"Sentence index {index} is out of range for {quoted(document.name)}. "
                f"Use 0 to {document.sentence_count - 1}."
            )
