"""Examples, a query and feedback, from how they are stored to how methods use them."""

from collections.abc import Sequence

import numpy as np

from likewise.v1 import intent_pb2 as pb
from likewise.v1.types_pb2 import CollectionRef
from likewise_common.cache import Cache
from likewise_common.errors import InvalidError
from likewise_intent.corpus.document import Example
from likewise_intent.corpus.library import Library
from likewise_intent.intents.verdicts import in_force, target
from likewise_intent.scoring.feedback import Feedback
from likewise_intent.scoring.lesson import Lesson
from likewise_intent.scoring.query import Query

LESSON_CACHE_MB = 128


class Learner:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._lessons = Cache[Lesson](LESSON_CACHE_MB, Lesson.size_in_bytes)

    def lesson(self, collection: CollectionRef, examples: Sequence[pb.Example], version: int) -> Lesson | None:
        entries = self._library.examples(collection, [example.document for example in examples])
        if not any(example.sentences for example in examples):
            return None

        def learn() -> Lesson:
            documents = self._library.load(collection, [entries[e.document] for e in examples], version)
            return Lesson([Example(d, np.array(e.sentences, int)) for d, e in zip(documents, examples, strict=True)])

        key = (collection.tenant, collection.id, version, *(example.SerializeToString() for example in examples))
        return self._lessons.get_or_make(key, learn)

    def query(self, tenant: str, inputs: pb.Inputs, language: str) -> Query | None:
        """A query is too short to tell its language by, so it is read in the documents'."""
        if not inputs.HasField("query"):
            return None
        (words,) = self._library.words([(inputs.query, language)])
        return Query.of(inputs.query, words.stems, self._library.embeddings(tenant, [inputs.query])[0])

    def feedback(self, tenant: str, verdicts: Sequence[pb.Verdict]) -> Feedback | None:
        if not (verdicts := in_force(verdicts)):
            return None
        rounds: dict[int, list[pb.Verdict]] = {}
        for verdict in verdicts:
            rounds.setdefault(verdict.revision, []).append(verdict)
        verdicts = [verdict for own in rounds.values() for verdict in own]
        return Feedback(
            np.array(list(map(target, verdicts))),
            np.array([not verdict.concept for verdict in verdicts]),
            np.array([verdict.accepted for verdict in verdicts]),
            # A round at a time, so that a new round embeds only its own texts.
            np.vstack([self._library.embeddings(tenant, [v.text for v in own]) for own in rounds.values()]),
            any(verdict.accepted for verdict in rounds[verdicts[-1].revision]),
        )


def check_query(text: str) -> None:
    if not any(map(str.isalnum, text)):
        raise InvalidError("The query is blank. Ask something in words, or leave `query` out.")
