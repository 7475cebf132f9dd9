"""Tables for the solver from plain lists, and a look at its processes."""

import time
from contextlib import contextmanager, suppress

import grpc
import numpy as np
import psutil
from scipy.sparse import csr_array

from likewise.v1.solver_pb2 import Column, Problem, SolveResponse
from likewise.v1.solver_pb2_grpc import SolverServiceStub
from likewise_common.rpc.arrays import Sparse, pack, pack_sparse
from likewise_common.rpc.call import authorization
from likewise_common.rpc.columns import PackedTable


def column(values):
    if isinstance(values, Column):
        return values
    if len(values) and isinstance(values[0], str):
        labels, codes = np.unique(values, return_inverse=True)
        return Column(labels=Column.Labels(codes=pack(codes), labels=labels.tolist()))
    return Column(numbers=pack(np.asarray(values, float)))


def sets(members, weights):
    matrix = np.array([[item in row for item in range(len(weights))] for row in members], np.int8)
    return Column(
        sets=Column.Sets(members=pack_sparse(Sparse.of(csr_array(matrix))), weights=pack(np.asarray(weights, float)))
    )


def links(targets):
    return Column(links=pack(np.asarray(targets)))


def table(name="t", **columns):
    return PackedTable(name, {key: column(values) for key, values in columns.items()})


def ask(call, table, paql, tenant="tests", **options):
    return table.send(call, Problem(tenant=tenant, paql=paql, **options))


def taken(response):
    return dict(zip(response.rows, response.counts, strict=True))


def market_split(slack):
    """Six sums that must each be nearly half their column: quick to state, and far too hard to finish."""
    columns = {f"c{n}": values for n, values in enumerate(np.random.default_rng(0).integers(0, 1000, (7, 60)))}
    sums = [f"SUM({n}) BETWEEN {v.sum() // 2 - slack} AND {v.sum() // 2}" for n, v in list(columns.items())[1:]]
    return table(**columns), f"SELECT PACKAGE(*) P FROM t REPEAT 0 SUCH THAT {' AND '.join(sums)} MAXIMIZE SUM(c0)"


def topical(size=5000):
    """Rows that each belong mostly to one of five topics, and a query that wants some of each."""
    draw = np.random.default_rng(1)
    topics = {f"t{n}": values for n, values in enumerate(draw.dirichlet([0.2] * 5, size).T)}
    sums = " AND ".join(f"SUM({name}) BETWEEN 5 AND 7" for name in topics)
    paql = f"SELECT PACKAGE(*) P FROM t REPEAT 0 SUCH THAT COUNT(*) = 30 AND {sums} MAXIMIZE SUM(merit)"
    return table(merit=draw.gamma(2, size=size) + 3 * topics["t0"], **topics), paql


@contextmanager
def cancellable(settings, address):
    """Yields a function that starts a solve and returns the call, which a caller in another program could cancel."""
    with grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)]) as channel:

        def start(table, paql, **options):
            calls = []

            def call(parts):
                metadata = [("authorization", authorization(settings))]
                calls.append(SolverServiceStub(channel).Solve.future(parts, metadata=metadata))
                return SolveResponse()

            ask(call, table, paql, **options)
            return calls[0]

        yield start


def solving_child(parent):
    """A child process of `parent` that is well into a solve, or None."""
    for child in psutil.Process(parent).children():
        with suppress(psutil.NoSuchProcess):
            before = child.cpu_times().user
            if "likewise_solver.engine" in child.cmdline() and before > 1.5:
                time.sleep(0.1)
                if child.cpu_times().user > before:
                    return child
    return None


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True
