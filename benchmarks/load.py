"""The deployed processes under load, on loopback. README.md has the method.

python -m benchmarks.load DATA FOLDER [PART ...], where DATA holds subsume/. The part `prepare` leaves its analyzed
documents in FOLDER for the others. All parts run by default.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.tenants import Caller, Tenant, new_tenant, restored, save, wait_for_analysis
from harness.deployment import Deployment

TENANTS, CLIENTS, REQUESTS = 8, 32, 5_000
OWN_DOCUMENTS, JOB_DOCUMENTS, FRESH_DOCUMENTS = 12, 1_000, 150
PAUSE_S = 0.05  # on average, between the neighbour's requests


def report(name: str, **figures: Any) -> None:
    print(json.dumps({"part": name} | figures), flush=True)


def percentiles(seconds: list[float]) -> dict[str, float]:
    cuts = statistics.quantiles(seconds, n=20)
    return {"requests": len(seconds), "p50_ms": round(1000 * cuts[9], 1), "p95_ms": round(1000 * cuts[18], 1)}


def summary(tenant: Tenant, draw: random.Random) -> tuple[str, str, Any]:
    return "POST", "/summaries", {"documents": [draw.choice(tenant.documents)], "intent": tenant.intent}


def any_request(tenant: Tenant, draw: random.Random) -> tuple[str, str, Any]:
    asked = {"documents": [draw.choice(tenant.documents)], "query": f"What happened in {draw.randrange(1600, 2020)}?"}
    others = [("GET", f"/documents/{draw.choice(tenant.documents)}", None), ("GET", "/documents", None)]
    others += [("GET", "", None), ("GET", f"/intents/{tenant.intent}", None)]
    return draw.choices([summary(tenant, draw), ("POST", "/summaries", asked), draw.choice(others)], [5, 1, 14])[0]


def probe(deployment: Deployment, tenant: Tenant, goes_on: Callable[[], bool]) -> dict[str, float]:
    """Summaries at random moments. Back to back they would do better, since jobs give way to them."""
    caller, draw, seconds = Caller(deployment, tenant), random.Random(0), []
    while goes_on():
        time.sleep(draw.expovariate(1 / PAUSE_S))
        reply, data, took = caller.send(*summary(tenant, draw))
        assert reply.status == 200, data
        seconds.append(took)
    return percentiles(seconds)


def alone(deployment: Deployment, tenant: Tenant, seconds: float) -> dict[str, float]:
    until = time.monotonic() + seconds
    return probe(deployment, tenant, lambda: time.monotonic() < until)


def beside(deployment: Deployment, tenant: Tenant, work: Callable[[], Any]) -> tuple[dict[str, float], Any]:
    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(work)
        return probe(deployment, tenant, lambda: not done.done()), done.result()


def run_job(deployment: Deployment, tenant: Tenant, **options: Any) -> tuple[str, float]:
    """Its id and its seconds."""
    caller, began = Caller(deployment, tenant), time.perf_counter()
    job = caller.json("POST", "/jobs", {"intent": tenant.intent} | options)
    while job["state"] == "running":
        time.sleep(0.5)
        job = caller.json("GET", f"/jobs/{job['id']}")
    assert job["succeeded"] == len(options.get("documents", tenant.documents)), job
    return job["id"], round(time.perf_counter() - began, 1)


def each_service(deployment: Deployment, measure: Callable[[psutil.Process], float]) -> Counter[str]:
    totals = Counter[str]()
    stores = {"postgres": [deployment.postgres], "redis": [deployment.redis]}
    for name, replicas in (deployment.replicas | stores).items():
        for process in (process for replica in replicas for process in replica.family()):
            with suppress(psutil.NoSuchProcess):
                totals[name] += measure(process)
    return totals


def prepare(data: Path, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as logs, Deployment(Path(logs)) as deployment:
        tenants = [new_tenant(deployment, f"small-{n}", data, OWN_DOCUMENTS) for n in range(TENANTS)]
        began = time.perf_counter()
        tenants.append(new_tenant(deployment, "large", data, JOB_DOCUMENTS))
        uploaded = time.perf_counter()
        report("upload", s=round(uploaded - began))
        try:
            wait_for_analysis(deployment, tenants)
        finally:
            save(deployment, tenants, folder)  # if this is interrupted, the next part finishes the analysis
        report("prepare", s=round(time.perf_counter() - began))


def traffic(deployment: Deployment, tenants: list[Tenant]) -> None:
    callers = [(Caller(deployment, tenants[n % TENANTS]), random.Random(n)) for n in range(CLIENTS)]

    def stretch(count: int) -> list[tuple[int, float]]:
        tickets = iter(range(count))

        def client(caller: Caller, draw: random.Random) -> list[tuple[int, float]]:
            replies = (caller.send(*any_request(caller.tenant, draw)) for _ in tickets)
            return [(reply.status, seconds) for reply, _, seconds in replies]

        with ThreadPoolExecutor(CLIENTS) as threads:
            return [reply for own in threads.map(lambda pair: client(*pair), callers) for reply in own]

    def megabytes() -> dict[str, int]:
        held = each_service(deployment, lambda process: process.memory_full_info().pss / 2**20)
        return {name: round(size) for name, size in held.items()} | {"all": round(held.total())}

    warming = stretch(REQUESTS // 10)
    replies, memory, began = [], [megabytes()], time.perf_counter()
    for _ in range(5):
        replies += stretch(REQUESTS // 5)
        memory.append(megabytes())
    report(
        "traffic",
        statuses=Counter(status for status, _ in warming + replies),
        per_second=round(REQUESTS / (time.perf_counter() - began)),
        **percentiles([seconds for _, seconds in replies]),
        megabytes={name: [sample[name] for sample in memory] for name in memory[0]},
    )


def neighbour(deployment: Deployment, tenants: list[Tenant], data: Path) -> None:
    small, large = tenants[0], tenants[-1]
    run_job(deployment, small)
    alone(deployment, small, 3)
    before = alone(deployment, small, 10)
    during, (job, seconds) = beside(deployment, small, lambda: run_job(deployment, large))

    def export() -> None:
        for _ in range(5):
            assert Caller(deployment, large).send("GET", f"/jobs/{job}/export")[1].count(b"\n") == JOB_DOCUMENTS

    exporting, _ = beside(deployment, small, export)
    fresh = new_tenant(deployment, "fresh", data, FRESH_DOCUMENTS)
    analyzing, _ = beside(deployment, small, lambda: run_job(deployment, fresh))
    after = alone(deployment, small, 10)
    best = min(before["p95_ms"], after["p95_ms"])
    disturbed = {"job": during, "export": exporting, "job_with_analysis": analyzing}
    ratios = {name: round(figures["p95_ms"] / best, 2) for name, figures in disturbed.items()}
    report("neighbour", before=before, **disturbed, after=after, ratios=ratios, job_s=seconds)


def workers(deployment: Deployment, tenants: list[Tenant]) -> None:
    def spent() -> tuple[Counter[str], Counter[str]]:
        stages = Counter[str]()
        for name in ("intent", "worker"):
            for sample in deployment.metrics(name):
                if sample.name in ("likewise_stage_seconds_sum", "likewise_call_seconds_sum"):
                    stages[sample.labels.get("stage") or sample.labels["call"]] += sample.value
        return each_service(deployment, lambda process: sum(process.cpu_times()[:4])), stages

    large = tenants[-1]
    # The second is mostly solving, since its bounds are tight and must often be relaxed.
    jobs = {"default": {}, "sudocu": {"method": "sudocu", "documents": large.documents[::10]}}
    run_job(deployment, tenants[0], method="sudocu")  # which starts each worker's process
    for name, options in jobs.items():
        before = spent()
        _, seconds = run_job(deployment, large, **options)
        cpu, stages = (now - then for now, then in zip(spent(), before, strict=True))
        cpu_s = {name: round(used, 1) for name, used in cpu.most_common()}
        stage_s = {name: round(stages[name], 1) for name in ("job_step", "load", "job_solve", "job_store")}
        report("workers", job=name, workers=len(deployment.replicas["worker"]), s=seconds, cpu_s=cpu_s, stage_s=stage_s)


def main(data: Path, folder: Path, parts: list[str]) -> None:
    timed = {"traffic": traffic, "neighbour": partial(neighbour, data=data)}
    timed |= {"one-worker": workers, "two-workers": workers}
    if unknown := set(parts) - {"prepare", *timed}:
        sys.exit(f"There is no part {min(unknown)}. The parts are prepare, {', '.join(timed)}.")
    for name in parts or ["prepare", *timed]:
        if name == "prepare":
            prepare(data, folder)
        else:
            with restored(folder, workers=2 if name == "two-workers" else 1) as (deployment, tenants):
                timed[name](deployment, tenants)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
