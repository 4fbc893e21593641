"""Matrices, typed into a sheet or computed."""

import re

import numpy as np
import pandas as pd
import pytest
import scipy.io
from scipy import sparse

from benchbench import InputError

NAMES = ["Al", "Bo", "Cy", "Di", "Ed"]
ARCS = "Al>Bo Al>Cy Bo>Al Bo>Ed Di>Al Di>Cy Di>Ed Ed>Di"


def sheet(yes="1", no="0", own=None, start="{}", top=None, end="", cy=None):
    """Cy chose nobody, and `cy` is that row's text. `start` and `end` are formats for each row."""
    lines = [top or f",{','.join(NAMES)}"]
    for at, name in enumerate(NAMES):
        cells = [yes if f"{name}>{other}" in ARCS else no for other in NAMES]
        cells[at] = no if own is None else own
        row = f"{start.format(name, n=at + 1)},{','.join(cells)}{end.format(cells.count(yes))}"
        lines.append(row if cy is None or name != "Cy" else cy)
    return "".join(f"{line}\n" for line in lines)


READ = {
    **{
        f"{yes} or {no!r}": sheet(yes, no)
        for yes, no in zip(
            ["✔️", "X", "●", "o", "ja", "Yes", "TRUE", "x", "1"],
            ["", "", "", "", "", "No", "FALSE", "-", "."],
            strict=True,
        )
    },
    "crossed diagonal": sheet("✓", "", own="X"),
    "shaded diagonal": sheet(own="///"),
    "absent in one cell": sheet(cy="Cy,absent"),
    "absent in each cell": sheet(cy="Cy" + ",krank" * 5),
    "absent among ticks": sheet("x", "", cy="Cy,away,,,,"),
    "blank row": sheet(cy="Cy,,,,,"),
    "unknown row": sheet(cy="Cy" + ",?" * 5),
    "no row": sheet(cy=""),
    "totals below": sheet() + "Chosen,2,1,2,1,2\n",
    "totals of ticks": sheet("x", "") + "Chosen,2,1,2,1,2\n",
    "totals beside": sheet(top=",Al,Bo,Cy,Di,Ed,Gave", end=",{}"),
    "totals both ways": sheet(top=",Al,Bo,Cy,Di,Ed,Sum", end=",{}") + "Sum,2,1,2,1,2,8\n",
    "totals with a slip": sheet(top=",Al,Bo,Cy,Di,Ed,Sum", end=",{}") + "Sum,2,1,3,1,2,8\n",
    "footnote": sheet() + "\n1 = chosen\n",
    "sections": sheet().replace("\nAl", "\nBoys\nAl").replace("\nDi", "\nGirls\nDi"),
    "attributes": sheet(start="{},f,1{n}", top="Name,Sex,Age,Al,Bo,Cy,Di,Ed"),
    "numbered rows": sheet(start="{n},{}", top="No,Name,Al,Bo,Cy,Di,Ed"),
    "numbered columns": sheet("x", "", start="{n},{}", top=",,1,2,3,4,5"),
    "only numbered columns": sheet(top="Name,1,2,3,4,5"),
    "columns from R": sheet(top=",V1,V2,V3,V4,V5"),
    "numbered columns and no corner": sheet(top="V1,V2,V3,V4,V5"),
    "title": "Class:,5b\n\n" + sheet(),
    "heading above": ",Chosen,,,Also chosen,\n" + sheet(),
    "two headings above": "Class,Chosen,,,,\n" + sheet(),
    "a form's grid": sheet(
        "Yes",
        "",
        start="2026-09-0{n},{}",
        top="When,Who," + ",".join(f"Friends [{name}]" for name in NAMES),
    ),
}


@pytest.mark.parametrize("how", READ)
def test_layouts(files, how):
    network = files.read(READ[how])
    assert (files.spelt(network), sorted(network.names)) == (ARCS, NAMES)


def test_totals_beside_numbered_columns(files):
    text = sheet(top="Name,1,2,3,4,5,Sum", end=",{}") + "Sum,2,1,2,1,2,8\n"
    assert "set `format`" in files.refusal(text)
    assert files.spelt(files.read(text, format="matrix")) == ARCS


def test_other_columns_are_attributes(files):
    assert files.read(READ["attributes"], truth="age").truth.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (sheet("+", "").replace("Ed,,", "Ed,-,"), "both '\\+' and '-'"),
        (sheet("✓", "✗"), "both '.' and '.'"),
        (sheet("ja", "nein"), "both 'nein' and 'ja'"),
        (sheet(cy="Cy" + ",x" * 5), "both 'x' and numbers"),
        (sheet("1", "", cy="Cy" + ",A" * 5), "both 'a' and numbers"),
        (sheet() + sheet(), "one matrix to a file"),
        (sheet().replace("Di,1", "Di,NA"), "line 5 .* missing"),
        (sheet() + "Flo,1,0,0,0,0\n", "line 7 is for 'Flo'"),
        (sheet()[: sheet().index("\nEd")], "'Ed' .a column with no row"),
        (sheet(top="Who," + ",".join(f"{q} [{n}]" for q in "AB" for n in NAMES)), "both for 'Al'"),
    ],
)
def test_refusals(files, text, words):
    assert re.search(words, files.refusal(text))


