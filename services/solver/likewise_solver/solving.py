"""PaQL and a table to a verified package, by whichever strategy."""

from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import islice

import numpy as np

from likewise.v1.solver_pb2 import Work
from likewise_common.errors import InvalidError, quoted
from likewise_common.platform.cache import Cache
from likewise_common.rpc.arrays import Integers
from likewise_solver.budget import Budget
from likewise_solver.linear import Constraint, Linear, LinearPaql, alternatives
from likewise_solver.milp import UnboundedError
from likewise_solver.paql.syntax import Paql
from likewise_solver.pricing import price
from likewise_solver.program import Package, Program, flatten
from likewise_solver.runners.base import CrashError, Runner
from likewise_solver.strategies.best_rows import Best, best_rows, try_best_rows
from likewise_solver.strategies.greedy import Greedy
from likewise_solver.strategies.partition import partition
from likewise_solver.strategies.reduced import solve_reduced
from likewise_solver.strategies.search import Search
from likewise_solver.strategies.sketchrefine import solve_sketchrefine
from likewise_solver.table import Numbers, Table
from likewise_solver.translate import translate
from likewise_solver.verify import Verifier

STRATEGIES = ("auto", "direct", "reduced", "sketchrefine")
# Up to this many rows a proof of the optimum is usually within reach. Above, the search ends within DEFAULT_GAP.
SMALL_TABLE = 2_000
DEFAULT_GAP = 0.01
# `reduced` and `sketchrefine` solve each way to meet PaQL's ORs by itself. With more ways, they become `direct`.
MAX_ALTERNATIVES = 1_000
# With ORs, one ILP is up to twice as fast as their alternatives at 450 rows, and up to four times slower at 2,000.
DIRECT_OR_ROWS = 1_000
PARTITION_CACHE_MB = 64


class Status(StrEnum):
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"
    INFEASIBLE = "infeasible"
    TIMEOUT = "timeout"


@dataclass(frozen=True)
class Answer:
    strategy: str
    status: Status
    package: Package | None = None  # rows of the table
    objective: float | None = None
    bound: float | None = None
    work: Work = field(default_factory=Work)


class Solver:
    """`workers` runs SketchRefine's subproblems, and `local` all others."""

    def __init__(self, local: Runner, workers: Runner) -> None:
        self._local = local
        self._workers = workers
        self._partitions = Cache[Integers](PARTITION_CACHE_MB, lambda labels: labels.nbytes + 1000)

    def solve(
        self,
        paql: Paql,
        table: Table,
        budget: Budget,
        strategy: str = "auto",
        gap: float | None = None,
        warm_start: Package | None = None,
    ) -> Answer:
        linear, sign = translate(paql, table), 1 if paql.maximize else -1
        ways = list(islice(alternatives(linear.constraints), MAX_ALTERNATIVES + 1))
        strategy = _choose(strategy, linear, len(ways))
        if gap is None:
            gap = 0 if strategy == "direct" or len(linear.ids) <= SMALL_TABLE else DEFAULT_GAP
        if not 0 <= gap < 1:
            raise InvalidError(f"The gap is {gap}. Give a share of the bound, from 0 to below 1.")

        def is_valid(package: Package) -> bool:
            return bool(Verifier(paql, table, package.within(linear.ids)).is_valid().all())

        best = Search(flatten(linear), is_valid, self._local, budget, gap)
        if warm_start and Verifier(paql, table, warm_start).is_valid().all():
            best.offer(Package(np.searchsorted(linear.ids, warm_start.rows), warm_start.counts))
        if strategy == "reduced":
            try_best_rows(best, table.stack)
        if best.is_proven:
            return _answer(strategy, best, linear, sign)
        try:
            if strategy == "direct" or not best.program.choices:
                self._search(best, strategy, table, linear)
            else:
                self._search_each(best, ways, strategy, table, linear)
        except CrashError:
            if best.package is None:  # a package in hand is still a true answer
                raise
        return _answer(strategy, best, linear, sign)

    def _search_each(
        self, best: Search, ways: list[list[Constraint]], strategy: str, table: Table, linear: LinearPaql
    ) -> None:
        """The most promising alternative goes first, since its package usually rules out the others."""

        def program(way: int) -> Program:
            return flatten(replace(linear, constraints=ways[way]))

        pricing = best.budget.share(0.3)
        best.limit(_lp_bound(best.program, pricing))  # holds for the alternatives that time does not reach
        bounds = [
            min(best.bound, _lp_bound(program(n), pricing) if pricing.seconds else np.inf) for n in range(len(ways))
        ]
        for way in sorted(range(len(ways)), key=lambda way: -bounds[way]):
            search = replace(best, bound=bounds[way], budget=best.budget.share(0.9))
            if not search.is_over:
                search.program = program(way)
                self._search(search, strategy, table, linear)
                best.package, best.value, bounds[way] = search.package, search.value, search.bound
        best.limit(max(bounds))

    def _search(self, search: Search, strategy: str, table: Table, linear: LinearPaql) -> None:
        # `direct` stays the plain ILP that the others are measured against.
        covers = strategy != "direct" and search.program.objective.coverage > 0
        sample = None
        if covers:
            greedy = Greedy(search.program)
            sample = greedy.sample() if search.offer(greedy.fill()) else None
        try:
            # Even `direct` is priced first, to have a bound if SCIP overruns, and since SCIP may call an unbounded
            # program infeasible.
            prices = price(search.program, search.budget.share(0.5), sample)
        except UnboundedError:
            self._refuse_if_feasible(search, strategy, table, linear)
            return
        search.limit(prices.bound)
        if search.is_over:
            return
        if strategy == "direct":
            search.limit(search.solve_over(None, search.budget.node_limit, search.gap).bound)
        elif strategy == "reduced":
            solve_reduced(search, prices)
        elif (labels := self._partition(table, linear.attributes, search.budget)) is not None:
            solve_sketchrefine(search, prices, labels[linear.ids], self._workers)
        if covers and search.package and not search.is_proven:  # a package within the gap may have room to spare
            search.offer(Greedy(search.program, search.package).fill())

    def _refuse_if_feasible(self, search: Search, strategy: str, table: Table, linear: LinearPaql) -> None:
        """PaQL whose relaxation is unbounded is unbounded too, unless it has no package at all."""
        aimless = replace(search.program, objective=Linear(np.broadcast_to(0.0, search.program.size)))
        any_package = replace(search, program=aimless, package=None, value=-np.inf)
        self._search(any_package, strategy, table, linear)
        if any_package.package:
            raise InvalidError(
                "The PaQL is unbounded: its objective improves without end. Add REPEAT, or bound COUNT(P.*)."
            )
        if any_package.is_proven:
            search.limit(-np.inf)

    def _partition(self, table: Table, names: list[str], budget: Budget) -> Integers | None:
        attributes = [column.values for name in names if isinstance(column := table.columns[name], Numbers)]
        key = (table.tenant, table.size, *(table.content_hashes[name] for name in names))
        if (labels := self._partitions.get(key)) is None:
            labels = partition(attributes, table.size, budget)
        return None if labels is None else self._partitions.put(key, labels)


