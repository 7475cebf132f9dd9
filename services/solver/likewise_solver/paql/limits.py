"""Writing a caller's limits into a query, so that the text shown is the text that ran."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from likewise_solver.paql.parser import parse, parse_constraint
from likewise_solver.paql.syntax import AnyOf, Compare, Node, Number, OnePer, Query
from likewise_solver.table import Table


def with_limits(query: Query, limits: Iterable[str], table: Table) -> Query:
    """The query unchanged if it already keeps the limits."""
    missing = [
        limit.replace("P.", f"{query.package}.")
        for limit in limits
        if not _keeps(query, parse_constraint(limit), table)
    ]
    if not missing:
        return query
    start, end = query.such_that_span
    stated = query.text[start:end]
    if isinstance(query.such_that, AnyOf):
        stated = f" ({stated.lstrip()})"
    clause = (f"{stated}\n  AND " if stated else "\nSUCH THAT ") + "\n  AND ".join(missing)
    # The objective moves, but an error in it must still point into the text that the user wrote.
    return replace(parse(query.text[:start] + clause + query.text[end:]), objective=query.objective)


def _keeps(query: Query, limit: Node, table: Table) -> bool:
    if any(_implies(stated, limit) for stated in query.constraints):
        return True
    return (
        isinstance(limit, OnePer) and query.repeat == 0 and np.bincount(table.groups(limit.column)).max(initial=0) < 2
    )


def _implies(stated: Node, limit: Node) -> bool:
    match stated, limit:
        case Compare(_, "<=" | "<" | "=", value, Number(_, most)), Compare(_, "<=", limited, Number(_, allowed)):
            return value == limited and most <= allowed
    return stated == limit
