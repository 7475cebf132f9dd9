"""Each strategy's time, peak memory and gap, through the solver's gRPC API.

python -m benchmarks.strategies DATA, where DATA holds subsume/. Prints a Markdown table.
"""

import argparse
import statistics
import time
from pathlib import Path
from typing import NamedTuple

from benchmarks.measuring import watching_memory
from benchmarks.solver_process import solver_process
from benchmarks.tables import Rows, each_topic, query
from likewise.v1.solver_pb2 import Problem, SolveResponse
from likewise_common.rpc.columns import PackedTable

SHAPES = {
    "loose": f"COUNT(P.*) = 40 AND {each_topic('BETWEEN 1 AND 8')} MAXIMIZE SUM(P.merit)",
    "tight": f"COUNT(P.*) = 40 AND {each_topic('BETWEEN 3.8 AND 4.2')} MAXIMIZE SUM(P.merit)",
    "minimize": f"{each_topic('>= 4')} AND SUM(P.merit) >= 100 MINIMIZE SUM(P.words)",
    "average": "COUNT(P.*) = 40 AND AVG(P.words) <= 20 AND AVG(P.topic_2) >= 0.2 AND AVG(P.topic_5) >= 0.2 "
    "MAXIMIZE SUM(P.merit)",
    "coverage": "SUM(P.words) <= 250 MAXIMIZE COVERAGE(P.concepts)",
    "either": f"COUNT(P.*) = 40 AND {each_topic('>= 1')} AND (SUM(P.topic_2) >= 15 OR SUM(P.topic_5) >= 15) "
    "AND (SUM(P.words) <= 800 OR SUM(P.topic_7) >= 12) MAXIMIZE SUM(P.merit)",
}
# Every strategy is told to stop within this gap, so `direct`'s time is the time that it needs to get there.
GAP = 0.01
BUDGET_S = 61
REPEATS = 3


class Run(NamedTuple):
    seconds: float
    megabytes: float
    response: SolveResponse

    def cell(self) -> str:
        solve, work = self.response.solve, self.response.work
        gap = f"{abs(solve.objective / solve.bound - 1):.2%}" if solve.HasField("objective") else "no package"
        if work.HasField("unpolished_objective"):
            gap += f" ({abs(work.unpolished_objective / solve.bound - 1):.2%})"
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB, {gap}"


def measure(table: PackedTable, shape: str, strategy: str, budget_s: float) -> tuple[float, Run]:
    """The time to send the columns, and the median run once the solver has them. Only the first run partitions."""
    problem = Problem(paql=query(SHAPES[shape]), strategy=strategy, gap=GAP, time_budget_ms=round(1000 * budget_s))
    with solver_process() as (pid, solver), watching_memory(pid) as peak:
        time.sleep(1)  # for its pool to start
        start = time.perf_counter()
        table.send(solver.Check, Problem(paql=query("COUNT(P.*) = 1")))
        sending = time.perf_counter() - start
        times: list[float] = []
        while len(times) < REPEATS and sum(times) < 5:
            start = time.perf_counter()
            response = table.send(solver.Solve, problem)
            times.append(time.perf_counter() - start)
        return sending, Run(statistics.median(times), peak(), response)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[22_607, 250_000, 2_500_000])
    parser.add_argument("--shapes", nargs="+", default=list(SHAPES), choices=list(SHAPES))
    parser.add_argument("--skip-direct", action="store_true", help="it takes nearly all of the time")
    arguments = parser.parse_args()
    real = Rows.real(arguments.data)
    print("| Rows | Shape | `auto` | `sketchrefine` | `direct` | `direct` ÷ `auto` | ÷ `sketchrefine` |")
    print("|---" * 7 + "|")
    sending = {}
    for size in arguments.sizes:
        table = real.drawn(size).packed()
        for shape in arguments.shapes:
            sending[size], auto = measure(table, shape, "auto", BUDGET_S)
            _, sketch = measure(table, shape, "sketchrefine", BUDGET_S)
            cells = [f"{size:,}", shape, auto.cell(), sketch.cell()]
            if not arguments.skip_direct:
                # Long enough to tell whether `auto` is a hundred times faster, if a call may last that long.
                needed = 102 * auto.seconds
                _, direct = measure(table, shape, "direct", needed if BUDGET_S < needed < 240 else BUDGET_S)
                solve = direct.response.solve
                more = "" if solve.HasField("objective") and abs(solve.objective / solve.bound - 1) <= GAP else "over "
                cells += [direct.cell(), *(f"{more}{direct.seconds / run.seconds:,.1f}" for run in (auto, sketch))]
            print("|", " | ".join(cells), "|", flush=True)
    print(
        "\nSending the columns:", ", ".join(f"{seconds:.2f} s for {size:,} rows" for size, seconds in sending.items())
    )


if __name__ == "__main__":
    main()
