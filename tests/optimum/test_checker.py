"""Certificates are taken apart and rebuilt here from the manual's description of the format."""

import ast
import base64
import contextlib
import itertools
import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from optimum.hard_graphs import random_class
from optimum.problems import KINDS, partitions, problem, verify

from benchbench import CertificateError, Graph
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.optimum import _checker, _search
from benchbench_plugins.optimum.exact import exact
from support import graph_of

HEADER = b"benchbench exact certificate 3\n"
PART = {"members": "<u4", "merges": "<u4", "ratios": "<f8", "counts": "<u4"}
LEAF = {
    **{"path": "<u2", "bits": "<i2", "sizes": "u1", "nodes": "<u2"},
    **{"numbers": "i1", "duals": "<i8", "factor": "<i4"},
}
COPY, PAIRS = {"symmetry": "<u2"}, {"pairs": "<u2"}
check = exact.check_certificate


def parse(certificate):
    """A list of records, each a dict of arrays: a part's head, its shrinkings, its leaves."""
    records, at, leaves, shrinkings = [], len(HEADER) + 4, 0, 0
    while at < len(certificate):
        record = {}
        for name, kind in (LEAF | COPY if leaves else PART).items():
            copy = "bits" in record and not len(record["bits"])
            if name != "path" and name != "bits" and copy != (name in COPY):
                continue
            count = int.from_bytes(certificate[at : at + 4], "little")
            record[name] = np.frombuffer(certificate, kind, count, at + 4).copy()
            at += 4 + record[name].nbytes
        if not leaves:
            leaves, shrinkings = record["counts"].tolist()
        elif shrinkings:
            record, shrinkings = {"pairs": record.pop("path"), **record}, shrinkings - 1
        else:
            leaves -= 1
        records.append(record)
    return records


def sealed(body):
    return HEADER + zlib.crc32(body).to_bytes(4, "little") + body


def build(records):
    kinds = PART | LEAF | COPY | PAIRS
    arrays = [np.array(v, kinds[name]) for r in records for name, v in r.items()]
    return sealed(b"".join(a.size.to_bytes(4, "little") + a.tobytes() for a in arrays))


def part(members, **arrays):
    return {"members": members, "merges": [], "ratios": [], "counts": [1, 0]} | arrays


def leaf(**arrays):
    return {name: [] for name in LEAF} | {"bits": [10]} | arrays


@pytest.fixture(scope="module")
def solved():
    graph = random_class(2, pupils=24)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_search.Patience, "is_spent", lambda *_: True)
        result = exact(graph, time_limit=np.inf)
    assert len(parse(result.certificate)) > 4
    return graph, result.labels, result.certificate


def test_the_format_is_as_described(solved):
    graph, labels, certificate = solved
    assert build(parse(certificate)) == certificate
    check(graph, 1, labels, certificate)
    check(graph, 1, 100 - labels, certificate)


def test_a_certificate_made_from_the_manual_is_valid():
    # On the path abcd, the triangles at b and at c, each with a dual of 3/64.
    rows = {"sizes": [3, 3], "nodes": [1, 0, 2, 2, 1, 3], "numbers": [-1, 1, 1] * 2}
    certificate = build([part(range(4)), leaf(bits=[6], duals=[3, 3], **rows)])
    check(graph_of("ab bc cd"), 1, [0, 0, 1, 1], certificate)


@pytest.mark.parametrize("case", json.loads(Path(__file__).with_name("format_1.json").read_text()))
def test_certificates_of_format_1_stay_valid(case):
    posed = modularity.on(Graph.from_edges(*case["graph"]), resolution=case["resolution"])
    labels, certificate = np.array(case["labels"]), base64.b64decode(case["certificate"])
    verify(posed, labels, certificate)
    labels[np.bincount(labels)[labels].argmax()] = 99
    with pytest.raises(CertificateError, match="does not rule out"):
        verify(posed, labels, certificate)


