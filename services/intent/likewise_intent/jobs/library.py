"""The library, asking ingest and topics once for a whole batch what each of its summaries would ask again."""

from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field

from likewise.v1.ingest_pb2 import Document
from likewise.v1.topics_pb2 import TopicModel
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.errors import UnavailableError
from likewise_intent.corpus.library import Library


@dataclass
class _Known:
    entries: dict[str, Document] = field(default_factory=dict)
    topic_models: dict[int, TopicModel] = field(default_factory=dict)


# Set only in a batch's threads, which all work on one collection. A result whose document goes meanwhile is deleted.
_known: ContextVar[_Known | None] = ContextVar("known", default=None)


class BatchingLibrary(Library):
    def begin_batch(self, collection: CollectionRef, ids: Sequence[str], version: int) -> None:
        """For the rest of this thread, and in those that copy its context."""
        _known.set(_Known())
        try:
            self.load(collection, list(self.existing(collection, ids).values()), version)
        except UnavailableError:
            raise
        except Exception:
            pass  # the document that causes it will meet it again, and have it as its error

    def topic_model(self, collection: CollectionRef, version: int) -> TopicModel:
        if (known := _known.get()) is None:
            return super().topic_model(collection, version)
        if version not in known.topic_models:
            known.topic_models[version] = super().topic_model(collection, version)
        return known.topic_models[version]

    def existing(self, collection: CollectionRef, ids: Sequence[str]) -> dict[str, Document]:
        if (known := _known.get()) is None:
            return super().existing(collection, ids)
        known.entries |= super().existing(collection, [id_ for id_ in ids if id_ not in known.entries])
        return {id_: known.entries[id_] for id_ in ids if id_ in known.entries}
