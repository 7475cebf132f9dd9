"""Sentences and a wish to a summary: score the sentences, write the PaQL, have it solved."""

from dataclasses import dataclass, replace

import numpy as np

from likewise.v1.intent_pb2 import Inputs, Summary
from likewise.v1.solver_pb2 import Problem
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise.v1.topics_pb2 import TopicModel
from likewise_common.arrays import Floats, Integers
from likewise_common.errors import ConflictError, quoted
from likewise_common.metrics import stage
from likewise_intent.corpus.library import Library
from likewise_intent.english.language import require_english
from likewise_intent.methods import method_named, paql
from likewise_intent.methods.plan import ABSENT_BELOW, ROUND_MS, Plan, Request, Tools
from likewise_intent.scoring.scales import ranks
from likewise_intent.scoring.wish import Wish
from likewise_intent.summary.presenting import Presenter, why_empty
from likewise_intent.summary.search import Search
from likewise_intent.summary.shortening import shortened
from likewise_intent.summary.table import Sentences

# Up to this many sentences, the round before any feedback needs no budget, and so ends alike on every run.
_QUICK_SENTENCES = 2_000


@dataclass(frozen=True)
class Order:
    """All that one summary is made from."""

    tenant: str
    sentences: Sentences
    topic_model: TopicModel
    wish: Wish
    inputs: Inputs
    edited: str | None
    began: float  # on the monotonic clock


class Composer:
    def __init__(self, library: Library, tools: Tools) -> None:
        self._library = library
        self._tools = tools

    def compose(self, solver: SolverServiceStub, order: Order) -> Summary:
        summary = Summary(inputs=self._completed(order))
        with stage("score"):
            request, plan, sentences = self._planned(order, summary.inputs)
        corpus = request.corpus
        if summary.inputs.strategy in ("", "auto"):
            summary.inputs.strategy = plan.strategy

        merit = sentences.merit(plan.merit, is_per_word=paql.MERIT_BY_WORDS in plan.form.objective)
        weights = corpus.concept_frequency.astype(float) if plan.concept_weights is None else plan.concept_weights
        text = (paql.write(plan.form, []) if order.edited is None else order.edited).lower()
        varying = {"merit": merit, **{name: v[sentences.sources] for name, v in _varying(request, plan, text).items()}}
        table = sentences.packed(varying, weights if "coverage" in text else None)
        problem = Problem(tenant=order.tenant, limits=_limits(request, plan))
        search = Search(solver, problem, summary, order.began, _budget_ms(order, summary.inputs))
        if order.edited is None:
            response = search.run_generated(table, plan.form, order.topic_model)
        else:
            response = search.run_edited(table, order.edited)

        presenter = Presenter(self._library, request, sentences, merit, weights)
        chosen, to_rate = presenter.present(response.rows)
        if plan.exploring_weights is not None:
            found = search.solve(sentences.packed(varying, plan.exploring_weights), paql.write(plan.form, []))
            if found.solve.objective > 0:
                explored, to_rate = presenter.present(found.rows)
                summary.explored.extend(explored)
        summary.sentences.extend(chosen)
        summary.concepts.extend(to_rate)
        summary.evidence.extend(plan.evidence)
        summary.paql = response.paql
        summary.solve.CopyFrom(response.solve)
        summary.confidence, summary.absent = plan.confidence, plan.confidence < ABSENT_BELOW
        if not response.rows:
            summary.reason = why_empty(response, request, order.edited is None)
        if summary.inputs.all_scores:
            scores = np.split(plan.merit.astype(float).round(7) * (corpus.words > 0), corpus.firsts[1:])
            for document, part in zip(corpus.documents, scores, strict=True):
                summary.scores.add(document=document.id, merit=part.tolist())
        return summary

    def _planned(self, order: Order, inputs: Inputs) -> tuple[Request, Plan, Sentences]:
        corpus, method = order.sentences.corpus, method_named(inputs.method)
        if inputs.compress:
            require_english(corpus.documents, "Compression")
        request = Request(corpus, order.wish, inputs, self._tools, corpus.words)
        plan = method(request)
        if not (inputs.compress and inputs.max_words):
            return request, plan, order.sentences
        likeliest = np.lexsort([-plan.merit] if plan.rank is None else [-plan.merit, plan.rank])
        shorter = shortened(corpus, likeliest, inputs.max_words, self._tools.wordnet())
        sentences = Sentences(
            corpus, shorter, lambda: shorter.concepts(corpus, self._library.words_of(corpus, shorter.sources))
        )
        # Once more, since a method that counts how many sentences fit now finds more.
        request = replace(request, words=shorter.fewest_words(corpus))
        return request, method(request), sentences

    def _completed(self, order: Order) -> Inputs:
        inputs = Inputs(method="auto", encoder=order.topic_model.encoder)
        if order.wish.lesson:
            inputs.ranker = self._tools.ranker.version
        for model in ("encoder", "ranker"):
            if (named := getattr(order.inputs, model)) and (running := getattr(inputs, model)) and named != running:
                raise ConflictError(
                    f"These inputs name the {model} {quoted(named)}, but the server runs {running}. "
                    f"Leave `{model}` out to use that."
                )
        inputs.MergeFrom(order.inputs)
        return inputs


def _varying(request: Request, plan: Plan, text: str) -> dict[str, Floats | Integers]:
    corpus, feedback, zeros = request.corpus, request.wish.feedback, np.zeros(len(request.corpus), np.int8)
    return {
        "rank": zeros if "rank" not in text else ranks(plan.merit.round(7)) if plan.rank is None else plan.rank,
        "rejected": (feedback.on_sentences(corpus) < 0).astype(np.int8) if feedback else zeros,
        "duplicate_group": corpus.duplicate_groups if plan.duplicate_groups is None else plan.duplicate_groups,
    }


def _limits(request: Request, plan: Plan) -> list[str]:
    limits = [paql.NO_REPEATS, *plan.limits]
    if request.inputs.readable:
        limits.append(paql.BRINGS)
    if count := request.sentence_limit:
        limits.append(paql.at_most_sentences(count))
    if words := request.inputs.max_words:
        limits.append(paql.at_most_words(words))
    return limits


def _budget_ms(order: Order, inputs: Inputs) -> int:
    """Someone waits for a round of feedback, so it has a budget by default."""
    opens = inputs.HasField("intent") and not order.wish.lesson and len(order.sentences.corpus) > _QUICK_SENTENCES
    is_round = order.edited is None and inputs.method == "auto" and (order.wish.feedback or opens)
    return inputs.time_budget_ms or (ROUND_MS if is_round else 0)
