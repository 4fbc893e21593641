"""What the commands about one problem share: its options, and how its answer is printed."""

import json
import math
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from benchbench.problems.objective import Goal

ObjectiveName = Annotated[
    str | None, Option(metavar="NAME", help="Such as cpm. Default: modularity.")
]
Resolution = Annotated[float | None, Option(metavar="R", help="Higher gives smaller groups.")]


def as_json(answer: object) -> str:
    """An answer's fields on one line, with null for NaN, which JSON lacks."""
    return json.dumps(
        {key: None if value != value else value for key, value in vars(answer).items()}
    )


def objective_line(goal: "Goal") -> str:
    """Name the objective, with a space after, unless it is plain modularity."""
    from benchbench.problems.modularity import MODULARITY

    if goal.label == MODULARITY and goal.resolution == 1:
        return ""
    tuned = "" if math.isnan(goal.resolution) else f" at resolution {goal.resolution:.6g}"
    return f"The objective is {goal.label}{tuned}{'; lower is better' * goal.lower_is_better}. "
