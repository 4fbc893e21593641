"""The memetic search, steered by turns and not by the clock wherever the answer matters."""

import itertools

import numpy as np
import pytest
from algorithms.pair_sums import optimum_of, random_pair_sum, sum_of

from benchbench import Graph, modularity, modularity_sum
from benchbench_plugins.algorithms import memetic as plugin
from benchbench_plugins.algorithms.memetic import memetic
from benchbench_plugins.local_search import memetic as engine
from benchbench_plugins.local_search.leiden import Leiden
from benchbench_plugins.local_search.memetic import Memetic
from support import needs_shared, shared_graph

NOISE = Graph.from_edges(300, *np.random.default_rng(0).integers(300, size=(2, 900)))


def after(turns, search):
    for _ in itertools.islice(search.turns(), turns):
        pass
    return search


def test_finds_the_optimum_of_any_pair_sum():
    for seed in range(60):
        pair_sum = random_pair_sum(seed, most_nodes=7)
        search = after(150, Memetic(pair_sum, seed))
        assert search.sum == sum_of(pair_sum, search.labels) == optimum_of(pair_sum), seed


def test_beats_as_many_turns_of_restarts():
    pair_sum = modularity_sum(NOISE)
    restarts = Leiden(pair_sum)
    best_restart = max(sum_of(pair_sum, restarts.run()) for _ in range(200))
    assert after(1000, Memetic(pair_sum)).sum > best_restart


def test_pauses_change_nothing_and_the_best_never_falls():
    pair_sum = modularity_sum(NOISE)
    paused = Memetic(pair_sum, 4)
    sums = [after(3, paused).sum for _ in range(50)]
    assert sums == sorted(sums)
    assert paused.labels.tolist() == after(150, Memetic(pair_sum, 4)).labels.tolist()


def test_a_start_or_an_offer_is_kept_only_if_it_is_better():
    pair_sum = modularity_sum(NOISE)
    good, young = after(500, Memetic(pair_sum, 1)), after(2, Memetic(pair_sum, 2))
    assert Memetic(pair_sum, start=-good.labels).sum == good.sum > young.sum
    good.offer(young.labels)
    young.offer(good.labels)
    assert young.sum == good.sum == sum_of(pair_sum, young.labels)
    assert after(50, young).sum >= good.sum
    with pytest.raises(ValueError, match="each of the 300 nodes"):
        young.offer(np.zeros(3, int))


@needs_shared
def test_with_no_limit_set_it_stops_at_the_optimum_of_a_small_graph():
    graph = shared_graph("dolphins")
    labels = memetic(graph, time_limit=float("inf"), patient=False)
    assert modularity(graph, labels) == pytest.approx(0.528519, abs=1e-6)


def test_answers_at_ctrl_c_and_under_the_shortest_limit(monkeypatch):
    assert modularity(NOISE, memetic(NOISE, time_limit=1e-9)) > 0.3
    monkeypatch.setattr(engine, "interrupted", lambda: True)
    assert modularity(NOISE, memetic(NOISE, time_limit=float("inf"))) > 0.3


def test_another_core_hands_in_a_partition_of_its_own(monkeypatch):
    offers = []
    monkeypatch.setattr(plugin, "_LEAST_TO_SHARE", 0)
    monkeypatch.setattr(Memetic, "offer", lambda _, labels: offers.append(labels))
    own = memetic(NOISE, time_limit=1e-9, cores=2)
    [other] = offers
    assert modularity(NOISE, other) > 0.3 and other.tolist() != own.tolist()


def test_a_keyboard_interrupt_does_not_wait_for_the_other_cores(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Memetic, "run", interrupt)
    with pytest.raises(KeyboardInterrupt):
        memetic(NOISE, time_limit=float("inf"), cores=2)
