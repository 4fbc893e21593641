"""`bench check`."""

from collections import Counter
from typing import Annotated

from typer import Argument, Exit, Option

from benchbench.cli.options import Plugins
from benchbench.workflows.terminal import paragraph, printable_lines


def command(
    plugin: Annotated[
        str,
        Argument(help="A plugin file, an objective, or an algorithm such as 'walktrap[steps=2]'."),
    ],
    timeout: Annotated[float, Option(help="Seconds for one call.")] = 10.0,
    plugins: Plugins = None,
) -> None:
    """Check that an algorithm or an objective keeps the plugin contract."""
    from benchbench.testing import check

    outcomes: Counter[str] = Counter()
    for checked in check(plugin, plugins=plugins or [], timeout=timeout):
        print(printable_lines(checked.algorithm))
        for name, verdict in checked.verdicts.items():
            outcomes[verdict.outcome] += 1
            print(paragraph(verdict.message, f"  {verdict.outcome:<8} {name:<18} "))
    print(f"{outcomes['ok']} passed, {outcomes['FAILED']} failed, {outcomes['skipped']} skipped.")
    if outcomes["FAILED"]:
        raise Exit(1)
