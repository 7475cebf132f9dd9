"""Tables too large for brute force, and larger than the first sets that pricing and `reduced` take."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from likewise_common.errors import InvalidError
from likewise_solver.budget import Budget
from likewise_solver.pricing import highest
from likewise_solver.strategies.partition import partition
from tests.solver.tables import ask, links, sets, table, taken, topical

HEAD = "SELECT PACKAGE(*) P FROM t"
PRICED = ["reduced", "sketchrefine"]
QUERIES = [
    "REPEAT 0 SUCH THAT COUNT(*) = 12 AND SUM(a) BETWEEN 3 AND 4 MAXIMIZE SUM(v)",
    "SUCH THAT SUM(a) >= 9 AND SUM(v) >= 40 MINIMIZE SUM(w) + 5",
    "REPEAT 2 WHERE w > 5 SUCH THAT COUNT(*) <= 9 AND AVG(w) <= 12 AND MAX(a) < 0.9 MAXIMIZE SUM(v) - SUM(w) / 9",
    "REPEAT 0 SUCH THAT SUM(w) <= 150 AND AT MOST ONE PER g MAXIMIZE SUM(v)",
    "REPEAT 0 SUCH THAT COUNT(*) <= 10 AND EACH ROW BRINGS r MAXIMIZE SUM(v)",
    "REPEAT 0 SUCH THAT SUM(w) <= 40 MAXIMIZE COVERAGE(items)",
    "REPEAT 0 SUCH THAT COVERAGE(items) >= 60 AND COUNT(*) <= 8 MINIMIZE SUM(w)",
    "REPEAT 0 SUCH THAT COUNT(*) = 6 AND (SUM(w) <= 30 OR NOT SUM(a) < 5.5) MAXIMIZE SUM(v)",
]


@pytest.fixture(scope="module", params=[0, 1])
def rows(request):
    draw, size = np.random.default_rng(request.param), 2500
    weights = draw.integers(3, 30, size)
    return table(
        a=draw.random(size),
        w=weights,
        v=draw.gamma(2, size=size) + weights / 10,
        g=draw.integers(12, size=size),
        r=links(np.where(draw.random(size) < 0.7, draw.integers(size, size=size), -1)),
        items=sets([set(draw.integers(150, size=3)) for _ in range(size)], draw.integers(1, 6, 150)),
    )


@pytest.mark.parametrize("rest", QUERIES)
def test_the_optimum_lies_between_each_strategys_package_and_its_bound(solver, rows, rest):
    best = ask(solver.Solve, rows, f"{HEAD} {rest}", strategy="direct").solve
    assert best.status == "optimal"
    for strategy in PRICED:
        solve = ask(solver.Solve, rows, f"{HEAD} {rest}", strategy=strategy).solve
        assert solve.strategy == strategy
        low, high = (solve.objective, solve.bound) if "MAXIMIZE" in rest else (solve.bound, solve.objective)
        assert low - 1e-6 <= best.objective <= high + 1e-6
        assert high - low <= 0.01 * abs(solve.bound) + 1e-9


@pytest.mark.parametrize("strategy", PRICED)
def test_a_package_of_badly_priced_rows_is_still_found(solver, strategy):
    # Only the one odd weight can make the total odd, and its row has by far the worst value.
    weights, values = np.full(3001, 2.0), np.linspace(5, 6, 3001)
    weights[1234], values[1234] = 3, -100
    paql = f"{HEAD} REPEAT 0 SUCH THAT SUM(w) = 7 MAXIMIZE SUM(v)"
    assert taken(ask(solver.Solve, table(w=weights, v=values), paql, strategy=strategy)).keys() == {1234, 2999, 3000}


def test_a_hybrid_sketch_finds_the_row_that_a_mean_hides(solver):
    # The LP meets the sum with a blend of the two valuable rows. Of whole rows only one does, among many like it.
    size = 400
    weights, values = np.r_[0, 100, np.linspace(48, 49, size)], np.r_[10, 10, np.linspace(1, 2, size)]
    paql = f"{HEAD} REPEAT 0 SUCH THAT COUNT(*) = 1 AND SUM(w) = {weights[101]} MAXIMIZE SUM(v)"
    response = ask(solver.Solve, table(w=weights, v=values), paql, strategy="sketchrefine")
    assert (list(response.rows), response.work.unpolished_objective) == ([101], values[101])


def test_sketching_and_refining_come_close_before_any_polish(solver):
    response = ask(solver.Solve, *topical(), strategy="sketchrefine")
    assert 0.95 * response.solve.bound <= response.work.unpolished_objective <= response.solve.objective


@pytest.mark.parametrize("strategy", ["direct", *PRICED])
def test_infeasibility_names_the_constraints_that_conflict(solver, rows, strategy):
    paql = f"{HEAD} REPEAT 0 SUCH THAT SUM(a) <= 50 AND COUNT(*) <= 5 AND SUM(v) >= 1 AND SUM(w) >= 500 MAXIMIZE SUM(v)"
    response = ask(solver.Solve, rows, paql, strategy=strategy)
    assert (response.solve.status, response.conflict) == ("infeasible", ["COUNT(*) <= 5", "SUM(w) >= 500"])


@pytest.mark.parametrize("strategy", ["direct", *PRICED])
def test_unbounded_is_told_from_infeasible(solver, strategy):
    columns = table(w=[2, 0], v=[0, 1])
    with pytest.raises(InvalidError, match="unbounded"):
        ask(solver.Solve, columns, f"{HEAD} SUCH THAT SUM(w) = 4 MAXIMIZE SUM(v)", strategy=strategy)
    response = ask(solver.Solve, columns, f"{HEAD} SUCH THAT SUM(w) = 3 MAXIMIZE SUM(v)", strategy=strategy)
    assert response.solve.status == "infeasible"


def test_auto_goes_by_size_and_shape(solver, rows):
    def strategy(where, ors):
        either = " AND ".join(f"(SUM(w) <= {100 + n} OR SUM(a) <= 1)" for n in range(ors))
        paql = f"{HEAD} REPEAT 0 WHERE {where} SUCH THAT COUNT(*) <= 2 AND {either} MAXIMIZE SUM(v)"
        return ask(solver.Solve, rows, paql).solve.strategy

    assert [strategy("a < 1", 1), strategy("a < 0.01", 1), strategy("a < 0.1", 10)] == ["reduced", "direct", "direct"]


@given(st.lists(st.integers(0, 9), min_size=1, max_size=300), st.integers(1, 40))
def test_highest_takes_the_first_of_equal_values(values, count):
    values = np.array(values, float)
    assert highest(values, count).tolist() == sorted(np.argsort(-values, kind="stable")[:count])


@pytest.mark.parametrize("values", [np.zeros(1000), np.arange(1000.0), np.r_[np.zeros(999), 1e9]])
def test_no_partition_holds_over_a_tenth_of_the_rows(values):
    assert np.bincount(partition([values], 1000, Budget(np.inf))).max() <= 100
