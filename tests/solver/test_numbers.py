"""Numbers at which floating point and the engine's tolerances give way."""

import numpy as np
import pytest

from likewise_common.errors import InvalidError
from tests.solver.tables import ask, links, table, taken

HEAD = "SELECT PACKAGE(*) P FROM t"


@pytest.mark.parametrize("strategy", ["auto", "direct", "sketchrefine"])
@pytest.mark.parametrize(
    ("a", "rest", "expected"),
    [
        ([5e8, 5e8 + 5, 1], "REPEAT 0 SUCH THAT SUM(a) <= 1e9 MAXIMIZE SUM(m)", {0: 1, 2: 1}),
        ([5e9, 5e9, 1], "REPEAT 0 SUCH THAT SUM(a) < 1e10 MAXIMIZE SUM(m)", {0: 1, 2: 1}),
        ([1e-10, 2e-10, 3e-10], "REPEAT 0 SUCH THAT SUM(a) >= 3e-10 MINIMIZE SUM(m)", {2: 1}),
        ([1e-10, 2e-10, 4e-10], "SUCH THAT SUM(a) >= 1e-6 MINIMIZE SUM(m)", {2: 2500}),
        ([3, 2, 4], "REPEAT 0 SUCH THAT MAX(a) / 10 = 0.3 MINIMIZE SUM(m)", {0: 1}),
        ([0.3, 0.2, 0.4], "REPEAT 0 SUCH THAT MAX(a) - 0.1 <= 0.2 AND MIN(a) + 0.1 >= 0.4", {0: 1}),
        ([0.1, 0.2, 0.4], "REPEAT 0 SUCH THAT SUM(a) = 0.3", {0: 1, 1: 1}),
        ([1, 1, 1], "REPEAT 9 SUCH THAT COUNT(*) < 0.07 * 100 MAXIMIZE SUM(m)", {0: 6}),
        ([5, 4, 3], "REPEAT 0 SUCH THAT SUM(a) <= 7 MAXIMIZE SUM(a * 1.1 + m / 10) + 1e10", {1: 1, 2: 1}),
    ],
)
def test_the_package_is_the_one_that_exact_arithmetic_gives(solver, a, rest, expected, strategy):
    assert taken(ask(solver.Solve, table(a=a, m=[3, 2, 1]), f"{HEAD} {rest}", strategy=strategy)) == expected


@pytest.mark.parametrize("strategy", ["auto", "direct", "sketchrefine"])
def test_without_repeat_or_an_objective_counts_stay_sensible(solver, strategy):
    paql = f"{HEAD} SUCH THAT COUNT(*) >= 2 AND AVG(w) <= 30"
    assert 2 <= sum(ask(solver.Solve, table(w=[10, 40, 25]), paql, strategy=strategy).counts) < 100


@pytest.mark.parametrize("repeat", ["", "REPEAT 999999999"])
def test_or_needs_no_small_repeat(solver, repeat):
    paql = f"{HEAD} {repeat} SUCH THAT SUM(a) IN (14, 18) MAXIMIZE SUM(a)"
    assert taken(ask(solver.Solve, table(a=[7, 11, 13]), paql)) == {0: 1, 1: 1}


def test_a_long_list_of_sums_is_solved_by_its_best_option_and_refused_as_one_program(solver):
    rows = table(m=np.arange(30_000))
    paql = f"{HEAD} REPEAT 0 SUCH THAT COUNT(*) IN ({', '.join(map(str, range(400)))}) MAXIMIZE SUM(m)"
    assert len(ask(solver.Solve, rows, paql, gap=0).rows) == 399
    with pytest.raises(InvalidError, match="comparisons under OR times rows"):
        ask(solver.Solve, rows, paql, strategy="direct")


def test_a_long_chain_of_requirements_is_followed(solver):
    rows = table(m=np.arange(600), r=links(np.arange(600) - 1))
    paql = f"{HEAD} REPEAT 0 SUCH THAT COUNT(*) <= 3 AND EACH ROW BRINGS r MAXIMIZE SUM(m)"
    assert list(ask(solver.Solve, rows, paql).rows) == [0, 1, 2]
