"""The first step: from a request to the problems that the solver must answer."""

import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from likewise.v1.solver_pb2 import Problem
from likewise_common.rpc.arrays import Floats, Integers
from likewise_intent.corpus.corpus import find_concepts
from likewise_intent.english import back_references
from likewise_intent.english.language import require_english
from likewise_intent.methods import lists, method_named, paql
from likewise_intent.methods.plan import Plan, Request
from likewise_intent.scoring.answer import answers
from likewise_intent.scoring.salience import salience
from likewise_intent.scoring.scales import ranks
from likewise_intent.summary.shortening import shortened
from likewise_intent.summary.table import Columns, Table

# By default a search ends after a number of steps, so that it ends alike on every run. The time is a backstop.
NODE_LIMIT = 500
BACKSTOP_MS = 10_000
# Of a budget, this is kept back for sending the table and writing the reply: a quarter, but no more than this.
_REPLY_MS = 150


class Posed(NamedTuple):
    problem: Problem
    columns: Columns
    is_edited: bool  # whether the PaQL is the user's


@dataclass(frozen=True)
class Draft:
    """A summary that lacks only the solver's answers."""

    request: Request
    plan: Plan
    table: Table
    merit: Floats  # of the table's rows
    concept_weights: Floats
    problems: list[Posed]  # the summary's own, and perhaps one that explores

    @property
    def is_edited(self) -> bool:
        return self.problems[0].is_edited


def look_ahead(requests: Sequence[Request]) -> None:
    """Work on a batch's documents together, so that each model reads all their shortlists in one call."""
    find_concepts(dict.fromkeys(own.corpus for own in requests if own.shows_reasons or not own.lesson))
    salience(
        [
            document
            for request in requests
            if not (request.column or request.query)
            for document in request.corpus.documents
        ]
    )
    for column in filter(None, {request.column for request in requests}):
        corpora = [request.corpus for request in requests if request.column is column]
        for corpus, own in zip(corpora, column.predict([corpus.documents for corpus in corpora]), strict=True):
            corpus.remember(column.key, own)
    for query in filter(None, {request.query for request in requests if request.may_ask_for_more}):
        corpora = [request.corpus for request in requests if request.query is query]
        for corpus, answer in zip(corpora, answers(corpora, query), strict=True):
            corpus.remember(query.key, answer)


def prepare(request: Request, began: float) -> Draft:
    """Its time budget runs from `began`."""
    request, plan, table = _planned(request)
    corpus, inputs, edited = request.corpus, request.inputs, _edited(request, plan)
    merit = table.merit(plan.merit, plan.merit_is_per_word)
    weights = corpus.concept_frequency.astype(float) if plan.concept_weights is None else plan.concept_weights
    reads = {*plan.reads, *request.edited_reads, *(["requires"] if inputs.readable or lists.apply_to(request) else [])}
    columns = _columns(request, plan, reads | ({"rejected"} if _rejects(request) else set()))

    def posed(own_paql: str | None, concept_weights: Floats) -> Posed:
        own = Columns(table, merit, columns, concept_weights if "concepts" in reads else None)
        return Posed(_problem(request, plan, own_paql), own, own_paql is not None)

    problems = [posed(edited, weights)]
    if plan.exploring_weights is not None:
        problems.append(posed(None, plan.exploring_weights))
    budget_ms = inputs.time_budget_ms or (plan.budget_ms if edited is None else 0)
    for problem, *_ in problems:
        # Relaxing takes up to three searches.
        backstop_ms = BACKSTOP_MS * (3 if problem.soft_columns else 1)
        problem.time_budget_ms = max(1, _left(budget_ms, began) // len(problems)) if budget_ms else backstop_ms
    return Draft(request, plan, table, merit, weights, problems)


def _planned(request: Request) -> tuple[Request, Plan, Table]:
    corpus, inputs, method = request.corpus, request.inputs, method_named(request.inputs.method)
    if inputs.compress:
        require_english(corpus.documents, "Compression")
    plan = method.plan(request)
    if not (inputs.compress and inputs.max_words):
        return request, plan, Table(corpus)
    likeliest = np.lexsort([-plan.merit] if plan.rank is None else [-plan.merit, plan.rank])
    shorter = shortened(corpus, likeliest, inputs.max_words, request.tools.wordnet())
    table = Table(corpus, shorter)
    # Once more, since a method that counts how many sentences fit now finds more.
    request = replace(request, words=shorter.fewest_words(corpus))
    return request, method.plan(request), table


def _edited(request: Request, plan: Plan) -> str | None:
    """PaQL that was saved just as the method writes it must run just as it did before, relaxing included."""
    if request.sent_paql is not None:
        return request.sent_paql
    return request.saved_paql if request.saved_paql != plan.paql else None


def _columns(request: Request, plan: Plan, reads: Collection[str]) -> dict[str, Integers]:
    corpus, feedback = request.corpus, request.feedback
    columns = {"duplicate_group": corpus.duplicate_groups if plan.duplicate_groups is None else plan.duplicate_groups}
    if "rank" in reads:
        columns["rank"] = ranks(plan.merit.round(7)) if plan.rank is None else plan.rank
    if "rejected" in reads:
        columns["rejected"] = (feedback.on_sentences(corpus) < 0 if feedback else np.zeros(len(corpus))).astype(np.int8)
    if "requires" in reads:
        has_lists = lists.apply_to(request)
        if plan.requires is not None and (has_lists or "requires" in plan.reads):
            columns["requires"] = plan.requires
        else:
            leaning = back_references.requires(corpus) if request.inputs.readable or not has_lists else None
            columns["requires"] = lists.linked(request, plan.merit, leaning)
    return columns


def _problem(request: Request, plan: Plan, edited: str | None) -> Problem:
    inputs = request.inputs
    problem = Problem(
        tenant=request.tenant,
        parameters=paql.parameters(len(request.corpus), request.length) | dict(plan.parameters),
        limits=_limits(request, plan, edited),
        strategy=plan.strategy if inputs.strategy in ("", "auto") else inputs.strategy,
        node_limit=0 if inputs.time_budget_ms else NODE_LIMIT,
    )
    if edited is None:
        # What was relaxed says more than which constraints conflict.
        problem.MergeFrom(Problem(paql=plan.paql, soft_columns=plan.soft_columns, skip_conflict=True))
    else:
        # There is nothing to relax, so a longer search is all that can help.
        problem.MergeFrom(Problem(paql=edited, warm_start=inputs.warm_start, last_node_limit=100 * problem.node_limit))
    return problem


def _limits(request: Request, plan: Plan, edited: str | None) -> list[str]:
    limits = [paql.NO_REPEATS, *[paql.NONE_REJECTED] * _rejects(request)]
    if request.inputs.readable or (edited is None and lists.apply_to(request)):
        limits.append(paql.BRINGS)
    if count := request.sentence_limit:
        limits.append(paql.at_most_sentences(count))
    if words := request.inputs.max_words:
        limits.append(paql.at_most_words(words))
    return limits


def _rejects(request: Request) -> bool:
    """A rejected sentence never returns, whatever the method and whoever wrote the PaQL."""
    return bool(request.feedback and (request.feedback.about_sentence & ~request.feedback.accepted).any())


def _left(budget_ms: int, began: float) -> int:
    left = budget_ms - min(budget_ms / 4, _REPLY_MS) - 1000 * (time.monotonic() - began)
    # A request that had to wait for analysis or for loading is late already, and should not be poor as well.
    return round(left if left > 0 else budget_ms / 2)
