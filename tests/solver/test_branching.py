import time

import numpy as np
import pytest

from likewise_solver.budget import Budget
from likewise_solver.linear import Bound, Linear
from likewise_solver.program import Program
from likewise_solver.strategies.branching import Branches
from likewise_solver.strategies.search import Search


@pytest.mark.parametrize("seed", range(8))
def test_branching_lowers_the_bound_but_never_past_the_optimum(runner, seed):
    draw, size = np.random.default_rng(seed), 150
    topics = draw.dirichlet([0.1] * 4, size).T
    bounds = [Bound(np.ones(size), 10, 10), *(Bound(topic, 2.2, 2.8) for topic in topics)]
    values = draw.gamma(2, size=size) + 3 * topics[0] - 20 * (seed % 2)
    program = Program(np.full(size, 1.0 + seed // 4), Linear(values), None, bounds)

    def search():
        return Search(program, lambda _: True, runner, Budget(time.monotonic() + 60), 0)

    optimum = search().solve_over(None, 0, 0)
    branches = Branches(search(), np.arange(size))
    relaxation = branches.bound
    branches.split(40)
    assert optimum.proven
    assert branches.bound >= optimum.bound - 1e-6
    assert branches.bound < relaxation
