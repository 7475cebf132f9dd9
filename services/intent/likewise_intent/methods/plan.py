"""What a method is given, and what it gives back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from likewise.v1.intent_pb2 import Inputs, Summary
from likewise_common.arrays import Floats, Integers
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.english.wordnet import WordNet
from likewise_intent.methods.paql import Form
from likewise_intent.scoring.ranker import Ranker
from likewise_intent.scoring.wish import Wish

DEFAULT_SENTENCES = 5
ROUND_MS = 500
# The confidence under which documents are said to lack the subject.
ABSENT_BELOW = 0.25


@dataclass(frozen=True)
class Tools:
    """What methods need that is the same for every request."""

    ranker: Ranker
    wordnet: Callable[[], WordNet]
    # The most constraints that the solver gets through in so many milliseconds on this machine.
    capacity: Callable[[float], float]


@dataclass(frozen=True)
class Request:
    corpus: Corpus
    wish: Wish
    inputs: Inputs
    tools: Tools
    words: Integers  # of each sentence, at its shortest if it may be compressed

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
        if lesson := self.wish.lesson:
            return min(lesson.length, limit or lesson.length)
        return limit or (None if self.inputs.max_words else DEFAULT_SENTENCES)

    def length_for(self, merit: Floats) -> int:
        """Under a word limit, as many as fit from the top: a sum of merit alone would favour many short sentences."""
        if self.length:
            return self.length
        order = np.argsort(-merit, kind="stable")
        order = order[np.sort(np.unique(self.corpus.duplicate_groups[order], return_index=True)[1])]
        words = self.words[order]
        fitting = words[(words > 0) & (words <= self.inputs.max_words)]
        return max(1, int((fitting.cumsum() <= self.inputs.max_words).sum()))


@dataclass(frozen=True)
class Plan:
    """Arrays have a value for each sentence of the corpus, or for each of its concepts."""

    merit: Floats
    form: Form
    confidence: float
    concept_weights: Floats | None = None  # by default, their frequency
    rank: Integers | None = None  # by default, in order of merit
    duplicate_groups: Integers | None = None  # by default, of exact repeats
    evidence: Sequence[Summary.Evidence] = ()
    limits: tuple[str, ...] = ()  # which bind an edited PaQL too
    strategy: str = "auto"
    exploring_weights: Floats | None = None  # for a second solve, whose sentences hold the concepts to rate


Method = Callable[[Request], Plan]
