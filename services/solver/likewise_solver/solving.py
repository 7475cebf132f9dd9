"""A query and a table to a verified package."""

from dataclasses import dataclass

import numpy as np

from likewise_common.errors import InvalidError, quoted
from likewise_solver.budget import Budget
from likewise_solver.engine import Status, solve_ilp
from likewise_solver.milp import Formulation
from likewise_solver.paql.syntax import Query
from likewise_solver.program import Package, flatten
from likewise_solver.table import Table
from likewise_solver.translate import translate
from likewise_solver.verify import Verifier

STRATEGIES = ("auto", "direct")


@dataclass(frozen=True)
class Answer:
    strategy: str
    status: Status
    package: Package | None = None  # rows of the table
    objective: float | None = None
    bound: float | None = None


def solve(query: Query, table: Table, strategy: str, budget: Budget, warm_start: Package | None = None) -> Answer:
    if strategy not in STRATEGIES:
        raise InvalidError(f"There is no strategy {quoted(strategy)}. Use one of: {', '.join(STRATEGIES)}.")
    linear = translate(query, table)
    program = flatten(linear)
    packages, hint = [], None
    if warm_start and Verifier(query, table, warm_start).is_valid():
        packages.append(warm_start)
        hint = np.zeros(program.size)
        hint[np.searchsorted(linear.ids, warm_start.rows)] = warm_start.counts

    outcome = solve_ilp(Formulation(program).milp, budget, hint)
    proven = False
    if outcome.values is not None:
        found = Package.rounded(outcome.values[: program.size])
        found = Package(linear.ids[found.rows], found.counts)
        if Verifier(query, table, found).is_valid():
            packages.insert(0, found)
            proven = outcome.status == Status.OPTIMAL
    if not packages:
        return Answer("direct", Status.INFEASIBLE if outcome.status == Status.INFEASIBLE else Status.TIMEOUT)

    sign = 1 if query.maximize else -1
    package = max(packages, key=lambda package: sign * Verifier(query, table, package).objective())
    objective = Verifier(query, table, package).objective()
    if proven:
        return Answer("direct", Status.OPTIMAL, package, objective, objective)
    bound = sign * (outcome.bound + program.objective.constant) if outcome.bound < np.inf else None
    return Answer("direct", Status.FEASIBLE, package, objective, bound)
