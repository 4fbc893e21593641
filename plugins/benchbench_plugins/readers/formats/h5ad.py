"""AnnData's files, read with h5py so that the table of counts is never loaded."""

from pathlib import Path
from typing import Any

import numpy as np

from benchbench import GraphData, InputError, limits, reader
from benchbench_plugins.readers._files import choose_matrix, refusing
from benchbench_plugins.readers.formats._contained import contained

_DAMAGED = "this is not an AnnData file, or it is damaged; save it again with `write_h5ad`"


@reader(patterns=["*.h5ad"], requires=["h5py"])
def h5ad(path: Path, matrix: str | int | None = None, directed: bool | None = None) -> GraphData:
    """The neighbour graph of an AnnData file, with the columns of `obs` as node attributes."""
    return contained(lambda: _read(path, matrix, directed), path, _DAMAGED)


def _read(path: Path, matrix: str | int | None, directed: bool | None) -> GraphData:
    import h5py

    with refusing(_DAMAGED), h5py.File(path) as file:
        if not (keys := list(file.get("obsp", ()))):
            raise InputError(
                "there is no neighbour graph in `obsp`; run scanpy.pp.neighbors and save again"
            )
        key = keys[choose_matrix(keys, "connectivities" if matrix is None else matrix)]
        obs = file["obs"]
        names = list(map(str, _column(obs[obs.attrs["_index"]])))
        data = GraphData.from_matrix(_matrix(file["obsp"][key], len(names)), names, None, directed)
        data.attributes = {str(each): _column(obs[each]) for each in obs.attrs["column-order"]}
    data.notices.insert(0, f"Read the matrix obsp[{key!r}].")
    return data


def _matrix(stored: Any, size: int) -> Any:
    from scipy import sparse

    if hasattr(stored, "dtype"):
        limits.EDGES.check(stored.size)
        return stored[()].reshape(size, size)
    limits.EDGES.check(stored["data"].size // 2)
    kind = {"csr_matrix": sparse.csr_array, "csc_matrix": sparse.csc_array}
    parts = tuple(stored[part][()] for part in ("data", "indices", "indptr"))
    matrix = kind[stored.attrs["encoding-type"]](parts, (size, size))
    matrix.check_format()  # Compiled code trusts the indices.
    return matrix


def _column(stored: Any) -> list[Any]:
    """A column's values, with None where one is missing."""
    if not hasattr(stored, "dtype"):
        if "codes" in stored:
            return _decoded(stored["codes"], stored["categories"])
        values = zip(_column(stored["values"]), _column(stored["mask"]), strict=True)
        return [None if missing else value for value, missing in values]
    limits.NODES.check(stored.size)
    if "categories" in stored.attrs:  # Before anndata 0.8.
        return _decoded(stored, stored.file[stored.attrs["categories"]])
    return list((stored.asstr() if stored.dtype.kind in "OS" else stored)[()].tolist())


def _decoded(codes: Any, categories: Any) -> list[Any]:
    limits.NODES.check(codes.size)
    return list(np.array([*_column(categories), None], object)[codes[()]])
