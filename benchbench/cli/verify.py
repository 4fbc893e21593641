"""`bench verify`."""

from typer import Exit

from benchbench.cli.options import Folder, Plugins
from benchbench.workflows.terminal import Terminal, printable_lines


def command(folder: Folder, plugins: Plugins = None) -> None:
    """Recheck a run's optimality certificates."""
    from benchbench.workflows.verify import verify

    with Terminal().following():
        verdicts = verify(folder, plugins=plugins or [])
    for verdict in verdicts:
        print(printable_lines(f"{verdict.outcome:<9}  {verdict.subject}: {verdict.detail}"))
    outcomes = [verdict.outcome for verdict in verdicts]
    print(f"{outcomes.count('verified')} verified, {outcomes.count('FAILED')} failed.")
    if "FAILED" in outcomes:
        raise Exit(1)
