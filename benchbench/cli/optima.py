"""How `bench optimum` prints groups, a list of optima and the pieces of a range."""

from typing import TYPE_CHECKING, Any

from benchbench.phrases import counted, first_few
from benchbench.workflows.terminal import paragraph, printable_lines

if TYPE_CHECKING:
    from benchbench.problems.objective import Goal
    from benchbench.workflows.optimum import Optimum

_NAMES_SHOWN = 1000
_PARTITIONS_SHOWN, _MOVERS_SHOWN, _PIECES_SHOWN = 10, 8, 40


def print_groups(groups: list[list[str]], what: str = "groups") -> None:
    """Each group's names, unless they would fill the screen."""
    if sum(map(len, groups)) > _NAMES_SHOWN:
        print(f"--json lists the {what}.")
        return
    for number, names in enumerate(groups, 1):
        print(paragraph(", ".join(names), f"{number}: "))


def print_listing(found: "Optimum", goal: "Goal") -> None:
    """How many partitions there are, how the first differ from the optimum, and the cores."""
    assert found.partitions
    first, *others = found.partitions
    where = f"within {found.within:g} of the optimum" if found.within else "at the optimum"
    gap = found.runner_up_gap
    beyond = (
        f" The next best is {gap:.3g} behind." if gap and not found.partitions[-1]["gap"] else ""
    )
    if found.complete and not others:
        print(f"\nNo other partition is {where}; that is proven.{beyond}")
        return
    count = counted(len(found.partitions), "partition")
    print(f"\n{'Exactly' if found.complete else 'At least'} {count} {where}.{beyond}")
    for other in others[:_PARTITIONS_SHOWN]:
        value = f"{goal.symbol} = {other['q']:z.6f}, {counted(len(other['communities']), 'group')}"
        print(printable_lines(f"  {value}: {_difference(first, other)}"))
    if len(others) > _PARTITIONS_SHOWN:
        print(f"  and {len(others) - _PARTITIONS_SHOWN:,} more, which --json lists.")
    if found.cores is None:
        print("The cores are not proven. A longer --time-limit may prove them.")
        return
    cores = [core for core in found.cores if len(core) > 1]
    everyone = "all of them" if found.complete else "all such partitions, listed or not"
    if not cores:
        print(f"\nNo two nodes stay together in {everyone}.")
        return
    print(f"\n{counted(len(cores), 'core')} of nodes that stay together in {everyone}:")
    print_groups(cores, "cores")
    loose = [core[0] for core in found.cores if len(core) == 1]
    if loose:
        print(printable_lines(f"In no core with another node: {_some(loose)}."))


def print_pieces(pieces: list[dict[str, Any]]) -> None:
    """A line for each piece of a range; the widest, where they are many."""
    unproven = sum(not piece["proven"] for piece in pieces)
    span = f"From resolution {pieces[0]['from']:g} to {pieces[-1]['to']:g}"
    count = counted(len(pieces), "piece")
    if unproven:
        print(f"\n{span}, the search found {count}, {unproven:,} of them without a proof.")
    else:
        print(f"\n{span}, the optimum has {count}, proven from end to end.")
    widest = sorted(pieces, key=lambda piece: piece["from"] / piece["to"])[:_PIECES_SHOWN]
    print(f"{'from':>12}{'to':>12}{'groups':>8}")
    for piece in sorted(widest, key=lambda piece: piece["from"]):
        cells = f"{piece['from']:12.6g}{piece['to']:12.6g}{len(piece['communities']):8,}"
        print(cells + "  best known, not proven" * (not piece["proven"]))
    if len(widest) < len(pieces):
        print(f"These are the {len(widest)} widest. --json lists all, with their groups.")


def _difference(first: dict[str, Any], other: dict[str, Any]) -> str:
    import numpy as np

    from benchbench.analysis.moves import nodes_moved

    before, after = (
        {name: label for label, names in enumerate(each["communities"]) for name in names}
        for each in (first, other)
    )
    names = list(before)
    moved = nodes_moved(*(np.array([groups[name] for name in names]) for groups in (before, after)))
    return f"move {_some([names[node] for node in moved])}"


def _some(names: list[str]) -> str:
    return first_few(names, _MOVERS_SHOWN)
