"""Random queries on small tables, against trying every package with exact fractions."""

import itertools
import operator
import random
from fractions import Fraction
from itertools import accumulate

import pytest

from likewise.v1.solver_pb2 import Batch, Problem
from likewise_solver.answering import Answerer
from tests.solver.tables import ask, links, sets, table, taken

SIGNS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt, "=": operator.eq, "<>": operator.ne}


class Case:
    """Each part of the query is drawn as its text and a function of a package, which is a list of rows."""

    def __init__(self, seed):
        self.draw = draw = random.Random(seed)
        self.size, self.repeat = draw.choice([(8, 0), (7, 0), (5, 1), (4, 2)])
        rows = range(self.size)
        self.numbers = {
            "a": [draw.randint(0, 9) for _ in rows],
            "b": [Fraction(draw.randint(-10, 20), 4) for _ in rows],
            "g": [draw.randint(0, 4) for _ in rows],
        }
        self.items = [set(draw.sample(range(6), draw.randint(0, 3))) for _ in rows]
        self.weights = [draw.randint(-1, 5) for _ in range(6)]
        self.requires = [draw.choice([-1, -1, draw.randrange(self.size)]) for _ in rows]
        self.table = table(**self.numbers, items=sets(self.items, self.weights), requires=links(self.requires))

        least = draw.choice([0, 0, 2])
        self.rows = [row for row in rows if self.numbers["a"][row] >= least]
        self.constraints = [self._condition(2) for _ in range(draw.randint(1, 3))]
        if draw.random() < 0.25:
            one_per = "AT MOST ONE PER P.g", lambda p: len({self.numbers["g"][row] for row in p}) == len(p)
            self.constraints.append(one_per)
        if draw.random() < 0.25:
            brings = "EACH ROW BRINGS P.requires", lambda p: all(self.requires[row] in (-1, *p) for row in p)
            self.constraints.append(brings)
        goal, self.objective = self._linear()
        self.sense = draw.choice(["MAXIMIZE", "MAXIMIZE", "MINIMIZE"])
        self.paql = (
            f"SELECT PACKAGE(*) AS P FROM t R REPEAT {self.repeat} WHERE R.a >= {least} "
            f"SUCH THAT {' AND '.join(text for text, _ in self.constraints)} {self.sense} {goal}"
        )

    def packages(self):
        for counts in itertools.product(range(self.repeat + 2), repeat=len(self.rows)):
            yield [row for row, count in zip(self.rows, counts, strict=True) for _ in range(count)]

    def valid(self, conditions):
        return [package for package in self.packages() if all(holds(package) for holds in conditions)]

    def _aggregate(self, function):
        name = self.draw.choice("ab")
        most = self.draw.choice([None, None, 2])
        argument = "*" if function == "COUNT" else f"P.{name}"
        text = f"(SELECT {function}({argument}) FROM P WHERE P.g <= 2)" if most else f"{function}({argument})"
        combine = {"SUM": sum, "COUNT": len, "MIN": min, "MAX": max, "AVG": lambda v: Fraction(sum(v)) / len(v)}

        def value(package):
            values = [self.numbers[name][row] for row in package if not most or self.numbers["g"][row] <= most]
            return combine[function](values) if values or function in ("SUM", "COUNT") else None

        return text, value

    def _linear(self):
        kind = self.draw.choice(["SUM", "SUM", "SUM", "COUNT", "COVERAGE", "difference"])
        if kind == "COVERAGE":
            return "COVERAGE(P.items)", lambda p: sum(self.weights[i] for i in {i for r in p for i in self.items[r]})
        if kind == "difference":
            (left, f), (right, g) = self._linear(), self._linear()
            return f"({left} - 2 * {right} + 1)", lambda p: f(p) - 2 * g(p) + 1
        return self._aggregate(kind)

    def _condition(self, depth):
        """Its function gives True, False, or None for unknown."""
        kind = self.draw.choice(["atom"] * 4 + ["OR", "AND", "NOT"] * bool(depth))
        if kind == "NOT":
            text, f = self._condition(depth - 1)
            return f"NOT {text}", lambda p: None if f(p) is None else not f(p)
        if kind != "atom":
            (left, f), (right, g) = self._condition(depth - 1), self._condition(depth - 1)
            combine = max if kind == "OR" else min
            return f"({left} {kind} {right})", lambda p: combine(f(p), g(p), key=[False, None, True].index)
        statistic = self.draw.random() < 0.35
        text, f = self._aggregate(self.draw.choice(["AVG", "MIN", "MAX"])) if statistic else self._linear()
        limit = self.draw.randint(0, 6 if statistic else 14)
        sign = self.draw.choice([*SIGNS, "<=", ">=", "BETWEEN", "BETWEEN"])
        if sign == "BETWEEN":
            text = f"{text} BETWEEN {limit - 3} AND {limit}"
            return text, lambda p: None if f(p) is None else limit - 3 <= f(p) <= limit
        return f"{text} {sign} {limit}", lambda p: None if f(p) is None else SIGNS[sign](f(p), limit)


