import pytest

from likewise_common.errors import InvalidError
from tests.solver.tables import ask, table, taken

CRATES = table("crates", kg=[4, 3, 2, 1], price=[10, 7, 5, 1], port=["Oslo", "Oslo", "Bo'ness", "Riga"])
HEAD = "SELECT PACKAGE(*) AS P FROM crates C REPEAT 0"


@pytest.mark.parametrize(
    ("paql", "expected"),
    [
        # 3 + 2 kg give 12, where the greedy 4 + 1 give 11.
        (f"{HEAD} SUCH THAT SUM(P.kg) <= 5 MAXIMIZE SUM(P.price);", {1: 1, 2: 1}),
        ("select package(c) p from CRATES c repeat 0 such that sum(KG)<=5 maximize sum(price)", {1: 1, 2: 1}),
        (f"\ufeff-- top\r\n{HEAD} /* a\n b */ SUCH THAT COUNT(*) = 1 -- one\rMAXIMIZE SUM(P.price) -- end", {0: 1}),
        ("SELECT PACKAGE(*) AS P FROM crates C SUCH THAT SUM(P.kg) <= 8 MAXIMIZE SUM(P.price)", {0: 2}),
        ("SELECT PACKAGE(kg, C.price) AS P FROM crates C REPEAT 2 WHERE C.kg < 2 MAXIMIZE COUNT(P.*)", {3: 3}),
        (f"{HEAD} WHERE C.port = 'Bo''ness' OR NOT C.kg > 1 MAXIMIZE SUM(P.price)", {2: 1, 3: 1}),
        (f"{HEAD} WHERE port NOT IN ('Oslo', 'Lima') AND kg NOT BETWEEN 0 AND 1 MAXIMIZE COUNT(*)", {2: 1}),
        (f"{HEAD} SUCH THAT AT MOST ONE PER P.port MAXIMIZE SUM(P.price)", {0: 1, 2: 1, 3: 1}),
        (f"{HEAD} SUCH THAT COUNT(P.*) = 1 MINIMIZE SUM(P.price / P.kg - 0.25 * P.kg)", {3: 1}),
        (f"{HEAD} SUCH THAT SUM(P.kg) <= 5 MAXIMIZE SUM(P.price) * 1e-12", {1: 1, 2: 1}),
        (f"{HEAD} WHERE C.port = 'x''; DROP TABLE crates; --' MAXIMIZE SUM(P.price)", {}),
    ],
)
def test_a_query_finds_its_best_package(solver, paql, expected):
    response = ask(solver.Solve, CRATES, paql)
    assert (taken(response), response.solve.status, response.paql) == (expected, "optimal", paql)
    assert response.solve.objective == response.solve.bound


@pytest.mark.parametrize(
    ("paql", "message"),
    [
        ("", "line 1, column 1: the PaQL ends too soon.*SELECT"),
        ("DROP TABLE crates", "unexpected 'DROP'"),
        (f"{HEAD}; DROP TABLE crates", "unexpected 'DROP'.*end of the PaQL"),
        (f"{HEAD}\nSUCH THAT SUM(P.prize) <= 5", "line 2, column 15: there is no column 'prize'. Did you mean price?"),
        (f"{HEAD}\nMAXIMISE SUM(P.kg)", "line 2, column 1: .*Did you mean MAXIMIZE?"),
        (f"{HEAD} WHERE C.port = “Oslo”", "single quotes"),
        (f"{HEAD} WHERE C.port = 3", "text cannot be compared with a number"),
        (f"{HEAD} WHERE P.kg = 3", "as 'C', not as 'P'"),
        (f"{HEAD} WHERE SUM(C.kg) = 3", "SUM belongs in SUCH THAT"),
        (f"{HEAD} SUCH THAT P.kg <= 3", "needs an aggregate"),
        (f"{HEAD} SUCH THAT SUM(P.kg)", "a condition is needed"),
        (f"{HEAD} SUCH THAT NOT AT MOST ONE PER P.port", "cannot stand under OR or NOT"),
        (f"{HEAD} SUCH THAT AVG(P.kg) <= SUM(P.kg)", "nonlinear"),
        (f"{HEAD} MAXIMIZE SUM(P.kg) * SUM(P.price)", "nonlinear"),
        (f"{HEAD} MAXIMIZE AVG(P.kg)", "nonlinear"),
        (f"{HEAD} MAXIMIZE SUM(P.port)", "port holds text"),
        (f"{HEAD} MAXIMIZE SUM(1 / (P.kg - 1))", "divides by zero"),
        (f"{HEAD} MAXIMIZE SUM(P.kg) * 1e999", "too large"),
        (f"{HEAD} MAXIMIZE SUM(P.kg) * 1e15 * 1e15", "exceeds"),
        (f"{HEAD}.5", "whole number"),
        ("SELECT PACKAGE(*) AS P FROM sqlite_master", "no table 'sqlite_master'. Write FROM crates"),
        ("SELECT PACKAGE(*) AS P FROM crates MAXIMIZE SUM(P.kg)", "unbounded.*REPEAT"),
        (f"{HEAD} MAXIMIZE {'(' * 5000}1{')' * 5000}", "brackets nest more than 50"),
        (f"{HEAD} MAXIMIZE {'- ' * 5000}1", "operators nest more than 150"),
        (f"{HEAD} MAXIMIZE {'1+' * 5000}1", "operators nest more than 150"),
        (HEAD + " " * 50_000, "limit is 50,000"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_bad_query_is_refused_with_its_cause(solver, paql, message):
    with pytest.raises(InvalidError, match=message):
        ask(solver.Solve, CRATES, paql)


def test_nesting_just_below_the_limit_runs(solver):
    goal = " + ".join(["SUM(P.kg)"] * 140)
    assert ask(solver.Solve, CRATES, f"{HEAD} SUCH THAT {goal} <= 140 MAXIMIZE {goal}").solve.objective == 140


@pytest.mark.parametrize(
    "paql",
    [
        f"{HEAD} MAXIMIZE SUM(P.price)",
        f"{HEAD} WHERE (C.kg > 0) -- all\nMAXIMIZE SUM(P.price)",
        f"{HEAD} SUCH THAT (COUNT(P.*) <= 3) -- few\nMAXIMIZE SUM(P.price);",
        f"{HEAD} SUCH THAT -- either\n COUNT(P.*) >= 1 OR (COUNT(P.*) = 0) MAXIMIZE SUM(P.price)",
        "SELECT PACKAGE(*) AS Q FROM crates C REPEAT 0 MAXIMIZE SUM(Q.price)",
    ],
)
def test_limits_are_written_into_the_query_once(solver, paql):
    limits = ["SUM(P.kg) <= 5"]
    response = ask(solver.Solve, CRATES, paql, limits=limits)
    assert taken(response) == taken(ask(solver.Solve, CRATES, response.paql)) == {1: 1, 2: 1}
    assert ask(solver.Solve, CRATES, response.paql, limits=limits).paql == response.paql


def test_an_error_points_into_the_query_as_it_was_written(solver):
    with pytest.raises(InvalidError, match=f"line 1, column {len(HEAD) + 15}:"):
        ask(solver.Solve, CRATES, f"{HEAD} MAXIMIZE SUM(P.cost)", limits=["COUNT(P.*) <= 3"])


def test_limits_that_cannot_matter_leave_the_query_alone(solver):
    paql = f"{HEAD} SUCH THAT count(*) <= 2 MAXIMIZE SUM(P.price)"
    assert ask(solver.Solve, CRATES, paql, limits=["COUNT(P.*) <= 3", "AT MOST ONE PER P.kg"]).paql == paql
