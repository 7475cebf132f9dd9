"""Tenants' turns in the solver, and jobs giving way in intent."""

import threading
import time
from contextlib import ExitStack

import pytest

from harness.support import eventually
from likewise_intent.jobs import pace as pacing
from likewise_solver.budget import Budget
from likewise_solver.runners import turns
from likewise_solver.runners.local import PLACES, LocalRunner
from likewise_solver.runners.watching import OverError


def budget(seconds=60):
    return Budget(time.monotonic() + seconds)


def test_a_newcomer_does_not_wait_for_another_tenants_backlog():
    queue, order = turns.Turns(lambda _, everyone: everyone < 1), []

    def task(tenant):
        turns.tenant.set(tenant)
        with queue.place(budget()):
            order.append(tenant)

    threads = [threading.Thread(target=task, args=[tenant]) for tenant in "aaaabbc"]
    with queue.place(budget()):
        for count, thread in enumerate(threads, 1):
            thread.start()
            eventually(lambda count=count: queue.waiting() == count)
    for thread in threads:
        thread.join()
    assert "".join(order) == "abcabaa"


def test_one_tenant_cannot_take_all_of_the_solvers_processes():
    queue = LocalRunner().turns
    with ExitStack() as stack:

        def take_all(tenant):
            stack.callback(turns.tenant.reset, turns.tenant.set(tenant))
            for _ in range(PLACES):
                stack.enter_context(queue.place(budget(0.2)))

        with pytest.raises(OverError):
            take_all("busy")
        turns.tenant.set("other")
        with queue.place(budget()):
            assert queue.waiting() == 0


def test_a_job_waits_for_a_request_but_not_for_ever(monkeypatch):
    monkeypatch.setattr(pacing, "_QUICK_S", 600)
    pace = pacing.Pace()
    with pace.turn("tenant"), ExitStack() as request:
        request.enter_context(pace.request())
        pace.give_way()  # its patience runs out
        monkeypatch.setattr(pacing, "PATIENCE_S", 600)
        step = threading.Thread(target=pace.give_way)
        step.start()
        step.join(0.2)
        assert step.is_alive()
        request.close()
        step.join(60)
        assert not step.is_alive()
