"""The ILP over the best-priced rows, growing the set when it must (after Dual Reducer, Mai et al.)."""

import numpy as np

from likewise_solver.pricing import Prices
from likewise_solver.program import Package
from likewise_solver.strategies.search import Search
from likewise_solver.strategies.swaps import swap_rows

FIRST_ROWS = 80
FIRST_NODES = 200
SWAP_ROWS = 20_000
# Under a node limit, the search ends after this many rounds that used it up and found nothing.
FRUITLESS_ROUNDS = 2


def solve_reduced(search: Search, prices: Prices) -> None:
    search.offer(Package.rounded(prices.amounts).within(prices.rows))
    improve(search, prices)


def improve(search: Search, prices: Prices) -> None:
    """Without a node limit or a deadline this ends in a proof, if need be over all rows."""
    count, nodes, fruitless = FIRST_ROWS, FIRST_NODES, 0
    if not search.is_over:
        swap_rows(search, prices.best(SWAP_ROWS))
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
        # Unless the other rows are already ruled out, part of the gap is left for them.
        gap = search.gap if beyond <= search.bound_needed else search.gap / 2

        outcome = search.solve_over(rows, search.budget.node_limit or (0 if is_last else nodes), gap)
        search.limit(max(outcome.bound, beyond))
        if is_last:
            return
        if not search.is_over:
            swap_rows(search, prices.best(SWAP_ROWS))
        if search.budget.node_limit and not outcome.proven:
            fruitless += 1
            if search.package or fruitless == FRUITLESS_ROUNDS:
                return
        if search.package is None or outcome.proven or outcome.bound <= search.bound_needed:
            # It is the rows left out that keep the bound up. Take those that still could, as far as is prudent.
            needed = np.count_nonzero(prices.bound + prices.gains > search.bound_needed) - len(prices.rows)
            count = int(np.clip(needed, 3 * count // 2, (8 if search.package else 4) * count))
        else:
            count, nodes = 2 * count, 4 * nodes
