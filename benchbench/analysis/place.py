"""The columns that say which problem a row is about."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from benchbench.analysis.scored import ScoredProblem

PLACE = ["graph", "objective", "resolution"]


def place_of(problem: ScoredProblem) -> dict[str, Any]:
    """The first cells of each of this problem's rows."""
    cells = problem.network.label, problem.objective.label, problem.resolution
    return dict(zip(PLACE, cells, strict=True))


def stacked(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Several problems' rows as one table."""
    parts = list(tables) or [pd.DataFrame()]
    # An empty part would turn the others' columns into objects.
    return pd.concat([part for part in parts if len(part)] or parts[:1], ignore_index=True)
