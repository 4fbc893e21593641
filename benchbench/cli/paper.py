"""`bench paper`."""

from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from benchbench.cli.options import Folder, Plugins
from benchbench.workflows.terminal import Terminal, printable_lines


def command(
    folder: Folder,
    output: Annotated[Path | None, Option(metavar="DIR", help="Default: DIR/paper.")] = None,
    plugins: Plugins = None,
) -> None:
    """Write a run's LaTeX table and vector figures, for a manuscript."""
    from benchbench.workflows.paper import write_paper

    written = write_paper(folder, output, plugins or [], Terminal(command=True))
    print(printable_lines("\n  ".join([f"Wrote to {written.folder}:", *written.names])))
    if written.faults:
        raise Exit(1)
