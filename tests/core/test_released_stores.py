"""Results stored in any released format open whole, and their proofs verify."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import benchbench

STORES = Path(__file__).parent / "stores"


def test_failures_and_names_of_format_1_are_kept(bench):
    shutil.copytree(STORES / "format-1", "out")
    assert bench("verify", "out").out.startswith("verified")
    results = benchbench.rebuild("out")
    columns = ["algorithm", "trials", "failed", "hits", "distinct_partitions"]
    assert results.summary[columns].values.tolist() == [
        ["louvain_ordered[levels=1]", 2, 0, 1, 2],
        ["fails_on_seed_1", 4, 2, 0, 1],
    ]
    assert results.summary.q_reference[0] == 190 / 576
    assert results.nodes.node.tolist() == [f"S{number}" for number in range(1, 9)]


@pytest.mark.parametrize("sample", sorted(STORES.glob("*-sweep")), ids=lambda path: path.name)
def test_a_stored_sweep_gives_the_tables_that_it_gave_then(workdir, sample):
    shutil.copytree(sample, "out")
    verdicts = benchbench.verify("out")
    assert [verdict.outcome for verdict in verdicts] == ["verified"] * 6
    assert Path("out/store.sqlite").read_bytes() == (sample / "store.sqlite").read_bytes()
    results = benchbench.rebuild("out")
    for table, columns in {
        "overview": ["graph", "resolution", "q_reference", "partition", "p_value", "q_searched"],
        "summary": ["algorithm", "trials", "hits", "q_mean", "instability", "seconds_mean"],
    }.items():
        then, now = (pd.read_csv(f"{folder}/{table}.csv")[columns] for folder in (sample, "out"))
        pd.testing.assert_frame_equal(then, now)
    assert {"cliques", "resolution"} <= set(results.sweeps.parameter)
    assert benchbench.verify("out") == verdicts
