"""Making an intent's next revision, which goes on without the documents that are gone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from likewise.v1 import intent_pb2 as pb
from likewise.v1.types_pb2 import CollectionRef, StorageLimit
from likewise_common.errors import NotFoundError
from likewise_common.homes import is_saved
from likewise_intent.corpus.library import Library, check_size
from likewise_intent.intents import losses
from likewise_intent.intents.drafting import Drafter
from likewise_intent.intents.store import Store


@dataclass
class Reviser:
    _store: Store
    _library: Library
    _drafter: Drafter

    def revise(
        self,
        which: pb.IntentRef,
        change: Callable[[pb.Intent], None],
        may_put_off: bool = False,
        limit: StorageLimit | None = None,
    ) -> pb.Intent:
        """A change that deletes has no `limit`, though it too stores a revision."""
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
            if self._store.add_revision(home, intent, limit=limit):
                return intent

    def catch_up(self, home: CollectionRef, replacement: losses.Replacement | None = None) -> None:
        """Have a collection's intents go on without the documents that are gone, and keep none of their text."""
        if is_saved(home.id):
            return
        intents = self._store.intents(home, 0, "")[0]
        try:
            lost = self.lost(home, intents)
            for intent in intents:
                if lost & losses.documents(intent):
                    change = replacement.carry_over if replacement else lambda _intent: None
                    with suppress(NotFoundError):  # it has just been deleted
                        self.revise(pb.IntentRef(collection=home, id=intent.id), change, not intent.paql)
        finally:
            # An undone verdict is in earlier revisions alone.
            quoted_documents = self._store.quoted_documents(home)
            if gone := quoted_documents - self._library.existing(home, list(quoted_documents)).keys():
                self._store.erase_quotes(home, gone)

    def lost(self, home: CollectionRef, intents: Sequence[pb.Intent]) -> set[str]:
        """The documents that these intents name, and that are gone."""
        named = {id_ for intent in intents for id_ in losses.documents(intent)}
        return named - self._library.existing(home, list(named)).keys()
