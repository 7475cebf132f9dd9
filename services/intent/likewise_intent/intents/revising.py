"""Making and revising intents."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from functools import partial

from likewise.v1 import intent_pb2 as pb
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.database import new_id
from likewise_common.errors import ConflictError, NotFoundError, quoted
from likewise_common.homes import is_saved
from likewise_intent.corpus.library import Library, check_size
from likewise_intent.intents import changes, losses, verdicts
from likewise_intent.intents.drafting import Checks, Drafter
from likewise_intent.intents.examples import Examples, Settled
from likewise_intent.intents.homes import Homes
from likewise_intent.intents.learner import Learner, check_query
from likewise_intent.intents.store import Store, home_of
from likewise_intent.intents.verdicts import Verdicts
from likewise_intent.methods import DEFAULT_METHOD, method_named

_SAVED_NOTICE = "This intent holds its own copy of the full text of its examples' documents, until it is deleted."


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
        self._drafter = Drafter(store, library, learner, checker)

    def create(self, request: pb.CreateIntentRequest) -> pb.Intent:
        home, given = request.collection, request.intent
        intent = pb.Intent(id=given.id or new_id("int"), name=given.name or None, home=home.id)
        with suppress(NotFoundError):  # the caller may be trying again
            return self._reply(home, self._store.intent(pb.IntentRef(collection=home, id=intent.id)), request.at_once)
        intent.topic_model, intent.edited, intent.paql = given.topic_model, given.edited, given.paql
        if given.HasField("query"):
            check_query(given.query)
            intent.query = given.query
        changes.set_method(intent, given.method)
        intent.feedback.extend(given.feedback)
        verdicts.check_count(len(intent.feedback))
        making = self._homes.making(home, request.topic_model) if is_saved(home.id) else nullcontext()
        with making, self._homes.stocking(home, request.storage_limit) as stock:
            self._library.check_collection(home)
            settled = self._examples.settled(stock, given.examples)
            intent.examples.extend(settled.examples)
            check_size(self._library.find(home, [example.document for example in intent.examples]))
            self._drafter.draft(home, intent, may_put_off=True)
            if not self._store.add_revision(home, intent, given.revision):
                intent = self._store.intent(pb.IntentRef(collection=home, id=intent.id))
        return _telling(self._reply(home, intent, request.at_once), settled)

    def get(self, which: pb.IntentRef, for_export: bool = False) -> pb.Intent:
        """Any of the tenant's."""
        tenant, intent = which.collection.tenant, self._store.usable(which)
        home = home_of(tenant, intent)
        if lost := self._lost(home, [intent]):
            self.catch_up(home)
            intent = self._store.usable(which)
        if not intent.paql and (for_export or self._library.is_analyzed(home)):
            intent = self._drafter.finished(tenant, intent)
        losses.drop_examples(intent, lost)  # an earlier revision still names them
        return _shown(intent, with_overruled=for_export)

    def page(self, request: pb.ListIntentsRequest) -> pb.ListIntentsResponse:
        collection = request.collection
        intents, next_ = self._store.intents(collection, request.limit, request.after)
        if collection.id and self._lost(collection, intents):
            self.catch_up(collection)
            intents, next_ = self._store.intents(collection, request.limit, request.after)
        if request.with_overruled:  # an export needs each one's PaQL
            intents = [self._drafter.finished(collection.tenant, intent) for intent in intents]
        shown = [_shown(intent, request.with_overruled) for intent in intents]
        return pb.ListIntentsResponse(intents=shown, next=next_)

    def export(self, which: pb.IntentRef) -> pb.ExportedIntent:
        intent = self.get(which, for_export=True)
        by_method = method_named(intent.method or DEFAULT_METHOD).reads_topics
        return pb.ExportedIntent(intent=intent, reads_topics=by_method or self._drafter.reads_topics(intent))

    def update(self, request: pb.UpdateIntentRequest) -> pb.Intent:
        home, named = request.intent.collection, set[str]()
        self._store.intent(request.intent)

        def change(intent: pb.Intent) -> None:
            named.update(example.document for example in [*intent.examples, *settled.examples])
            changes.apply(request, settled.examples, intent)

        with self._homes.stocking(home, request.storage_limit) as stock:
            settled = self._examples.settled(stock, changes.asked_examples(request))
            revised = self._revise(request.intent, change, may_put_off=True)
        if is_saved(home.id):  # nothing else has a use for the documents in its home
            self._homes.remove(home, named - {example.document for example in revised.examples})
        if request.example.add or request.example.remove:  # what was settled is not the example
            settled.warnings.clear()
        return _telling(self._reply(home, revised, request.at_once), settled)

    def add_feedback(self, request: pb.AddFeedbackRequest) -> pb.Intent:
        which, intent = self._steerable(request.intent)
        made = self._verdicts.made(request, 0 if is_saved(intent.home) else intent.topic_model)
        revised = _shown(self._revise(which, partial(verdicts.add, verdicts=made)))
        # Now, and not within the next round's budget.
        self._learner.feedback(which.collection.tenant, revised.feedback)
        return revised

    def undo_feedback(self, request: pb.UndoFeedbackRequest) -> pb.Intent:
        return _shown(self._revise(self._steerable(request.intent)[0], partial(verdicts.undo, request=request)))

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
                        self._revise(pb.IntentRef(collection=home, id=intent.id), change, not intent.paql)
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

    def _revise(self, which: pb.IntentRef, change: Callable[[pb.Intent], None], may_put_off: bool = False) -> pb.Intent:
        home = which.collection
        while True:  # of two changes at once, the later is made again on top of the earlier
            intent = self._store.intent(pb.IntentRef(collection=home, id=which.id))
            change(intent)
            named = losses.documents(intent)
            entries = self._library.existing(home, list(named))
            lost = named - entries.keys()
            losses.drop_examples(intent, lost)
            if not is_saved(home.id):
                losses.drop_verdicts(intent, lost)
            check_size(entries[example.document] for example in intent.examples)
            self._drafter.draft(home, intent, may_put_off)
            if self._store.add_revision(home, intent):
                return intent

    def _reply(self, home: CollectionRef, stored: pb.Intent, at_once: bool) -> pb.Intent:
        if not at_once:
            stored = self._drafter.finished(home.tenant, stored)
            # Now, and not within the first summary's budget.
            examples = self._learner.examples(home, stored.examples, stored.topic_model)
            self._learner.lesson(home, examples, stored.topic_model)
        return _shown(stored)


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
