"""A program as the matrices of a mixed-integer linear program."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from likewise_common.errors import InvalidError
from likewise_common.rpc.arrays import Floats, Integers, Mask
from likewise_solver.linear import Bound, Linear
from likewise_solver.program import Program, finite

# Each holds a copy of its sum, so a short IN list could ask for any amount of memory.
MAX_SWITCHED_CELLS = 10_000_000


@dataclass
class Milp:
    """Maximize objective · v, with 0 ≤ v ≤ most and lower ≤ matrix · v ≤ upper."""

    most: Floats
    objective: Floats
    integral: Mask
    lower: Floats = field(default_factory=lambda: np.empty(0))
    upper: Floats = field(default_factory=lambda: np.empty(0))
    _entries: list[tuple[Integers, Integers, Floats]] = field(default_factory=list)

    def add_variables(self, most: ArrayLike, objective: ArrayLike = 0, integral: ArrayLike = True) -> Integers:
        most, objective, integral = np.broadcast_arrays(most, objective, integral)
        variables = len(self.most) + np.arange(len(most))
        self.most = np.append(self.most, most)
        self.objective = np.append(self.objective, objective)
        self.integral = np.append(self.integral, integral)
        return variables

    def add_constraints(self, count: int, lower: float = -np.inf, upper: float = np.inf) -> Integers:
        constraints = len(self.lower) + np.arange(count)
        self.lower = np.append(self.lower, np.full(count, lower))
        self.upper = np.append(self.upper, np.full(count, upper))
        return constraints

    def put(self, constraints: ArrayLike, variables: ArrayLike, coefficients: ArrayLike) -> None:
        constraints, variables, coefficients = np.broadcast_arrays(constraints, variables, coefficients)
        kept = coefficients != 0
        self._entries.append((constraints[kept], variables[kept], coefficients[kept].astype(float)))

    def matrix(self) -> sparse.csr_array:
        shape = (len(self.lower), len(self.most))
        if not self._entries:
            return sparse.csr_array(shape)
        constraints, variables, coefficients = map(np.concatenate, zip(*self._entries, strict=True))
        return sparse.csr_array((coefficients, (constraints, variables)), shape)


class Formulation:
    """The first variables of `milp` are the program's rows, and its first constraints the program's bounds."""

    def __init__(self, program: Program, exact: bool = True) -> None:
        """Without `exact`, an item need not be counted as covered. That is a relaxation, and enough for a bound."""
        self._program = program
        self._exact = exact
        # For pricing: what the other constraints are about, and where they stand.
        self.items, self.item_constraints = np.empty(0, int), np.empty(0, int)
        self.group_constraints: list[tuple[Integers, Integers]] = []
        self.requirement_constraints: list[tuple[Integers, Integers]] = []
        self.milp = Milp(program.most, np.array(program.objective.per_row, float), np.ones(program.size, bool))
        self._rows = np.arange(program.size)
        self._weights, self._covered = np.empty(0), np.empty(0, int)
        self._own_weights: Floats = np.broadcast_to(0.0, program.size)
        bounds = [self.milp.add_constraints(1, bound.lower, bound.upper) for bound in program.bounds]
        if program.sets:
            self._add_coverage()
        for constraint, bound in zip(bounds, program.bounds, strict=True):
            self._put(constraint, bound)
        self._add_switches()
        for numbers in program.groups:
            self._add_groups(numbers)
        for targets in program.requirements:
            self._add_requirements(targets)

    def elastic(self) -> Milp:
        """Turn `milp` into the search for the least total by which the bounds must be missed."""
        milp, bounds = self.milp, np.arange(len(self._program.bounds))
        milp.objective[:] = 0
        for sign in (1, -1):
            milp.put(bounds, milp.add_variables(np.full(len(bounds), np.inf), -1, False), sign)
        return milp

    def _per_row(self, bound: Bound) -> Floats:
        return bound.per_row + bound.coverage * self._own_weights if bound.coverage else bound.per_row

    def _put(self, constraint: Integers, bound: Bound, sign: int = 1) -> None:
        self.milp.put(constraint, self._rows, sign * self._per_row(bound))
        self.milp.put(constraint, self._covered, sign * bound.coverage * self._weights)

    def _add_coverage(self) -> None:
        """A variable per shared item, which may be 1 only if a taken row holds the item."""
        program, milp = self._program, self.milp
        assert program.sets
        members = program.sets.values.tocoo()
        _, places, holders = np.unique(members.col, return_inverse=True, return_counts=True)
        weights = program.sets.weights[members.col]
        # Most items have one holder, and if that is taken at most once, they are just a part of its value.
        own = (holders[places] == 1) & (program.most[members.row] <= 1)
        self._own_weights = np.bincount(members.row[own], weights[own], program.size).astype(float)
        milp.objective += program.objective.coverage * self._own_weights
        shared = ~own & (weights != 0)
        rows = members.row[shared]
        items, places = np.unique(members.col[shared], return_inverse=True)
        self._weights = program.sets.weights[items]
        # Where leaving an item uncounted could pay, it must also be 1 whenever such a row is taken.
        forms: list[Linear | Bound] = [program.objective, *program.bounds, *(bound for _, bound in program.switched)]
        forced = np.zeros(len(items), bool)
        for form in forms if self._exact else ():
            effect = form.coverage * self._weights
            forced |= (effect < 0) & (isinstance(form, Linear) or form.lower > -np.inf)
            forced |= (effect > 0) & (isinstance(form, Bound) and form.upper < np.inf)
        self._covered = milp.add_variables(np.ones(len(items)), program.objective.coverage * self._weights, forced)
        only_if = milp.add_constraints(len(items), upper=0)
        self.items, self.item_constraints = items, only_if
        milp.put(only_if, self._covered, 1)
        milp.put(only_if[places], rows, -1)
        rows, places = rows[forced[places]], places[forced[places]]
        whenever = milp.add_constraints(len(rows), upper=0)
        milp.put(whenever, rows, 1)
        milp.put(whenever, self._covered[places], -finite(program.most[rows], "A limit on COVERAGE"))

    def _add_switches(self) -> None:
        program, milp = self._program, self.milp
        if len(program.switched) * program.size > MAX_SWITCHED_CELLS:
            raise InvalidError(
                f"In one integer program, comparisons under OR times rows may come to {MAX_SWITCHED_CELLS:,}. "
                "Use fewer ORs, a WHERE, or the strategy reduced."
            )
        switches = milp.add_variables(np.ones(program.switch_count))
        for switch, options in program.choices:
            constraint = milp.add_constraints(1, lower=1 if switch is None else 0)
            milp.put(constraint, switches[options], 1)
            if switch is not None:
                milp.put(constraint, switches[switch], -1)
        for switch, bound in program.switched:
            for sign, limit in ((1, bound.upper), (-1, -bound.lower)):
                if limit < np.inf:
                    # Switched off, the bound gives way by as much as the sum could ever need.
                    reach = (
                        program.reach(sign * self._per_row(bound))
                        + (sign * bound.coverage * self._weights).clip(0).sum()
                    )
                    give = max(0, float(finite(reach, "OR, NOT or <>")) - limit)
                    constraint = milp.add_constraints(1, upper=limit + give)
                    self._put(constraint, bound, sign)
                    milp.put(constraint, switches[switch], give)

    def _add_groups(self, numbers: Integers) -> None:
        _, places, sizes = np.unique(numbers, return_inverse=True, return_counts=True)
        shared = np.flatnonzero(sizes[places] > 1)
        groups, places = np.unique(numbers[shared], return_inverse=True)
        constraints = self.milp.add_constraints(len(groups), upper=1)
        self.milp.put(constraints[places], shared, 1)
        self.group_constraints.append((groups, constraints))

    def _add_requirements(self, targets: Integers) -> None:
        rows = np.flatnonzero((targets >= 0) & (targets != self._rows))
        constraints = self.milp.add_constraints(len(rows), upper=0)
        self.milp.put(constraints, rows, 1)
        self.milp.put(constraints, targets[rows], -finite(self._program.most[rows], "EACH ROW BRINGS"))
        self.requirement_constraints.append((rows, constraints))


def formulate(program: Program) -> Milp:
    return Formulation(program).milp


class UnboundedError(Exception):
    """A relaxation's objective has no limit."""


@dataclass(frozen=True)
class LpSolution:
    values: Floats
    duals: Floats  # the objective's gain per unit of each constraint's limit
