"""The default method: examples, a query and feedback, alone or together."""

from collections.abc import Sequence

import numpy as np

from likewise.v1.topics_pb2 import Topic
from likewise_common.rpc.arrays import Floats, Integers, Mask
from likewise_intent.english import back_references
from likewise_intent.methods import lists, many, paql, pointed
from likewise_intent.methods.plan import DEFAULT_SENTENCES, ROUND_MS, Method, Plan, Request
from likewise_intent.presence import ABSENT_BELOW, UNSURE
from likewise_intent.scoring import bounds
from likewise_intent.scoring.feedback import steered
from likewise_intent.scoring.generic import generic_merit, scraps, speak_as_one
from likewise_intent.scoring.lesson import Outline
from likewise_intent.scoring.near_duplicates import merged_groups
from likewise_intent.scoring.ranker import Prediction
from likewise_intent.scoring.typicality import per_word

# What coverage counts for in the densest sentences, where their merit counts 1.
GENERIC_COVERAGE = 5
QUERY_COVERAGE = TRAINED_COVERAGE = 2
STEERED_COVERAGE = 0.3
# With a count and not a word limit, more than this for one sentence would fill the summary with the longest.
MOST_COVERAGE = 0.7
ACCEPTED_WORDS = 20
_TIE_BREAK = 1e-3
_FEW_SENTENCES = 20
# Up to this many sentences, the round before any feedback needs no budget, and so ends alike on every run.
_QUICK_SENTENCES = 2_000

_NOTHING_SOUGHT = 'The intent has nothing to look for yet: its examples all say "nothing here". Mark a sentence.'
_ALL_REJECTED = "Every sentence that fits has been rejected, or needs one that does not. Undo some feedback."
_ALL_LEANING = "Every sentence that fits needs the one before it, which does not. Allow more words."


def _plan(request: Request) -> Plan:
    corpus, inputs, lesson, feedback = request.corpus, request.inputs, request.lesson, request.feedback
    if request.only_knows_what_is_not_wanted:
        nothing = _paql(None, [], paql.LENGTH, is_readable=False)
        return Plan(np.zeros(len(corpus)), nothing, {"length": 0}, reads=["concepts"], when_empty=_NOTHING_SOUGHT)
    if plan := many.by_themes(request):
        return plan
    merit = _merit(request)
    if request.value and request.column:  # a value is never without its quote
        merit = np.where(np.arange(len(merit)) == request.value.row, merit.max() + _TIE_BREAK, merit)
    if feedback:
        merit = steered(corpus, feedback, merit, fades=not (request.column or request.query))
    verdicts = feedback.on_sentences(corpus) if feedback else np.zeros(len(corpus))
    is_readable = inputs.readable if inputs.HasField("readable") else bool(lesson and lesson.is_readable)
    if not request.column:
        merit = merit * (_is_fit(request) | (verdicts > 0))
    # The examples' topics would stand in the way of a query or feedback that asks for something else.
    bounding = None if _is_steered(request) else lesson
    needs_concepts = not bounding or request.shows_reasons or "concepts" in request.edited_reads
    concept_weights = (
        _concept_weights(request, merit, by_words=request.length is None) if needs_concepts else np.empty(0)
    )
    answers = pointed.answering(request, verdicts)
    if len(answers):
        share = pointed.context_share(request, answers[0], request.length)
        merit, concept_weights = pointed.answer_first(merit, answers, share, verdicts), share / 2 * concept_weights
    elif (
        not (request.column or request.query or feedback) and (covered := many.each_covered(corpus, merit)) is not merit
    ):
        merit, concept_weights = covered, concept_weights / 50
    elif request.column and _is_steered(request) and not (request.asks_for_more or feedback):
        concept_weights *= _TIE_BREAK  # the examples alone would not seek coverage
    requires = lists.linked(request, merit, _requires(request, verdicts) if is_readable else None)
    length = _length(request, merit, verdicts, requires)
    if (
        request.column
        and length
        and lists.apply_to(request)
        and not (request.sentence_limit or request.inputs.max_words)
    ):
        length, merit = _with_lists(length, merit, requires)
    groups = _groups(request, merit, length)
    if count := pointed.own_length(request, answers, corpus.duplicate_groups if groups is None else groups):
        length = len(back_references.with_required(answers[:count], requires))
        merit = _with_lists(count, merit, requires)[1]
    elif len(answers) and pointed.needs_no_more(request):
        merit = merit * np.isin(np.arange(len(merit)), back_references.with_required(answers, requires))
    if (requires >= 0).any():  # what may be chosen must be able to bring what it needs
        needed = back_references.with_required(np.flatnonzero(merit), requires)
        merit[needed] = merit[needed].clip(_TIE_BREAK / 10)

    shown = paql.LENGTH if length and (request.column or feedback or request.query or inputs.ratio) else length
    parameters: dict[str, float] = {"length": length} if length else {}
    if lesson and length:
        document, index = corpus.place(int(merit.argmax()))
        parameters |= bounds.scales(lesson, length, document.topic_scores[index])
    reads = {"concepts": not bounding, "requires": is_readable}
    return Plan(
        merit,
        _paql(bounding, request.topic_model.topics, shown, is_readable),
        parameters,
        reads=[column for column, is_read in reads.items() if is_read],
        soft_columns=bounds.wide(bounding) if bounding else (),
        merit_is_per_word=length is None,
        budget_ms=ROUND_MS if _is_round(request) else 0,
        concept_weights=concept_weights,
        duplicate_groups=groups,
        requires=requires,
        answers=answers.tolist() if len(answers) and request.answer.is_pointed else (),
        confidence=min(request.confidence, UNSURE) if pointed.is_turned_down(request, answers, verdicts) else None,
        when_empty=_ALL_REJECTED if feedback else _ALL_LEANING,
    )