def test_format_2_is_format_3_without_a_count_of_shrinkings(solved):
    graph, labels, certificate = solved
    records = parse(certificate)
    records[0]["counts"] = records[0]["counts"][:1]
    older = build(records).replace(b" 3\n", b" 2\n", 1)
    check(graph, 1, labels, older)
    with pytest.raises(CertificateError, match="does not rule out"):
        check(graph, 1, np.r_[99, labels[1:]], older)


@pytest.mark.parametrize(
    ("pairs", "factor", "fault"),
    [
        ([0, 1], [4, -4, 0], None),
        ([0, 1], [2, -2, 0], "does not rule out"),
        ([0, 1], [4, -4, 1], "past its pair"),
        ([1, 0], [4, -4, 0], "wrong nodes"),
        ([0, 3], [4, -4, 0], "wrong nodes"),
        ([0, 1, 1, 2], [0, 4, -4, 4, -4, 0], "wrong nodes"),
        ([0, 1, 0, 2], [4, -4, 0], "wrong size"),
        ([], [4, -4, 0], "wrong size"),
    ],
)
def test_a_shrinking_made_from_the_manual(pairs, factor, fault):
    # With a scale of 32, a row (4, -4, 0) shows that parting a from b costs 16 of the bound's 23.
    posed = cpm.on(graph_of("ab:16 bc:7 ac:-9"), resolution=0)
    shrinking = {"pairs": pairs} | leaf(bits=[5], factor=factor)
    del shrinking["path"]
    certificate = build([part(range(3), counts=[1, 1]), shrinking, leaf()])
    with pytest.raises(CertificateError, match=fault) if fault else contextlib.nullcontext():
        verify(posed, [0, 0, 1], certificate)


def changed(name, change):
    def edit(records):
        records[1][name] = change(records[1][name])

    return edit


def drop_a_branch(records):
    del records[2]
    records[0]["counts"][0] -= 1


def repeat_a_branch(records):
    records[2] = records[1]


def raise_one_dual(records):
    records[1]["duals"][0] += records[1]["duals"].max() * 3


def add_merge(u, v, ratio):
    def edit(records):
        records[0] |= {"merges": [u, v], "ratios": [ratio]}

    return edit


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        (raise_one_dual, "does not rule out|out of range"),
        (changed("duals", lambda duals: duals // 2), "does not rule out"),
        (changed("duals", lambda duals: -duals), "negative"),
        (changed("duals", lambda duals: np.full_like(duals, 2**63 - 1)), "out of range"),
        (changed("duals", lambda duals: duals[1:]), "wrong size"),
        (changed("factor", lambda _: [2**31 - 1] * 48), "out of range"),
        (changed("bits", lambda _: [30_000]), "out of range"),
        (changed("nodes", lambda nodes: nodes + 1), "wrong node"),
        (changed("numbers", lambda numbers: -numbers), "does not rule out"),
        (changed("path", lambda _: [3, 3, 0]), "wrong choice"),
        (changed("path", lambda _: [0, 1, 2]), "wrong choice"),
        (drop_a_branch, "do not cover"),
        (repeat_a_branch, "do not cover"),
        (list.clear, "does not rule out"),
        (list.pop, "cut short"),
        (lambda records: records.extend(records[:]), "part has wrong nodes"),
        (add_merge(0, 1, 1.0), "could lose"),
        (add_merge(0, 1, -1.0), "wrong ratio"),
        (add_merge(0, 1, np.nan), "wrong ratio"),
        (add_merge(0, 0, 0.0), "wrong nodes"),
        (add_merge(0, 99, 0.0), "wrong nodes"),
    ],
)
def test_rejects_an_edited_certificate(solved, edit, fault):
    graph, labels, certificate = solved
    records = parse(certificate)
    edit(records)
    with pytest.raises(CertificateError, match=fault):
        check(graph, 1, labels, build(records))


