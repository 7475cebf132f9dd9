"""How large a concept ILP the solver gets through in a given time, measured on the running machine."""

import threading
import time

import numpy as np
from scipy.sparse import csr_array

from likewise.v1.solver_pb2 import Column, Problem
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.rpc.arrays import Floats, Sparse, pack, pack_sparse
from likewise_common.rpc.columns import PackedTable
from likewise_intent.methods import paql

_PAQL = paql.write(None, objective=paql.COVERAGE)
_SIZES = (25, 50, 100, 200, 400, 800, 1600)
_LONGEST_MS = 250


class CostModel:
    """Calibrated on first use, on made-up sentences, so that it owes nothing to any tenant's text."""

    def __init__(self, solver: SolverServiceStub) -> None:
        self._solver = solver
        self._lock = threading.Lock()
        self._coefficients: Floats | None = None

    def capacity(self, milliseconds: float) -> float:
        """The number of constraints N at which a·N² + b·N + c reaches this time."""
        with self._lock:
            if self._coefficients is None:
                self._coefficients = self._calibrated()
        a, b, c = self._coefficients
        left = max(0, milliseconds - c)
        return float(2 * left / (b + np.sqrt(b * b + 4 * a * left) + 1e-12))

    def _calibrated(self) -> Floats:
        self._timed(_SIZES[0])  # this one may have waited for a process to start
        points = []
        for size in _SIZES:
            points.append(self._timed(size))
            if len(points) >= 3 and points[-1][1] > _LONGEST_MS:
                break
        constraints, milliseconds = np.array(points).T
        # With no negative coefficient, time can only rise with size.
        from scipy.optimize import nnls  # slow to import

        return np.asarray(nnls(np.vander(constraints, 3), milliseconds)[0])

    def _timed(self, size: int) -> tuple[int, float]:
        """The constraints and milliseconds of a problem whose concepts follow Zipf's law, as words do."""
        draw = np.random.default_rng(size)
        words = draw.integers(6, 30, size)
        _, items, frequency = np.unique(draw.zipf(1.1, words.sum()), return_inverse=True, return_counts=True)
        members = csr_array((np.ones(len(items), np.int8), items, np.append(0, words.cumsum())))
        members.sum_duplicates()
        concepts = Column.Sets(members=pack_sparse(Sparse.of(members)), weights=pack(frequency.clip(max=10)))
        columns = {
            "concepts": Column(sets=concepts),
            "words": Column(numbers=pack(words)),
            "duplicate_group": Column(numbers=pack(np.arange(size))),
        }
        problem = Problem(paql=_PAQL, limits=[paql.at_most_words(250)], strategy="direct", time_budget_ms=3000)
        start = time.perf_counter()
        PackedTable(paql.TABLE, columns).send(self._solver.Solve, problem)
        return members.nnz + len(frequency) + 1, 1000 * (time.perf_counter() - start)
