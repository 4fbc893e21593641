"""Real networks that come with the package."""

from benchbench import GraphData, dataset
from benchbench_plugins.datasets._bundled import bundled


@dataset
def karate(weighted: bool = False) -> GraphData:
    """Zachary's karate club (1977): 34 members, who split into two factions.

    The ground truth is `faction`, the side each member backed (16 and 18). `truth: club` is the
    club each joined afterwards (17 and 17), as networkx has it. They differ in member 9.

    >>> karate().attributes["faction"].count("Mr. Hi")
    16
    """
    return bundled("karate", "faction", weighted)
