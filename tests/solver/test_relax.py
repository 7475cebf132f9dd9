import itertools
import random

import pytest

from tests.solver.tables import ask, table

COLUMNS = ["a", "b", "c"]


def query(bounds, hard="COUNT(P.*) BETWEEN 1 AND 3"):
    sums = " AND ".join(f"SUM(P.{name}) BETWEEN {lower} AND {upper}" for name, (lower, upper) in bounds.items())
    return f"SELECT PACKAGE(*) AS P FROM t REPEAT 0 SUCH THAT {hard} AND {sums}"


def test_the_fewest_bounds_are_widened_by_the_least(solver):
    for seed in range(60):
        draw = random.Random(seed)
        columns = {name: [draw.randint(0, 20) / 10 for _ in range(7)] for name in COLUMNS}
        bounds = {name: (lower := draw.randint(0, 50) / 10, round(lower + 0.3, 1)) for name in COLUMNS}

        def cost(rows, columns=columns, bounds=bounds):
            sums = {name: sum(columns[name][row] for row in rows) for name in COLUMNS}
            amounts = [round(max(0, lower - sums[n], sums[n] - upper), 6) for n, (lower, upper) in bounds.items()]
            return sum(map(bool, amounts)), round(sum(amounts), 6)

        best = min(cost(rows) for size in (1, 2, 3) for rows in itertools.combinations(range(7), size))
        response = ask(solver.Solve, table(**columns), query(bounds), soft_columns=COLUMNS)
        assert cost(response.rows) == best, seed
        assert (len(response.relaxed), sum(change.amount for change in response.relaxed)) == pytest.approx(best), seed


def test_a_hard_constraint_is_never_widened(solver):
    paql = query({"a": (5, 6)}, hard="SUM(P.b) BETWEEN 9 AND 10")
    response = ask(solver.Solve, table(a=[1, 2], b=[1, 2]), paql, soft_columns=["a"])
    assert (response.solve.status, response.relaxed, response.paql) == ("infeasible", [], paql)


def test_the_widened_bound_takes_the_place_of_the_one_written(solver):
    paql = query({"a": ("2 * :Least", "9 * :least"), "b": (0, ":most")}, hard="COUNT(P.*) <= 1")
    values = {"least": 2.5, "most": 4, "unused": 0}
    response = ask(solver.Solve, table(a=[1, 2.5], b=[1, 2]), paql, soft_columns=["a", "b"], parameters=values)
    assert response.paql == paql.replace("2 * :Least", "2.5")
    assert (response.rows, response.parameters) == ([1], {"least": 2.5, "most": 4})
    assert [(change.column, change.original) for change in response.relaxed] == [("a", 5)]
