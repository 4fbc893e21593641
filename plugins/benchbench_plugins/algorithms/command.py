"""An external program, in any language, as an algorithm."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from annotated_types import MinLen

from benchbench import Graph, InputError, algorithm

_PLACEHOLDER = re.compile(r"\{(graph|output|seed|resolution|k)\}")
_ERROR_BYTES_KEPT = 2000


@algorithm
def command(
    graph: Graph,
    argv: Annotated[list[str | int | float], MinLen(1)],
    folder: Path,
    weighted: bool = False,
    directed: bool = False,
    signed: bool = False,
    files: list[Path] | None = None,
    k: int | None = None,
    seed: int = 0,
    resolution: float = 1.0,
) -> list[str]:
    """Run a program, given as an argument list, in the config's folder and without a shell.

    The program gets a line `nodes edges`, then a line `source target weight` for each edge, with
    nodes numbered from 0, and answers with one label for each node, separated by white space.
    `{graph}` and `{output}` in `argv` stand for those two files, which are otherwise its standard
    input and output; `{seed}`, `{resolution}` and `{k}` stand for their values. Set `weighted` and
    `directed` if the program uses them, and `signed` if it takes negative weights. A change to a
    file in `argv` or `files` reruns the trials.
    """
    with tempfile.TemporaryDirectory() as scratch:
        given, answer, errors = (Path(scratch, name) for name in ("graph", "output", "errors"))
        given.write_text("".join(_lines(graph)))
        values = {"graph": given, "output": answer, "seed": seed, "resolution": resolution, "k": k}
        filled = [_PLACEHOLDER.sub(lambda found: str(values[found[1]]), str(each)) for each in argv]
        with given.open() as stdin, answer.open("w") as stdout, errors.open("w+b") as stderr:
            status = subprocess.call(
                [_program(filled[0], folder), *filled[1:]],
                cwd=folder,
                stdin=stdin,
                stdout=None if "output" in _placeholders(argv) else stdout,
                stderr=stderr,
            )
            stderr.seek(max(stderr.tell() - _ERROR_BYTES_KEPT, 0))
            complaint = stderr.read().decode(errors="replace").strip()
        if status:
            last_line = complaint.rpartition("\n")[2]
            error = RuntimeError(f"{argv[0]} exited with status {status}. {last_line}".strip())
            error.add_note(complaint)
            raise error
        return answer.read_text(encoding="utf-8-sig").split()


@command.capabilities
def _capabilities(
    argv: list[Any], weighted: bool, directed: bool, signed: bool, **_: Any
) -> set[str]:
    flags = {"weighted": weighted or signed, "directed": directed, "signed": signed}
    return _placeholders(argv) | {name for name, declared in flags.items() if declared}


@command.depends_on
def _files(argv: list[Any], folder: Path, files: Any, k: int | None, **_: Any) -> list[Path]:
    """The program, and every argument that names a file, such as its script."""
    program = _program(str(argv[0]), folder)
    if k is None and "k" in _placeholders(argv):
        raise InputError("argv has {k}, but `k` is not set; add `k: 4` or `k: truth`")
    named = [folder / str(each).rpartition("=")[2] for each in argv[1:]]
    return [program, *filter(os.path.isfile, named), *(files or [])]


def _program(name: str, folder: Path) -> Path:
    """The program's full path, since Windows does not look for `./mine` in the child's folder."""
    found = shutil.which(folder.absolute() / name if Path(name).name != name else name)
    if found is None:
        raise InputError(
            f"argv: {name!r} is not a program; give one on the PATH, or the path of an "
            "executable file, such as ./mine"
        )
    return Path(found).absolute()


def _placeholders(argv: list[Any]) -> set[str]:
    return {name for each in argv for name in _PLACEHOLDER.findall(str(each))}


def _lines(graph: Graph) -> Iterator[str]:
    yield f"{graph.n_nodes} {graph.n_edges}\n"
    edges = zip(graph.sources.tolist(), graph.targets.tolist(), graph.weights.tolist(), strict=True)
    for source, target, weight in edges:
        yield f"{source} {target} {str(weight).removesuffix('.0')}\n"
