import numpy as np
import pytest

from likewise_common.errors import InvalidError
from tests.solver.tables import ask, table, taken


def market_split(slack):
    """Six sums that must each be nearly half their column: quick to state, and far too hard to finish."""
    columns = {f"c{n}": values for n, values in enumerate(np.random.default_rng(0).integers(0, 1000, (7, 60)))}
    sums = [f"SUM({n}) BETWEEN {v.sum() // 2 - slack} AND {v.sum() // 2}" for n, v in list(columns.items())[1:]]
    return table(**columns), f"SELECT PACKAGE(*) P FROM t REPEAT 0 SUCH THAT {' AND '.join(sums)} MAXIMIZE SUM(c0)"


def test_a_search_that_finds_nothing_in_time_does_not_claim_infeasibility(solver):
    response = ask(solver.Solve, *market_split(slack=0), time_budget_ms=300)
    assert (response.solve.status, response.solve.HasField("objective"), taken(response)) == ("timeout", False, {})


def test_a_search_cut_short_by_steps_is_feasible_bounded_and_repeatable(solver):
    first, second = (ask(solver.Solve, *market_split(slack=400), node_limit=30) for _ in range(2))
    assert first.solve.status == "feasible"
    assert first.solve.objective < first.solve.bound
    assert (first.solve, first.rows) == (second.solve, second.rows)


@pytest.mark.parametrize(("warm_start", "expected"), [([0, 1], [2]), ([99], [2]), ([-1], [2]), ([0], [2])])
def test_a_warm_start_never_spoils_the_answer(solver, warm_start, expected):
    paql = "SELECT PACKAGE(*) P FROM t REPEAT 0 SUCH THAT COUNT(*) = 1 MAXIMIZE SUM(a)"
    assert list(ask(solver.Solve, table(a=[2, 2, 3]), paql, warm_start=warm_start).rows) == expected


def test_columns_are_sent_once_for_each_tenant(solver):
    sent = []

    def counting(parts):
        parts = list(parts)
        sent.append(sum(len(part.column.data) for part in parts))
        return solver.Solve(iter(parts))

    def megabytes(values, tenant):
        sent.clear()
        paql = "SELECT PACKAGE(*) P FROM t REPEAT 0 WHERE a = 7 MAXIMIZE SUM(b)"
        assert ask(counting, table(a=np.arange(250_000), b=values), paql, tenant).solve.objective == values[7]
        return round(sum(sent) / 1e6)

    ones = np.ones(250_000)
    assert [megabytes(ones, "one"), megabytes(ones, "one"), megabytes(2 * ones, "one")] == [4, 0, 2]
    assert megabytes(ones, "other") == 4


@pytest.mark.parametrize(("columns", "message"), [({"a": [np.nan]}, "not finite"), ({"a": [1], "b": [1, 2]}, "length")])
def test_a_bad_table_is_refused(solver, columns, message):
    with pytest.raises(InvalidError, match=message):
        ask(solver.Solve, table(**columns), "SELECT PACKAGE(*) P FROM t")
