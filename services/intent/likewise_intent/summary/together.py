"""Many summaries, taken through the three steps together. Each gets the result that it would get alone."""

import math
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Generic, TypeVar, cast

from likewise.v1.intent_pb2 import Summary
from likewise.v1.solver_pb2 import BatchResponse, Failure
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.errors import BY_HTTP_STATUS, INTERNAL_MESSAGE, LikewiseError, ModelError, UnavailableError
from likewise_common.platform.logs import log_failure
from likewise_common.rpc.messages import failure_of
from likewise_intent.methods.plan import Request
from likewise_intent.summary.preparing import Draft, Posed, look_ahead, prepare
from likewise_intent.summary.presenting import present
from likewise_intent.summary.solving import solve_easy

Key = TypeVar("Key", bound=Hashable)
Solve = Callable[[SolverServiceStub, str, Sequence[Posed]], Sequence[BatchResponse.Answer]]


@dataclass
class _Waiting:
    draft: Draft
    answers: dict[int, BatchResponse.Answer] = field(default_factory=dict)  # by the place of their problem

    @property
    def unsolved(self) -> list[int]:
        return [place for place in range(len(self.draft.problems)) if place not in self.answers]


class Together(Generic[Key]):
    def __init__(self, solver: SolverServiceStub, tenant: str, before_step: Callable[[], None] = lambda: None) -> None:
        self.summaries: dict[Key, Summary] = {}
        self.errors: dict[Key, Failure] = {}
        self._solver = solver
        self._tenant = tenant
        self._before_step = before_step
        self._waiting: dict[Key, _Waiting] = {}

    def prepare(self, requests: Mapping[Key, Request]) -> None:
        with for_all():
            look_ahead(list(requests.values()))
        for key, request in requests.items():
            with self.step(key):
                self._waiting[key] = _Waiting(prepare(request, time.monotonic()))

    def rounds(
        self,
        solve_hard: Solve,
        working: Callable[[], AbstractContextManager[None]] = nullcontext,
        seconds: float = math.inf,
    ) -> Iterator[None]:
        """Solves and presents, and yields after each round. Solves that have not begun after `seconds` never do."""
        until, solve = time.monotonic() + seconds, cast(Solve, solve_easy)
        while asked := [
            (one, place)
            for one in self._waiting.values()
            if one.answers or time.monotonic() < until
            for place in one.unsolved
        ]:
            answers = solve(self._solver, self._tenant, [one.draft.problems[place] for one, place in asked])
            for (one, place), answer in zip(asked, answers, strict=False):
                if answer.WhichOneof("kind"):
                    one.answers[place] = answer
            solve = solve_hard
            with working():
                for key in [key for key, one in self._waiting.items() if not one.unsolved]:
                    with self.step(key):
                        self.summaries[key] = _presented(self._waiting.pop(key))
            yield

    @contextmanager
    def step(self, *keys: Key) -> Iterator[None]:
        """An error becomes their result, unless it is a passing fault."""
        self._before_step()
        try:
            yield
        except Exception as error:
            if _is_passing(error):
                raise
            if not isinstance(error, LikewiseError):
                log_failure("A summary in a batch", error)
                error = LikewiseError(INTERNAL_MESSAGE)
            self.errors |= dict.fromkeys(keys, failure_of(error))


def _presented(one: _Waiting) -> Summary:
    answers = [answer for _, answer in sorted(one.answers.items())]
    for answer in answers:
        if answer.HasField("failure"):
            raise BY_HTTP_STATUS[answer.failure.status](answer.failure.detail, code=answer.failure.code)
    return present(one.draft, [answer.solved for answer in answers])


@contextmanager
def for_all() -> Iterator[None]:
    """Around work on the whole batch that each document would otherwise do for itself."""
    try:
        yield
    except Exception as error:
        # Any other, the document that causes it will meet again, and have as its error.
        if _is_passing(error):
            raise


def _is_passing(error: Exception) -> bool:
    """Waiting does not bring a missing model, and would hold up the documents that need none."""
    return isinstance(error, UnavailableError) and not isinstance(error, ModelError)