AUTO = Method(_plan, uses=["examples", "query", "feedback"], gives_reasons=True)


def intent_paql(lesson: Outline | None, is_steered: bool, has_own_length: bool, topics: Sequence[Topic]) -> str:
    """What runs for any document where a request sets no limits."""
    length = paql.LENGTH if has_own_length else DEFAULT_SENTENCES
    return _paql(None if is_steered else lesson, topics, length, is_readable=bool(lesson and lesson.is_readable))


def _paql(bounding: Outline | None, topics: Sequence[Topic], length: int | str | None, is_readable: bool) -> str:
    brings = [paql.BRINGS] if is_readable else []
    if bounding:
        return paql.write(length, *brings, *paql.between(bounds.wide(bounding), topics, scaled=True))
    objective = f"{paql.MERIT if length else paql.MERIT_BY_WORDS} + {paql.COVERAGE}"
    return paql.write(length, *brings, objective=objective, where=paql.WORTHY)


def _is_fit(request: Request) -> Mask:
    """Scraps and sentences that lean on another are left out, as long as the others can fill the room."""
    corpus, most = request.corpus, request.inputs.max_words
    if request.query and len(corpus) <= _FEW_SENTENCES:  # a scrap may be all that it says on the subject
        return np.ones(len(corpus), bool)
    is_unfit = scraps(corpus)
    if not (request.query or request.feedback or request.inputs.HasField("readable") or speak_as_one(corpus)):
        is_unfit = is_unfit | (back_references.requires(corpus) >= 0)
    words = request.words[~is_unfit & (request.words <= (most or np.inf))]
    is_enough = np.count_nonzero(words) >= request.length if request.length else words.sum() >= most
    return np.asarray(~is_unfit | (not is_enough))


def _is_steered(request: Request) -> bool:
    return bool(request.query or request.feedback or (request.column and request.column.preset))


def _is_round(request: Request) -> bool:
    """Someone waits for a round of feedback, and for the summary that opens the first."""
    opens = request.inputs.HasField("intent") and not request.column and len(request.corpus) > _QUICK_SENTENCES
    return bool(request.feedback or opens)


def _merit(request: Request) -> Floats:
    corpus = request.corpus
    # Above 0, so that a length is filled.
    parts = [_like_examples(request.likeness) * 0.9999 + 1e-4] if request.column else []
    if request.asks_for_more:
        parts.append(request.answer.merit)
    if len(parts) < 2:
        return parts[0] if parts else generic_merit(corpus)
    # A sum, so that the best sentences of each get in even where no sentence serves both.
    merit = parts[0] / parts[0].max() + 1.25 * np.sqrt(parts[1])
    return np.asarray(merit / merit.max())


