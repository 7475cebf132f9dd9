"""The default method: examples, a query and feedback, alone or together."""

import numpy as np

from likewise_common.arrays import Floats, Integers
from likewise_intent.corpus.corpus import Corpus
from likewise_intent.methods import paql
from likewise_intent.methods.paql import Form
from likewise_intent.methods.plan import Plan, Request
from likewise_intent.scoring import bounds, feedback, query
from likewise_intent.scoring.length import predicted_length
from likewise_intent.scoring.lesson import Lesson
from likewise_intent.scoring.near_duplicates import merged_groups
from likewise_intent.scoring.ranker import Prediction
from likewise_intent.scoring.salience import per_word, salience
from likewise_intent.scoring.wish import Wish

# What coverage counts for in the densest sentences, where their merit counts 1.
GENERIC_COVERAGE = 5
QUERY_COVERAGE = 2
STEERED_COVERAGE = 0.3
# With a count and not a word limit, more than this for one sentence would fill the summary with the longest.
MOST_COVERAGE = 0.7
ACCEPTED_WORDS = 20


def plan(request: Request) -> Plan:
    corpus, wish, merit = request.corpus, request.wish, _merit(request)
    if wish.feedback:
        merit = feedback.steered(corpus, wish.feedback, merit, fades=not (wish.lesson or wish.query))
    rejects = wish.feedback and (wish.feedback.about_sentence & ~wish.feedback.accepted).any()
    verdicts = wish.feedback.on_sentences(corpus) if wish.feedback else np.zeros(len(corpus))
    readable = _is_readable(request, verdicts)
    length = _length(request, merit, verdicts, readable)
    return Plan(
        merit,
        form(wish.lesson, bool(wish.query or wish.feedback), length, readable),
        confidence(request),
        _concept_weights(corpus, wish, merit, by_words=length is None),
        duplicate_groups=_groups(request, merit, length),
        limits=(paql.NONE_REJECTED,) if rejects else (),
    )


def form(lesson: Lesson | None, is_steered: bool, length: int | None, brings: bool) -> Form:
    if lesson and length and not is_steered:
        return Form(length, bounds=bounds.wide(lesson, length), brings=brings)
    # The examples' topics would stand in the way of a query or feedback that asks for something else.
    return Form(length, f"{paql.MERIT if length else paql.MERIT_BY_WORDS} + {paql.COVERAGE}", brings=brings)


def confidence(request: Request) -> float:
    """That the documents hold all that was asked for."""
    wish = request.wish
    by_examples = _like_examples(request, wish.lesson).confidence if wish.lesson else 1.0
    return min(by_examples, query.confidence(request.corpus, wish.query) if wish.query else 1.0)


def _merit(request: Request) -> Floats:
    corpus, lesson, asked = request.corpus, request.wish.lesson, request.wish.query
    # Above 0, so that a length is filled.
    parts = [_like_examples(request, lesson).probabilities * 0.9999 + 1e-4] if lesson else []
    if asked:
        parts.append(corpus.remembered(("query", asked.text), lambda: query.relevance(corpus, asked)))
    if len(parts) < 2:
        return parts[0] if parts else corpus.remembered("salience", lambda: salience(corpus))
    # A sum, so that the best sentences of each get in even where no sentence serves both.
    merit = parts[0] / parts[0].max() + 1.25 * np.sqrt(parts[1])
    return np.asarray(merit / merit.max())


def _like_examples(request: Request, lesson: Lesson) -> Prediction:
    def predict() -> Prediction:
        each = [request.tools.ranker.predict(lesson, document) for document in request.corpus.documents]
        return Prediction(np.concatenate([p.probabilities for p in each]), max(p.confidence for p in each))

    return request.corpus.remembered(lesson, predict)


def _is_readable(request: Request, verdicts: Floats) -> bool:
    """By default, unless that would bar an accepted sentence for leaning on a rejected one."""
    if request.inputs.HasField("readable") or not request.wish.lesson:
        return request.inputs.readable
    return not (verdicts[request.corpus.with_required(np.flatnonzero(verdicts > 0))] < 0).any()


def _length(request: Request, merit: Floats, verdicts: Floats, readable: bool) -> int | None:
    corpus, wish, length = request.corpus, request.wish, request.length
    if length is None:
        return None
    accepted = np.flatnonzero(verdicts > 0)
    if lesson := wish.lesson:
        length = lesson.length
        # An example is one document's summary, and says nothing of how a summary of many should grow.
        if len(corpus.documents) == 1:
            own = predicted_length(lesson, _like_examples(request, lesson).probabilities, corpus.words)
            length = max(own, length) if wish.query or wish.feedback else own
        # What is asked for besides gets room of its own.
        length += len(accepted) + (1 + length // 4 if wish.query else 0)
    needed = np.union1d(accepted, [merit.argmax()])
    length = max(length, len(corpus.with_required(needed) if readable else needed))
    return min(length, request.sentence_limit or length)


def _groups(request: Request, merit: Floats, length: int | None) -> Integers | None:
    corpus = request.corpus
    groups = merged_groups(corpus, merit, length or request.inputs.max_words // 10)
    # A count that the user asked for is filled, even with near-duplicates if there is nothing else.
    if request.sentence_limit and not request.wish.lesson and groups is not corpus.duplicate_groups:
        return groups if len(np.unique(groups[corpus.words > 0])) >= request.sentence_limit else None
    return groups


def _concept_weights(corpus: Corpus, wish: Wish, merit: Floats, by_words: bool) -> Floats:
    """A concept is worth the merit of the sentences that repeat it."""
    concepts = corpus.concepts
    weights = concepts.holders.T @ merit.astype(np.float32) * (1 - 0.9 / concepts.sentence_frequency)
    totals = concepts.holders @ weights.astype(np.float32)
    if by_words:
        share = QUERY_COVERAGE if wish.query else GENERIC_COVERAGE
        if wish.feedback:
            share = STEERED_COVERAGE + (share - STEERED_COVERAGE) / (1 + wish.feedback.accepted.sum())
        weights *= share / max(1e-9, np.sort(per_word(corpus, totals))[-5:].mean())
    else:
        weights *= (STEERED_COVERAGE if wish.query or wish.lesson else MOST_COVERAGE) / max(1e-9, totals.max())
    if wish.feedback:
        verdicts = wish.feedback.on_concepts(corpus)
        # An accepted concept is worth about as much as a good sentence, so that some sentence brings it in.
        worth = (ACCEPTED_WORDS if by_words else 1) / np.sqrt(max(1, (verdicts > 0).sum()))
        weights = weights * (verdicts >= 0) + worth * (verdicts > 0)
    return np.asarray(weights)