@pytest.mark.parametrize(
    ("strategy", "seeds"),
    [
        ("direct", range(120)),
        ("auto", range(300, 340)),
        ("reduced", range(400, 520)),
        ("sketchrefine", range(700, 780)),
    ],
)
def test_every_strategy_equals_brute_force(solver, strategy, seeds):
    for seed in seeds:
        case = Case(seed)
        valid = case.valid([holds for _, holds in case.constraints])
        response = ask(solver.Solve, case.table, case.paql, strategy=strategy, skip_conflict=True)
        assert response.solve.status == ("optimal" if valid else "infeasible"), (seed, case.paql)
        if valid:
            best = (max if case.sense == "MAXIMIZE" else min)(map(case.objective, valid))
            package = [row for row, count in taken(response).items() for _ in range(count)]
            assert package in valid, (seed, case.paql)
            assert case.objective(package) == best == pytest.approx(response.solve.objective), (seed, case.paql)


class Summary(Case):
    """As generated PaQL is: a count, and usually groups and requirements. Few values, so that many rows tie."""

    def __init__(self, seed):
        super().__init__(seed)
        draw, a, g = self.draw, self.numbers["a"], self.numbers["g"]
        self.repeat, count, covers = 0, draw.randint(0, 4), draw.random() < 0.5
        self.weights = [abs(weight) for weight in self.weights]
        self.table = table(**self.numbers, items=sets(self.items, self.weights), requires=links(self.requires))
        extras = [
            ("AT MOST ONE PER P.g", lambda p: len({g[row] for row in p}) == len(p)),
            ("EACH ROW BRINGS P.requires", lambda p: all(self.requires[row] in (-1, *p) for row in p)),
            ("(SELECT COUNT(*) FROM P WHERE P.g = 1) = 0", lambda p: all(g[row] != 1 for row in p)),
            ("SUM(P.a) <= 12", lambda p: sum(a[row] for row in p) <= 12),
        ]
        self.constraints = [(f"COUNT(P.*) <= {count}", lambda p: len(p) <= count)]
        self.constraints += [extra for extra in extras if draw.random() < 0.6]
        self.rows = [row for row in range(self.size) if a[row] >= 1]
        self.objective = lambda p: (
            sum(self.numbers["b"][row] for row in p)
            + covers * sum(self.weights[item] for item in {item for row in p for item in self.items[row]})
        )
        self.paql = (
            "SELECT PACKAGE(*) AS P FROM t R REPEAT 0 WHERE R.a >= 1 SUCH THAT "
            f"{' AND '.join(text for text, _ in self.constraints)} MAXIMIZE SUM(P.b){' + COVERAGE(P.items)' * covers}"
        )


def test_the_best_rows_are_found_without_a_search_and_equal_brute_force():
    answerer, easy = Answerer(None, None), 0
    for case in map(Summary, range(300)):
        call = Batch.Call(parts=case.table.parts(Problem(paql=case.paql)))
        if response := answerer.solve_easy(call)[0]:
            valid, easy = case.valid([holds for _, holds in case.constraints]), easy + 1
            assert list(response.rows) in valid, case.paql
            best = max(map(case.objective, valid))
            assert case.objective(response.rows) == best == response.solve.objective == response.solve.bound, case.paql
    assert easy > 180  # in most of the others, the best package is empty


def stacked(cases):
    """Their tables as one. Groups have the same numbers in each."""
    rows, items = (
        list(accumulate(sizes, initial=0)) for sizes in zip(*((c.size, len(c.weights)) for c in cases), strict=True)
    )
    members = [[first + item for item in row] for case, first in zip(cases, items, strict=False) for row in case.items]
    requires = [-1 if to < 0 else first + to for case, first in zip(cases, rows, strict=False) for to in case.requires]
    numbers = {name: [value for case in cases for value in case.numbers[name]] for name in cases[0].numbers}
    return table(**numbers, items=sets(members, [w for case in cases for w in case.weights]), requires=links(requires))


def test_a_table_has_the_same_answer_alone_and_in_a_stack(solver):
    cases, easy = list(map(Summary, range(20))), 0
    for paql in (case.paql for case in cases):
        call = Batch.Call(parts=stacked(cases).parts(Problem(paql=paql)), sizes=[case.size for case in cases])
        for case, among in zip(cases, Answerer(None, None).solve_easy(call), strict=True):
            if among:
                alone, easy = ask(solver.Solve, case.table, paql), easy + 1
                alone.ClearField("work")
                assert among == alone
    assert easy > 200


def test_of_rows_that_are_worth_the_same_the_first_are_taken(solver):
    paql = "SELECT PACKAGE(*) P FROM t REPEAT 0 SUCH THAT COUNT(*) <= 3 AND AT MOST ONE PER g MAXIMIZE SUM(merit)"
    assert ask(solver.Solve, table(merit=[1, 2, 2, 2, 2, 2], g=[0, 1, 1, 2, 3, 4]), paql).rows == [1, 3, 4]


def test_a_conflict_cannot_hold_and_has_no_constraint_to_spare(solver):
    sizes = set()
    for case in map(Case, range(900, 980)):
        if not case.valid([holds for _, holds in case.constraints]):
            named = ask(solver.Solve, case.table, case.paql).conflict
            head = case.paql.split("SUCH THAT")[0]
            sizes.add(len(named))
            for spared in [None, *range(len(named))]:
                rest = " AND ".join(f"({text})" for place, text in enumerate(named) if place != spared) or "1 = 1"
                status = ask(solver.Solve, case.table, f"{head} SUCH THAT {rest}", strategy="direct").solve.status
                assert status == ("infeasible" if spared is None else "optimal"), (case.paql, named)
    assert sizes >= {1, 2}