@pytest.mark.parametrize(
    ("text", "words", "total"),
    [
        (sheet(cy="Cy" + ",8" * 5), "line 4: 8 is unlike", 48),
        (sheet(cy="Cy,-1,-1,0,-1,-1"), "line 4: -1 is unlike", 4),
        (sheet().replace("Di,1", "Di,99"), "line 5: 99 is unlike", 106),
        (sheet(own="-9"), "line 2: -9 is unlike", -37),
        (sheet("1", "2", own=""), "every entry is 1 or 2", 32),
    ],
)
def test_numbers_that_may_be_codes_are_weights_only_if_asked(files, text, words, total):
    assert words in files.refusal(text)
    assert files.read(text, weight=True).graph.weights.sum() == total


def test_a_row_of_equal_weights_that_others_use_too_is_no_code(files):
    text = sheet(cy="Cy,3,3,0,3,3").replace("Di,1", "Di,3")
    assert files.read(text).graph.weights.sum() == 22


def test_one_half_of_zeros_may_or_may_not_be_arcs(files):
    text = pd.DataFrame(np.triu(np.full((5, 5), 0.5), 1) + np.eye(5), NAMES, NAMES).to_csv()
    assert "set `directed`" in files.refusal(text)
    for directed in (False, True):
        graph = files.read(text, directed=directed).graph
        assert (graph.directed, graph.weights.tolist()) == (directed, [0.5] * 10)


@pytest.mark.parametrize("saved", [{}, {"float_format": "%.3f"}, {"sep": ";", "decimal": ","}])
@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_correlations_are_undirected_signed_and_without_loops(files, saved, kind):
    values = np.corrcoef(np.random.default_rng(1).normal(size=(30, 40)), dtype=kind)
    assert not np.array_equal(values, values.T)
    names = [f"r{at}" for at in range(30)]
    frame = pd.DataFrame(values, names, names)
    for network in (files.read(frame.to_csv(**saved)), files.load(frame), files.load(values)):
        graph = network.graph
        assert not graph.directed
        assert graph.csr.toarray() == pytest.approx(values - np.eye(30), abs=1e-3)
        assert "weight -" in network.negative_edge


@pytest.mark.parametrize(
    ("upper", "lower", "directed"),
    [(0.123, 0.124, False), (0.123, 0.126, True), (0.5, 0.4, True), (10**7, 10**7 + 1, True)],
)
def test_only_rounding_is_forgiven(files, upper, lower, directed):
    assert (
        files.load(np.array([[0, upper, 1], [lower, 0, 1], [1, 1, 0]])).graph.directed == directed
    )


@pytest.mark.parametrize(
    ("diagonal", "loops"), [([1, 1, 1], 0), ([9, 9, 9], 0), ([2, 2, 2], 3), ([1, 1, 0], 2)]
)
def test_only_a_similarity_matrix_loses_its_diagonal(files, diagonal, loops):
    graph = files.load(np.diag(diagonal) + np.array([[0, 3, 1], [3, 0, 0], [1, 0, 0]])).graph
    assert (graph.sources == graph.targets).sum() == loops


def saved_as(files, form, matrix):
    """The matrix in a format other than a table, or in memory."""
    entries, size = "\n".join(" ".join(map(str, row)) for row in matrix.tolist()), len(matrix)
    if form == "dl":
        return files.write("g.dl", f"dl n={size}\ndata:\n{entries}")
    if form == "net":
        return files.write("g.net", f"*Vertices {size}\n*Matrix\n{entries}")
    if form == "mtx":
        scipy.io.mmwrite(files.folder / "g.mtx", sparse.coo_array(matrix))
    elif form == "npy":
        np.save(files.folder / "g.npy", matrix)
    else:
        return {"array": np.array, "sparse": sparse.csr_array, "frame": pd.DataFrame}[form](matrix)
    return files.folder / f"g.{form}"


@pytest.mark.parametrize("form", ["dl", "net", "mtx", "npy", "array", "sparse", "frame"])
@pytest.mark.parametrize(
    ("where", "code"),
    [
        (np.s_[2], 7),
        ((3, 0), 99),
        (([0, 3], [3, 0]), -999),
        ((1, 2), 1e38),
        ((1, [2, 3]), [98, 99]),
    ],
)
def test_codes_are_refused_in_every_form_of_a_matrix(files, form, where, code):
    matrix = np.array([[float(f"{a}>{b}" in ARCS) for b in NAMES] for a in NAMES])
    matrix[where] = code
    with pytest.raises(InputError, match="may stand for a missing answer"):
        files.load(given := saved_as(files, form, matrix))
    assert files.load(given, weight=True).graph.csr.toarray().tolist() == matrix.tolist()


def test_a_row_of_written_zeros_is_no_code(files):
    entries = "".join(f"1 {at} 0\n" for at in (2, 3, 4))
    text = f"%%MatrixMarket matrix coordinate real general\n4 4 4\n{entries}2 3 9\n"
    assert files.spelt(files.read(text, "g.mtx")) == "2>3:9"


def test_a_heavy_edge_is_no_code(files):
    matrix = np.array([[0, 1, 0, 9], [1, 0, 9, 0], [0, 9, 0, 1], [9, 0, 1, 0]])
    assert files.spelt(files.load(matrix)) == "0-1 0-3:9 1-2:9 2-3"
