"""What a method is, what it is given, and what it gives back."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from likewise.v1.intent_pb2 import Inputs, Summary
from likewise.v1.topics_pb2 import TopicModel
from likewise_common.rpc.arrays import Floats, Integers
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.corpus.embedder import Encoder
from likewise_intent.english.wordnet import WordNet
from likewise_intent.methods import paql
from likewise_intent.scoring.answer import BESIDE_THE_POINT, Answer, answers
from likewise_intent.scoring.column import ColumnModel
from likewise_intent.scoring.feedback import Feedback
from likewise_intent.scoring.lesson import Lesson
from likewise_intent.scoring.query import Query
from likewise_intent.scoring.ranker import Prediction, Ranker
from likewise_intent.scoring.themes import Theme
from likewise_intent.values.picking import Picked, Picker

DEFAULT_SENTENCES = 5
ROUND_MS = 500


@dataclass(frozen=True)
class Tools:
    """What is the same for every request."""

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
    encoder: Encoder
    topic_model: TopicModel  # with no topics, unless the PaQL reads them or the inputs name them
    words: Integers  # of each sentence, at its shortest if it may be compressed
    # The three ways to say what is wanted.
    column: ColumnModel | None = None  # what its examples or its preset teach
    query: Query | None = None
    feedback: Feedback | None = None
    picker: Picker | None = None  # if the intent has values
    only_knows_what_is_not_wanted: bool = False  # every example is "nothing here", and nothing else was said
    # The user's own PaQL: sent with the request, or else saved on its intent.
    sent_paql: str | None = None
    saved_paql: str | None = None
    edited_reads: frozenset[str] = frozenset()  # its columns
    began: float = field(default_factory=time.monotonic)
    # Of documents and examples that came with the call, and so have no other reply to be told in.
    warnings: list[str] = field(default_factory=list)

    @property
    def lesson(self) -> Lesson | None:
        return self.column.lesson if self.column else None

    @property
    def shows_reasons(self) -> bool:
        return self.inputs.reasons or not self.inputs.HasField("reasons")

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
        if self.column:
            return 1
        return limit or (None if self.inputs.max_words else DEFAULT_SENTENCES)

    @property
    def confidence(self) -> float:
        """That the documents hold all that was asked for."""
        by_examples = max(own.confidence for own in self.likeness) if self.column else 1.0
        confidence = min(by_examples, self.answer.confidence if self.asks_for_more else 1.0)
        return self.picker.checked(confidence, self.value) if self.picker else confidence

    @cached_property
    def value(self) -> Picked | None:
        """Of a single document."""
        if not self.picker or len(self.corpus.documents) > 1:
            return None
        chances = self.likeness[0].probabilities if self.column else self.answer.chances
        return self.picker.pick(self.corpus.documents[0], chances)

    @property
    def asks_for_more(self) -> bool:
        """Whether there is a query, and it does not merely name what the examples show."""
        if not (self.query and self.column):
            return bool(self.query)
        return self.may_ask_for_more and self.answer.is_beyond(self.column.logit_for(self.query))

    @property
    def may_ask_for_more(self) -> bool:
        """As far as can be told without a look at the documents."""
        return bool(self.query and (not self.column or self.column.logit_for(self.query) < BESIDE_THE_POINT))

    @property
    def answer(self) -> Answer:
        """What the documents say to the query."""
        query = self.query
        assert query
        return self.corpus.remembered(query.key, lambda: answers([self.corpus], query)[0])

    @property
    def likeness(self) -> list[Prediction]:
        """For each document, how like the examples its sentences are."""
        column = self.column
        assert column
        return self.corpus.remembered(column.key, lambda: column.predict([self.corpus.documents])[0])

    def contextual(self, rows: Integers) -> Floats:
        """The contextual embeddings of these ascending rows. They are dear, so a method asks for few."""
        return np.vstack(self.encoder.of_parts(self.corpus.parts(rows)))


@dataclass(frozen=True)
class Plan:
    """Arrays have a value for each sentence of the corpus, or for each of its concepts."""

    merit: Floats  # above 0 for every sentence that may be chosen
    paql: str
    parameters: Mapping[str, float] = field(default_factory=dict)
    # Which of the costly columns the PaQL reads: concepts, rank and requires.
    reads: Collection[str] = ()
    soft_columns: Collection[str] = ()  # whose bounds may be widened if nothing meets them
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
    answers: Sequence[int] = ()  # to a pointed question. Without the first, it has not found what was asked.
    themes: Sequence[Theme] = ()
    evidence: Sequence[Summary.Evidence] = ()
    exploring_weights: Floats | None = None  # for a second problem, whose sentences hold the concepts to rate
    when_empty: str = ""  # why the PaQL may choose nothing although some sentence fits


@dataclass(frozen=True)
class Method:
    plan: Callable[[Request], Plan]
    # The inputs that only it takes, and their choices.
    options: Mapping[str, Sequence[str]] = field(default_factory=dict)
    uses: Collection[str] = ()  # of "examples", "query" and "feedback". The summary tells of any other that is given.
    reads_topics: bool = False  # whatever the intent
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
