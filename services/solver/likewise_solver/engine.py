"""OR-Tools: SCIP for integer programs, and GLOP for their relaxations."""

import numpy as np
from ortools.linear_solver.python.model_builder_helper import ModelBuilderHelper, ModelSolverHelper, SolveStatus
from scipy import sparse

from likewise.v1.subproblem_pb2 import Subproblem, SubproblemOutcome
from likewise_common.rpc.arrays import Floats, pack, unpack, unpack_sparse
from likewise_solver.milp import LpSolution, Milp, UnboundedError

_SCIP = {
    "numerics/feastol": 1e-9,
    "heuristics/trivial/freq": -1,  # without REPEAT or an objective, it would take every row millions of times
    # On a few dense constraints, a few rounds of cuts close much of the gap, and more cost more than they save.
    "separating/maxrounds": 0,
    "separating/maxroundsroot": 10,
    # These look for logical structure that such constraints lack, and take seconds over a few thousand rows.
    "presolving/maxrounds": 0,
    "presolving/maxrestarts": 0,
    "heuristics/locks/freq": -1,
    "conflict/enable": "FALSE",
    "branching/relpscost/initcand": 10,
}
# Without its presolve, GLOP tells an infeasible program from an unbounded one.
_GLOP = "use_dual_simplex: true, use_preprocessing: false"


def solve_subproblem(payload: bytes, seconds: float) -> bytes:
    """A serialized Subproblem to a serialized SubproblemOutcome.

    SCIP cannot be interrupted and may overrun `seconds`, so this belongs in a process that can be killed.
    """
    seconds -= min(seconds / 2, 0.05 + seconds / 20)  # so that it stops in time to hand over its best solution
    problem = Subproblem.FromString(payload)
    most, objective, lower, upper = map(unpack, (problem.most, problem.objective, problem.lower, problem.upper))
    if (lower > upper).any():
        return SubproblemOutcome(bound=-np.inf, proven=True).SerializeToString()
    model, scale, _ = _model(most, objective, lower, upper, unpack_sparse(problem.matrix).matrix(copy=True))
    for variable in np.flatnonzero(unpack(problem.integral)).tolist():
        model.set_var_integrality(variable, True)
    for variable, value in enumerate(unpack(problem.hint).tolist() if problem.HasField("hint") else []):
        model.add_hint(variable, value)
    parameters = _SCIP | {"limits/totalnodes": problem.node_limit or -1, "limits/gap": problem.gap}
    if problem.HasField("good_enough"):
        parameters["limits/primal"] = problem.good_enough / scale
    solver = _solved("scip", model, "\n".join(f"{name} = {value}" for name, value in parameters.items()), seconds)

    outcome = SubproblemOutcome(bound=np.inf)
    if solver.status() == SolveStatus.INFEASIBLE:
        outcome.bound, outcome.proven = -np.inf, True
    elif solver.status() in (SolveStatus.OPTIMAL, SolveStatus.FEASIBLE):
        # OR-Tools says "optimal" on reaching any gap, so the bound decides.
        value, bound = solver.objective_value(), solver.best_objective_bound()
        outcome.values.CopyFrom(pack(solver.variable_values()))
        outcome.bound = bound * scale if abs(bound) < 1e19 else np.inf
        outcome.proven = abs(bound - value) <= 1e-9 * max(1, abs(value))
    return outcome.SerializeToString()


def solve_lp(milp: Milp, seconds: float) -> LpSolution | None:
    """None if there is no solution, or none in time."""
    model, scale, row_scales = _model(milp.most, milp.objective, milp.lower, milp.upper, milp.matrix())
    solver = _solved("glop", model, _GLOP, seconds)
    if solver.status() == SolveStatus.ABNORMAL:  # a few coefficients near zero mislead its scaling
        solver = _solved("glop", model, "use_scaling: false, use_preprocessing: false", seconds - solver.wall_time())
    if solver.status() == SolveStatus.UNBOUNDED:
        raise UnboundedError
    if solver.status() != SolveStatus.OPTIMAL:
        return None
    return LpSolution(solver.variable_values(), solver.dual_values() * scale / row_scales)


def _model(
    most: Floats, objective: Floats, lower: Floats, upper: Floats, matrix: sparse.csr_array
) -> tuple[ModelBuilderHelper, float, Floats]:
    """The model, and what its objective and each constraint were divided by.

    The solvers' tolerances are absolute, and would take tiny coefficients for none.
    """
    largest = np.zeros(len(lower))
    filled = np.diff(matrix.indptr) > 0
    largest[filled] = np.maximum.reduceat(np.abs(matrix.data), matrix.indptr[:-1][filled])
    scale, row_scales = float(_scale(np.abs(objective).max(initial=0))), _scale(largest)
    scaled = sparse.csr_matrix(
        (matrix.data / np.repeat(row_scales, np.diff(matrix.indptr)), matrix.indices, matrix.indptr), matrix.shape
    )
    model = ModelBuilderHelper()
    model.fill_model_from_sparse_data(
        np.zeros(len(most)), most, objective / scale, lower / row_scales, upper / row_scales, scaled
    )
    model.set_maximize(True)
    return model, scale, row_scales


def _scale(largest: Floats) -> Floats:
    """A power of two, so that dividing by it is exact."""
    return np.asarray(2 ** np.ceil(np.log2(np.where(largest > 0, largest, 1))).clip(-200, 0))


def _solved(name: str, model: ModelBuilderHelper, parameters: str, seconds: float) -> ModelSolverHelper:
    solver = ModelSolverHelper(name)
    solver.set_solver_specific_parameters(parameters)
    solver.set_time_limit_in_seconds(max(seconds, 0.001))
    solver.solve(model)
    return solver
