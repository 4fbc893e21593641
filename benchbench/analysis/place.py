"""The columns that say which problem a row is about."""

from typing import Any

from benchbench.analysis.scored import ScoredProblem

PLACE = ["graph", "objective", "resolution"]


def place_of(problem: ScoredProblem) -> dict[str, Any]:
    """The first cells of each of this problem's rows."""
    cells = problem.network.label, problem.objective.label, problem.resolution
    return dict(zip(PLACE, cells, strict=True))
