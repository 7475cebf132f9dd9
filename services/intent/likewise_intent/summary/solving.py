"""The second step, and the only one of the three that calls the solver."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import chain

from likewise.v1.solver_pb2 import Batch, BatchResponse, SolveResponse
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.errors import LikewiseError, UnavailableError
from likewise_common.platform.metrics import stage
from likewise_common.rpc import chunks
from likewise_common.rpc.messages import failure_of
from likewise_intent.summary.preparing import Posed
from likewise_intent.summary.table import packed

# A batch may wait long behind others' slow solves. A solver that dies is noticed without a deadline.
BATCH_DEADLINE_S = 3600.0


@stage("solve")
def solve(solver: SolverServiceStub, problems: Sequence[Posed]) -> list[SolveResponse]:
    """For a caller who is waiting."""
    return [packed([own.columns]).send(solver.Solve, own.problem) for own in problems]


@stage("job_solve")
def solve_easy(solver: SolverServiceStub, tenant: str, problems: Sequence[Posed]) -> Sequence[BatchResponse.Answer]:
    """Problems that differ only in their rows go as one. One that needs a search gets an empty answer."""
    stacks = defaultdict[Hashable, list[int]](list)
    for place, own in enumerate(problems):
        # What the solver makes of a user's PaQL can depend on all the rows that it sees.
        stacks[place if own.is_edited else _form(own)].append(place)
    calls = [_call([problems[place] for place in stack]) for stack in stacks.values()]
    answers = dict(zip(chain(*stacks.values()), _send(solver.SolveEasy, tenant, calls), strict=True))
    return [answers[place] for place in range(len(problems))]


@stage("job_solve")
def solve_batch(solver: SolverServiceStub, tenant: str, problems: Sequence[Posed]) -> Sequence[BatchResponse.Answer]:
    """For a job. The solver answers as many of the first problems as fit in one turn."""
    return _send(solver.SolveBatch, tenant, [_call([own]) for own in problems])


def solve_now(solver: SolverServiceStub, _tenant: str, problems: Sequence[Posed]) -> Sequence[BatchResponse.Answer]:
    """Like `solve_batch`, for a caller who is waiting, and so must not queue behind jobs."""
    answers = []
    for own in problems:
        try:
            answers.append(BatchResponse.Answer(solved=solve(solver, [own])[0]))
        except UnavailableError:
            raise
        except LikewiseError as error:
            answers.append(BatchResponse.Answer(failure=failure_of(error)))
    return answers


def _form(posed: Posed) -> Hashable:
    problem, columns = posed.problem, posed.columns
    paql = problem.paql
    named = frozenset((name, value) for name, value in problem.parameters.items() if f":{name}" in paql)
    held = (*columns.varying, columns.concept_weights is None, columns.table.corpus.documents[0].topic_scores.shape[1])
    return paql, named, tuple(problem.limits), problem.strategy, held


def _call(stack: Sequence[Posed]) -> Batch.Call:
    parts = packed([own.columns for own in stack]).parts(stack[0].problem)
    return Batch.Call(parts=parts, sizes=[len(own.columns.table) for own in stack])


def _send(
    method: Callable[..., BatchResponse], tenant: str, calls: Sequence[Batch.Call]
) -> Sequence[BatchResponse.Answer]:
    return method(chunks.split(Batch(tenant=tenant, calls=calls).SerializeToString()), timeout=BATCH_DEADLINE_S).answers
