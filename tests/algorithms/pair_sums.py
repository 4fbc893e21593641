"""Pair sums that no objective need have written, and plain oracles for them."""

from fractions import Fraction

import numpy as np

from benchbench import PairSum, Product
from support import all_partitions


def pair_sum_of(links, products, per_link=1):
    firsts, seconds = np.nonzero(np.triu(links, 1))
    parts = firsts, seconds, links[firsts, seconds], per_link, tuple(products)
    return PairSum(len(links), *parts, constant=0, unit=Fraction(1), magnitude=1.0, exact=True)


def random_pair_sum(seed, most_nodes, repelling=False):
    """Links of either sign that often cancel, or none, and up to three products of any signs."""
    rng = np.random.default_rng(seed)
    size = int(rng.integers(1, most_nodes + 1))
    links = rng.choice([[1, 2], [-1, 1], [-2, -1, 1, 3], [-1]][rng.integers(4)], (size, size))
    links *= rng.random((size, size)) < rng.choice([0, 2 / size, 5 / size, 5 / size, 1])
    products = []
    for _ in range(rng.integers(4)):
        least = 0 if repelling else rng.choice([0, 0, -2])
        left, right = rng.integers(least, 3, (2, size))
        cost = int(rng.choice([1, 2] if repelling else [1, 2, -1]))
        products.append(Product(left, left if rng.random() < 0.5 else right, cost))
    return pair_sum_of(links, products, int(rng.choice([1, 7, 40])))


def two_camps(size):
    """No links: nodes gain with those of their own parity, and lose with the others."""
    camps = np.resize([1, -1], size)
    return pair_sum_of(np.zeros((size, size), int), [Product(camps, camps, -1)])


def gains_of(pair_sum):
    gains = np.zeros((pair_sum.size, pair_sum.size))
    gains[pair_sum.firsts, pair_sum.seconds] = pair_sum.per_link * pair_sum.links
    for left, right, cost in pair_sum.products:
        gains -= cost * np.outer(left.astype(float), right)
    np.fill_diagonal(gains, 0)
    return gains + gains.T


def best_move(gains, labels):
    """The most that one node gains by going to any group, or off alone."""
    pulls = gains @ np.eye(len(labels) + 1)[labels]
    return (pulls.max(axis=1) - pulls[np.arange(len(labels)), labels]).max()


def sum_of(pair_sum, labels):
    return pair_sum.sums(labels[None])[0]


def optimum_of(pair_sum):
    return pair_sum.sums(np.array(all_partitions(pair_sum.size))).max()
