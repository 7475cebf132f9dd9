"""A job's solves on a real Celery worker and a real Redis, and without them."""

import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import psutil
import pytest

import likewise_solver.service
from harness.cluster import Cluster
from harness.servers import program
from harness.support import eventually
from likewise.v1.solver_pb2 import Batch, SolveResponse
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.errors import UnavailableError
from likewise_common.rpc import chunks
from likewise_common.rpc.call import serving
from likewise_common.rpc.client import connect
from likewise_common.settings import Settings
from likewise_intent.jobs.batch import Stop
from likewise_solver.runners import broker
from tests.solver.tables import ask, has_ended, market_split, table, topical

BEST_TWO = "SELECT PACKAGE(*) P FROM t REPEAT 0 SUCH THAT COUNT(*) = 2 MAXIMIZE SUM(merit)"
SMALL = (table(merit=[1, 5, 3]), BEST_TWO)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    program("redis-server")
    with closing(Cluster(tmp_path_factory.mktemp("cluster"))) as cluster:
        cluster.start_worker()
        yield cluster


@pytest.fixture(scope="module")
def solver(cluster):
    settings = Settings(broker_url=cluster.url)
    with likewise_solver.service.run(settings) as address, connect(settings, address) as channel:
        yield SolverServiceStub(channel)


def call(*problem, **options):
    made = []
    ask(lambda parts: made.append(Batch.Call(parts=parts)) or SolveResponse(), *problem, **options)
    return made[0]


def answers(solver, *calls):
    found = []
    while rest := calls[len(found) :]:
        found += solver.SolveBatch(chunks.split(Batch(tenant="tests", calls=rest).SerializeToString())).answers
    return found


def batch_processes(worker):
    found = []
    for process in psutil.Process(worker.pid).children():
        with suppress(psutil.NoSuchProcess):
            found += [process] if "likewise_solver.runners.inline" in process.cmdline() else []
    return found


def test_a_worker_answers_each_call_as_the_solver_would(cluster, solver):
    hard = call(*market_split(400), node_limit=20)
    small, wrong, branched = answers(solver, call(*SMALL), call(SMALL[0], BEST_TWO.replace("merit", "worth")), hard)
    assert batch_processes(cluster.workers[0])
    assert small.solved.rows == [1, 2]
    assert (wrong.failure.status, "no column 'worth'" in wrong.failure.detail) == (422, True)
    direct = ask(solver.Solve, *market_split(400), node_limit=20)
    assert direct.work.batches
    assert (branched.solved.rows, branched.solved.solve) == (direct.rows, direct.solve)


def test_a_request_does_not_wait_for_a_jobs_long_solve_which_stops_with_its_job(cluster, solver):
    stop = Stop()

    def long_batch():
        serving.set(stop)
        return answers(solver, call(*market_split(0), time_budget_ms=200_000))

    def is_under_way():
        return cluster.redis.keys(broker.wanted("*")) and cluster.has_started_its_last_task()

    eventually(lambda: not is_under_way())
    with ThreadPoolExecutor() as threads:
        batch = threads.submit(long_batch)
        try:
            eventually(is_under_way)
            response = ask(solver.Solve, *topical(1500), strategy="sketchrefine", gap=0.05)
            assert (response.work.HasField("unpolished_objective"), batch.done()) == (True, False)
            (process,) = eventually(lambda: batch_processes(cluster.workers[0]))
        finally:
            stop.set()
        with pytest.raises(UnavailableError):
            batch.result()
    eventually(lambda: has_ended(process))


def test_a_call_that_keeps_crashing_is_one_documents_error(cluster, solver):
    with ThreadPoolExecutor() as threads:
        batch = threads.submit(answers, solver, call(*market_split(0), time_budget_ms=200_000))

        def kill():
            for process in batch_processes(cluster.workers[0]):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            return batch.done()

        eventually(kill)
    (answer,) = batch.result()
    assert (answer.failure.status, "crashed its process 3 times" in answer.failure.detail) == (500, True)


def test_with_redis_frozen_a_job_goes_on_and_a_request_keeps_its_budget(cluster, solver):
    cluster.server.send_signal(signal.SIGSTOP)
    try:
        assert answers(solver, call(*SMALL, strategy="direct"))[0].solved.rows == [1, 2]
        # Waiting for Redis would take a second, and end in an error.
        assert ask(solver.Solve, *topical(1500), strategy="sketchrefine", time_budget_ms=500).solve.status
    finally:
        cluster.server.send_signal(signal.SIGCONT)
