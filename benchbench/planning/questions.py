"""Plans what a solver is asked beyond one optimum: the partitions near it, and a range's optima."""

import math
from typing import Any, NamedTuple

from benchbench.config.schema import OptimumSettings
from benchbench.errors import InputError
from benchbench.planning.objective_entries import Aim
from benchbench.planning.plan import Question
from benchbench.plugin.kinds import Algorithm
from benchbench.problems.objective import Objective

MOST_LISTED = 1000
SECONDS_UNASKED = 2.0
"""The limit on a question that a run puts of its own accord."""

_MARGIN = 0.001
"""A run's own margin, as a share of the weight; on a large graph, an average edge's share."""
_REACH = 2
"""A run's own range reaches this factor to each side of its resolution."""


class Inquiry(NamedTuple):
    """A question with its parameters. Unless the user `asked` it, it is put only where cheap."""

    question: Question
    parameters: dict[str, Any]
    asked: bool


def near_inquiry(
    settings: OptimumSettings, solver: Algorithm, objective: Objective, unasked: bool
) -> Inquiry | None:
    """For the partitions within a margin, if the settings or `unasked` call for that."""
    asked = settings.within is not None or settings.most is not None
    if not _is_possible(solver, solver.list_near, objective, "list the optima", asked, unasked):
        return None
    within = settings.within
    if within is None:
        within = float(f"{objective.magnitude * min(_MARGIN, 1 / objective.graph.n_edges):.1g}")
    return Inquiry("near", {"within": within, "most": settings.most or MOST_LISTED}, asked)


def range_inquiry(
    ends: list[float] | None, solver: Algorithm, aim: Aim, objective: Objective, unasked: bool
) -> Inquiry | None:
    """For the optimum between two resolutions: `ends`, or if `unasked`, around the objective's."""
    here, asked = objective.resolution, ends is not None
    if asked and math.isnan(here):
        raise InputError(f"{objective.name} has no resolution, and so no range of it")
    what = "cover a range of resolutions"
    if not _is_possible(solver, solver.sweep_range, objective, what, asked, unasked and here > 0):
        return None
    low, high = ends or (float(f"{here * factor:.3g}") for factor in (1 / _REACH, _REACH))
    try:
        aim.at(low), aim.at(high)
    except InputError:
        if asked:
            raise
        return None
    return Inquiry("range", {"low": low, "high": high}, asked)


def _is_possible(
    solver: Algorithm, function: object, objective: Objective, what: str, asked: bool, unasked: bool
) -> bool:
    if asked and function is None:
        raise InputError(f"{solver.name} cannot {what}; choose another solver")
    if asked and objective.terms_function is None:
        raise InputError(f"{objective.name} has no pair sum, which it takes to {what}")
    return bool((asked or unasked) and function and objective.terms_function)
