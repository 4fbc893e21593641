"""Whose runs say how steady a problem's groups are."""

from benchbench.analysis.scored import ScoredProblem, Series


def answering(problem: ScoredProblem) -> list[Series]:
    """The algorithms that gave a partition and are no baseline."""
    return [s for s in problem.series if not s.baseline and (s.partition >= 0).any()]


def pool_of(problem: ScoredProblem) -> list[Series]:
    """The heuristics that optimise the problem as posed; failing those, the others; or a solver.

    A method that seeks something else disagrees with them by design, which says nothing of a node.
    """
    every = [series for series in answering(problem) if not series.fixed]
    heuristics = [series for series in every if not series.exact]
    return [series for series in heuristics if series.seeks] or heuristics or every
