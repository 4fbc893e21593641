"""How close a partition is to the ground truth, or to the best partition known.

Each function takes a partitions × nodes array and returns a score per row.
"""

import numpy as np

from benchbench import Floats, Ints, metric
from benchbench_plugins.metrics._chance import expected_log_sums
from benchbench_plugins.metrics._matching import matched_nodes
from benchbench_plugins.metrics._overlaps import Overlaps, overlaps
from benchbench_plugins.metrics._urns import code_length


@metric(batch=True, title="NMI", lower_is_better=False, headline=3)
def nmi(labels: Ints, truth: Ints) -> Floats:
    """Mutual information over the arithmetic mean of the two entropies, from 0 to 1.

    Equal partitions score 1, trivial ones too. Many small groups score well by chance.

    >>> nmi(np.array([[0, 0, 1, 1, 2, 2, 3, 3]]), np.repeat([0, 1], 4)).round(4).tolist()
    [0.6667]
    """
    table = overlaps(labels, truth)
    cells, found, known = table.log_sums
    whole = len(truth) * np.log(len(truth))
    one_group = (table.groups.count == 1) | (len(table.known_sizes) == 1)
    information = np.where(one_group, 0, np.maximum(0, whole + cells - found - known))
    return _ratio(table, information, whole - (found + known) / 2)


@metric(batch=True, title="AMI", lower_is_better=False, headline=1)
def ami(labels: Ints, truth: Ints) -> Floats:
    """NMI adjusted for chance: 1 if equal, about 0 for random groups of the same sizes.

    Vinh, Epps and Bailey (2010), with the arithmetic mean of the entropies.
    """
    table = overlaps(labels, truth)
    by_group = expected_log_sums(table.groups.sizes, table.known_sizes, len(truth))
    return _adjusted(table, *table.log_sums, expected=table.groups.total(by_group))


@metric(batch=True, title="reduced MI", lower_is_better=False)
def reduced_mi(labels: Ints, truth: Ints) -> Floats:
    """The share of the truth's description that a partition saves: 1 if equal, about 0 at random.

    Unlike NMI it charges for the table that matches found to true groups, so small groups gain
    nothing. Jerdee, Kirkley and Newman (2024), Mutual information and the encoding of contingency
    tables, with their normalisation by the truth alone.
    """
    table = overlaps(labels, truth)
    known, groups = table.known_sizes, table.groups
    if len(known) in (1, len(truth)):  # Nothing shortens the description of such a truth.
        return np.where(table.identical, 1.0, 0.0)
    given = code_length(table.counts, groups.sizes, len(known), (table.partition, groups.partition))
    # The truth given one group, and given itself.
    cells, sizes = np.tile(known, 2), np.r_[len(truth), known]
    owners = np.repeat([0, 1], len(known)), np.sign(np.arange(len(sizes)))
    unaided, least = code_length(cells, sizes, len(known), owners)
    return _ratio(table, unaided - given, np.full(len(labels), unaided - least))


@metric(batch=True, title="element-centric similarity", lower_is_better=False)
def element_centric(labels: Ints, truth: Ints) -> Floats:
    """For the mean node, the overlap of its found and true groups over the larger one's size.

    Gates, Wood, Hetrick and Ahn (2019), whose restart probability has no effect on partitions.

    >>> element_centric(np.array([[0, 0, 1, 1, 2, 2, 3, 3]]), np.repeat([0, 1], 4)).tolist()
    [0.5]
    """
    table = overlaps(labels, truth)
    larger = np.maximum(table.groups.sizes[table.found], table.known_sizes[table.known])
    return np.asarray(np.bincount(table.partition, table.counts**2 / larger) / len(truth))


@metric(batch=True, title="ARI", lower_is_better=False, headline=2)
def ari(labels: Ints, truth: Ints) -> Floats:
    """Agreement on pairs of nodes, adjusted for chance: 1 if equal, about 0 at random.

    The adjusted Rand index of Hubert and Arabie (1985).

    >>> (11 * ari(np.array([[0, 0, 1, 1, 2, 2, 3, 3]]), np.repeat([0, 1], 4))).round(4).tolist()
    [4.0]
    """
    table = overlaps(labels, truth)
    cells, found, known = table.sums(lambda sizes: sizes * (sizes - 1.0))
    all_pairs = max(1, len(truth) * (len(truth) - 1))
    return _adjusted(table, cells, found, known, expected=found * known / all_pairs)


@metric(batch=True, title="VI", lower_is_better=True)
def vi(labels: Ints, truth: Ints) -> Floats:
    """Variation of information, in nats: a distance, 0 if equal and at most ln n (Meilă 2007)."""
    table = overlaps(labels, truth)
    cells, found, known = table.log_sums
    return np.where(table.identical, 0, (found + known - 2 * cells) / len(truth))


@metric(batch=True, title="accuracy", lower_is_better=False, headline=4)
def accuracy(labels: Ints, truth: Ints) -> Floats:
    """The share of nodes placed right under the best one-to-one matching of groups.

    >>> accuracy(np.array([[0, 0, 1, 1, 2, 2, 3, 3]]), np.repeat([0, 1], 4)).tolist()
    [0.5]
    """
    return matched_nodes(overlaps(labels, truth)) / len(truth)


@metric(batch=True, title="purity", lower_is_better=False)
def purity(labels: Ints, truth: Ints) -> Floats:
    """The share of nodes in their group's commonest true group: 1 if it only subdivides them.

    >>> purity(np.array([[0, 0, 1, 1, 2, 2, 3, 3]]), np.repeat([0, 1], 4)).tolist()
    [1.0]
    """
    table = overlaps(labels, truth)
    largest = np.zeros(len(table.groups.sizes), np.int64)
    np.maximum.at(largest, table.found, table.counts)
    return table.groups.total(largest) / len(truth)


@metric(batch=True, title="AMI with the best", lower_is_better=False)
def reference_similarity(labels: Ints, reference: Ints) -> Floats:
    """AMI with the best partition known, or with one of them where several tie."""
    return np.asarray(ami(labels, reference))


def _adjusted(
    table: Overlaps, cells: Floats, found: Floats, known: float, expected: Floats
) -> Floats:
    above_chance = np.where(table.no_better_than_chance, 0, cells - expected)
    return _ratio(table, above_chance, (found + known) / 2 - expected)


def _ratio(table: Overlaps, above: Floats, below: Floats) -> Floats:
    """Divide, with exactly 1 for equal partitions, the only ones that can give 0/0."""
    return np.asarray(np.divide(above, below, out=np.ones(len(above)), where=~table.identical))
