"""Real networks that come with the package."""

from typing import Any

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


@dataset
def dolphins() -> GraphData:
    """62 dolphins of Doubtful Sound who often swim together (Lusseau et al. 2003).

    It carries no groups: give your own with `truth: FILE`, by the dolphins' names.
    """
    return bundled("dolphins")


@dataset
def football() -> GraphData:
    """Games between 115 US college teams in autumn 2000 (Girvan and Newman 2002).

    The ground truth is `conference`, the 12 groups that published results use. Evans (2010) found
    them to be those of 2001: `truth: conference_2000` has his corrections, with each of the eight
    independent teams in a group of its own.
    """
    return bundled("football", "conference")


@dataset
def polbooks() -> GraphData:
    """105 books on US politics that were often bought together (Krebs, about 2004).

    The ground truth is `leaning`, which Newman judged from descriptions and reviews.
    """
    return bundled("polbooks", "leaning")


@dataset
def lesmis(weighted: bool = False) -> Any:
    """77 characters of Les Misérables who appear together (Knuth 1993); no ground truth."""
    import networkx

    graph = networkx.les_miserables_graph()
    if not weighted:
        for _, _, attributes in graph.edges(data=True):
            attributes.clear()
    return graph


@dataset
def florentine() -> Any:
    """Marriages between 15 families of Florence (Breiger and Pattison 1986); no ground truth."""
    import networkx

    return networkx.florentine_families_graph()


@dataset
def southern_women() -> GraphData:
    """Which of 14 social events each of 18 women went to (Davis, Gardner and Gardner 1941).

    It is two-mode, and has no ground truth.
    """
    import networkx

    graph = networkx.davis_southern_women_graph()
    women, events = graph.graph["top"], graph.graph["bottom"]
    went = [[graph.has_edge(woman, event) for event in events] for woman in women]
    data = GraphData.from_matrix(went, women, events)
    data.kinds = "woman", "event"
    return data
