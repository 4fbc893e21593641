"""The analysis and the reports, from scored partitions to the text of every file but the page.

Each case is run once through `benchbench.run`. Its stored partitions are then analysed afresh.
Nothing is written to disk while timing.
"""

import tempfile
import time
from dataclasses import replace

import benchbench
from benchbench import ProblemResults
from benchbench.variants.rewiring import rewired
from benchbench_plugins.reports import leaderboards, tables
from benchbench_plugins.reports.terminal import terminal
from benchmarks.measure import Row, best_time
from support import ROOT

FILES = (tables.summary, tables.trials, tables.nodes, leaderboards.latex, leaderboards.markdown)
MILLION_EDGES = {"dataset": "planted_partition", "groups": 1000, "size": 125, "mu": 0.6}


def size_of(pieces):
    return sum(map(len, pieces))


def analyse_and_report(run):
    problems = [ProblemResults(each.scored, each.measures, each.asked) for each in run.problems]
    results = replace(run, problems=problems)
    contents = [*(report(results) for report in FILES), *tables.details(results).values()]
    return len(terminal(results)) + sum(map(size_of, contents))


def karate_config(folder):
    began = time.perf_counter()
    run = benchbench.run(ROOT / "configs" / "karate.yaml", output=folder, quiet=True)
    whole = time.perf_counter() - began
    ours, _ = best_time(lambda: analyse_and_report(run))
    trials = (run.summary["seconds_mean"] * run.summary["trials"]).sum()
    note = f"the whole run took {whole:.1f} s"
    yield Row("Analysis and reports, karate config", ours, "its trials", trials, 1, note)


def million_trials(folder):
    keys = {"algorithms": ["louvain"], "seeds": 1000, "orders": 1000}
    run = benchbench.run("karate", output=folder, quiet=True, **keys)
    ours, size = best_time(lambda: size_of(tables.trials(run)))
    tenth = run.trials.iloc[:100_000]
    theirs = 10 * best_time(lambda: tenth.to_csv(index=False), 1)[0]
    note = f"{size / 1e6:.0f} MB; the peer's time is ten times that of a tenth"
    yield Row("trials.csv, a million trials", ours, "pandas to_csv", theirs, 2, note)
    yield Row(
        "Analysis and reports, a million trials", best_time(lambda: analyse_and_report(run))[0]
    )


def million_edges(folder):
    keys = {"algorithms": ["louvain", "louvain_ordered"], "seeds": 3, "orders": 3, "optimum": False}
    run = benchbench.run(graphs=[MILLION_EDGES], output=folder, quiet=True, **keys)
    ours, _ = best_time(lambda: analyse_and_report(run), 1)
    note = f"{run.overview['edges'][0]:,} edges, 12 partitions"
    yield Row("Analysis and reports, a million edges", ours, note=note)


def rewiring(folder):
    keys = {"algorithms": ["louvain"], "seeds": 1, "orders": 1, "optimum": False}
    graph = benchbench.run("football", output=folder, quiet=True, **keys).problems[0].network.graph
    ours, _ = best_time(lambda: [rewired(graph, draw) for draw in range(199)])
    theirs, _ = best_time(
        lambda: [graph.igraph.copy().rewire(10 * graph.n_edges) for _ in range(199)], 1
    )
    yield Row(
        "199 rewirings of football", ours, "igraph rewire", theirs, 2, "equally many attempts"
    )


def measure():
    for case in (karate_config, million_trials, million_edges, rewiring):
        with tempfile.TemporaryDirectory() as folder:
            yield from case(folder)