def test_rejects_what_is_no_certificate(solved):
    graph, labels, certificate = solved
    for wrong, fault in [
        (None, "no certificate"),
        (b"", "not a certificate"),
        (certificate.replace(b" 3\n", b" 4\n", 1), "unknown certificate format"),
        (certificate[:-1] + b"\1", "damaged"),
        (sealed(b"\2\0\0\0" + bytes(8) + b"\xfe\xff\xff\xff"), "cut short"),
    ]:
        with pytest.raises(CertificateError, match=fault):
            check(graph, 1, labels, wrong)


def test_rejects_another_partition_graph_or_resolution(solved):
    graph, labels, certificate = solved
    smaller = Graph.from_edges(graph.n_nodes, graph.sources[5:], graph.targets[5:])
    for wrong in [
        (graph, 1, np.r_[99, labels[1:]]),
        (graph, 1, labels[1:]),
        (graph, 0.8, labels),
        (smaller, 1, labels),
    ]:
        with pytest.raises(CertificateError):
            check(*wrong, certificate)


def test_rejects_a_group_across_components():
    graph = graph_of("ab cd")
    with pytest.raises(CertificateError, match="does not rule out"):
        check(graph, 1, [0, 0, 0, 0], exact(graph).certificate)


@pytest.mark.parametrize("kind", KINDS)
def test_no_forgery_proves_the_second_best_partition(kind):
    """Each trick would work on a checker that took something on trust."""
    for seed in range(25):
        posed, other = problem(kind, seed), problem(KINDS[seed % 5], seed + 1)
        rows, n = partitions(posed.graph.n_nodes), posed.graph.n_nodes
        merits = posed.merits(rows)
        worse = merits < merits.max() - 2 * posed.tolerance(0)
        if not worse.any():
            continue
        labels = rows[worse][merits[worse].argmax()]
        groups = [np.flatnonzero(labels == group) for group in range(labels.max() + 1)]
        merges = [node for group in groups for u in group[1:] for node in (u, group[0])]
        choices = [[i, j, labels[i] == labels[j]] for i, j in itertools.combinations(range(n), 2)]
        honest = parse(exact(posed.graph, objective=posed).certificate)
        for records in [
            [],
            honest,
            honest * 2,
            parse(exact(other.graph, objective=other).certificate),
            [record for group in groups for record in (part(group), leaf())],
            [part(range(n)), leaf()],
            [part(range(n), merges=merges, ratios=[seed % 2] * (len(merges) // 2)), leaf()],
            [part(range(n)), leaf(path=choices)],
            [part(range(n), counts=[0, 0])],
        ]:
            with pytest.raises(CertificateError):
                verify(posed, labels, build(records))


def test_a_symmetry_must_keep_the_gains_and_lead_to_a_later_branch(splits, always_semidefinite):
    ring = Graph.from_edges(11, np.arange(22) % 11, (np.arange(22) + np.repeat([1, 3], 11)) % 11)
    result = exact(ring)
    check(ring, 1, result.labels, result.certificate)
    same = np.arange(11)
    for symmetry, fault in [(same, "later"), (same // 2, "permutation"), (same * 2 % 11, "gain")]:
        records = parse(result.certificate)
        next(record for record in records if "symmetry" in record)["symmetry"] = symmetry
        with pytest.raises(CertificateError, match=fault):
            check(ring, 1, result.labels, build(records))


def test_is_exact_below_the_tolerance():
    graph = graph_of("ab:99999 bc cd de:100000")
    certificate = exact(graph).certificate
    check(graph, 1, [0, 0, 0, 1, 1], certificate)
    with pytest.raises(CertificateError):
        check(graph, 1, [0, 0, 1, 1, 1], certificate)  # Worse by 5e-11.


def test_the_checker_imports_nothing_from_the_solver():
    imports = [
        node
        for path in Path(_checker.__file__).parent.glob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.ImportFrom)
    ]
    assert max(node.level for node in imports) == 1
    ours = {name.name for node in imports if "benchbench" in node.module for name in node.names}
    assert ours == {"CertificateError", "Graph", "Objective", "Terms"}