def solve_easy(paql: Paql, table: Table, strategy: str) -> list[Best | None]:
    """For each table of the stack, what `Solver.solve` would prove by its best rows alone, if that is not empty."""
    linear, sign = translate(paql, table), 1 if paql.maximize else -1
    program = flatten(linear)
    if strategy not in ("auto", "reduced") or program.choices:
        return [None] * len(table.stack)
    found = best_rows(program, table.stack.among(linear.ids))
    together = Package.of(row for best in filter(None, found) for row in best.rows).within(linear.ids)
    are_valid = Verifier(paql, table, together).is_valid()
    return [
        Best((linear.ids[best.rows] - start).tolist(), sign * best.value + 0.0)
        if best and best.rows and is_valid
        else None
        for best, is_valid, start in zip(found, are_valid, table.stack.starts, strict=True)
    ]


def check_strategy(strategy: str) -> None:
    if strategy not in STRATEGIES:
        raise InvalidError(f"There is no strategy {quoted(strategy)}. Use one of: {', '.join(STRATEGIES)}.")


def _choose(strategy: str, linear: LinearPaql, ways: int) -> str:
    """`reduced` measures fastest (docs/benchmarks.md), except for ORs over few rows."""
    check_strategy(strategy)
    # One ILP for all the ORs needs a modest limit on every sum.
    suits_direct = ways > 1 and len(linear.ids) <= DIRECT_OR_ROWS and linear.most <= 100
    if ways > MAX_ALTERNATIVES or (strategy == "auto" and suits_direct):
        return "direct"
    return "reduced" if strategy == "auto" else strategy


def _lp_bound(program: Program, budget: Budget) -> float:
    try:
        return price(program, budget).bound
    except UnboundedError:
        return np.inf


def _answer(strategy: str, search: Search, linear: LinearPaql, sign: int) -> Answer:
    work = search.work
    if work.HasField("unpolished_objective"):
        work.unpolished_objective *= sign
    bound = search.value if search.is_proven else search.bound
    shown = sign * bound + 0.0 if np.isfinite(bound) else None
    if search.package is None:
        return Answer(strategy, Status.INFEASIBLE if search.is_proven else Status.TIMEOUT, bound=shown, work=work)
    status = Status.OPTIMAL if search.is_proven else Status.FEASIBLE
    return Answer(strategy, status, search.package.within(linear.ids), sign * search.value + 0.0, shown, work)
