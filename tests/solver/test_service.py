import os

import numpy as np
import psutil
import pytest

import likewise_solver.service
from harness.support import eventually
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.errors import InvalidError
from likewise_common.rpc.client import connect
from likewise_common.settings import Settings
from tests.solver.tables import ask, cancellable, has_ended, market_split, solving_child, table, taken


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


def test_a_deadline_holds_and_keeps_the_best_package_when_the_engine_overruns():
    problem, settings, others = market_split(slack=400), Settings(), psutil.Process().children()
    with likewise_solver.service.run(settings) as address, connect(settings, address) as channel:
        solve = SolverServiceStub(channel).Solve
        known = ask(solve, *problem, node_limit=30)
        (child,) = set(psutil.Process().children()) - set(others)
        child.suspend()  # it will never answer now
        response = ask(solve, *problem, strategy="direct", warm_start=known.rows, time_budget_ms=1000)
        assert (response.solve.status, response.rows) == ("feasible", known.rows)
        assert response.solve.bound > response.solve.objective
        eventually(lambda: has_ended(child), timeout_s=30)


def test_a_cancelled_call_stops_its_work():
    settings = Settings()
    with likewise_solver.service.run(settings) as address, cancellable(settings, address) as start:
        call = start(*market_split(slack=0))
        child = eventually(lambda: solving_child(os.getpid()))
        call.cancel()
        eventually(lambda: has_ended(child), timeout_s=30)
