"""Sentences and a wish to a summary: score the sentences, write the PaQL, have it solved."""

from dataclasses import dataclass

import numpy as np

from likewise.v1.intent_pb2 import Inputs, Summary
from likewise.v1.solver_pb2 import Problem, SolveResponse
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise.v1.topics_pb2 import TopicModel
from likewise_common.arrays import Floats, Integers
from likewise_common.errors import ConflictError, InvalidError, quoted
from likewise_common.metrics import stage
from likewise_intent import concepts, paql
from likewise_intent.cost_model import CostModel
from likewise_intent.library import Library
from likewise_intent.methods import method_named
from likewise_intent.methods.plan import ROUND_MS, Plan, Request
from likewise_intent.scales import ranks
from likewise_intent.search import Search
from likewise_intent.sentences import Sentences
from likewise_intent.wish import Wish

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
    def __init__(self, library: Library, cost_model: CostModel) -> None:
        self._library = library
        self._cost_model = cost_model

    def compose(self, solver: SolverServiceStub, order: Order) -> Summary:
        sentences, corpus = order.sentences, order.sentences.corpus
        summary = Summary(inputs=_completed(order.inputs, order.topic_model))
        request = Request(corpus, order.wish, summary.inputs, self._cost_model.capacity)
        with stage("score"):
            plan = method_named(summary.inputs.method)(request)
        if summary.inputs.strategy in ("", "auto"):
            summary.inputs.strategy = plan.strategy

        # Rounded, so that the last bits of a fit cannot decide between two sentences.
        merit = plan.merit.astype(float).round(7)
        weights = corpus.concept_frequency.astype(float) if plan.concept_weights is None else plan.concept_weights
        text = (paql.write(plan.form, []) if order.edited is None else order.edited).lower()
        varying = _varying(request, plan, merit, text)
        table = sentences.packed(varying, weights if "coverage" in text else None)
        problem = Problem(tenant=order.tenant, limits=_limits(request, plan))
        search = Search(solver, problem, summary, order.began, _budget_ms(order, summary.inputs))
        if order.edited is None:
            response = search.run_generated(table, plan.form, order.topic_model)
        else:
            response = search.run_edited(table, order.edited)

        summary.sentences.extend(sentences.sentence(row, merit) for row in response.rows)
        summary.paql = response.paql
        summary.solve.CopyFrom(response.solve)
        summary.confidence = plan.confidence
        if not response.rows:
            summary.reason = _why_empty(response, request, order.edited is None)
        to_rate = response.rows
        if plan.exploring_weights is not None:
            explored = search.solve(sentences.packed(varying, plan.exploring_weights), paql.write(plan.form, []))
            if explored.solve.objective > 0:
                to_rate = explored.rows
                summary.explored.extend(sentences.sentence(row, merit) for row in to_rate)
        summary.concepts.extend(self._concepts(request, sentences.sources[list(to_rate)], merit, weights))
        if summary.inputs.all_scores:
            for document, part in zip(
                corpus.documents, np.split(merit * (corpus.words > 0), corpus.firsts[1:]), strict=True
            ):
                summary.scores.add(document=document.id, merit=part.tolist())
        return summary

    def _concepts(self, request: Request, rows: Integers, merit: Floats, weights: Floats) -> list[Summary.Concept]:
        corpus, feedback = request.corpus, request.wish.feedback
        rows = np.sort(rows[np.argsort(-merit[rows], kind="stable")[: concepts.MAX_SENTENCES]])
        words = self._library.words([(corpus.text(row), corpus.place(row)[0].language) for row in rows])
        rated = feedback.on_concepts(corpus) != 0 if feedback else np.zeros(len(weights), bool)
        return concepts.to_rate(corpus, rows, words, weights, rated)


def _completed(given: Inputs, topic_model: TopicModel) -> Inputs:
    if given.encoder and given.encoder != topic_model.encoder:
        raise ConflictError(
            f"These inputs name the encoder {quoted(given.encoder)}, but the server runs {topic_model.encoder}. "
            "Leave `encoder` out to use that."
        )
    if given.exploration and given.method != "sherlock":
        raise InvalidError("Only the method sherlock takes `exploration`. Name that method, or leave this out.")
    inputs = Inputs(method="auto", encoder=topic_model.encoder)
    inputs.MergeFrom(given)
    return inputs


def _varying(request: Request, plan: Plan, merit: Floats, text: str) -> dict[str, Floats | Integers]:
    feedback, zeros = request.wish.feedback, np.zeros(len(merit), np.int8)
    rank = zeros if "rank" not in text else ranks(merit) if plan.rank is None else plan.rank
    rejected = (feedback.on_sentences(request.corpus) < 0).astype(np.int8) if feedback else zeros
    return {"merit": merit, "rank": rank, "rejected": rejected}


def _limits(request: Request, plan: Plan) -> list[str]:
    limits = [paql.NO_REPEATS, *plan.limits]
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


def _why_empty(response: SolveResponse, request: Request, is_generated: bool) -> str:
    words, limit, feedback = request.corpus.words, request.inputs.max_words, request.wish.feedback
    if limit and limit < (shortest := words[words > 0].min()):
        return f"No sentence fits in {limit} words: the shortest has {shortest}. Raise max_words."
    if response.conflict:
        return f"No set of these sentences meets all of: {'; '.join(response.conflict)}. Loosen one."
    if response.solve.status != "optimal":
        return "The search ended before it found a set that meets the query. Loosen it, or raise time_budget_ms."
    if is_generated and feedback and request.inputs.method == "auto":
        return "Every sentence that fits has been rejected. Undo some feedback, or raise the limits."
    if is_generated:
        return f"The method {request.inputs.method} passes over every sentence that fits. The method auto takes any."
    return "The query is best met by choosing no sentence. Check its WHERE, its upper bounds and its objective."
