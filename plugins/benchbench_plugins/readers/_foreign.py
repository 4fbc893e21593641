"""Names a file that is not what its reader takes it for."""

import re
from pathlib import Path

from benchbench import InputError

_EXPORT = "save the graph as CSV or GraphML"
_RESAVE = "save it as .xlsx or CSV"
_UNPACK = "unpack it first, as only gzipped single files are unpacked"
_DOT = rb"(?is)(\s|/\*.*?\*/|//[^\n]*)*+(strict )?(di)?graph\b[^\n,]*\s*\{"
# Each format's name, its suffixes, how its content starts, and what to do.
_NOT_READ = (
    ("an old Excel workbook", "xls", rb"\xd0\xcf\x11\xe0", _RESAVE),
    ("a binary Excel workbook", "xlsb", None, _RESAVE),
    ("an OpenDocument spreadsheet", "ods fods", None, _RESAVE),
    ("a Numbers spreadsheet", "numbers", None, _RESAVE),
    ("a text document", "doc docx odt rtf", rb"\{\\rtf", "paste the table into a sheet"),
    ("a PDF", "pdf", rb"%PDF-", _EXPORT),
    ("an image", "png jpg jpeg gif svg", rb"\x89PNG|\xff\xd8\xff", _EXPORT),
    ("a web page", "html htm", rb"(?i)\s*<(!doctype html|html)", _EXPORT),
    ("an R data file", "rds rda rdata", rb"RD[XA]\d\n|X\n\0\0", _EXPORT),
    ("an SPSS file", "sav zsav", rb"\$FL[23]", _RESAVE),
    ("a Stata file", "dta", rb"<stata_dta>", _RESAVE),
    ("a SAS file", "sas7bdat", None, _RESAVE),
    ("a Python pickle", "pkl pickle gpickle", rb"\x80[\x02-\x05]", _EXPORT),
    ("a PyTorch file", "pt pth", None, _EXPORT),
    ("an Arrow or Feather file", "arrow feather", rb"ARROW1\0", "save it as Parquet or CSV"),
    ("an SQLite database", "sqlite", rb"SQLite format 3\0", _EXPORT),
    ("a Gephi project", "gephi", None, _EXPORT),
    ("a Cytoscape session or CX file", "cys cx cx2", None, _EXPORT),
    ("XGMML", "xgmml", None, _EXPORT),
    ("a graph-tool file", "gt", rb"\xe2\x9b\xbe gt", _EXPORT),
    ("a binary UCINET file", "##h ##d", None, "export it as a DL file"),
    ("graph6 or sparse6", "g6 s6 graph6 sparse6", rb">>(graph|sparse)6<<", _EXPORT),
    ("Graphviz DOT", "gv dot", _DOT, _EXPORT),
    ("a Mermaid diagram", "mmd", rb"\s*(graph|flowchart) (TD|TB|LR|RL|BT)\b", _EXPORT),
    ("GUESS GDF", "gdf", rb"(?i)\s*nodedef>", _EXPORT),
    ("NetDraw VNA", "vna", rb"(?i)\s*\*(node|tie) data", _EXPORT),
    ("Tulip TLP", "tlp", rb"\s*\(tlp ", _EXPORT),
    ("LEDA", "gw leda", rb"(#[^\n]*\n)*LEDA\.GRAPH", _EXPORT),
    ("DIMACS", "", rb"(c\b[^\n]*\n|\s)*+p (edges?|col|sp|max|min|tw) +\d+ +\d+", _EXPORT),
    ("JSON Lines", "jsonl ndjson", None, _EXPORT),
    ("an HDF5 file", "h5 hdf5 loom h5seurat h5mu", None, "save it as .h5ad or CSV"),
    ("an archive", "zip tar tgz bz2 xz 7z rar zst", rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf", _UNPACK),
)
_MISNAMED = {
    rb"MATLAB \d\.\d MAT": "a MATLAB file; set `format: matlab`",
    rb"\x93NUMPY": "a NumPy file; set `format: numpy`",
    rb"PAR1\x15": "a Parquet file; end its name in .parquet",
    rb"\x89HDF": "an HDF5 file; if it is AnnData, set `format: h5ad`",
    rb"PK\x03\x04": "a zip archive or a workbook; unpack it, or end its name in .xlsx",
}


def refuse_by_name(path: Path) -> None:
    """Refuse a file whose name shows a format that is not read."""
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    for name, suffixes, _, fix in _NOT_READ:
        if suffix in suffixes.split():
            raise InputError(f"this is {name}, which is not read; {fix}")


def refuse_by_content(start: bytes) -> None:
    """Refuse what starts as a format that is not read, or that is not text."""
    for name, _, opening, fix in _NOT_READ:
        if opening and re.match(opening, start):
            raise InputError(f"this is {name}, which is not read; {fix}")
    for opening, what in _MISNAMED.items():
        if re.match(opening, start):
            raise InputError(f"this is {what}")
