"""Made-up graphs with and without groups, for calibrating the verdict and its two tests."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from benchbench import Graph, canonical
from benchbench.analysis.groups.verdict import Significance, Verdict
from benchbench.analysis.scored import ChanceTrials
from benchbench.variants.effort import effort
from benchbench.variants.resampling import kept_nodes
from benchbench.variants.rewiring import rewired
from benchbench_plugins.algorithms.leiden import leiden
from benchbench_plugins.objectives.modularity import modularity

PUPILS, CHOICES = 25, 3


def choices(rng, returned=0.0, affinity=None, count=CHOICES):
    """Each pupil chooses so many, at times by returning a choice. A row is (chooser, chosen)."""
    made = [[] for _ in range(PUPILS)]
    for _ in range(count):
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


def with_five_ranks(rng):
    ranks = np.tile([5, 4, 3, 2, 1], PUPILS)
    return Graph.from_edges(PUPILS, *choices(rng, 0.4, count=5).T, ranks, directed=True)


def summed(make):
    """The same survey read without direction, so that two pupils' choices of each other add up."""
    return lambda rng: make(rng).undirected()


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


def with_five_groups(rng, odds=15.0, **options):
    group = np.arange(PUPILS) % 5
    return half_returned(rng, affinity=np.where(group[:, None] == group, odds, 1.0), **options)


def friends_and_foes(rng):
    graph = contacts(rng, density=0.3)
    signs = rng.choice([1, -1], graph.n_edges)
    return Graph.from_edges(PUPILS, graph.sources, graph.targets, signs, signed=True)


def attendance(rng):
    people, events = np.nonzero(rng.random((15, 10)) < rng.uniform(0.1, 0.5, (15, 1)))
    return Graph.from_edges(PUPILS, people, events + 15, sides=np.arange(PUPILS) >= 15)


def correlations(rng, observations, variables=80, signed=False, factors=0):
    """The correlations of Gaussians, with the negative ones set to 0 unless signed.

    They are independent, or each has half its variance from one of so many `factors`.
    """
    values = rng.normal(size=(variables, observations))
    if factors:
        values += rng.normal(size=(factors, observations))[np.arange(variables) % factors]
    upper = np.triu(np.corrcoef(values), 1)
    pairs = np.nonzero(upper if signed else upper > 0)
    return Graph.from_edges(variables, *pairs, upper[pairs], signed=signed)


def neighbours(rng, dimensions, points=300, blobs=1):
    """Each Gaussian point joined to its ten nearest. Blobs are six deviations apart."""
    places = rng.normal(size=(points, dimensions))
    places[np.arange(points), np.arange(points) % blobs] += 6 / np.sqrt(2)
    nearest = cdist(places, places).argsort(axis=1)[:, 1:11]
    return Graph.from_edges(points, np.arange(points).repeat(10), nearest.ravel()).unweighted()


def planted(rng, groups, size, degree, mu):
    group = np.arange(groups * size) // size
    inside, between = (1 - mu) / (size - 1), mu / (size * (groups - 1))
    odds = degree * np.where(group[:, None] == group, inside, between)
    return Graph.from_edges(len(group), *np.nonzero(np.triu(rng.random(odds.shape) < odds, 1)))


with_ranks_returned = partial(with_feelings_returned, ranked=True)
ranking_everyone = partial(with_ranks_returned, everyone=True)

NULLS = {
    "classes at chance reciprocity": survey,
    "classes that return half their choices": half_returned,
    "the same, with favourites": with_favourites,
    "the same, summed without direction": summed(half_returned),
    "choices ranked 3, 2, 1": with_ranked_choices,
    "choices ranked 3, 2, 1, summed": summed(with_ranked_choices),
    "choices ranked 5 to 1": with_five_ranks,
    "choices ranked 5 to 1, summed": summed(with_five_ranks),
    "ranks that are returned": with_ranks_returned,
    "ranks that are returned, summed": summed(with_ranks_returned),
    "everyone ranked": ranking_everyone,
    "everyone ranked, summed": summed(ranking_everyone),
    "weights that are returned": with_feelings_returned,
    "everyone rated": partial(with_feelings_returned, everyone=True),
    "undirected": contacts,
    "undirected, with independent weights": partial(contacts, weigh=any_weights),
    "undirected, with weights that follow the nodes": partial(contacts, weigh=weights_by_activity),
    "complete, with independent weights": partial(contacts, weigh=any_weights, density=1),
}


def searched(objective, restarts, rng):
    """The best of so many runs in shuffled orders, and its value."""
    graph = objective.graph
    orders = rng.permuted(np.tile(np.arange(graph.n_nodes, dtype=np.int32), (restarts, 1)), axis=1)
    seeds = rng.integers(2**31, size=restarts)
    labels = np.empty_like(orders)
    found = leiden.batch_form(graph, seeds, orders, pair_sum=objective.pair_sum)
    np.put_along_axis(labels, orders, found, axis=1)
    merits = objective.merits(labels := canonical(labels))
    return labels[merits.argmax()], float(objective.values(merits.max()))


def chance_trials(objective, rewirings, resamples=20, seed=0):
    """What a run's workers do, in this process and with the default restarts."""
    graph, rng = objective.graph, np.random.default_rng(seed)
    search = partial(searched, restarts=effort(graph, 1, None).restarts, rng=rng)
    values = [search(objective.on(rewired(graph, draw)))[1] for draw in range(rewirings)]
    resampled = np.full((resamples, graph.n_nodes), -1)
    for draw, labels in enumerate(resampled):
        kept = kept_nodes(graph, draw)
        part = graph.subgraph(kept)
        labels[kept] = search(objective.on(part))[0] if part.n_edges else kept
    return ChanceTrials(search(objective)[1], np.array(values), resampled)


def is_significant(objective, seed):
    """Whether p ≤ 0.05 against 19 rewirings, which the first to do as well rules out."""
    graph, rng = objective.graph, np.random.default_rng(seed)
    search = partial(searched, restarts=effort(graph, 1, None).restarts, rng=rng)
    observed = search(objective)[1]
    values = (search(objective.on(rewired(graph, draw)))[1] for draw in range(19))
    return not any(Significance(observed, np.array([value])).as_high for value in values)


def share_significant(make, graphs, objective=modularity):
    """The share of so many seeded graphs that get p ≤ 0.05."""
    rng = np.random.default_rng(2)
    return np.mean([is_significant(objective.on(make(rng)), seed) for seed in range(graphs)])


def verdicts(make, graphs, rewirings=19, objective=modularity):
    """The verdicts on so many seeded graphs, each on the best of 20 runs."""
    rng = np.random.default_rng(2)
    for seed in range(graphs):
        posed = objective.on(make(rng))
        trials = chance_trials(posed, rewirings, effort(posed.graph, 1, None).resamples, seed)
        yield Verdict(posed.graph, searched(posed, 20, rng)[0], trials, 1)
