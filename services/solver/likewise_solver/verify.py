"""Checking a package against the PaQL as it was written, with none of the translation that the solver saw."""

import numpy as np

from likewise_solver.paql import syntax
from likewise_solver.paql.syntax import Node, Paql
from likewise_solver.program import Package
from likewise_solver.rows import OPERATORS, Rows
from likewise_solver.table import Links, Sets, Table

# Sums of fractions are not exact. This is a share of the size of what was summed.
TOLERANCE = 1e-9


class Verifier:
    """`package` holds rows of the table."""

    def __init__(self, paql: Paql, table: Table, package: Package) -> None:
        self._paql = paql
        self._table = table
        self._package = package
        self._rows = Rows(table, paql.package, package.rows)
        self._aggregates: dict[int, tuple[float, float]] = {}

    def is_valid(self) -> bool:
        paql, package = self._paql, self._package
        return (
            bool(((package.rows >= 0) & (package.rows < self._table.size)).all())
            and (paql.repeat is None or package.counts.max(initial=0) <= paql.repeat + 1)
            and bool(Rows(self._table, paql.alias, package.rows).matching(paql.where).all())
            and all(self._holds(node, True) for node in paql.constraints)
        )

    def _holds(self, node: Node, wanted: bool) -> bool:
        """Whether a condition is known to be `wanted`. One about the AVG, MIN or MAX of nothing is neither."""
        rows, counts = self._package.rows, self._package.counts
        match node:
            case syntax.Not(_, part):
                return self._holds(part, not wanted)
            case syntax.AllOf(_, parts) | syntax.AnyOf(_, parts):
                combine = all if isinstance(node, syntax.AllOf) == wanted else any
                return combine(self._holds(part, wanted) for part in parts)
            case syntax.Between(place, value, lower, upper):
                sides = (syntax.Compare(place, ">=", value, lower), syntax.Compare(place, "<=", value, upper))
                return self._holds(syntax.AllOf(place, sides), wanted)
            case syntax.Compare(_, sign, left, right):
                (a, size_a), (b, size_b) = self._value(left), self._value(right)
                # Whole numbers are exact, however large.
                if not (a.is_integer() and b.is_integer()) and abs(a - b) <= TOLERANCE * max(size_a, size_b):
                    a = b
                return not np.isnan(a - b) and OPERATORS[sign](a, b) == wanted
            case syntax.OnePer(_, column):
                return bool(len(np.unique(self._table.column(column).values[rows])) == counts.sum())
            case syntax.Brings(_, column):
                targets = self._table.column_of(column, Links).values[rows]
                return bool(np.isin(targets[targets >= 0], rows).all())
        raise TypeError(type(node))

    def _value(self, node: Node) -> tuple[float, float]:
        """The value, and the size of the numbers that went into it."""
        match node:
            case syntax.Number(_, number):
                return float(number), abs(number)
            case syntax.Arithmetic(_, sign, left, right):
                (a, size_a), (b, size_b) = self._value(left), self._value(right)
                sizes = {"*": size_a * size_b, "/": size_a / abs(b or 1)}
                return float(OPERATORS[sign](a, b)), sizes.get(sign, size_a + size_b)
            case syntax.Aggregate():
                if id(node) not in self._aggregates:  # BETWEEN and IN ask for the same node many times
                    self._aggregates[id(node)] = self._aggregate(node)
                return self._aggregates[id(node)]
        raise TypeError(type(node))

    def _aggregate(self, node: syntax.Aggregate) -> tuple[float, float]:
        if node.function == "COVERAGE" and isinstance(node.argument, syntax.Column):
            sets = self._table.column_of(node.argument, Sets)
            weights = sets.weights[np.unique(sets.values[self._package.rows].indices)]
            return float(weights.sum()), float(np.abs(weights).sum())
        among = self._rows.matching(node.where)
        counts = self._package.counts[among].astype(float)
        if node.function == "COUNT" or node.argument is None:
            return float(counts.sum()), float(counts.sum())
        values = self._rows.numbers(node.argument)[among]
        if node.function == "SUM":
            return float(values @ counts), float(np.abs(values) @ counts)
        if not among.any():
            return np.nan, 0
        value = {"AVG": values @ counts / counts.sum(), "MIN": values.min(), "MAX": values.max()}[node.function]
        return float(value), float(np.abs(values).max() if node.function == "AVG" else abs(value))
