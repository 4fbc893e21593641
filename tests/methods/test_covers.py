"""The metrics for overlapping truth against independent libraries."""

import numpy as np
import pytest
from clusim.clustering import Clustering
from clusim.sim import omega_index

import benchbench
from benchbench_plugins.metrics import covers
from benchbench_plugins.metrics.covers import omega, overlapping_nmi
from support import QUICK


def drawn(seed):
    """Partitions and a cover, often with one huge group, which can match a group it avoids."""
    rng = np.random.default_rng(seed)
    n, true, most = rng.integers(6, 60), rng.integers(3, 7), rng.integers(1, 4)
    shares = rng.dirichlet(np.full(true, rng.choice([0.3, 3]))) + 1e-6
    cover = np.full((n, most), -1)
    for row in cover:
        count = 1 if rng.random() < 0.7 else rng.integers(1, most + 1)
        row[:count] = rng.choice(true, count, False, shares / shares.sum())
    noisy = [np.where(rng.random(n) < p, rng.integers(0, 12, n), cover[:, 0]) for p in (0, 0.2, 1)]
    return benchbench.canonical(np.array([*noisy, np.arange(n), np.arange(n) < 2])), cover


def as_lists(cover):
    return [[int(group) for group in row if group >= 0] for row in cover]


def as_sets(cover):
    return [set(np.nonzero(cover == group)[0].tolist()) for group in np.unique(cover[cover >= 0])]


@pytest.mark.parametrize("seed", range(25))
def test_omega_is_clusims(seed, monkeypatch):
    monkeypatch.setattr(covers, "_CELLS_AT_ONCE", 200)
    labels, cover = drawn(seed)
    known = Clustering(elm2clu_dict=dict(enumerate(as_lists(cover))))
    theirs = [
        omega_index(Clustering().from_membership_list(row.tolist()), known) for row in labels[1:3]
    ]
    assert omega(labels, cover)[1:3] == pytest.approx(theirs)


def test_overlapping_nmi_is_cdlibs():
    onmi = pytest.importorskip("cdlib.evaluation.internal.onmi").onmi
    for seed in range(100):
        labels, cover = drawn(seed)
        nodes, known = set(range(len(cover))), as_sets(cover)
        theirs = [onmi(as_sets(row), known, nodes, variant="MGH") for row in labels]
        assert overlapping_nmi(labels, cover) == pytest.approx(theirs, abs=1e-9), seed


def test_a_run_scores_overlap_and_rebuilds_it_anonymized(write):
    write("g.csv", "from,to\na,b\nb,c\na,c\nc,d\nd,e\ne,f\nd,f\nf,g\n")
    write("t.csv", "node,group\na,x\nb,x\nc,x;y\nd,y\ne,y\nf,y\n")
    found = benchbench.run("g.csv", truth="t.csv", algorithms="leiden", seeds=2, orders=1, **QUICK)
    assert found.nodes["truth"].tolist()[1:4] == ["x", "x;y", "y"]
    assert [each.name for each in found.truth_measures] == ["omega", "overlapping_nmi"]
    for results in (found, benchbench.rebuild(found.folder, anonymize=True, quiet=True)):
        [row] = results.summary.itertuples()
        # Of 15 pairs, 6 are together in the answer, and those and 3 more in the truth.
        assert row.omega_mean == pytest.approx((12 - 7.2) / (15 - 7.2)) and np.isnan(row.ami_mean)
        assert (
            "2 overlapping true groups (scored on the 6" in results.problems[0].network.describe()
        )
