"""Making and revising intents."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from typing import Protocol

from likewise.v1 import intent_pb2 as pb
from likewise.v1.topics_pb2 import TopicModel
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import new_id
from likewise_common.errors import ConflictError, InvalidError, NotFoundError, quoted
from likewise_common.homes import is_saved
from likewise_intent.corpus.library import Library
from likewise_intent.intents import losses, verdicts
from likewise_intent.intents.examples import Examples, Settled
from likewise_intent.intents.homes import Homes
from likewise_intent.intents.learner import Learner, check_query
from likewise_intent.intents.store import Store, home_of
from likewise_intent.intents.verdicts import Verdicts
from likewise_intent.methods import DEFAULT_METHOD, auto, method_named
from likewise_intent.methods.paql import has_topics

_SAVED_NOTICE = "This intent holds its own copy of the full text of its examples' documents, until it is deleted."


class Checks(Protocol):
    """What the pipeline can tell of some PaQL."""

    def columns(self, text: str) -> frozenset[str]: ...

    def check(self, tenant: str, text: str, topic_model: TopicModel) -> None: ...


class Intents:
    def __init__(
        self,
        store: Store,
        library: Library,
        homes: Homes,
        examples: Examples,
        learner: Learner,
        verdicts: Verdicts,
        checker: Checks,
    ) -> None:
        self._store = store
        self._library = library
        self._homes = homes
        self._examples = examples
        self._learner = learner
        self._verdicts = verdicts
        self._checker = checker

    def create(self, request: pb.CreateIntentRequest) -> pb.Intent:
        home, given = request.collection, request.intent
        intent = pb.Intent(id=given.id or new_id("int"), name=given.name or None, home=home.id)
        with suppress(NotFoundError):  # the caller may be trying again
            return _shown(self._store.intent(pb.IntentRef(collection=home, id=intent.id)))
        intent.topic_model, intent.edited, intent.paql = given.topic_model, given.edited, given.paql
        if given.HasField("query"):
            check_query(given.query)
            intent.query = given.query
        _set_method(intent, given.method)
        intent.feedback.extend(given.feedback)
        verdicts.check_count(len(intent.feedback))
        making = self._homes.making(home, request.topic_model) if is_saved(home.id) else nullcontext()
        with making, self._homes.stocking(home, request.storage_limit) as stock:
            self._library.check_collection(home)
            settled = self._examples.settled(stock, given.examples)
            intent.examples.extend(settled.examples)
            self._complete(home, intent)
            if not self._store.add_revision(home, intent, given.revision):
                intent = self._store.intent(pb.IntentRef(collection=home, id=intent.id))
        return _telling(_shown(intent), settled)

    def get(self, which: pb.IntentRef, with_overruled: bool = False) -> pb.Intent:
        """Any of the tenant's."""
        tenant, intent = which.collection.tenant, self._store.usable(which)
        home = home_of(tenant, intent)
        if self._lost(home, [intent]):
            self.catch_up(home)
            intent = self._store.usable(which)
            losses.drop_examples(intent, self._lost(home, [intent]))  # an earlier revision still names them
        return _shown(intent, with_overruled)

    def page(self, request: pb.ListIntentsRequest) -> pb.ListIntentsResponse:
        collection = request.collection
        intents, next_ = self._store.intents(collection, request.limit, request.after)
        if collection.id and self._lost(collection, intents):
            self.catch_up(collection)
            intents, next_ = self._store.intents(collection, request.limit, request.after)
        shown = [_shown(intent, request.with_overruled) for intent in intents]
        return pb.ListIntentsResponse(intents=shown, next=next_)

    def export(self, which: pb.IntentRef) -> pb.ExportedIntent:
        intent = self.get(which, with_overruled=True)
        by_method = method_named(intent.method or DEFAULT_METHOD).reads_topics
        return pb.ExportedIntent(intent=intent, reads_topics=by_method or self._reads_topics(intent))

    def update(self, request: pb.UpdateIntentRequest) -> pb.Intent:
        home, before = request.intent.collection, self._store.intent(request.intent)

        def change(intent: pb.Intent) -> None:
            if request.HasField("examples"):
                _set_examples(intent, settled.examples)
            if request.name:
                intent.name = request.name
            elif request.HasField("name"):
                intent.ClearField("name")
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

        with self._homes.stocking(home, request.storage_limit) as stock:
            settled = self._examples.settled(stock, request.examples.examples)
            revised = self._revise(request.intent, change)
        if is_saved(home.id):  # nothing else has a use for the documents in its home
            self._homes.remove(home, {e.document for e in before.examples} - {e.document for e in revised.examples})
        return _telling(revised, settled)

    def add_feedback(self, request: pb.AddFeedbackRequest) -> pb.Intent:
        which, intent = self._steerable(request.intent)
        made = self._verdicts.made(request, 0 if is_saved(intent.home) else intent.topic_model)
        revised = self._revise(which, lambda intent: verdicts.add(intent, made))
        # Now, and not within the next round's budget.
        self._learner.feedback(which.collection.tenant, revised.feedback)
        return revised

    def undo_feedback(self, request: pb.UndoFeedbackRequest) -> pb.Intent:
        return self._revise(self._steerable(request.intent)[0], lambda intent: verdicts.undo(intent, request))

    def catch_up(self, home: CollectionRef, replacement: losses.Replacement | None = None) -> None:
        """Have a collection's intents go on without the documents that are gone, and keep none of their text."""
        if is_saved(home.id):
            return
        intents = self._store.intents(home, 0, "")[0]
        try:
            lost = self._lost(home, intents)
            for intent in intents:
                if lost & losses.documents(intent):
                    change = replacement.carry_over if replacement else lambda _intent: None
                    with suppress(NotFoundError):  # it has just been deleted
                        self._revise(pb.IntentRef(collection=home, id=intent.id), change)
        finally:
            # An undone verdict is in earlier revisions alone.
            quoted_documents = self._store.quoted_documents(home)
            if gone := quoted_documents - self._library.existing(home, list(quoted_documents)).keys():
                self._store.rewrite(home, lambda intent: losses.drop_verdicts(intent, gone))

    def _lost(self, home: CollectionRef, intents: Sequence[pb.Intent]) -> set[str]:
        """The documents that these intents name, and that are gone."""
        named = {id_ for intent in intents for id_ in losses.documents(intent)}
        return named - self._library.existing(home, list(named)).keys()

    def _steerable(self, which: pb.IntentRef) -> tuple[pb.IntentRef, pb.Intent]:
        """A verdict quotes its sentence, and only a saved intent may hold the text of another collection."""
        intent = self._store.usable(which)
        if intent.home != which.collection.id and not is_saved(intent.home):
            raise ConflictError(
                f"The intent {quoted(intent.id)} belongs to the collection {intent.home}, and takes feedback only "
                "there. Save it, and the saved intent takes feedback anywhere."
            )
        return pb.IntentRef(collection=home_of(which.collection.tenant, intent), id=intent.id), intent

    def _revise(self, which: pb.IntentRef, change: Callable[[pb.Intent], None]) -> pb.Intent:
        home = which.collection
        while True:  # of two changes at once, the later is made again on top of the earlier
            intent = self._store.intent(pb.IntentRef(collection=home, id=which.id))
            change(intent)
            lost = self._lost(home, [intent])
            losses.drop_examples(intent, lost)
            if not is_saved(home.id):
                losses.drop_verdicts(intent, lost)
            self._complete(home, intent)
            if self._store.add_revision(home, intent):
                return _shown(intent)

    def _reads_topics(self, intent: pb.Intent) -> bool:
        if intent.edited:
            return has_topics(self._checker.columns(intent.paql))
        return any(example.sentences for example in intent.examples) and not (intent.query or intent.feedback)

    def _complete(self, home: CollectionRef, intent: pb.Intent) -> None:
        """Check the user's PaQL or write one. The topic model is pinned once the PaQL reads topics."""
        is_steered, topic_model = bool(intent.query or intent.feedback), TopicModel()
        if self._reads_topics(intent) or intent.topic_model:
            topic_model = self._library.topic_model(home, intent.topic_model)
        intent.topic_model = version = topic_model.version
        if intent.edited:
            self._checker.check(home.tenant, intent.paql, topic_model)
        else:
            lesson, _ = self._learner.lesson(home, self._learner.examples(home, intent.examples, version), version)
            has_own_length = bool(intent.examples or is_steered)
            intent.paql = auto.intent_paql(lesson, is_steered, has_own_length, topic_model.topics)


def _shown(intent: pb.Intent, with_overruled: bool = False) -> pb.Intent:
    if is_saved(intent.home):
        intent.notice = _SAVED_NOTICE
    if not with_overruled:
        in_force = verdicts.in_force(intent.feedback)
        del intent.feedback[:]
        intent.feedback.extend(in_force)
    return intent


def _telling(intent: pb.Intent, settled: Settled) -> pb.Intent:
    """With what only the reply to this call says, since it quotes text that is not to be stored."""
    intent.matches.extend(settled.matches)
    intent.warnings.extend(settled.warnings)
    return intent


def _set_examples(intent: pb.Intent, examples: Sequence[pb.Example]) -> None:
    del intent.examples[:], intent.missing_examples[:], intent.warnings[:]
    intent.examples.extend(examples)


def _set_method(intent: pb.Intent, name: str) -> None:
    """PaQL is written for one method's merit, so the method is kept for as long as the PaQL is."""
    intent.ClearField("method")
    if name:
        method_named(name)
        if not intent.edited:
            raise InvalidError("An intent keeps a `method` only with your own PaQL. Send `paql` too.")
        intent.method = name