def _like_examples(each: list[Prediction]) -> Floats:
    """In a summary of several documents, the best of each that has the subject comes before any second best."""
    if len(each) == 1:
        return each[0].probabilities
    parts = []
    for own in each:
        part = own.probabilities * own.confidence / 2
        part[own.probabilities.argmax()] += 0.5 * (own.confidence >= ABSENT_BELOW)
        parts.append(part)
    return np.concatenate(parts)


def _requires(request: Request, verdicts: Floats) -> Integers:
    """Unless the user insists, an accepted sentence is not barred for leaning on a rejected one."""
    requires = back_references.requires(request.corpus)
    if request.inputs.readable:
        return requires
    wanted = back_references.with_required(np.flatnonzero(verdicts > 0), requires)
    requires = requires.copy()
    requires[wanted[verdicts[requires[wanted]] < 0]] = -1
    return requires


def _length(request: Request, merit: Floats, verdicts: Floats, requires: Integers) -> int | None:
    length = request.length
    if length is None:
        return None
    accepted = (verdicts > 0).nonzero()[0]
    if request.column:
        length = _length_by_examples(request)
        if request.lesson and (request.asks_for_more or request.feedback):
            length = max(length, request.lesson.length)
        # What is asked for besides gets room of its own.
        length += len(accepted) + (1 + length // 4 if request.asks_for_more else 0)
    needed = np.array(list({*accepted.tolist(), merit.argmax()}))
    length = max(length, len(back_references.with_required(needed, requires)))
    return min(length, request.sentence_limit or length)


def _with_lists(count: int, merit: Floats, requires: Integers) -> tuple[int, Floats]:
    """Room for the best sentences with all that they bring, which is then worth as much as the least of them."""
    best = np.argsort(-merit, kind="stable")[:count]
    whole, lifted = back_references.with_required(best, requires), merit.copy()
    lifted[whole] = merit[whole].clip(merit[best[-1]])
    return len(whole), lifted


def _length_by_examples(request: Request) -> int:
    """As many distinct sentences as the documents that have the subject would have in summaries of their own."""
    corpus, groups = request.corpus, set[int]()
    least = min(ABSENT_BELOW, max(own.confidence for own in request.likeness))
    for own, first in zip(request.likeness, corpus.firsts, strict=True):
        if own.confidence >= least:
            groups.update(corpus.duplicate_groups[first + np.argsort(-own.probabilities, kind="stable")[: own.length]])
    return len(groups)


def _groups(request: Request, merit: Floats, length: int | None) -> Integers | None:
    corpus = request.corpus
    groups = merged_groups(corpus, merit, length or request.inputs.max_words // 10)
    # A count that the user asked for is filled, even with near-duplicates if there is nothing else.
    if request.sentence_limit and not request.column and groups is not corpus.duplicate_groups:
        return groups if len(np.unique(groups[corpus.words > 0])) >= request.sentence_limit else None
    return groups


def _concept_weights(request: Request, merit: Floats, by_words: bool) -> Floats:
    """A concept is worth the merit of the sentences that repeat it."""
    corpus, concepts = request.corpus, request.corpus.concepts
    weights = concepts.summed_by_term(merit) * (1 - 0.9 / concepts.sentence_frequency)
    totals = concepts.summed_by_sentence(weights)
    if by_words:
        share = QUERY_COVERAGE if request.query else GENERIC_COVERAGE if speak_as_one(corpus) else TRAINED_COVERAGE
        if request.feedback:
            share = STEERED_COVERAGE + (share - STEERED_COVERAGE) / (1 + request.feedback.accepted.sum())
        weights *= share / max(1e-9, np.sort(per_word(corpus, totals))[-5:].mean())
    else:
        weights *= (STEERED_COVERAGE if request.query or request.column else MOST_COVERAGE) / max(1e-9, totals.max())
    if request.feedback:
        verdicts = request.feedback.on_concepts(corpus)
        # An accepted concept is worth about as much as a good sentence, so that some sentence brings it in.
        worth = (ACCEPTED_WORDS if by_words else 1) / np.sqrt(max(1, (verdicts > 0).sum()))
        weights = weights * (verdicts >= 0) + worth * (verdicts > 0)
    return np.asarray(weights)
