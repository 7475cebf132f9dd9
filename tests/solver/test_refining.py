"""The ways of refining a sketch, each on a draft made by hand."""

import time

import numpy as np

from likewise_solver.budget import Budget
from likewise_solver.linear import Bound, Linear
from likewise_solver.pricing import price
from likewise_solver.program import Program
from likewise_solver.strategies.search import Search
from likewise_solver.strategies.sketch import Draft, Sketcher
from likewise_solver.strategies.sketchrefine import Refiner


def refiner(runner, weights, values, lower, upper, groups=None):
    """Two rows are to be taken. Rows 0 and 1 are one partition, and the others a second."""
    size = len(weights)
    bounds = [Bound(np.ones(size), 2, 2), Bound(np.array(weights, float), lower, upper)]
    program = Program(
        np.ones(size), Linear(np.array(values, float)), None, bounds, groups=[np.array(groups or range(size))]
    )

    def is_valid(package):
        within = all(bound.lower <= program.value(bound, package) <= bound.upper for bound in bounds)
        return within and len(set(program.groups[0][package.rows])) == 2

    search = Search(program, is_valid, runner, Budget(time.monotonic() + 60), 0)
    return Refiner(search, Sketcher(program, price(program, search.budget), (np.arange(size) >= 2).astype(int)))


def draft(*weights):
    return Draft({}, {partition: np.array([1, weight]) for partition, weight in enumerate(weights)})


def test_partitions_refined_at_once_do_not_spend_the_same_slack(runner):
    # Each could afford its row of weight 6 beside the other's mean of 4, but both cannot.
    package = refiner(runner, [2, 6, 2, 6], [1, 5, 1, 5], 0, 10).in_parallel(draft(4, 4))
    assert package.rows.tolist() == [0, 2]


def test_a_merge_that_breaks_a_group_is_repaired_by_changing_one_partition(runner):
    # Both partitions prefer their row of group 1. Giving up row 3 costs 1, and giving up row 1 costs 4.
    package = refiner(runner, [1, 1, 1, 1], [1, 5, 4, 5], 0, 10, groups=[0, 1, 2, 1]).in_parallel(draft(1, 1))
    assert package.rows.tolist() == [1, 2]


def test_backtracking_tries_the_failed_partition_first(runner):
    # The total must be 9 or 10. Refined first, partition 0 takes its 6, beside which neither 2 nor 5 fits.
    # Partition 1, refined first, takes its 5, and then the 4 fits.
    package = refiner(runner, [4, 6, 2, 5], [1, 5, 1, 1], 9, 10).by_backtracking(draft(5, 4))
    assert package.rows.tolist() == [0, 3]
