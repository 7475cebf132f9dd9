"""Writing a caller's limits into PaQL, so that the text shown is the text that ran."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from likewise_solver.paql.parser import parse, parse_constraint
from likewise_solver.paql.syntax import AnyOf, Compare, Node, Number, OnePer, Paql
from likewise_solver.table import Table


def with_limits(paql: Paql, limits: Iterable[str], table: Table) -> Paql:
    """The PaQL unchanged if it already keeps the limits."""
    missing = [
        limit.replace("P.", f"{paql.package}.") for limit in limits if not _keeps(paql, parse_constraint(limit), table)
    ]
    if not missing:
        return paql
    start, end = paql.such_that_span
    stated = paql.text[start:end]
    if isinstance(paql.such_that, AnyOf):
        stated = f" ({stated.lstrip()})"
    clause = (f"{stated}\n  AND " if stated else "\nSUCH THAT ") + "\n  AND ".join(missing)
    # The objective moves, but an error in it must still point into the text that the user wrote.
    limited = parse(paql.text[:start] + clause + paql.text[end:], paql.parameters, table.tenant)
    return replace(limited, objective=paql.objective)


def _keeps(paql: Paql, limit: Node, table: Table) -> bool:
    if any(_implies(stated, limit) for stated in paql.constraints):
        return True
    return isinstance(limit, OnePer) and paql.repeat == 0 and np.bincount(table.groups(limit.column)).max(initial=0) < 2


def _implies(stated: Node, limit: Node) -> bool:
    match stated, limit:
        case Compare(_, "<=" | "<" | "=", value, Number(_, most)), Compare(_, "<=", limited, Number(_, allowed)):
            return value == limited and most <= allowed
    return stated == limit
