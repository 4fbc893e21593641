"""What the runner itself costs: per trial, across workers, and as runs grow.

The cost per trial is the difference between whole commands of 20,000 and 220,000 trials of a plugin
that does nothing, on one core, so it includes storing, scoring and writing trials.csv.
"""

import tempfile
from pathlib import Path

from benchmarks._processes import bench
from benchmarks.large_runs import lfr_file
from benchmarks.measure import Row

IDLE = """
from benchbench import algorithm

@algorithm
def idle(graph, seed):
    return [0] * graph.n_nodes
"""


def measure():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "idle.py").write_text(IDLE)

        def run(graph, algorithm, seeds, orders, *more, **options):
            counts = (f"--algorithm={algorithm}", f"--seeds={seeds}", f"--orders={orders}")
            plain = ("--no-optimum", "--significance=0", "--plugin=idle.py", "--fresh")
            return bench("run", graph, *counts, *plain, *more, folder=folder, **options)

        for seeds in (10, 1):
            few, many = (
                run("karate", "idle", seeds, trials // seeds, one_core=True).seconds
                for trials in (20_000, 220_000)
            )
            case = f"Added to a Python plugin's trial, {seeds} to each order"
            yield Row(case, (many - few) / 200_000, note="aim: under 100 µs")

        one, two = (
            run("karate", "louvain_networkx", 10, 2500, f"--workers={count}") for count in (1, 2)
        )
        yield Row("25,000 networkx trials, two workers", two.seconds, "one", one.seconds, 1.7)

        for orders in (1_000, 10_000):
            timed = run("karate", "louvain", 1000, orders)
            yield Row(f"{orders * 1000:,} Louvain trials", timed.seconds, note=timed.memory)

        timed = run(lfr_file(folder, 1), "louvain", 10, 10)
        note = f"{timed.memory}; aim: under 2 GB"
        yield Row("100 Louvain trials on a million edges", timed.seconds, note=note)
