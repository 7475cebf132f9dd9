"""Solving "the best k rows" with no linear program, which is all that most summaries need.

No package is worth more than the k rows that gain most by themselves. If those rows do not clash, they are the best
package. If one does, by sharing a group or an item or by needing another row, it is either taken or barred.
Among a few rows, so is the best of those that together pass a limit, such as one on words.
The tables of a stack take each step together.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from likewise_common.rpc.arrays import Floats, Integers, Mask
from likewise_solver.linear import NOTHING
from likewise_solver.pricing import highest
from likewise_solver.program import Package, Program
from likewise_solver.strategies.search import Search
from likewise_solver.table import Stack

# Past any of these, pricing is quicker.
MAX_STEPS = 100
MAX_ROWS_IN_ALL_STEPS = 2_000_000
MAX_COVERING_ROWS = 64
MAX_PACKAGE_ROWS = 300
MAX_WEIGHED_ROWS = 12
_ROUNDING = 1e-12
_SLACK = 1 + 1e-9  # on a limit, since sums of fractions are not exact

_Budgets = list[tuple[Floats, float]]  # as `Program.budgets` gives them, which takes a pass over all the rows


class _Branch(NamedTuple):
    taken: list[int]  # ascending, with all that they bring
    barred: list[int]
    value: float  # of the taken rows


class Best(NamedTuple):
    rows: list[int]  # ascending
    value: float


def try_best_rows(search: Search, stack: Stack) -> None:
    """Either proves the optimum, or leaves the search as it was."""
    (best,) = best_rows(search.program, stack)
    if best and search.offer(package := Package.of(best.rows)):
        if search.package is package:
            search.value = best.value  # which is rounded just as in a stack
        search.limit(search.value)


def best_rows(program: Program, stack: Stack) -> list[Best | None]:
    """For each table, or None if it does not suit or takes too many steps. Of equal rows, the first wins.

    It heeds only some bounds. If such a package meets the others too, it is the best with them.
    """
    found: list[Best | None] = [None] * len(stack)
    budgets = list(program.budgets())
    counts = [limit for costs, limit in budgets if (costs == 1).all()]
    if min(counts, default=0) < 0:
        return found
    count, most_rows = int(min([*counts, MAX_PACKAGE_ROWS + 1]) + 1e-6), _most_rows(program)
    if count > MAX_PACKAGE_ROWS:
        most_rows = min(most_rows, MAX_WEIGHED_ROWS)
    sizes = np.diff(stack.starts, append=program.size)
    is_barred, is_weighed = program.most < 1, sizes <= MAX_WEIGHED_ROWS
    for costs, limit in budgets:
        if limit == 0:
            is_barred |= costs > 0
    root = _Branch([], [], program.objective.constant)
    pending = {table: [root] for table in np.flatnonzero(sizes <= most_rows).tolist()}
    for _ in range(min(MAX_STEPS, 1 + MAX_ROWS_IN_ALL_STEPS // (1 + sizes.max()))):
        if not pending:
            break
        branches = {table: own.pop() for table, own in pending.items()}
        for table, best, clash in _tried(program, budgets, stack, branches, count, is_barred, is_weighed):
            if (known := found[table]) and best.value - _ROUNDING * abs(best.value - root.value) <= known.value:
                continue
            if clash is None:
                found[table] = best
            else:
                pending[table] += _split(program, budgets, branches[table], clash, is_barred)
        pending = {table: own for table, own in pending.items() if own}
    return [None if table in pending else best for table, best in enumerate(found)]


def _most_rows(program: Program) -> float:
    """Of a table that suits."""
    if program.most.max(initial=0) > 1:
        return -1
    if not (program.sets and program.objective.coverage):
        return np.inf
    # With no negative weight, a row can only gain less once others are taken.
    return MAX_COVERING_ROWS if (program.objective.coverage * program.sets.weights >= 0).all() else -1


def _tried(
    program: Program,
    budgets: _Budgets,
    stack: Stack,
    branches: Mapping[int, _Branch],
    count: int,
    is_barred: Mask,
    is_weighed: Mask,
) -> Iterator[tuple[int, Best, int | None]]:
    """For a branch of each table: the package that no other beats, and the first row that clashes in it, if any."""
    taken = np.array([row for branch in branches.values() for row in branch.taken], int)
    gains = _gains(program, taken)
    gains[is_barred] = gains[[row for branch in branches.values() for row in branch.barred]] = 0
    room = np.zeros(len(stack), int)
    room[list(branches)] = [count - len(branch.taken) for branch in branches.values()]
    # What the taken rows leave of each limit.
    left = [
        (costs, np.where(is_weighed, limit * _SLACK - stack.summed(taken, costs[taken]), np.inf))
        for costs, limit in (budgets if is_weighed.any() else ())
    ]
    for costs, limits in left:
        gains[costs > limits[stack.owners(np.arange(len(gains)))]] = 0
    rows = _leading(gains, stack, room)
    clashes = _clashes(program, rows, taken)
    for costs, limits in left:
        clashes |= (stack.summed(rows, costs[rows]) > limits)[stack.owners(rows)]
    clashing = rows[clashes][::-1]
    first_clashes = dict(zip(stack.owners(clashing).tolist(), clashing.tolist(), strict=True))
    gained, added = stack.summed(rows, gains[rows]).tolist(), rows.tolist()
    ends = [0, *stack.summed(rows).cumsum().astype(int).tolist()]
    for table, branch in branches.items():
        package = sorted(branch.taken + added[ends[table] : ends[table + 1]])
        yield table, Best(package, branch.value + gained[table]), first_clashes.get(table)


def _split(program: Program, budgets: _Budgets, branch: _Branch, row: int, is_barred: Mask) -> Iterator[_Branch]:
    """The branch without this row, and with it if that can be."""
    yield branch._replace(barred=[*branch.barred, row])
    taken = program.with_required(np.array(sorted([*branch.taken, row])))
    is_open = not is_barred[taken].any() and set(branch.barred).isdisjoint(taken.tolist())
    fits = all(costs[taken].sum() <= limit * _SLACK for costs, limit in budgets)
    if is_open and fits and all(len(set(own[taken].tolist())) == len(taken) for own in program.groups):
        value = program.value(program.objective, Package(taken, np.ones_like(taken)))
        yield _Branch(taken.tolist(), branch.barred, value)


def _gains(program: Program, taken: Integers) -> Floats:
    """What each row alone would add, or 0 if it cannot be added."""
    gains = np.array(program.objective.per_row, float)
    if program.sets and program.objective.coverage:
        worth = program.objective.coverage * program.sets.weights
        worth[program.items_of(taken)] = 0
        gains += program.sets.values @ worth
    gains[taken] = 0
    for numbers in program.groups:
        is_used = np.zeros(numbers.max(initial=0) + 1, bool)
        is_used[numbers[taken]] = True
        gains[is_used[numbers]] = 0
    return gains


def _leading(gains: Floats, stack: Stack, room: Integers) -> Integers:
    """Table by table, the rows that gain most, best first."""
    rows = highest(gains, max(1, room[0])) if len(stack) == 1 else np.arange(len(gains))
    rows = rows[gains[rows] > 0]
    owners = stack.owners(rows)
    ranks = np.arange(len(rows)) - owners.searchsorted(owners)
    return np.asarray(rows[np.lexsort([-gains[rows], owners])][ranks < room[owners]])


def _clashes(program: Program, rows: Integers, taken: Integers) -> Mask:
    """The rows that keep these from being added together, each with its whole gain."""
    clashes = np.zeros(len(rows), bool)
    for targets in program.requirements:
        clashes |= ~np.isin(targets[rows], np.concatenate([[NOTHING], rows, taken]))
    for numbers in program.groups:
        clashes |= np.bincount(numbers[rows])[numbers[rows]] > 1
    if program.sets and program.objective.coverage:
        holders = np.bincount(program.items_of(rows), minlength=len(program.sets.weights))
        holders[program.items_of(taken)] = 0
        is_shared = (holders > 1) & (program.sets.weights != 0)
        clashes |= (program.sets.values @ is_shared)[rows] > 0
    return clashes
