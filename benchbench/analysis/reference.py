"""What the solvers have shown about a problem's optimum, checked against every partition found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from benchbench.errors import Contradiction
from benchbench.graphs.modularity import TOLERANCE, modularity
from benchbench.planning.plan import ProblemPlan
from benchbench.store.blocks import Grid


@dataclass(frozen=True)
class Reference:
    """The tightest valid bound on Q, and who gave it."""

    upper: float
    proven: bool
    solver: str


def reference_of(
    plan: ProblemPlan, grids: Sequence[Grid], best_of: Mapping[str, float]
) -> Reference:
    """Combine the solvers' claims. `best_of` is the best Q of each algorithm."""
    graph = plan.network.graph
    # No partition keeps more than all the weight inside, or expects less than singletons do.
    loops = graph.weights[graph.sources == graph.targets].sum() / graph.weights.sum()
    plain = 1 - loops + modularity(graph, np.arange(graph.n_nodes), plan.resolution)
    claims = [
        Reference(solution.upper_bound, solution.proven, grid.plan.label)
        for grid in grids
        if (solution := grid.solution) and solution.upper_bound is not None
    ]
    for claim in claims:
        finder = max(best_of, key=best_of.__getitem__)
        if best_of[finder] > claim.upper + 2 * TOLERANCE:
            what = "proved the optimum to be" if claim.proven else "bounded Q by"
            raise Contradiction(
                f"{plan.network.label} at resolution {plan.resolution:.15g}: {claim.solver} {what} "
                f"{claim.upper:.12g}, but {finder} reaches {best_of[finder]:.12g}. "
                f"{claim.solver} is wrong, so no report was written."
            )
    return min(
        [*claims, Reference(float(plain), False, "")],
        key=lambda claim: (not claim.proven, 0 if claim.proven else claim.upper),
    )
