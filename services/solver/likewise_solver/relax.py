"""Widening the fewest soft bounds, by the least, so that a package exists."""

import math
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from likewise.v1.solver_pb2 import Relaxation
from likewise_solver.budget import Budget
from likewise_solver.linear import Bound, Linear
from likewise_solver.milp import formulate
from likewise_solver.paql import syntax
from likewise_solver.paql.limits import with_limits
from likewise_solver.paql.parser import parse
from likewise_solver.paql.syntax import Paql
from likewise_solver.program import Package, finite, flatten
from likewise_solver.runners.base import Runner, Subproblem
from likewise_solver.table import Table
from likewise_solver.translate import translate

# A widened bound is rounded outwards to this many decimals, so that PaQL can state it exactly.
DECIMALS = 4


def relax(
    paql: Paql, table: Table, soft_columns: Collection[str], runner: Runner, budget: Budget
) -> tuple[Paql, list[Relaxation], Package] | None:
    """The widened PaQL, what changed, and a package of it that is not empty. None if no widening will do.

    A search that the budget cuts short gives the best that it has found.
    """
    not_empty = with_limits(paql, ["COUNT(P.*) >= 1"], table)
    linear = translate(not_empty, table)
    soft: list[tuple[str, syntax.Between, Bound]] = []
    hard = []
    for node, constraint in zip(not_empty.constraints, linear.constraints, strict=True):
        match node, constraint:
            case syntax.Between(_, syntax.Aggregate(_, "SUM", syntax.Column(_, name), None)), Bound() as bound if (
                name in soft_columns
            ):
                soft.append((name, node, bound))
            case _:
                hard.append(constraint)
    program = flatten(replace(linear, constraints=hard, objective=Linear(np.zeros(len(linear.ids)))))
    milp = formulate(program)

    # Each side of each bound gets an amount by which it gives, and a flag that must be on for it to give at all.
    sides = [
        (sign * bound.per_row, limit) for *_, bound in soft for sign, limit in ((1, bound.upper), (-1, -bound.lower))
    ]
    needs = finite(np.array([max(0, program.reach(per_row) - limit) for per_row, limit in sides]), "Relaxing")
    amounts = milp.add_variables(needs, integral=False)
    flags = milp.add_variables(np.ones(len(sides)))
    for (per_row, limit), amount in zip(sides, amounts, strict=True):
        milp.put(milp.add_constraints(1, upper=limit), [*range(program.size), amount], np.append(per_row, -1))
    gates = milp.add_constraints(len(sides), upper=0)
    milp.put(gates, amounts, 1)
    milp.put(gates, flags, -needs)

    # The amounts weigh less than one flag in all, so they only steer the first search towards close packages.
    milp.objective[flags], milp.objective[amounts] = -1, -1 / (1 + needs.sum())
    fewest = runner.run([Subproblem(lambda: milp, None, budget.node_limit)], budget.share(0.5))[0].values
    if fewest is None:
        return None
    milp.put(milp.add_constraints(1, upper=fewest[flags].sum().round()), flags, 1)
    milp.objective[flags], milp.objective[amounts] = 0, -1
    least = runner.run([Subproblem(lambda: milp, fewest, budget.node_limit)], budget)[0].values
    package = Package.rounded((fewest if least is None else least)[: program.size])

    text, relaxed = paql.text, list[Relaxation]()
    for name, between, bound in reversed(soft):  # from the end, so that the places before stay true
        if change := _widening(name, bound, program.value(bound, package)):
            place = (between.lower if change.side == "lower" else between.upper).place
            text = text[: place.start] + np.format_float_positional(change.widened, trim="-") + text[place.end :]
            relaxed.insert(0, change)
    return parse(text, paql.parameters), relaxed, package.within(linear.ids)


def _widening(column: str, bound: Bound, total: float) -> Relaxation | None:
    steps = round(total * 10**DECIMALS, 5)
    if total < bound.lower - 1e-9:
        side, original, widened = "lower", bound.lower, math.floor(steps) / 10**DECIMALS
    elif total > bound.upper + 1e-9:
        side, original, widened = "upper", bound.upper, math.ceil(steps) / 10**DECIMALS
    else:
        return None
    return Relaxation(
        column=column, side=side, original=round(original, 9), widened=widened, amount=round(abs(widened - original), 9)
    )
