"""`bench init`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument

from benchbench.workflows.terminal import printable_lines


def command(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write. It may be new.")],
) -> None:
    """Write a starter config, plugin and test."""
    from benchbench.workflows.starter import write_starter

    written = "".join(f"  {file}\n" for file in write_starter(folder))
    steps = [] if folder.resolve() == Path.cwd() else [f"cd {shlex.quote(str(folder))}"]
    steps += ["bench check plugins/mine.py", "bench run bench.yaml", "pytest"]
    print(printable_lines(f"Wrote:\n{written}Next:\n  " + "\n  ".join(steps)))
