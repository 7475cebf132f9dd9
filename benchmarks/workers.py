"""SketchRefine's throughput with one Celery worker and with two, on a real Redis.

python -m benchmarks.workers DATA, where DATA holds subsume/. Needs redis-server.
"""

import json
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import psutil

from benchmarks.solver_process import solver_process
from benchmarks.tables import Rows, each_topic, query
from harness.cluster import Cluster
from likewise.v1.solver_pb2 import Problem, SolveResponse

ROWS = 250_000
CALLERS = 4
ROUNDS = 5
# Packages of 400 rows and more give every partition a subproblem of some weight.
QUERIES = [
    query(
        f"COUNT(P.*) = {10 * share} AND {each_topic(f'BETWEEN {share - 5} AND {share + 5}')} "
        f"AND SUM(P.words) <= {300 * share} MAXIMIZE SUM(P.merit)"
    )
    for share in range(40, 56)
]


def main(data: Path) -> None:
    table = Rows.real(data).drawn(ROWS).packed()
    with (
        tempfile.TemporaryDirectory() as folder,
        closing(Cluster(Path(folder))) as cluster,
        solver_process(cluster.url) as (pid, solver),
    ):

        def solve(paql: str) -> SolveResponse:
            return table.send(solver.Solve, Problem(paql=paql, strategy="sketchrefine"))

        def seconds_for_all() -> float:
            start = time.perf_counter()
            with ThreadPoolExecutor(CALLERS) as callers:
                list(callers.map(solve, QUERIES))
            return time.perf_counter() - start

        def cpu_seconds(process: int) -> float:
            return sum(psutil.Process(process).cpu_times()[:2])

        cluster.start_worker()
        solve(QUERIES[0])  # sends the columns, and partitions them
        start = time.perf_counter()
        batches = [batch for paql in QUERIES for batch in solve(paql).work.batches]
        alone = time.perf_counter() - start
        ones, twos, solver_s, redis_s = [], [], 0.0, 0.0
        for _ in range(ROUNDS):  # in turns, so that a slow spell of the machine falls on both
            before = cpu_seconds(pid), cpu_seconds(cluster.server.pid)
            ones.append(seconds_for_all())
            solver_s += cpu_seconds(pid) - before[0]
            redis_s += cpu_seconds(cluster.server.pid) - before[1]
            second = cluster.start_worker()
            twos.append(seconds_for_all())
            second.terminate()
            second.wait()

    one, two = statistics.median(ones), statistics.median(twos)
    tasks = sum(batch.tasks for batch in batches)
    figures = {
        "solves_per_s_one_worker": round(len(QUERIES) / one, 2),
        "solves_per_s_two_workers": round(len(QUERIES) / two, 2),
        "speedup": round(one / two, 2),
        "speedup_each_round": [round(a / b, 2) for a, b in zip(ones, twos, strict=True)],
        # Of one solve on one worker, the time that is not spent in batches of several tasks.
        "serial_fraction": round(1 - sum(batch.duration_ms for batch in batches if batch.tasks > 1) / 1000 / alone, 3),
        "tasks_per_solve": round(tasks / len(QUERIES), 1),
        "widest_batch": max(batch.tasks for batch in batches),
        "bytes_per_task": round(sum(batch.bytes for batch in batches) / tasks),
        "solver_cpu_per_worker": round(solver_s / sum(ones), 3),
        "redis_cpu_per_worker": round(redis_s / sum(ones), 4),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
