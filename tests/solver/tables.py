"""Tables for the solver, from plain lists."""

import numpy as np
from scipy.sparse import csr_array

from likewise.v1.solver_pb2 import Column, Problem
from likewise_common.arrays import pack, pack_sparse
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
    return Column(sets=Column.Sets(members=pack_sparse(csr_array(matrix)), weights=pack(np.asarray(weights, float))))


def links(targets):
    return Column(links=pack(np.asarray(targets)))


def table(name="t", **columns):
    return PackedTable(name, {key: column(values) for key, values in columns.items()})


def ask(call, table, paql, tenant="tests", **options):
    return table.send(call, Problem(tenant=tenant, paql=paql, **options))


def taken(response):
    return dict(zip(response.rows, response.counts, strict=True))
