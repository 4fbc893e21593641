"""Proves which nodes all the partitions near the optimum keep together, without a list."""

from collections.abc import Iterator

import numpy as np

from .keepers import Cores, FirstSplit
from .tree import AT_ROOT, BELOW, Region, narrow, search

_JOINS_PER_NARROWING = 8


def prove_cores(root: Region, cores: Cores) -> Iterator[None]:
    """Hold two nodes of one core apart: a partition splits the core, and none joins them."""
    region = yield from narrow(root, cores, AT_ROOT)
    joins = 0
    while region:
        branch = region.branch
        core = cores.labels[branch.lowest]
        i, j = np.nonzero(np.triu(core[:, None] == core, 1))
        if not len(i):
            return
        firmest = [branch.table.gains[i * branch.size + j].argmax()]
        i, j, keeper = i[firmest], j[firmest], FirstSplit(cores)
        yield from search(region.apart(int(i[0]), int(j[0])), keeper, BELOW)
        if keeper.floor < np.inf:
            region, joins = region.together(i, j), joins + 1
            if region and joins % _JOINS_PER_NARROWING == 0:
                region = yield from narrow(region, cores, BELOW)
