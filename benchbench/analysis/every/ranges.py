"""A range of resolutions as tables, and the plateau to recommend."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from benchbench.analysis.every.pieces import Pieces, Plateau
from benchbench.analysis.moves import overlaps

if TYPE_CHECKING:
    from benchbench.analysis.problem import ProblemResults


@dataclass(frozen=True, eq=False)
class ResolutionRange:
    """The optimum of one objective on one graph over a range. Tables number everything from 1."""

    WIDE = 1.2
    """The least ratio of a plateau's ends for it to be recommended."""

    pieces: Pieces
    problems: list["ProblemResults"]
    """The same objective and graph, at the resolutions where trials ran."""

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row per piece."""
        pieces, sizes = self.pieces, [len(each.pieces) for each in self.pieces.plateaus]
        plateau = np.arange(1, len(sizes) + 1).repeat(sizes)
        table = pd.DataFrame([self._place | row for row in pieces.rows()])
        return table.assign(moved=pieces.moved, plateau=plateau)

    @cached_property
    def plateaus(self) -> pd.DataFrame:
        """A row per plateau, with what the trials on it, if any, say of its groups."""
        rows = []
        for number, plateau in enumerate(self.pieces.plateaus, 1):
            tried = self.tried_on(plateau)
            row = {
                "plateau": number,
                "from": plateau.low,
                "to": plateau.high,
                "communities": int(self.pieces.labels[plateau.widest].max()) + 1,
                "pieces": len(plateau.pieces),
                "proven": all(self.pieces.proven[piece] for piece in plateau.pieces),
                "resolution": tried.resolution if tried else np.nan,
                "resampled": tried.verdict.resampled if tried else np.nan,
                "verdict": tried.verdict.word if tried else "",
                "recommended": plateau is self.recommended,
            }
            rows.append(self._place | row)
        return pd.DataFrame(rows)

    @cached_property
    def splits(self) -> pd.DataFrame:
        """A row for each group of a plateau and group of the next that share nodes."""
        shown = [self.pieces.labels[plateau.widest] for plateau in self.pieces.plateaus]
        rows = [
            (*self._place.values(), number, group + 1, following + 1, nodes)
            for number, pair in enumerate(pairwise(shown), 1)
            for group, following, nodes in zip(*map(list, overlaps(*pair)), strict=True)
        ]
        return pd.DataFrame(rows, columns=[*self._place, "plateau", "group", "next_group", "nodes"])

    @cached_property
    def recommended(self) -> Plateau | None:
        """The widest plateau with distinct groups, if it is wide and the user asked for a range."""
        least = np.log(self.WIDE) if len(self.pieces.plateaus) > 1 else 0
        distinct = [
            plateau
            for plateau in self.pieces.plateaus
            if self.pieces.asked and (tried := self.tried_on(plateau))
            if tried.verdict.word == "distinct" and plateau.width >= least
        ]
        return max(distinct, key=lambda plateau: plateau.width, default=None)

    def tried_on(self, plateau: Plateau) -> "ProblemResults | None":
        """A problem whose resolution lies on the plateau."""
        inside = (each for each in self.problems if plateau.low < each.resolution < plateau.high)
        return next(inside, None)

    @property
    def _place(self) -> dict[str, Any]:
        first = self.problems[0]
        return {"graph": first.network.label, "objective": first.objective.label}


def ranges_of(problems: list["ProblemResults"]) -> list[ResolutionRange]:
    """One for each graph and objective that the solver covered a range for."""
    found: dict[tuple[str, str], ResolutionRange] = {}
    for problem in problems:
        if pieces := problem.scored.pieces:
            place = problem.network.label, problem.objective.label
            found.setdefault(place, ResolutionRange(pieces, [])).problems.append(problem)
    return list(found.values())
