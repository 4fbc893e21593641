"""Matrices in NumPy's, SciPy's and MATLAB's binary files."""

from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from benchbench import GraphData, InputError, limits, reader
from benchbench_plugins.readers._files import check_unpacked, choose_matrix, read_bytes, refusing
from benchbench_plugins.readers.formats._contained import contained

_NOT_MATLAB = "this MATLAB file is of version 7.3, or damaged; save it again with `save -v7`"


@reader(patterns=["*.npz", "*.npy"])
def numpy(
    path: Path,
    matrix: str | int | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
) -> GraphData:
    """A matrix saved by `numpy.save`, `numpy.savez` or `scipy.sparse.save_npz`."""
    from scipy import sparse

    with refusing(
        "this is not a NumPy file of plain arrays: it is damaged, or holds pickled objects, "
        "which are not loaded; save the matrix alone"
    ):
        if (content := read_bytes(path)).startswith(b"PK"):
            check_unpacked(path)
            arrays = dict(np.load(BytesIO(content)))
        else:
            arrays = {"array": np.load(BytesIO(content))}
        if {"format", "shape", "data"} <= arrays.keys():
            limits.NODES.check(int(arrays["shape"].max()))
            arrays = {"array": sparse.load_npz(BytesIO(content))}
    return _graph(arrays, 0, matrix, directed, two_mode)


@reader(patterns=["*.mat"])
def matlab(
    path: Path,
    matrix: str | int | None = None,
    directed: bool | None = None,
    two_mode: bool | None = None,
) -> GraphData:
    """A matrix in a MATLAB file, up to version 7."""
    from scipy.io import loadmat

    content = read_bytes(path)
    if b"\0" not in content[:200]:
        raise InputError("this is text, not a MATLAB file; set `format` to table or pajek")

    def read() -> GraphData:
        with refusing(_NOT_MATLAB):
            variables = loadmat(BytesIO(content), simplify_cells=True)
        return _graph(dict(_fields(variables)), 1, matrix, directed, two_mode)

    return contained(read, path, _NOT_MATLAB)


def _fields(struct: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        elif hasattr(value, "ndim"):
            yield prefix + name, value


def _graph(
    arrays: Mapping[str, Any],
    first: int,
    wanted: str | int | None,
    directed: bool | None,
    two_mode: bool | None,
) -> GraphData:
    """The graph of one matrix, numbered from `first`. Vectors as long become node attributes."""
    tables = {key: each for key, each in arrays.items() if each.ndim == 2 and min(each.shape) > 1}
    square = [key for key, each in tables.items() if each.shape[0] == each.shape[1]]
    fitting = list(tables) if two_mode or wanted is not None else square or list(tables)
    if not fitting:
        raise InputError("it holds no matrix; save the adjacency matrix")
    matrix = tables[name := fitting[choose_matrix(fitting, wanted)]]
    if hasattr(matrix, "check_format"):
        with refusing("the sparse matrix is damaged; save it again"):
            matrix.check_format()  # Compiled code trusts the indices.
    data = GraphData.from_array(matrix, first, directed, two_mode)
    data.attributes = {
        key: each.tolist() for key, each in arrays.items() if each.shape == (len(data.names),)
    }
    if len(tables) > 1:
        data.named_notices.append(f"Read the matrix {name!r}; `matrix` chooses another.")
    return data
