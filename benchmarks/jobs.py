"""Whole jobs against the scripts a user would write, start-up and all outputs included.

Kernels are compiled beforehand and nothing is reused. Ours is the best of three runs. The scripts
use one core, so each job is timed on one core, and the dolphins job also as a user would run it.
"""

import tempfile

from benchmarks._processes import bench, python, quickest
from benchmarks.measure import Row
from support import SHARED

PLAIN_LOOP = """
import random, igraph
graph, order, scores = igraph.Graph.Famous("Zachary"), list(range(34)), []
for trial in range(1_000_000):
    random.shuffle(order)
    shuffled = graph.permute_vertices(order)
    scores.append(shuffled.modularity(shuffled.community_multilevel().membership))
"""

CAREFUL_SCRIPT = """
import csv, random, sys, igraph
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
edges = [tuple(map(int, line.split())) for line in open(sys.argv[1]) if line[0] != "#"]
truth = [row["group"] for row in csv.DictReader(open(sys.argv[2]))]
graph = igraph.Graph(edges)
optimum = graph.community_optimal_modularity().modularity
with open("trials.csv", "w", newline="") as file:
    rows = csv.writer(file)
    for order in range(1000):
        place = random.Random(order).sample(range(graph.vcount()), graph.vcount())
        shuffled = igraph.Graph(sorted(sorted((place[a], place[b])) for a, b in edges))
        for seed in range(10):
            random.seed(seed)
            found = shuffled.community_multilevel().membership
            labels = [found[at] for at in place]
            q = graph.modularity(labels)
            scores = normalized_mutual_info_score(truth, labels), adjusted_rand_score(truth, labels)
            rows.writerow([seed, order, q, optimum - q, *scores])
"""


def measure():
    with tempfile.TemporaryDirectory() as folder:
        bench("run", "karate", folder=folder)
        yield from _million_trials(folder)
        if SHARED.is_dir():
            yield from _dolphins(folder)
        else:
            print("Skipped dolphins: ../shared/data is absent.")


def _louvain(folder, *arguments, **options):
    command = ("run", *arguments, "--algorithm=louvain", "--fresh")
    return quickest(lambda: bench(*command, folder=folder, **options))


def _million_trials(folder):
    ours = _louvain(folder, "karate", "--seeds=1000", "--orders=1000", one_core=True)
    theirs = python("-c", PLAIN_LOOP, folder=folder, one_core=True)
    case = "1,000,000 Louvain trials on karate, one core"
    yield Row(case, ours.seconds, "igraph loop", theirs.seconds, 12, ours.memory)


def _dolphins(folder):
    edges, truth = (SHARED / "graphs" / f"dolphins.{kind}" for kind in ("edges", "truth.csv"))
    theirs = python("-c", CAREFUL_SCRIPT, edges, truth, folder=folder, one_core=True)
    for cores, one_core in (("one core", True), ("all cores", False)):
        arguments = (edges, "--truth", truth, "--seeds=10", "--orders=1000")
        ours = _louvain(folder, *arguments, one_core=one_core)
        case = f"Dolphins: the proof and 10,000 scored trials, {cores}"
        yield Row(case, ours.seconds, "igraph and scikit-learn", theirs.seconds, 10)
