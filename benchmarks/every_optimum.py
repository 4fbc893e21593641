"""Every optimum and every resolution: against one proof, and against HiGHS solved again and again.

Times are CPU seconds on one core, without compilation; ours are the best of three. A listing is of
all the partitions within 0.001 of the optimum, with their cores, and its time includes the proof.
HiGHS gets the model of the `exact` topic, and after each answer a row that cuts it off, until its
next is outside the margin. That spares it the cores, and the partitions with a group that pairs of
positive gain do not connect; all other values are compared. It is stopped after a minute, which
makes the ratio a lower limit. The graphs are left out where ../shared is absent.
"""

import time
from fractions import Fraction

import highspy
import numpy as np

from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.optimum._gains import Problem, connected
from benchbench_plugins.optimum.exact import exact
from benchmarks.exact import PEER_LIMIT, highs_model
from benchmarks.measure import Row
from support import SHARED, shared_graph

MARGIN = 0.001


def cpu_time(function, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.process_time()
        result = function()
        times.append(time.process_time() - began)
    return min(times), result


def highs_listing(objective):
    """Seconds, the values that it listed, and whether it finished."""
    problem = Problem.of(objective.pair_sum)
    solver, values, began = highs_model(problem), [], time.process_time()
    # The model makes only these pairs a partition, so a cut on the others would not be one.
    gains = problem.gains.matrix()[np.triu_indices(problem.gains.size, 1)]
    linked = np.flatnonzero(gains > 0).astype(np.int32)
    while (left := PEER_LIMIT - (time.process_time() - began)) > 0:
        solver.setOptionValue("time_limit", left)
        solver.run()
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            break
        value = problem.stated(-solver.getObjectiveValue() * problem.step)
        if values and value < values[0] - MARGIN:
            return time.process_time() - began, values, True
        values.append(value)
        together = np.array(solver.getSolution().col_value)[linked] > 0.5
        solver.addRow(-np.inf, together.sum() - 1, len(linked), linked, 2.0 * together - 1)
    return time.process_time() - began, values, False


def is_linked(objective, labels):
    gains = Problem.of(objective.pair_sum).gains
    inside = (gains.link_gains > 0) & (labels[gains.firsts] == labels[gains.seconds])
    return connected(gains.size, gains.firsts[inside], gains.seconds[inside]).max() == labels.max()


def listing(name):
    objective = modularity.on(shared_graph(name))
    proof, optimum = cpu_time(lambda: exact(objective.graph, objective=objective))
    seconds, found = cpu_time(lambda: exact.list_near(objective, optimum.labels, MARGIN, 1000, 600))
    assert found.complete and found.cores is not None
    theirs, values, finished = highs_listing(objective)
    ours = objective.score(np.array([row for row in found.partitions if is_linked(objective, row)]))
    assert np.allclose(ours if finished else ours[: len(values)], values, rtol=0, atol=1e-8), name
    note = (
        f"{len(found.partitions)} partitions, {found.cores.max() + 1} cores; "
        f"{1 + seconds / proof:.1f} times one proof, where the aim is at most 20"
    )
    note += f"; HiGHS was stopped after {len(values)}" * (not finished)
    return Row(f"{name}, within {MARGIN}", proof + seconds, "HiGHS", theirs, 100, note)


def resolutions(name, aim):
    objective, ends = modularity.on(shared_graph(name)), (Fraction(1, 10), Fraction(2))
    seconds, found = cpu_time(lambda: exact.sweep_range(objective, *ends, 600))
    assert all(found.proven)
    note = f"{len(found.partitions)} pieces, all proven; the aim is under {aim} s"
    return Row(f"{name}, resolutions 0.1 to 2", seconds, note=note)


def measure():
    if SHARED.is_dir():
        exact.warm_up()
        yield resolutions("karate", 1)
        yield resolutions("football", 60)
        yield from map(listing, ("karate", "dolphins", "lesmis", "polbooks", "football"))
