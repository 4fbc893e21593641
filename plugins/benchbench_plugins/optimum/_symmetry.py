"""Skips the branches that a symmetry of the gains maps into others.

Order the leaves by their choices, with apart before together. If a symmetry turns each partition
of a branch into one of a later leaf, the branch needs no bound: the last copy of a best partition
is never in it.
"""

import numpy as np

from benchbench import Ints

from ._branch import Branch
from ._certificate import Path
from ._gains import Gains

_MOST_NODES, _MOST_SYMMETRIES = 256, 1024


def symmetries(gains: Gains) -> Ints:
    """Rows of permutations that keep every gain: all there are, or the simplest of many."""
    import igraph

    pair_sum, size = gains.pair_sum, gains.size
    if size > _MOST_NODES or not pair_sum.exact:
        return np.zeros((0, size), np.int64)
    # Only nodes can have colours, so a node is put in the middle of each link.
    sides = [side for product in pair_sum.products for side in product[:2]]
    by_node = np.unique(np.c_[np.zeros(size, np.int64), *sides], axis=0, return_inverse=True)[1]
    by_link = size + np.unique(pair_sum.links, return_inverse=True)[1]
    middles = np.tile(size + np.arange(len(by_link)), 2)
    edges = np.c_[np.r_[gains.firsts, gains.seconds], middles].tolist()
    colours = np.r_[by_node.ravel(), by_link].tolist()
    generators = igraph.Graph(len(colours), edges).automorphism_group(color=colours)
    found = [np.arange(size)]
    seen = {found[0].tobytes()}
    for known in found:
        for generator in generators:
            product = known[generator[:size]]
            if len(found) < _MOST_SYMMETRIES and product.tobytes() not in seen:
                seen.add(product.tobytes())
                found.append(product)
    return np.array(found)[1:]


def without_copies(branch: Branch, orders: Ints) -> tuple[Branch | None, list[tuple[Path, Ints]]]:
    """What is left of a branch, if anything, and each path cut from it with its symmetry."""
    if not (len(orders) and branch.path):
        return branch, []
    i, j, sides = np.array(branch.path).T
    firsts, seconds = branch.merged[orders[:, i]], branch.merged[orders[:, j]]
    images = firsts == seconds
    alike = np.logical_and.accumulate(images == sides, axis=1)
    first_unlike = alike.sum(axis=1).clip(max=len(sides) - 1)
    later = images[np.arange(len(orders)), first_unlike] > sides[first_unlike]
    if later.any():
        return None, [(branch.path, orders[later.argmax()])]
    # While an image follows the path, putting together a pair that it has apart makes it later.
    order, place = np.nonzero(alike & (sides == 0))
    pairs = firsts[order, place], seconds[order, place]
    cells, found = np.unique(np.minimum(*pairs) * branch.size + np.maximum(*pairs), True)
    new, copies = ~np.isin(cells, branch.apart), []
    for cell, number in zip(cells[new].tolist(), order[found[new]].tolist(), strict=True):
        u, v = divmod(cell, branch.size)
        copies.append((branch.path_with(u, v, 1), orders[number]))
        branch = branch.with_apart(u, v)
    return branch, copies
