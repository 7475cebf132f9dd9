"""What a method is, what it is given, and what it gives back."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from likewise.v1.intent_pb2 import Inputs, Summary
from likewise.v1.topics_pb2 import TopicModel
from likewise_common.arrays import Floats, Integers
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.library import Library
from likewise_intent.english.wordnet import WordNet
from likewise_intent.methods import paql
from likewise_intent.scoring import query
from likewise_intent.scoring.feedback import Feedback
from likewise_intent.scoring.lesson import Lesson
from likewise_intent.scoring.query import Query
from likewise_intent.scoring.ranker import Prediction, Ranker

DEFAULT_SENTENCES = 5
ROUND_MS = 500


@dataclass(frozen=True)
class Tools:
    """What is the same for every request."""

    library: Library
    ranker: Ranker
    wordnet: Callable[[], WordNet]
    # The most constraints that the solver gets through in so many milliseconds on this machine.
    capacity: Callable[[float], float]


@dataclass(frozen=True)
class Request:
    """All that one summary is made from."""

    tenant: str
    inputs: Inputs  # with the defaults filled in
    tools: Tools
    corpus: Corpus
    topic_model: TopicModel
    words: Integers  # of each sentence, at its shortest if it may be compressed
    # The three ways to say what is wanted.
    lesson: Lesson | None = None
    query: Query | None = None
    feedback: Feedback | None = None
    # The user's own PaQL: sent with the request, or else saved on its intent.
    sent_paql: str | None = None
    saved_paql: str | None = None
    began: float = field(default_factory=time.monotonic)

    @property
    def sentence_limit(self) -> int | None:
        """The user's own, if they set one."""
        limits = [self.inputs.max_sentences] if self.inputs.max_sentences else []
        if self.inputs.ratio:
            limits.append(max(1, int(self.inputs.ratio * np.count_nonzero(self.corpus.words) + 1e-9)))
        return min(limits, default=None)

    @property
    def length(self) -> int | None:
        """In sentences, or None where words alone limit it. The user's limits only cap the examples' length."""
        limit = self.sentence_limit
        if self.lesson:
            return min(self.lesson.length, limit or self.lesson.length)
        return limit or (None if self.inputs.max_words else DEFAULT_SENTENCES)

    @property
    def confidence(self) -> float:
        """That the documents hold all that was asked for."""
        by_examples = self.like(self.lesson).confidence if self.lesson else 1.0
        return min(by_examples, query.confidence(self.corpus, self.query) if self.query else 1.0)

    def like(self, lesson: Lesson) -> Prediction:
        """How like the examples each sentence is."""

        def predict() -> Prediction:
            each = [self.tools.ranker.predict(lesson, document) for document in self.corpus.documents]
            return Prediction(np.concatenate([p.probabilities for p in each]), max(p.confidence for p in each))

        return self.corpus.remembered(lesson, predict)


@dataclass(frozen=True)
class Plan:
    """Arrays have a value for each sentence of the corpus, or for each of its concepts."""

    merit: Floats  # above 0 for every sentence that may fill a length
    paql: str
    parameters: Mapping[str, float] = field(default_factory=dict)
    # Which of the costly columns the PaQL and the limits read: concepts, rank, rejected and requires.
    reads: Collection[str] = ()
    soft_columns: Collection[str] = ()  # whose bounds may be widened if nothing meets them
    limits: Sequence[str] = ()  # constraints that bind the user's own PaQL too
    merit_is_per_word: bool = False
    strategy: str = "auto"
    budget_ms: int = 0  # unless the user sets one; 0 is for a search that ends after a number of steps
    # Each of these has a default.
    confidence: float | None = None  # the request's
    concept_weights: Floats | None = None  # their frequency
    rank: Integers | None = None  # in order of merit
    duplicate_groups: Integers | None = None  # of exact repeats
    requires: Integers | None = None  # the sentence that each leans on
    # For the summary.
    evidence: Sequence[Summary.Evidence] = ()
    exploring_weights: Floats | None = None  # for a second problem, whose sentences hold the concepts to rate
    when_empty: str = ""  # why the PaQL may choose nothing although some sentence fits


@dataclass(frozen=True)
class Method:
    plan: Callable[[Request], Plan]
    # The inputs that only it takes, and their choices.
    options: Mapping[str, Sequence[str]] = field(default_factory=dict)
    gives_reasons: bool = False  # whether the examples and the query can explain its choice


def best_sentences(request: Request, merit: Floats) -> Plan:
    """The plan of a method that only ranks: the sentences of most merit, as many as the request has room for."""
    if request.length:
        return Plan(merit, paql.write(request.length))
    # Under a word limit, as many as fit from the top: a sum of merit alone would favour many short sentences.
    order = np.argsort(-merit, kind="stable")
    order = order[np.sort(np.unique(request.corpus.duplicate_groups[order], return_index=True)[1])]
    words, most = request.words[order], request.inputs.max_words
    fitting = words[(words > 0) & (words <= most)]
    return Plan(merit, paql.write(paql.LENGTH), {"length": max(1, int((fitting.cumsum() <= most).sum()))})
