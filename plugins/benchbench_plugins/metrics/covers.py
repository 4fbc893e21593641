"""How close a partition is to true groups that may overlap.

`cover` has a row of groups for each node, padded with -1. Each function takes a partitions × nodes
array and returns a score per row.
"""

from typing import Any

import numpy as np

from benchbench import Floats, Ints, metric
from benchbench_plugins.metrics._blocks import Groups, groups_of, x_log_x
from benchbench_plugins.metrics._overlaps import overlaps
from benchbench_plugins.metrics.agreement import ari

_CELLS_AT_ONCE = 20_000_000


@metric(batch=True, title="omega", lower_is_better=False, headline=1)
def omega(labels: Ints, cover: Ints) -> Floats:
    """Agreement on how many groups each pair of nodes shares: 1 if equal, about 0 at random.

    Collins and Dent (1988). Where no true groups overlap it is the adjusted Rand index.

    >>> cover = np.array([[0, -1], [0, -1], [0, 1], [1, -1], [1, -1]])
    >>> omega(np.array([[0, 0, 0, 1, 1]]), cover).round(4).tolist()
    [0.6154]
    """
    if cover.shape[1] == 1:
        return np.asarray(ari(labels, cover[:, 0]))
    groups, pairs = groups_of(labels), len(cover) * (len(cover) - 1.0)
    # The whole graph, as one more group, gives the truth's own counts.
    (*once, all_once), (*ever, all_ever) = _pairs_that_share(groups, cover)
    together = groups.total(groups.sizes * (groups.sizes - 1.0))
    never = pairs - all_ever
    agreeing = groups.total(np.array(once)) + never - (together - groups.total(np.array(ever)))
    expected = (together * all_once + (pairs - together) * never) / pairs
    ones = np.ones(len(labels))
    return np.asarray(
        np.divide(agreeing - expected, pairs - expected, ones, where=agreeing < pairs)
    )


def _pairs_that_share(groups: Groups, cover: Ints) -> tuple[Floats, Floats]:
    """In each group, and then overall: the ordered pairs that share one true group, and any."""
    kinds, kind_of = np.unique(np.sort(cover), axis=0, return_inverse=True)
    kind_of, whole = kind_of.ravel(), len(groups.sizes)
    holders = np.r_[groups.of_node.ravel(), np.full(len(cover), whole)]
    held = _tally(holders, np.tile(kind_of, groups.n_partitions + 1))
    member = _tally(np.nonzero(kinds >= 0)[0], kinds[kinds >= 0])
    with_itself = (kinds >= 0).sum(axis=1)
    once, ever = -(held @ (with_itself == 1).astype(float)), -(held @ np.ones(len(kinds)))
    step = max(1, _CELLS_AT_ONCE // max(held.shape))
    for part in (slice(start, start + step) for start in range(0, len(kinds), step)):
        shared = member @ member[part].T
        for total, counted in ((once, shared == 1), (ever, shared > 0)):
            total += (held @ counted).multiply(held[:, part]).sum(axis=1)
    return once, ever


def _tally(rows: Ints, columns: Ints) -> Any:
    from scipy.sparse import csr_array

    return csr_array((np.ones(len(rows)), (rows, columns)))


@metric(batch=True, title="overlapping NMI", lower_is_better=False, headline=2)
def overlapping_nmi(labels: Ints, cover: Ints) -> Floats:
    """What each group tells of its best match on the other side: 1 if equal, near 0 at random.

    McDaid, Greene and Hurley (2011), over the larger of the two entropies. Where no true groups
    overlap it still differs from `nmi`.
    """
    groups, n = groups_of(labels), len(cover)
    sizes, true_sizes, found, known, shared = _candidates(labels, cover)

    def h(counts: Any) -> Floats:
        return -x_log_x(counts / n)

    only_found, only_known = sizes[found] - shared, true_sizes[known] - shared
    alike = h(shared) + h(n - shared - only_found - only_known)
    unlike = h(only_found) + h(only_known)
    own, true_own = h(sizes) + h(n - sizes), h(true_sizes) + h(n - true_sizes)
    # A group's complement tells as much as the group does, but is no match.
    told = np.where(alike > unlike, own[found] + true_own[known] - alike - unlike, 0)
    of_found, of_known = np.zeros(len(sizes)), np.zeros((len(labels), len(true_sizes)))
    np.maximum.at(of_found, found, told)
    np.maximum.at(of_known, (groups.partition[found], known), told)
    information = (groups.total(of_found) + of_known.sum(axis=1)) / 2
    most = np.maximum(groups.total(own), true_own.sum())
    return np.asarray(np.divide(information, most, np.ones(len(most)), where=most > 0).round(12))


def _candidates(labels: Ints, cover: Ints) -> tuple[Ints, Ints, Ints, Ints, Ints]:
    """Both sides' sizes, then the found group, true group and shared nodes of each likely match.

    Groups without a shared node can match only if together they hold over half of the nodes.
    """
    groups, n = groups_of(labels), len(cover)
    if cover.shape[1] == 1:
        table = overlaps(labels, cover[:, 0])
        true_sizes, shared = table.known_sizes, table.counts
        cells = table.found * len(true_sizes) + table.known
    else:
        _, true, true_sizes = np.unique(cover[cover >= 0], return_inverse=True, return_counts=True)
        holders = groups.of_node[:, np.nonzero(cover >= 0)[0]]
        cells, shared = np.unique(holders * len(true_sizes) + true, return_counts=True)
    by_size = np.argsort(-true_sizes)
    partners = (-true_sizes[by_size]).searchsorted(groups.sizes - n / 2)
    places = np.arange(partners.sum()) - (partners.cumsum() - partners).repeat(partners)
    large = np.arange(len(partners)).repeat(partners) * len(true_sizes) + by_size[places]
    apart = large[cells[cells.searchsorted(large).clip(max=len(cells) - 1)] != large]
    found, known = np.divmod(np.r_[cells, apart], len(true_sizes))
    return groups.sizes, true_sizes, found, known, np.r_[shared, np.zeros_like(apart)]
