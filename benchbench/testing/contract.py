"""The checks. Each raises `Broken` on a fault, and `Skip` where it does not apply."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice

import numpy as np

from benchbench.errors import Skip
from benchbench.graphs.graph import Graph, Ints
from benchbench.planning.orders import Orders
from benchbench.plugin.answers import NotAPartition, Step, to_labels
from benchbench.problems.pair_sum import TOLERANCE
from benchbench.testing import probes
from benchbench.testing.subject import Broken, Subject

_SEEDS = range(3)
_FIRST_TRIALS, _MOST_TRIALS, _DEVIATIONS = 4, 68, 4
_PROBE = "a small random graph"


def _each(graphs: Mapping[str, Graph], test: Callable[[Graph, str], object]) -> None:
    """Test every graph that the algorithm does not decline."""
    declined = []
    for where, graph in graphs.items():
        try:
            test(graph, where)
        except Skip as reason:
            declined.append(reason)
    if len(declined) == len(graphs):
        raise Skip(f"declines the graph: {declined[0]}")


def _partitions(graphs: Mapping[str, Graph], subject: Subject) -> None:
    _each(graphs, subject.labels)


def _same_seed(subject: Subject) -> None:
    if not subject.algorithm.takes("seed"):
        raise Skip("takes no seed")

    def test(graph: Graph, where: str) -> None:
        first = [subject.labels(graph, where, seed) for seed in _SEEDS]
        for seed in reversed(_SEEDS):
            if subject.labels(graph, where, seed) != first[seed]:
                raise Broken(
                    f"on {where}: seed {seed} gave two different partitions; draw every random "
                    "number from the seed, as numpy.random.default_rng(seed) does, and keep "
                    "nothing between calls"
                )

    _each(probes.ORDINARY, test)


def _no_hidden_randomness(subject: Subject) -> None:
    if subject.algorithm.takes("seed"):
        raise Skip("takes a seed")

    def test(graph: Graph, where: str) -> None:
        # Without a `seed` argument, the seed reaches only the global generators.
        first = subject.labels(graph, where)
        if any(subject.labels(graph, where, seed) != first for seed in range(1, 6)):
            raise Broken(
                f"on {where}: the partition changes from call to call; add a `seed` argument and "
                "draw every random number from it, or its instability goes unmeasured"
            )

    _each(probes.ORDINARY, test)


def _tells_apart(subject: Subject, pairs: Iterable[tuple[Graph, Graph]]) -> bool:
    return any(subject.labels(one, _PROBE) != subject.labels(other, _PROBE) for one, other in pairs)


def _uses_weights(subject: Subject) -> None:
    if not subject.algorithm.weighted:
        raise Skip("does not declare weights")
    if not _tells_apart(subject, probes.differing_in_weights()):
        raise Broken(
            "declares weights, but changing them never changes the partition; pass "
            '"weight" to the library that does the work, or remove weighted=True'
        )


def _uses_direction(subject: Subject) -> None:
    if not subject.algorithm.directed:
        raise Skip("does not declare direction")
    # A method blind to direction may still break ties by which end of an arc comes first.
    for both_ways in {False, subject.algorithm.weighted}:
        if not any(_steers(subject, *pair) for pair in probes.differing_in_direction(both_ways)):
            raise Broken(
                "declares direction, but turning arcs round changes the partition no more than "
                "the order of the nodes does; use the direction, or remove directed=True"
            )


def _steers(subject: Subject, one: Graph, other: Graph) -> bool:
    """Whether some two nodes share a group more often in one graph, over orders and seeds.

    A single change shows nothing, since the edges come in another order too. A few trials pick
    the two nodes, and a sign test on further trials decides.
    """
    orders = Orders(one.n_nodes, _MOST_TRIALS).permutations(np.arange(_MOST_TRIALS))

    def together(graph: Graph, trial: int) -> Ints:
        presented = subject.labels(graph.reordered(orders[trial]), _PROBE, trial)
        labels = np.array(presented)[orders[trial].argsort()]
        return np.asarray(labels[:, None] == labels, np.int64).ravel()

    changes = (together(one, trial) - together(other, trial) for trial in range(_MOST_TRIALS))
    first = sum(islice(changes, _FIRST_TRIALS), np.zeros(one.n_nodes**2, np.int64))
    pair = abs(first).argmax()
    if abs(first[pair]) < _FIRST_TRIALS / 2:
        return False
    lead = differing = 0
    for trial, change in enumerate(changes):
        lead += np.sign(first[pair]) * change[pair]
        differing += abs(change[pair])
        if lead < trial / 4 - 1:  # Too far behind to get there.
            return False
        if lead > 0 and lead**2 >= _DEVIATIONS**2 * differing:
            return True
    return False


def _uses_resolution(subject: Subject) -> None:
    if not (subject.algorithm.takes("resolution") or subject.algorithm.sees_objective):
        raise Skip("takes no resolution")
    if all(
        subject.labels(graph, where, resolution=0.1) == subject.labels(graph, where, resolution=5.0)
        for where, graph in probes.ORDINARY.items()
    ):
        raise Broken(
            "asks for the resolution or the objective, but resolutions of 0.1 and 5 give the "
            "same partitions; use it, or remove the argument"
        )


def _batch_equals_single(subject: Subject) -> None:
    if not subject.algorithm.batch_form:
        raise Skip("has no batch form")
    seeds = np.array([0, 1, 0, 7, 2]) * subject.algorithm.takes("seed")

    def test(graph: Graph, where: str) -> None:
        orders = Orders(graph.n_nodes, 4).permutations(np.array([0, 1, 1, 2, 3]))
        for trial, row in enumerate(subject.batch(graph, where, seeds, orders)):
            if row != subject.labels(graph.reordered(orders[trial]), where, int(seeds[trial])):
                raise Broken(
                    f"on {where}: row {trial} of the batch differs from the single run; make row t "
                    "what the function returns for seeds[t] on graph.reordered(orders[t])"
                )

    _each(probes.ORDINARY, test)


def _steps(subject: Subject) -> None:
    if not subject.algorithm.takes("explain"):
        raise Skip("takes no `explain`")

    def test(graph: Graph, where: str) -> None:
        result = subject.answer(graph, where, explain=True)
        if result.labels != subject.labels(graph, where):
            raise Broken(f"on {where}: explain=True changes the partition; only add the steps")
        if not result.steps:
            raise Broken(f"on {where}: explain=True gives no steps; return Result(..., steps=...)")
        for number, step in enumerate(result.steps):
            if not isinstance(step, Step) or step.note.count("{}") != len(step.mentions):
                raise Broken(
                    f"on {where}: make step {number} a Step whose note has a {{}} for each mention"
                )
            try:
                to_labels(step.labels, graph.n_nodes)
            except NotAPartition as error:
                raise Broken(f"on {where}: step {number}: {error}") from None

    _each(probes.ORDINARY, test)


def _proofs(subject: Subject) -> None:
    if not subject.algorithm.exact:
        raise Skip("is not declared exact")

    def test(graph: Graph, where: str) -> None:
        graph = subject.algorithm.usable(graph)
        result, objective = subject.answer(graph, where), subject.objective.on(graph)
        q, optimum = objective.score(result.labels), objective.score(probes.partitions(graph)).max()
        if result.proven and q < optimum - TOLERANCE:
            raise Broken(
                f"on {where}: calls Q = {q:.6f} proven, but a partition has {optimum:.6f}; set "
                "proven=True only with a proof"
            )
        if result.upper_bound is not None and not result.upper_bound >= optimum - TOLERANCE:
            raise Broken(
                f"on {where}: its upper bound is {result.upper_bound:.6f}, but a partition has "
                f"{optimum:.6f}; give a valid bound, or None"
            )

    _each(probes.ENUMERABLE, test)


CHECKS: dict[str, Callable[[Subject], None]] = {
    "partition": partial(_partitions, probes.ORDINARY),
    "same_seed": _same_seed,
    "hidden_randomness": _no_hidden_randomness,
    "weights": _uses_weights,
    "direction": _uses_direction,
    "resolution": _uses_resolution,
    "isolated_nodes": partial(_partitions, probes.WITH_ISOLATED_NODES),
    "components": partial(_partitions, probes.WITH_COMPONENTS),
    "self_loops": partial(_partitions, probes.WITH_LOOPS),
    "batch": _batch_equals_single,
    "steps": _steps,
    "proof": _proofs,
}
