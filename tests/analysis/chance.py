"""Made-up classes of 25 with no groups at all, for calibrating the test against rewirings."""

from functools import partial

import numpy as np

from benchbench import Graph
from benchbench.analysis.significance import Significance, searched_qualities
from benchbench_plugins.algorithms.louvain import louvain

PUPILS, CHOICES = 25, 3


def choices(rng, returned=0.0, affinity=None):
    """Each pupil chooses three, at times by returning a choice. A row is (chooser, chosen)."""
    made = [[] for _ in range(PUPILS)]
    for _ in range(CHOICES):
        for pupil in rng.permutation(PUPILS):
            free = [other for other in range(PUPILS) if other != pupil and other not in made[pupil]]
            admirers = [other for other in free if pupil in made[other]]
            pool = admirers if admirers and rng.random() < returned else free
            odds = np.ones(len(pool)) if affinity is None else affinity[pupil, pool]
            made[pupil].append(rng.choice(pool, p=odds / odds.sum()))
    return np.array([(pupil, other) for pupil, row in enumerate(made) for other in row])


def survey(rng, returned=0.0, affinity=None, weights=None):
    return Graph.from_edges(PUPILS, *choices(rng, returned, affinity).T, weights, directed=True)


def half_returned(rng, **options):
    return survey(rng, returned=0.4, **options)  # This makes half of all choices mutual.


def with_favourites(rng):
    return half_returned(rng, affinity=np.tile(rng.lognormal(0, 0.8, PUPILS), (PUPILS, 1)))


def with_ranked_choices(rng):
    return half_returned(rng, weights=np.tile([3, 2, 1], PUPILS))


def with_feelings_returned(rng, ranked=False, everyone=False):
    """Weights follow a liking that is much the same in both directions."""
    arcs = np.argwhere(~np.eye(PUPILS, dtype=bool)) if everyone else choices(rng, 0.4)
    shared = np.triu(rng.normal(size=(PUPILS, PUPILS)))
    liking = (shared + shared.T)[*arcs.T] + rng.normal(0, 0.5, len(arcs))
    ranks = liking.reshape(PUPILS, -1).argsort().argsort().ravel() + 1
    return Graph.from_edges(PUPILS, *arcs.T, ranks if ranked else np.exp(liking / 2), directed=True)


def contacts(rng, weigh=None, density=0.2):
    first, second = np.nonzero(np.triu(rng.random((PUPILS, PUPILS)) < density, 1))
    return Graph.from_edges(PUPILS, first, second, weigh and weigh(rng, first, second))


def any_weights(rng, first, second):
    return rng.lognormal(0, 1, len(first))


def weights_by_activity(rng, first, second):
    activity = rng.lognormal(0, 0.5, PUPILS)
    return activity[first] * activity[second] * rng.lognormal(0, 0.5, len(first))


def with_five_groups(rng):
    group = np.arange(PUPILS) % 5
    return half_returned(rng, affinity=np.where(group[:, None] == group, 15.0, 1.0))


NULLS = {
    "classes at chance reciprocity": survey,
    "classes that return half their choices": half_returned,
    "the same, with favourites": with_favourites,
    "the same, with choices weighted 3, 2, 1": with_ranked_choices,
    "the same, with weights that are returned": with_feelings_returned,
    "the same, with ranks that are returned": partial(with_feelings_returned, ranked=True),
    "classes that rate everyone, with weights that are returned": partial(
        with_feelings_returned, everyone=True
    ),
    "classes that rank everyone, with ranks that are returned": partial(
        with_feelings_returned, ranked=True, everyone=True
    ),
    "undirected": contacts,
    "undirected, with independent weights": partial(contacts, weigh=any_weights),
    "undirected, with weights that follow the nodes": partial(contacts, weigh=weights_by_activity),
    "complete, with independent weights": partial(contacts, weigh=any_weights, density=1),
}


def p_value(graph, rewirings, seed=0):
    observed, *rewired = searched_qualities(graph, 1.0, louvain, rewirings, seed)
    return Significance(observed, np.array(rewired)).p_value


def share_significant(make, graphs, rewirings):
    """The share of so many seeded graphs that get p ≤ 0.05."""
    rng = np.random.default_rng(2)
    return np.mean([p_value(make(rng), rewirings, seed) <= 0.05 for seed in range(graphs)])
