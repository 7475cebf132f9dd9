"""Checking a package against the PaQL as it was written, with none of the translation that the solver saw."""

from functools import reduce
from operator import and_, or_

import numpy as np

from likewise_common.rpc.arrays import Floats, Mask
from likewise_solver.paql import syntax
from likewise_solver.paql.syntax import Node, Paql
from likewise_solver.program import Package
from likewise_solver.rows import OPERATORS, Rows
from likewise_solver.table import Links, Sets, Table

# Sums of fractions are not exact. This is a share of the size of what was summed.
TOLERANCE = 1e-9


class Verifier:
    """`package` holds rows of the table. Each answer is an array, with a value for each table of the stack."""

    def __init__(self, paql: Paql, table: Table, package: Package) -> None:
        self._paql = paql
        self._table = table
        self._stack = table.stack
        self._package = package
        self._rows = Rows(table, paql.package, package.rows)
        self._aggregates: dict[int, tuple[Floats, Floats]] = {}

    def is_valid(self) -> Mask:
        paql, package = self._paql, self._package
        if ((package.rows < 0) | (package.rows >= self._table.size)).any():
            return np.zeros(len(self._stack), bool)
        is_allowed = Rows(self._table, paql.alias, package.rows).matching(paql.where)
        if paql.repeat is not None:
            is_allowed = is_allowed & (package.counts <= paql.repeat + 1)
        return reduce(and_, (self._holds(node, True) for node in paql.constraints), self._all(is_allowed))

    def _all(self, of_rows: Mask) -> Mask:
        return np.asarray(self._stack.summed(self._package.rows, ~of_rows) == 0)

    def _holds(self, node: Node, wanted: bool) -> Mask:
        """Whether a condition is known to be `wanted`. One about the AVG, MIN or MAX of nothing is neither."""
        rows, counts = self._package.rows, self._package.counts
        match node:
            case syntax.Not(_, part):
                return self._holds(part, not wanted)
            case syntax.AllOf(_, parts) | syntax.AnyOf(_, parts):
                combine = and_ if isinstance(node, syntax.AllOf) == wanted else or_
                return reduce(combine, (self._holds(part, wanted) for part in parts))
            case syntax.Between(place, value, lower, upper):
                sides = (syntax.Compare(place, ">=", value, lower), syntax.Compare(place, "<=", value, upper))
                return self._holds(syntax.AllOf(place, sides), wanted)
            case syntax.Compare(_, sign, left, right):
                (a, size_a), (b, size_b) = self._value(left), self._value(right)
                is_exact = (a == a.round()) & (b == b.round())  # as whole numbers are, however large
                a = np.where(~is_exact & (abs(a - b) <= TOLERANCE * np.maximum(size_a, size_b)), b, a)
                return np.asarray(~np.isnan(a - b) & (OPERATORS[sign](a, b) == wanted))
            case syntax.OnePer(_, column):
                pairs = set(
                    zip(self._stack.owners(rows).tolist(), self._table.column(column).values[rows], strict=True)
                )
                distinct = np.bincount([owner for owner, _ in pairs], minlength=len(self._stack))
                return np.asarray(distinct == self._stack.summed(rows, counts))
            case syntax.Brings(_, column):
                targets = self._table.column_of(column, Links).values[rows]
                return self._all((targets < 0) | np.isin(targets, rows))
        raise TypeError(type(node))

    def _value(self, node: Node) -> tuple[Floats, Floats]:
        """The value, and the size of the numbers that went into it."""
        match node:
            case syntax.Number(_, number):
                value = np.full(len(self._stack), float(number))
                return value, abs(value)
            case syntax.Arithmetic(_, sign, left, right):
                (a, size_a), (b, size_b) = self._value(left), self._value(right)
                size = size_a * size_b if sign == "*" else size_a / abs(b) if sign == "/" else size_a + size_b
                return OPERATORS[sign](a, b), size
            case syntax.Aggregate():
                if id(node) not in self._aggregates:  # BETWEEN and IN ask for the same node many times
                    self._aggregates[id(node)] = self._aggregate(node)
                return self._aggregates[id(node)]
        raise TypeError(type(node))

    def _aggregate(self, node: syntax.Aggregate) -> tuple[Floats, Floats]:
        rows, summed = self._package.rows, self._stack.summed
        if node.function == "COVERAGE" and isinstance(node.argument, syntax.Column):
            sets = self._table.column_of(node.argument, Sets)
            held = sets.values[rows]
            items, firsts = np.unique(held.indices, return_index=True)
            holders = np.repeat(rows, np.diff(held.indptr))[firsts]
            return summed(holders, sets.weights[items]), summed(holders, abs(sets.weights[items]))
        among = self._rows.matching(node.where)
        rows, counts = rows[among], self._package.counts[among].astype(float)
        count = summed(rows, counts)
        if node.function == "COUNT" or node.argument is None:
            return count, count
        values = self._rows.numbers(node.argument)[among]
        if node.function == "SUM":
            return summed(rows, values * counts), summed(rows, abs(values) * counts)
        extreme = np.full(len(self._stack), np.nan)
        pick = np.fmin if node.function == "MIN" else np.fmax
        pick.at(extreme, self._stack.owners(rows), abs(values) if node.function == "AVG" else values)
        if node.function == "AVG":
            return summed(rows, values * counts) / np.where(count, count, np.nan), extreme
        return extreme, abs(extreme)
