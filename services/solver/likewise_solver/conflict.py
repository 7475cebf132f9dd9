"""Naming the constraints that make PaQL infeasible."""

from dataclasses import replace

from likewise_common.errors import InvalidError
from likewise_solver.budget import Budget
from likewise_solver.paql.syntax import AllOf, Paql
from likewise_solver.solving import Solver, Status
from likewise_solver.table import Table

NODES = 200
SECONDS = 5


def conflict(solver: Solver, paql: Paql, table: Table, budget: Budget) -> list[str]:
    """Drop each constraint in turn, if the others are still proven infeasible.

    Whatever is left cannot hold together. If no test was cut short, it can once any one of them is dropped.
    """
    assert paql.such_that
    budget = replace(budget.share(min(1, SECONDS / (budget.seconds or 1))), node_limit=NODES)
    kept = paql.constraints
    for node in reversed(paql.constraints):
        others = [other for other in kept if other is not node]
        if not others or budget.seconds == 0:
            break
        without = replace(paql, such_that=AllOf(paql.such_that.place, tuple(others)), objective=None)
        try:
            if solver.solve(without, table, budget).status == Status.INFEASIBLE:
                kept = others
        except InvalidError:
            continue  # the others cannot be stated without this one's limit on repeats
    return [paql.source(node) for node in kept]
