"""The default method: examples, a query and feedback, alone or together."""

import numpy as np

from likewise_common.arrays import Floats
from likewise_intent import bounds, feedback, paql, query
from likewise_intent.corpus import Corpus
from likewise_intent.lesson import Lesson
from likewise_intent.methods.plan import Plan, Request
from likewise_intent.paql import Form
from likewise_intent.salience import per_word, salience
from likewise_intent.scales import as_merit
from likewise_intent.wish import Wish

# What coverage counts for in the densest sentences, where their merit counts 1.
GENERIC_COVERAGE = 5
QUERY_COVERAGE = 2
STEERED_COVERAGE = 0.3
# With a count and not a word limit, more than this for one sentence would fill the summary with the longest.
MOST_COVERAGE = 0.7
ACCEPTED_WORDS = 20


def plan(request: Request) -> Plan:
    corpus, wish, length = request.corpus, request.wish, request.length
    merit = _merit(corpus, wish)
    if wish.feedback:
        merit = feedback.steered(corpus, wish.feedback, merit, fades=not (wish.lesson or wish.query))
    rejects = wish.feedback and (wish.feedback.about_sentence & ~wish.feedback.accepted).any()
    return Plan(
        merit,
        form(wish.lesson, bool(wish.query or wish.feedback), length),
        confidence(corpus, wish),
        _concept_weights(corpus, wish, merit, by_words=length is None),
        limits=(paql.NONE_REJECTED,) if rejects else (),
    )


def form(lesson: Lesson | None, is_steered: bool, length: int | None) -> Form:
    if lesson and length and not is_steered:
        return Form(length, bounds=bounds.wide(lesson, length))
    # The examples' topics would stand in the way of a query or feedback that asks for something else.
    return Form(length, f"{paql.MERIT if length else 'SUM(P.merit * P.words)'} + {paql.COVERAGE}")


def confidence(corpus: Corpus, wish: Wish) -> float:
    """That the documents hold all that was asked for."""
    parts = [_like_examples(corpus, wish.lesson)[1]] if wish.lesson else []
    return min([*parts, query.confidence(corpus, wish.query) if wish.query else 1.0])


def _merit(corpus: Corpus, wish: Wish) -> Floats:
    parts = [_like_examples(corpus, wish.lesson)[0]] if wish.lesson else []
    if wish.query:
        parts.append(query.relevance(corpus, wish.query))
    # A sum, so that the best sentences of each get in even where no sentence serves both.
    merit = np.sum(parts, axis=0) if parts else salience(corpus)
    return np.asarray(merit / merit.max())


def _like_examples(corpus: Corpus, lesson: Lesson) -> tuple[Floats, float]:
    if lesson.classifier is None:
        cosines = corpus.cosines(lesson.centroid)
        return as_merit(cosines), float(cosines.max().clip(0, 1))
    scores, confidences = zip(*map(lesson.classifier.score, corpus.documents), strict=True)
    return as_merit(np.concatenate(scores)), max(confidences)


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
