"""OR-Tools, held to a deadline."""

import threading
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from ortools.linear_solver.python.model_builder_helper import ModelBuilderHelper, ModelSolverHelper, SolveStatus

from likewise_common.arrays import Floats
from likewise_common.errors import InvalidError
from likewise_solver.budget import Budget
from likewise_solver.milp import Milp


class Status(StrEnum):
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"
    INFEASIBLE = "infeasible"
    TIMEOUT = "timeout"


class UnboundedError(InvalidError):
    def __init__(self) -> None:
        super().__init__("The query is unbounded: its objective improves without end. Add REPEAT, or bound COUNT(P.*).")


@dataclass(frozen=True)
class Outcome:
    status: Status
    values: Floats | None = None
    bound: float = np.inf


_SCIP = {
    "misc/catchctrlc": "FALSE",  # or Ctrl-C would end the solve and not the program
    "numerics/feastol": "1e-9",
    "limits/gap": "0",
    # On a few dense constraints, cutting planes and restarts cost more than they save.
    "separating/maxrounds": "0",
    "separating/maxroundsroot": "0",
    "presolving/maxrestarts": "0",
}
_OVERRUN_S = 0.1


def solve_ilp(milp: Milp, budget: Budget, hint: Floats | None = None) -> Outcome:
    """`hint` gives values of the first variables."""
    if (milp.lower > milp.upper).any():
        return Outcome(Status.INFEASIBLE)
    # The solver's tolerances are absolute, and would take a tiny objective for none.
    scale = 2.0 ** np.ceil(np.log2(np.abs(milp.objective).max(initial=0) or 1))
    model = ModelBuilderHelper()
    model.fill_model_from_sparse_data(
        np.zeros(len(milp.most)), milp.most, milp.objective / scale, milp.lower, milp.upper, milp.matrix()
    )
    model.set_maximize(True)
    for variable in np.flatnonzero(milp.integral).tolist():
        model.set_var_integrality(variable, True)
    for variable, value in enumerate([] if hint is None else hint.tolist()):
        model.add_hint(variable, value)
    solver = ModelSolverHelper("scip")
    parameters = _SCIP | {"limits/totalnodes": str(budget.node_limit or -1)}
    solver.set_solver_specific_parameters("\n".join(f"{name} = {value}" for name, value in parameters.items()))
    if not _run(solver, model, budget):
        return Outcome(Status.TIMEOUT)
    match solver.status():
        case SolveStatus.OPTIMAL:
            return Outcome(Status.OPTIMAL, solver.variable_values(), solver.objective_value() * scale)
        case SolveStatus.FEASIBLE:
            bound = solver.best_objective_bound()
            return Outcome(Status.FEASIBLE, solver.variable_values(), bound * scale if abs(bound) < 1e19 else np.inf)
        case SolveStatus.UNBOUNDED:
            raise UnboundedError
        case SolveStatus.INFEASIBLE:
            return Outcome(Status.INFEASIBLE)
    return Outcome(Status.TIMEOUT)


def _run(solver: ModelSolverHelper, model: ModelBuilderHelper, budget: Budget) -> bool:
    """Whether the solver ended in time. It can overrun its own limit, so its thread may be left behind."""
    if budget.seconds == 0:
        return False
    solver.set_time_limit_in_seconds(budget.seconds)
    thread = threading.Thread(target=solver.solve, args=[model], daemon=True)
    thread.start()
    while thread.is_alive() and budget.seconds > 0:
        thread.join(min(0.05, budget.seconds))
    if thread.is_alive():
        solver.interrupt_solve()
        thread.join(_OVERRUN_S)
    return not thread.is_alive()
