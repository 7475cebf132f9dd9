"""Checking a package against the query as it was written, with none of the translation that the solver saw."""

import numpy as np

from likewise_solver.paql import syntax
from likewise_solver.paql.syntax import Node, Query
from likewise_solver.program import Package
from likewise_solver.rows import OPERATORS, Rows
from likewise_solver.table import Links, Sets, Table

# Relative. Sums of floating-point numbers are not exact.
TOLERANCE = 1e-8


class Verifier:
    """`package` holds rows of the table."""

    def __init__(self, query: Query, table: Table, package: Package) -> None:
        self._query = query
        self._table = table
        self._package = package
        self._rows = Rows(table, query.package, package.rows)

    def is_valid(self) -> bool:
        query, package = self._query, self._package
        return (
            bool(((package.rows >= 0) & (package.rows < self._table.size)).all())
            and (query.repeat is None or package.counts.max(initial=0) <= query.repeat + 1)
            and bool(Rows(self._table, query.alias, package.rows).matching(query.where).all())
            and all(self._holds(node, True) for node in query.constraints)
        )

    def objective(self) -> float:
        return self._value(self._query.objective) if self._query.objective else 0.0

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
                a, b = self._value(left), self._value(right)
                if abs(a - b) <= TOLERANCE * max(1, abs(a), abs(b)):
                    # Too close to call: equal up to rounding, or apart by a whole number that is tiny beside them.
                    return wanted in (OPERATORS[sign](0, 0), OPERATORS[sign](round(a - b), 0))
                return not np.isnan(a - b) and OPERATORS[sign](a, b) == wanted
            case syntax.OnePer(_, column):
                return bool(len(np.unique(self._table.column(column).values[rows])) == counts.sum())
            case syntax.Brings(_, column):
                targets = self._table.column_of(column, Links).values[rows]
                return bool(np.isin(targets[targets >= 0], rows).all())
        raise TypeError(type(node))

    def _value(self, node: Node) -> float:
        match node:
            case syntax.Number(_, number):
                return float(number)
            case syntax.Arithmetic(_, sign, left, right):
                return float(OPERATORS[sign](self._value(left), self._value(right)))
            case syntax.Aggregate(_, "COVERAGE", syntax.Column() as column):
                sets = self._table.column_of(column, Sets)
                return float(sets.weights[np.unique(sets.values[self._package.rows].indices)].sum())
            case syntax.Aggregate(_, function, argument, where):
                among = self._rows.matching(where)
                counts = self._package.counts[among]
                if function == "COUNT" or argument is None:
                    return float(counts.sum())
                values = self._rows.numbers(argument)[among]
                if function == "SUM":
                    return float(values @ counts)
                if not among.any():
                    return np.nan
                return float(
                    {"AVG": values @ counts / counts.sum(), "MIN": values.min(), "MAX": values.max()}[function]
                )
        raise TypeError(type(node))
