"""The LP relaxation of a program over any number of rows, by solving it over a few and pricing the rest.

Whatever prices the constraints are given, the best that each row can do at those prices adds up to a valid bound
(Lagrangian duality). So a bound is sound even if the pricing stops early, and owes nothing to the LP solver's accuracy.
"""

from dataclasses import dataclass, replace

import numpy as np

from likewise_common.rpc.arrays import Floats, Integers
from likewise_solver.budget import Budget
from likewise_solver.linear import Linear
from likewise_solver.milp import Formulation, LpSolution
from likewise_solver.program import Program

START_ROWS = 600
ADDED_ROWS = 300
MAX_ROUNDS = 60
# The pricing ends when the bound is this close to the LP's value over the rows so far.
CLOSE_ENOUGH = 1e-4
_NOISE = 1e-9
_CACHE_ROWS = 2**15


@dataclass(frozen=True)
class Prices:
    bound: float  # on the objective; minus infinity if there is no package
    # Each row's reduced cost. A package that takes a row with a negative one falls at least that far below the bound.
    gains: Floats
    covering: Floats | None  # the part of each gain that is for the items that the row covers
    rows: Integers  # of the LP's solution
    amounts: Floats

    def best(self, count: int) -> Integers:
        """The LP's own rows and the `count` best others, ascending."""
        return np.union1d(self.rows, highest(self.gains, len(self.rows) + count))


def price(program: Program, budget: Budget, start: Integers | None = None) -> Prices:
    """Bounds under OR are left out, which only loosens the bound. `start` is rows likely to be in the solution."""
    program = replace(program, switched=[], choices=[]) if program.choices else program
    gains = np.where(program.most > 0, program.objective.per_row, -np.inf)
    best = Prices(np.inf, gains, None, np.empty(0, int), np.empty(0))
    if any(bound.lower > bound.upper for bound in program.bounds):
        return replace(best, bound=-np.inf)
    from likewise_solver.engine import solve_lp  # OR-Tools is slow to import, and most summaries need none of it

    # The even spread is there to meet the constraints, which the best rows alone seldom do.
    spread = np.arange(0, program.size, max(1, program.size // START_ROWS))
    rows = np.union1d(spread, highest(gains, ADDED_ROWS)) if start is None else start
    for _ in range(MAX_ROUNDS):
        rows = program.with_required(rows)
        if budget.seconds == 0:
            break
        part = Formulation(program.only(rows), exact=False)
        if solution := solve_lp(part.milp, budget.seconds):
            prices = _prices(program, program.objective, rows, part, solution)
            best = prices if prices.bound <= best.bound else replace(best, rows=prices.rows, amounts=prices.amounts)
            value = part.milp.objective @ solution.values + program.objective.constant
            if best.bound - value <= CLOSE_ENOUGH * abs(value):
                break
        elif solution := solve_lp(part.elastic(), budget.seconds):
            # These rows cannot meet the bounds. Price the others by how much they would lessen the shortfall.
            prices = _prices(program, Linear(np.broadcast_to(0.0, program.size)), rows, part, solution)
            if prices.bound < -100 * _NOISE * _size_of_bounds(program):
                return replace(best, bound=-np.inf)
        else:
            break
        inside = prices.gains[rows]
        prices.gains[rows] = 0
        entering = np.flatnonzero(prices.gains > 0)
        prices.gains[rows] = inside
        if not len(entering):
            break
        rows = np.union1d(rows, entering[highest(prices.gains[entering], max(ADDED_ROWS, len(prices.rows)))])
    return best


def highest(values: Floats, count: int) -> Integers:
    """The places of the `count` highest values, ascending. Of equal ones, the first."""
    if count >= len(values):
        return np.arange(len(values))
    # The cut in a sample lies at or below the true one, and rules out nearly all of a long array at little cost.
    sample = values[:: max(1, int((len(values) / count) ** 0.5))]
    places = np.flatnonzero(values >= np.partition(sample, -count)[-count])
    kept = values[places]
    cut = np.partition(kept, -count)[-count]
    above = places[kept > cut]
    return np.union1d(above, places[kept == cut][: count - len(above)])


def _prices(program: Program, objective: Linear, rows: Integers, part: Formulation, solution: LpSolution) -> Prices:
    duals, total, coverage = solution.duals, objective.constant, objective.coverage
    charges = []
    for bound, dual in zip(program.bounds, duals, strict=False):
        limit = bound.upper if dual > 0 else bound.lower
        if dual and np.isfinite(limit):
            charges.append((dual, bound.per_row))
            total += dual * limit
            coverage -= dual * bound.coverage
    gains = np.array(objective.per_row)
    for start in range(0, program.size, _CACHE_ROWS):  # a stretch at a time stays in the processor's cache
        stretch = slice(start, start + _CACHE_ROWS)
        for dual, per_row in charges:
            gains[stretch] -= dual * per_row[stretch]

    covering = None
    if program.sets:
        worth = (coverage * program.sets.weights).clip(0)
        item_prices = worth.copy()  # an item that at most one row so far holds is there for its full worth
        item_prices[part.items] = duals[part.item_constraints].clip(0, worth[part.items])
        covering = program.sets.values @ item_prices
        gains += covering
        total += (worth - item_prices).sum()
    for numbers, (groups, constraints) in zip(program.groups, part.group_constraints, strict=True):
        if (group_duals := duals[constraints].clip(0)).any():
            group_prices = np.zeros(numbers.max() + 1)
            group_prices[groups] = group_duals
            gains -= group_prices[numbers]
            total += group_duals.sum()
    for targets, (places, constraints) in zip(program.requirements, part.requirement_constraints, strict=True):
        needy, link_prices = rows[places], duals[constraints].clip(0)
        gains[needy] -= link_prices
        np.add.at(gains, targets[needy], link_prices * program.most[needy])

    gaining = np.flatnonzero(gains > 0)
    # Rounding error in the gain of a row without a limit would make the bound infinite.
    noise = np.isinf(program.most[gaining]) & (gains[gaining] < _NOISE * (1 + np.abs(objective.per_row[gaining])))
    gains[gaining[noise]] = 0
    total += gains[gaining[~noise]] @ program.most[gaining[~noise]]
    gains[program.barred] = -np.inf
    taken = np.flatnonzero(solution.values[: len(rows)] > _NOISE)
    return Prices(float(total), gains, covering, rows[taken], solution.values[taken])


def _size_of_bounds(program: Program) -> float:
    limits = [abs(limit) for bound in program.bounds for limit in (bound.lower, bound.upper)]
    return max([1, *filter(np.isfinite, limits)])
