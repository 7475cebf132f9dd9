"""The ILP over the best-priced rows, growing the set when it must (after Dual Reducer, Mai et al.)."""

import numpy as np

from likewise_solver.pricing import Prices
from likewise_solver.program import Package
from likewise_solver.strategies.search import Search

FIRST_ROWS = 80
FIRST_NODES = 400
# Under a node limit, the search ends after this many rounds that used it up and found nothing.
FRUITLESS_ROUNDS = 2


def solve_reduced(search: Search, prices: Prices) -> None:
    search.offer(Package.rounded(prices.amounts).within(prices.rows))
    improve(search, prices)


def improve(search: Search, prices: Prices) -> None:
    """Without a node limit or a deadline this ends in a proof, if need be over all rows."""
    count, nodes, fruitless = FIRST_ROWS, FIRST_NODES, 0
    while not search.is_over:
        rows = prices.best(count)
        if search.package:
            # A row whose price alone takes a package below the best so far cannot be in a better one.
            rows = np.union1d(rows[prices.bound + prices.gains[rows] >= search.value], search.package.rows)
        rows = search.program.with_required(rows)
        others = prices.gains.copy()
        others[rows] = -np.inf
        best_other = others.max(initial=-np.inf)
        beyond = prices.bound + min(0, best_other) if best_other > -np.inf else -np.inf
        is_last = beyond <= search.value

        outcome = search.solve_over(rows, search.budget.node_limit or (0 if is_last else nodes))
        search.limit(max(outcome.bound, beyond))
        if is_last:
            return
        if search.budget.node_limit and not outcome.proven:
            fruitless += 1
            if search.package or fruitless == FRUITLESS_ROUNDS:
                return
        count, nodes = (4 * count, nodes) if outcome.proven or not search.package else (3 * count // 2, 3 * nodes)
