"""The `bench` command. Each subcommand imports its work only when it runs."""

import atexit
import gc
import io
import signal
import sys

import typer

from benchbench.cli import (
    check,
    compare,
    explain,
    init,
    listing,
    optimum,
    paper,
    repeat,
    report,
    run,
    score,
    verify,
)
from benchbench.errors import Contradiction, InputError, SolverFailed
from benchbench.workflows.terminal import Terminal

app = typer.Typer(
    help="Score community detection against the proven optimum, across seeds and node orders.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for name, module in {
    "run": run,
    "optimum": optimum,
    "score": score,
    "verify": verify,
    "explain": explain,
    "report": report,
    "paper": paper,
    "compare": compare,
    "repeat": repeat,
    "list": listing,
    "check": check,
    "init": init,
}.items():
    app.command(name)(module.command)


def main() -> None:
    """Exit 0 when done, 1 when done with failures, and 2 on bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stop as Ctrl-C does.
    # Collecting the objects that libraries make on import would take a fifth of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app()
    except (InputError, Contradiction, SolverFailed) as error:
        Terminal().warn(f"error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
