"""Seeded damage to certificates of every kind, held against a claim that is only just false.

The checker must refuse each with its own error. Checksums are renewed, to let the damage in.
"""

import base64
import json
import random
import zlib
from pathlib import Path

import numpy as np
import pytest
from optimum.hard_graphs import random_class
from optimum.problems import KINDS, partitions, problem, verify
from optimum.test_checker import build, parse
from optimum.test_large_bound import METHODS, solved

from benchbench import CertificateError, Graph
from benchbench_plugins.objectives.cpm import cpm
from benchbench_plugins.objectives.map_equation import map_equation
from benchbench_plugins.objectives.modularity import modularity
from benchbench_plugins.optimum.exact import exact

pytestmark = pytest.mark.filterwarnings("error")
TRIES = 25
EXTREMES = [
    np.array(value).astype(kind).tobytes()
    for kind, values in {
        "<i2": [-1000, -1, 0, 1, 1000],
        "<i4": [-(2**31), -1, 0, 1, 2, 2**31 - 1],
        "<f4": [-1, 1e-44, 3e38, np.nan],
        "<f8": [-1, 0, 5e-324, 1e8, 1e308, np.inf],
    }.items()
    for value in values
]


def garbled(certificate, rng):
    """With bytes changed, cut, copied or added."""
    line, _, rest = certificate.partition(b"\n")
    packed = b"large" in line
    body = bytearray(zlib.decompress(rest) if packed else rest[4:])
    for _ in range(rng.randint(1, 2)):
        at, to = (rng.randint(0, min(len(body), rng.choice([32, 10**6]))) for _ in range(2))
        new = rng.choice([rng.randbytes(1), rng.choice(EXTREMES), body[to : to + 8]])
        at -= at % rng.choice([1, 4])
        body[at : at + rng.choice([len(new)] * 6 + [0, len(body)])] = new
    rest = zlib.compress(body) if packed else zlib.crc32(body).to_bytes(4, "little") + body
    return line + b"\n" + bytes(rest)


def forged(certificate, rng):
    """Well formed, with an array changed, or a record dropped or copied."""
    records = parse(certificate)
    record, other = rng.choice(records), rng.choice(records)
    name = rng.choice(list(record))
    array = record[name]
    if rng.random() < 0.2:
        at, copies = rng.randrange(1, len(records)), rng.choice([[], [other], [record, other]])
        records[at : at + 1] = copies
        records[0]["counts"][0] = int(records[0]["counts"][0]) + len(copies) - 1
    elif rng.random() < 0.3 or not len(array):
        record[name] = rng.choice([array[:0], array[::-1], array * 2, other.get(name, array)])
    else:
        at = rng.randrange(len(array))
        array[at : at + 1] += np.array(rng.choice([-1, 1, rng.getrandbits(62)])).astype(array.dtype)
    return build(records)


def assert_no_false_claim(posed, certificate, changes, **claim):
    rng = random.Random(len(certificate))
    for _ in range(TRIES):
        with pytest.raises(CertificateError):
            verify(posed, certificate=rng.choice(changes)(certificate, rng), **claim)


def false_claims(posed):
    """That the second best partition is the best, and that it bounds all the others."""
    rows = partitions(posed.graph.n_nodes)
    merits = posed.merits(rows)
    worse = merits < merits.max() - 1e-6 * (posed.magnitude + abs(merits.max()))
    if not worse.any():
        return []
    labels = rows[worse][merits[worse].argmax()]
    return [{"labels": labels}, {"labels": labels, "bound": posed.score(labels)}]


def changes_for(certificate):
    return [garbled, forged, forged] if parse(certificate) else [garbled]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("bound", ["splits", "always_semidefinite"])
def test_proofs_and_stopped_solves(request, kind, bound, no_local_search, ticking):
    request.getfixturevalue(bound)
    for seed in range(2):
        posed = problem(kind, seed)
        for claim, limit in zip(false_claims(posed), [np.inf, 40], strict=False):
            certificate = exact(posed.graph, objective=posed, time_limit=limit).certificate
            assert_no_false_claim(posed, certificate, changes_for(certificate), **claim)


def test_proofs_with_symmetries(splits, always_semidefinite, no_local_search):
    nodes = np.arange(14)
    posed = cpm.on(Graph.from_edges(7, nodes % 7, (nodes + 1 + nodes // 7) % 7), resolution=0.6)
    certificate = exact(posed.graph, objective=posed).certificate
    assert any("symmetry" in record for record in parse(certificate))
    for claim in false_claims(posed):
        assert_no_false_claim(posed, certificate, [garbled, forged, forged], **claim)


def test_proofs_with_shrinkings(always_shrinking):
    posed = modularity.on(random_class(0, pupils=20))
    result = exact(posed.graph)
    assert any("pairs" in record for record in parse(result.certificate))
    claim = {"labels": result.labels, "bound": result.upper_bound - 1e-8}
    assert_no_false_claim(posed, result.certificate, [garbled, forged, forged], **claim)


@pytest.mark.parametrize("case", json.loads(Path(__file__).with_name("format_1.json").read_text()))
def test_format_1(case):
    posed = modularity.on(Graph.from_edges(*case["graph"]), resolution=case["resolution"])
    labels = np.array(case["labels"])
    just_below = posed.score(labels) - 1e-8
    certificate = base64.b64decode(case["certificate"])
    assert_no_false_claim(posed, certificate, [garbled], labels=labels, bound=just_below)


@pytest.mark.parametrize(
    "case",
    json.loads(Path(__file__).with_name("later_formats.json").read_text()),
    ids=lambda case: case["holds"],
)
def test_a_kept_certificate_of_each_later_format_proves_what_it_did_and_no_more(case):
    plugin = {"modularity": modularity, "cpm": cpm}[case["objective"]]
    posed = plugin.on(Graph.from_edges(*case["graph"]), resolution=case["resolution"])
    labels, certificate = np.array(case["labels"]), base64.b64decode(case["certificate"])
    verify(posed, labels, certificate, bound=case["bound"])
    with pytest.raises(CertificateError):
        verify(posed, labels, certificate, bound=(case["bound"] or posed.score(labels)) - 1e-3)


def test_enumeration():
    posed = map_equation.on(Graph.from_edges(6, range(5), range(1, 6)))
    certificate = exact(posed.graph, objective=posed).certificate
    for claim in false_claims(posed):
        assert_no_false_claim(posed, certificate, [garbled], **claim)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("method", METHODS)
def test_large_bounds(kind, method):
    posed = problem(kind, 0)
    certificate = solved(method, posed, 2)[1]
    assert_no_false_claim(posed, certificate, [garbled], **false_claims(posed)[1])


@pytest.mark.parametrize("certificate", [None, "text", 7, b"", b"benchbench large bound "])
@pytest.mark.parametrize("bound", [None, 1.0, np.nan])
def test_what_is_no_certificate(certificate, bound):
    posed = modularity.on(Graph.from_edges(3, [0, 1], [1, 2]))
    with pytest.raises(CertificateError):
        verify(posed, np.zeros(3, int), certificate, bound=bound)
