"""`bench repeat`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from benchbench.cli.options import Folder, Plugins, Quiet, Workers
from benchbench.phrases import counted, printable
from benchbench.workflows.terminal import Terminal


def command(
    folder: Folder,
    plugins: Plugins = None,
    files: Annotated[
        Path | None, Option(metavar="DIR", help="Where the config's files are. Default: beside it.")
    ] = None,
    output: Annotated[Path | None, Option(metavar="DIR", help="Default: DIR-repeat.")] = None,
    programs: Annotated[
        bool, Option("--programs", help="Let the stored config start external programs.")
    ] = False,
    workers: Workers = None,
    quiet: Quiet = False,
) -> None:
    """Rerun a folder's experiment elsewhere, and say which partitions and versions differ."""
    from benchbench.workflows.repeat import repeat

    terminal = Terminal(quiet, command=True)
    found = repeat(folder, plugins or [], files, output, programs, workers, terminal)
    differing, trials = sum(each.differing for each in found.differences), found.trials
    lines = [f"{trials - differing:,} of {counted(trials, 'trial')} came out the same."]
    lines += ["These differ:"] * bool(differing)
    lines += [
        f"  {each.algorithm} on {each.problem}: {each.differing:,} of {each.trials:,}, first at "
        f"{each.first}{' (under a time limit)' * each.timed}"
        for each in found.differences
    ]
    lines += ["Not comparable:"] * bool(found.unmatched) + [f"  {each}" for each in found.unmatched]
    lines.append("Versions that differ:" if found.versions else "Every version is the same.")
    lines += [f"  {name}: {then}, now {now}" for name, (then, now) in found.versions.items()]
    where = min(os.path.relpath(found.folder), str(found.folder), key=len)
    lines.append(f"Wrote to {where}.")
    print("\n".join(map(printable, lines)))
    if found.differences or found.unmatched:
        raise Exit(1)
