"""What the solvers have shown about a problem's optimum, checked against every partition found."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from benchbench.errors import Contradiction
from benchbench.planning.plan import ProblemPlan
from benchbench.problems.objective import Objective
from benchbench.store.records import Grid


@dataclass(frozen=True)
class Reference:
    """The tightest valid bound on the objective, NaN if there is none, and who gave it."""

    bound: float
    proven: bool
    solver: str


def reference_of(
    plan: ProblemPlan, objective: Objective, grids: Sequence[Grid], best_of: Mapping[str, float]
) -> Reference:
    """Combine the solvers' claims. `best_of` is the best value of each source of partitions."""
    sign, pair_sum = objective.goal.sign, objective.pair_sum
    finder = max(best_of, key=lambda who: sign * best_of[who], default="")
    best = best_of.get(finder, math.nan)
    claims = [
        Reference(solution.upper_bound, solution.proven, grid.plan.label)
        for grid in grids
        if (solution := grid.solution) and solution.upper_bound is not None
    ]
    for claim in claims:
        beyond = sign * (best - claim.bound) / (2 * objective.slack(best) or 1e-300)
        if beyond > 1 or (claim.proven and beyond < -1):
            what = "proved the optimum to be" if claim.proven else "set a bound of"
            raise Contradiction(
                f"{plan.title}: {claim.solver} {what} {claim.bound:.12g}, but {finder} reaches "
                f"{best:.12g}. {claim.solver} is wrong, or the objective has changed, so no report "
                "was written."
            )
    if proof := next((claim for claim in claims if claim.proven), None):
        return Reference(best, True, proof.solver)
    if pair_sum:
        claims.append(Reference(float(pair_sum.values(pair_sum.ceiling)), False, ""))
    if not claims:
        return Reference(math.nan, False, "")
    tightest = min(claims, key=lambda claim: sign * claim.bound)
    # Rounding can leave a bound just short of the best.
    bound = best if sign * best > sign * tightest.bound else tightest.bound
    return Reference(bound, False, tightest.solver)
