"""SketchRefine on real Celery workers and a real Redis."""

import base64
import json
import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest

import likewise_solver.service
from harness.cluster import Cluster
from harness.support import eventually, likewise
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise.v1.subproblem_pb2 import Subproblem
from likewise_common.errors import UnavailableError
from likewise_common.rpc.client import connect
from likewise_common.settings import Settings
from likewise_solver.runners import broker
from tests.solver.tables import ask, cancellable, has_ended, taken, topical


@pytest.fixture
def cluster(tmp_path):
    if not shutil.which("redis-server"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("redis-server is not installed")
    with closing(Cluster(tmp_path)) as cluster:
        yield cluster


@pytest.fixture
def remote(cluster):
    """Starts a SketchRefine solve on the cluster, and returns its future."""
    settings = Settings(broker_url=cluster.url)
    with (
        ThreadPoolExecutor() as threads,
        likewise_solver.service.run(settings) as address,
        connect(settings, address) as channel,
    ):
        solve = SolverServiceStub(channel).Solve
        yield lambda problem, **options: threads.submit(ask, solve, *problem, strategy="sketchrefine", **options)


def test_workers_give_the_same_answer_as_local_processes_and_stop_cleanly(cluster, remote, solver, tmp_path):
    workers = [cluster.start_worker(), cluster.start_worker()]
    local = ask(solver.Solve, *topical(), strategy="sketchrefine")
    for solve in [remote(topical()) for _ in range(3)]:
        assert (taken(solve.result()), solve.result().solve) == (taken(local), local.solve)
    assert max(batch.tasks for batch in local.work.batches) > 1
    for worker in workers:
        worker.terminate()
    assert [worker.wait(30) for worker in workers] == [0, 0]
    assert "Traceback" not in (tmp_path / "workers.log").read_text()
    assert all(cluster.redis.ttl(key) != -1 for key in cluster.redis.keys("likewise:*:*"))


def test_a_task_is_json_and_holds_one_partition_alone(cluster, remote):
    cluster.start_worker()
    with cluster.redis.monitor() as monitor:
        remote(topical()).result()
        tasks = int(cluster.redis.get(broker.SENT))
        commands = (command["command"] for command in monitor.listen())
        pushes = (command.split(" ", 2)[2] for command in commands if command.startswith(f"LPUSH {broker.QUEUE}"))
        messages = [json.loads(next(pushes)) for _ in range(tasks)]
    assert tasks > 2
    for message in messages:
        assert message["content-type"] == "application/json"
        payload = base64.b64decode(json.loads(base64.b64decode(message["body"]))[0][2])
        assert 0 < Subproblem.FromString(payload).matrix.width <= 500


def stall(worker):
    """Suspend the worker's solving process, so that its next task stays in mid-solve."""
    (child,) = psutil.Process(worker.pid).children()
    child.suspend()
    return child


def wait_for_a_running_task(cluster):
    def is_running():
        return cluster.redis.exists(broker.lease(int(cluster.redis.get(broker.SENT) or 0)))

    eventually(lambda: cluster.redis.keys(broker.wanted("*")) and is_running())


@pytest.mark.parametrize("victim", ["worker", "its child"])
def test_a_sigkill_in_mid_solve_still_gives_a_valid_package(cluster, remote, solver, victim):
    first = cluster.start_worker()
    child = stall(first)
    solve = remote(topical())
    wait_for_a_running_task(cluster)
    if victim == "worker":
        cluster.start_worker()
        first.kill()
        first.wait()
        child.resume()
    else:
        child.kill()
    expected = ask(solver.Solve, *topical(), strategy="sketchrefine")
    assert (taken(solve.result()), solve.result().solve) == (taken(expected), expected.solve)
    assert solve.result().work.unpolished_objective == expected.work.unpolished_objective > 0
    eventually(lambda: has_ended(child))


def test_a_task_that_keeps_crashing_fails_once(cluster, remote):
    worker = cluster.start_worker()
    stall(worker)
    solve = remote(topical())
    wait_for_a_running_task(cluster)
    while not solve.done():
        for child in psutil.Process(worker.pid).children():
            with suppress(psutil.NoSuchProcess):
                child.kill()
        time.sleep(0.01)
    with pytest.raises(UnavailableError, match="crashed its process 3 times"):
        solve.result()
    assert (int(cluster.redis.get(broker.SENT)), cluster.redis.llen(broker.QUEUE)) == (3, 0)
    assert remote(topical()).result().rows


def test_a_cancelled_call_stops_the_workers_solve(cluster):
    child = stall(cluster.start_worker())
    settings = Settings(broker_url=cluster.url)
    with likewise_solver.service.run(settings) as address, cancellable(settings, address) as start:
        call = start(*topical(), strategy="sketchrefine")
        wait_for_a_running_task(cluster)
        call.cancel()
        eventually(lambda: has_ended(child), timeout_s=30)


def test_without_a_worker_or_a_broker_the_caller_is_told_and_then_all_recovers(cluster, remote):
    with pytest.raises(UnavailableError, match="No solver worker is running"):
        remote(topical()).result()
    worker = cluster.start_worker()
    cluster.server.kill()
    cluster.server.wait()
    with pytest.raises(UnavailableError, match="broker cannot be used"):
        remote(topical()).result()
    cluster.start_redis()
    eventually(lambda: cluster.redis.exists(broker.ALIVE))
    assert remote(topical()).result().rows

    child = stall(worker)
    solve = remote(topical())
    wait_for_a_running_task(cluster)
    worker.kill()
    child.kill()
    with pytest.raises(UnavailableError, match="No solver worker is running"):
        solve.result()


@pytest.mark.parametrize("url", ["", "amqp://127.0.0.1"])
def test_a_worker_without_redis_says_what_to_set(url):
    run = likewise("worker", LIKEWISE_BROKER_URL=url)
    (line,) = run.stderr.splitlines()
    assert (run.returncode, "LIKEWISE_BROKER_URL" in line) == (1, True)
