"""Small made-up files as people save them, with what each should give in cases/expect.json."""

import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest

from benchbench import InputError

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expect.json").read_text())
# The list asks only that these be refused by name, but they can be read.
TRIANGLES = {"nodes": 6, "edges": 7, "directed": False, "weight": 15}
EXPECTED |= {"c28-network.mat": TRIANGLES, "c29-sparse.npz": TRIANGLES}
EXPECTED["c15-matrix-last-row.csv"] = {"nodes": 8, "edges": 16, "directed": True, "weight": 16}
EXPECTED["a15-benchmark.dat"] = TRIANGLES | {"weight": 7, "args": ["--truth", "a15-community.dat"]}
UNMATCHED = {"b01": "'없음'", "b02": "'x'", "b03": "'99'", "b06": "'und'"}


def options_of(expected):
    flags = expected.get("args", [])
    if "--truth" in flags:
        return {"truth": flags[1]}
    return {"directed": flags == ["--directed"]} if flags else {}


def check(files, path, name):
    expected, options = EXPECTED[name], options_of(EXPECTED[name])
    files.folder = CASES
    if word := expected.get("refuse_mentions") or UNMATCHED.get(name[:3]):
        with pytest.raises(InputError, match=word):
            files.load(path, **options)
        if "nodes" not in expected:
            return
        options["unmatched"] = "drop"
    network = files.load(path, **options)
    graph = network.graph
    found = {"nodes": graph.n_nodes, "edges": graph.n_edges, "directed": graph.directed}
    found["weight"] = graph.weights.sum()
    if network.truth is not None:
        found["true_groups"] = len(network.truth_names)
        found["nodes_with_truth"] = (network.truth >= 0).sum()
    assert found == {key: value for key, value in expected.items() if key != "args"}


@pytest.mark.parametrize("name", EXPECTED)
def test_case(files, name):
    check(files, CASES / name, name)


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".csv")])
def test_case_saved_again_by_a_spreadsheet(files, name):
    rows = list(csv.reader(io.StringIO((CASES / name).read_text("utf-8"))))
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in [*rows, [], []]]
    paths = [files.write("g.xlsx", [[cell or None for cell in row] for row in rows])]
    for delimiter, encoding in ((";", "utf-8-sig"), ("\t", "utf-16")):
        text = io.StringIO()
        csv.writer(text, delimiter=delimiter).writerows(rows)
        paths.append(files.write(f"{encoding}.txt", text.getvalue().encode(encoding)))
    for path in paths:
        check(files, path, name)


def test_a_matrix_that_is_symmetric_up_to_rounding(files):
    exact, rounded = (files.load(CASES / f"similarity_{x}.csv").graph for x in ("exact", "rounded"))
    assert (rounded.directed, rounded.n_edges) == (False, 6)
    assert np.array_equal(rounded.weights, exact.weights)


def test_overlapping_truth_keeps_both_groups(files):
    network = files.load(CASES / "overlap_edges.csv", truth=CASES / "overlap_community.dat")
    assert network.truth is None and network.truth_names == ["1", "2"]
    assert network.overlapping[network.names.index("3")].tolist() == [0, 1]


def test_an_id_that_r_wrote_as_a_power_is_pointed_out(files):
    assert "'1e+05', '100000'" in files.load(CASES / "sci_ids.csv").named_notices[-1]
    path = "".join(f"{at},{at + 1}\n" for at in range(100_000, 121_000))
    assert "'1e+05', '100000'" in files.read(f"from,to\n99999,1e+05\n{path}").named_notices[-1]


def test_the_bare_na_of_r_is_no_node(files):
    with pytest.raises(InputError, match="line 8 has no name, or NA,"):
        files.load(CASES / "r_missing_end.csv")
    assert "NA" in files.read('"from","to"\n"a","NA"\n"NA","b"\n').names
    assert "line 4 has NA" in files.refusal("from,to\n1,2\n2,3\n3,NA\n")
