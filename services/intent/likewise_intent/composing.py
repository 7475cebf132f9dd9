"""Documents and a wish to a summary: score the sentences, write the query, have it solved."""

from collections.abc import Sequence

from likewise.v1.intent_pb2 import Inputs, Summary
from likewise.v1.solver_pb2 import Problem, SolveResponse
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise.v1.topics_pb2 import TopicModel
from likewise_common.errors import ConflictError, quoted
from likewise_common.rpc.columns import PackedTable
from likewise_intent import paql
from likewise_intent.bounds import Bounds
from likewise_intent.document import Document
from likewise_intent.length import sentence_limit, summary_length
from likewise_intent.methods import method_named
from likewise_intent.sentences import Sentences
from likewise_intent.wish import Wish

# By default a search ends after a number of steps, so that it ends alike on every run. The time is a backstop.
NODE_LIMIT = 500
BACKSTOP_MS = 10_000


def compose(
    solver: SolverServiceStub,
    tenant: str,
    documents: Sequence[Document],
    topic_model: TopicModel,
    wish: Wish,
    inputs: Inputs,
    edited: str | None,
) -> Summary:
    if inputs.encoder and inputs.encoder != topic_model.encoder:
        raise ConflictError(
            f"These inputs name the encoder {quoted(inputs.encoder)}, but the server runs {topic_model.encoder}. "
            "Leave `encoder` out to use that."
        )
    summary = Summary(inputs=inputs)
    inputs = summary.inputs
    inputs.method, inputs.strategy = inputs.method or "auto", inputs.strategy or "auto"
    inputs.encoder = topic_model.encoder

    method = method_named(inputs.method)
    merit = method.merit(wish, documents)
    sentences = Sentences(documents, merit.values, len(topic_model.topics))
    table = sentences.packed(with_concepts="coverage" in (edited or "").lower())
    search = _Search(solver, tenant, table, sentence_limit(inputs, sentences), summary)
    if edited is None:
        length = summary_length(wish, inputs, sentences)
        bounds = method.topic_bounds(wish, length)
        response = search.run_generated(length if method.counts_sentences else None, bounds, topic_model)
    else:
        response = search.run_edited(edited)

    summary.sentences.extend(map(sentences.sentence, response.rows))
    summary.paql = response.paql
    summary.solve.CopyFrom(response.solve)
    summary.confidence = merit.confidence
    if not response.rows:
        summary.reason = _why_empty(response, inputs, sentences)
    return summary


class _Search:
    """The solver calls of one summary. It notes in the summary what was relaxed, and where the search started."""

    def __init__(
        self, solver: SolverServiceStub, tenant: str, table: PackedTable, count: int | None, summary: Summary
    ) -> None:
        self._solver = solver
        self._table = table
        self._summary = summary
        inputs = summary.inputs
        limits = [paql.NO_REPEATS]
        if count:
            limits.append(paql.at_most_sentences(count))
        if inputs.max_words:
            limits.append(paql.at_most_words(inputs.max_words))
        self._problem = Problem(
            tenant=tenant,
            limits=limits,
            strategy=inputs.strategy,
            time_budget_ms=inputs.time_budget_ms or BACKSTOP_MS,
            node_limit=0 if inputs.time_budget_ms else NODE_LIMIT,
        )

    def run_edited(self, query: str) -> SolveResponse:
        response = self._solve(query)
        if response.solve.status == "timeout" and self._problem.node_limit:
            # There is nothing to relax, so a longer search is all that can help.
            self._problem.node_limit *= 100
            response = self._solve(query)
        return response

    def run_generated(self, length: int | None, bounds: Bounds, topic_model: TopicModel) -> SolveResponse:
        del self._summary.inputs.warm_start[:]
        self._problem.skip_conflict = True  # relaxing says more
        response = self._solve(paql.write(length, bounds, topic_model.topics))
        if response.rows or not bounds:
            return response

        problem = Problem(soft_columns=bounds)
        problem.MergeFrom(self._problem)
        problem.limits.append("COUNT(P.*) >= 1")
        relaxation = self._table.send(self._solver.Relax, problem)
        if not relaxation.found:
            return response
        bounds = dict(bounds)
        for change in relaxation.relaxed:
            lower, upper = bounds[change.column]
            bounds[change.column] = (change.widened, upper) if change.side == "lower" else (lower, change.widened)
        self._summary.relaxed.extend(relaxation.relaxed)
        self._summary.inputs.warm_start.extend(relaxation.rows)
        return self._solve(paql.write(length, bounds, topic_model.topics))

    def _solve(self, query: str) -> SolveResponse:
        self._problem.paql = query
        self._problem.warm_start[:] = self._summary.inputs.warm_start
        return self._table.send(self._solver.Solve, self._problem)


def _why_empty(response: SolveResponse, inputs: Inputs, sentences: Sentences) -> str:
    if inputs.max_words and inputs.max_words < (shortest := sentences.words.min()):
        return f"No sentence fits in {inputs.max_words} words: the shortest has {shortest}. Raise max_words."
    if response.conflict:
        return f"No set of these sentences meets all of: {'; '.join(response.conflict)}. Loosen one."
    if response.solve.status != "optimal":
        return "The search ended before it found a set that meets the query. Loosen it, or raise time_budget_ms."
    return "The query is best met by choosing no sentence. Check its WHERE, its upper bounds and its objective."
