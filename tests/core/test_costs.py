"""What a run records of an algorithm's cost, and how budgets reach it."""

import sys

import numpy as np
import pytest

import benchbench
from support import QUICK


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a peak")
def test_each_algorithm_of_one_worker_is_charged_its_own_memory(write):
    write(
        "plugins/sizes.py",
        """
        import numpy as np
        from benchbench import algorithm

        @algorithm
        def holds(graph, megabytes=0):
            import pandas  # Loading a library is no cost of the method.
            return np.ones(megabytes * 10**6 + graph.n_nodes, np.uint8)[: graph.n_nodes]
        """,
    )
    keys = {"algorithms": ["holds[megabytes=[0,200,20,1]]"], "orders": 2, "workers": 1}
    series = benchbench.run("barbell", **QUICK | keys).problems[0].scored.series
    assert [each.peak_bytes / 1e6 for each in series] == pytest.approx([0, 200, 20, 1], abs=4)


def test_a_time_limit_gets_each_budget_and_the_focus_is_the_users_own(workdir):
    @benchbench.algorithm
    def restarted(graph, seed, time_limit=60):
        labels = benchbench.built_in("louvain")(graph, seed)
        return labels if time_limit > 1 else np.zeros_like(labels)

    keys = {"algorithms": ["random", restarted], "budget": [0.5, 2], "seeds": 1, "orders": 1}
    results = benchbench.run("barbell", **QUICK | keys)
    series = results.problems[0].scored.series
    assert [(each.label, each.budget) for each in series] == [
        ("random", None),
        ("restarted[time_limit=0.5]", 0.5),
        ("restarted[time_limit=2]", 2),
    ]
    assert results.summary.hits.tolist()[1:] == [0, 1]
    assert results.manifest["config"]["focus"] == "restarted"
    with pytest.raises(benchbench.InputError, match="did you mean 'random'"):
        benchbench.run("barbell", focus="randm", **QUICK | keys)
