"""The ready configs run, and show what their opening comments say."""

from fractions import Fraction

import numpy as np
import pytest
import yaml
from scipy.optimize import linear_sum_assignment
from scipy.stats.contingency import crosstab

import benchbench
from benchbench_plugins.datasets.lfr import lfr
from benchbench_plugins.datasets.textbook import ring_of_cliques
from support import ROOT, plain_modularity

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("workdir")]


def settings(name):
    return yaml.safe_load((ROOT / "configs" / f"{name}.yaml").read_text())


def results(name, **changes):
    """Run a config, with some keys changed to keep it short."""
    found = benchbench.run(**settings(name) | changes, significance=False, workers=1, quiet=True)
    assert not found.failed
    for problem in found.problems:
        check_scores(problem.scored)
    return found


def check_scores(scored):
    """Work out the best and the worst partition's figures afresh."""
    table, graph, truth = scored.partitions, scored.network.graph, scored.network.truth
    rows = np.array([0, len(table) - 1])
    for row, labels in zip(table.iloc[rows].itertuples(), scored.labels(rows), strict=True):
        assert row.communities == len(set(labels))
        assert row.gap == pytest.approx(abs(scored.q_reference - row.quality), abs=1e-9)
        if scored.objective.name == "modularity":
            q = plain_modularity(graph, labels.tolist(), scored.resolution, float)
            assert row.quality == pytest.approx(q, abs=1e-12)
        if truth is not None and truth.min() >= 0:
            shared = crosstab(labels, truth).count
            best = shared[linear_sum_assignment(shared, maximize=True)].sum()
            assert row.accuracy == pytest.approx(best / len(truth))


def summary(name, **changes):
    return results(name, **changes).summary


def ring(n):
    data = ring_of_cliques(n)
    return benchbench.Graph.from_edges(3 * n, data.sources, data.targets)


@pytest.mark.parametrize("n", [4, 8, 9, 30])
def test_each_merged_pair_of_triangles_gains_the_same(n):
    gain = Fraction(1, 4 * n) - Fraction(2, n**2)
    assert (gain > 0) == (n > 8)
    for pairs in range(n // 2 + 1):
        labels = [node // 6 if node < 6 * pairs else node // 3 for node in range(3 * n)]
        assert plain_modularity(ring(n), labels) == Fraction(3, 4) - Fraction(1, n) + pairs * gain


def test_a_resolution_above_n_over_8_brings_the_triangles_back():
    optima = {4: 1 / 2, 8: 5 / 8, 9: 211 / 324, 10: 27 / 40, 12: 17 / 24, 30: 49 / 60}
    [family] = settings("resolution_limit")["graphs"]
    rings = family | {"cliques": list(optima)}
    table = summary("resolution_limit", graphs=[rings], seeds=1).query("algorithm == 'exact'")
    assert table.proven.all() and len(table) == 18
    plain = table.query("resolution == 1")
    assert plain.q_reference.tolist() == pytest.approx(list(optima.values()), abs=1e-12)
    assert plain.query("nodes != 24").communities_mean.tolist() == [4, 5, 5, 6, 10]  # 8 tie.
    for row in table.itertuples():
        n = row.nodes // 3
        q_truth = 3 / 4 - row.resolution / n
        assert (row.q_reference == pytest.approx(q_truth)) == (n <= 8 * row.resolution)


def test_classroom8_recovers_from_every_order():
    rates = summary("classroom8").set_index("algorithm").hit_rate
    assert rates["louvain_ordered[levels=1]"] * 40_320 == pytest.approx(12_768)
    assert rates["louvain_ordered"] == 1


def test_football_accuracy_rises_and_falls_with_the_vectors():
    sweep = settings("spectral")["algorithms"][1] | {"vectors": [1, 3, 11, 24]}
    table = summary("spectral", algorithms=[sweep], seeds=3).set_index(["graph", "algorithm"])
    accuracy = table.accuracy_mean["football"]
    one, some, best, many = (accuracy[f"spectral_pca[vectors={d}]"] for d in (1, 3, 11, 24))
    assert one < some < best > many
    assert [one, some, many] == pytest.approx([0.29, 0.74, 0.70], abs=0.04) and best > 0.85
    assert table.communities_mean["dolphins", "spectral_pca[vectors=3]"] == 3


def test_classics_are_measured_against_proven_optima():
    table = summary("classics", seeds=1, orders=1)
    assert table.proven.all() and (table.trials == 1).all()
    optima = table.groupby("graph").q_reference.first().round(4)
    # Aloise et al. (2010)
    published = {"dolphins": 0.5285, "lesmis": 0.5600, "polbooks": 0.5272, "football": 0.6046}
    assert optima[list(published)].to_dict() == published
    assert (table.q_best <= table.q_reference + 1e-12).all()
    floor, rest = (table[(table.algorithm == "random") == it] for it in (True, False))
    assert floor.q_best.max() < 0.15 and floor.hits.sum() == 0
    gaps = rest.groupby("algorithm").gap_mean.mean()
    assert gaps["leiden"] < 0.01 and gaps.max() < floor.gap_mean.mean() / 2
    karate = table.query("graph == 'karate'").set_index("algorithm")
    assert karate.hits[["leiden", "fiedler"]].tolist() == [1, 0]
    assert karate.accuracy_mean["fiedler"] == pytest.approx(33 / 34)


@pytest.mark.skipif(bool(lfr.unavailable), reason="needs networkit")
def test_lfr_groups_fade_as_mixing_grows():
    [family] = settings("lfr")["graphs"]
    ends = family | {"mu": [family["mu"][0], family["mu"][-1]], "seed": 0}
    table = summary("lfr", graphs=[ends], seeds=2, orders=1)
    clear, faint = table.query("algorithm == 'louvain'").itertuples()
    assert (clear.accuracy_mean, clear.instability) == (1, 0)
    assert faint.accuracy_mean < 0.2 and faint.instability == 1
    steady = table.query("algorithm == 'infomap'").iloc[-1]
    assert (steady.communities_mean, steady.instability, steady.ami_mean) == (1, 0, 0)


def test_the_map_equation_sees_past_the_resolution_limit():
    karate, *_, cliques = settings("objectives")["graphs"]
    quick = {"algorithms": ["leiden", "infomap"], "seeds": 2, "orders": 2}
    overview = results("objectives", graphs=[karate, cliques], **quick).overview
    assert overview.objective.tolist() == 2 * settings("objectives")["objective"]
    assert overview.proven.tolist() == 2 * [True, True, False, False]
    assert overview.communities.tolist()[:7] == [4, 6, 3, 1, 15, 15, 30]
    assert overview.ami_reference[6] == 1


def test_signed_groups_survive_a_few_wrong_signs():
    [family] = settings("signed")["graphs"]
    ends = family | {"noise": [0.1, 0.3], "seed": 1}
    overview = results("signed", graphs=[ends], seeds=2, orders=1).overview
    assert overview.proven.all()
    assert (overview.q_truth == overview.q_reference).tolist() == [True, True, False, False]
    assert overview.ami_reference[:2].tolist() == [1, 1] and overview.ami_reference[2:].max() < 0.5


def test_the_southern_women_have_their_published_optimum():
    overview = results("two_mode", seeds=2, orders=2).overview
    assert overview.proven.all() and overview.communities.tolist() == [4, 3]
    assert round(overview.q_reference[0], 6) == 0.345537
