"""Guards around the libraries that wire up a benchmark graph."""

from collections.abc import Callable
from typing import Any

from benchbench import GraphData, InputError, Ints, isolated

_MU_TOLERANCE = 0.03
_DEGREE_TOLERANCE = 0.05
_SECONDS_TO_START = 20
_SECONDS_PER_EDGE = 1e-4

Wired = tuple[tuple[Ints, Ints], Ints]
"""The edges' ends, and each node's group."""


def wired(library: str, wire: Callable[..., Wired], *args: Any, n_edges: float, fix: str) -> Wired:
    """Call `wire` in a worker, because rewiring can loop for ever on a dense graph."""
    seconds = _SECONDS_TO_START + _SECONDS_PER_EDGE * n_edges
    try:
        return isolated(wire, *args, timeout=seconds)
    except TimeoutError:
        raise InputError(f"{library} found no such graph in {seconds:.0f} s; {fix}") from None
    except RuntimeError as error:
        raise InputError(f"{library} could not build it ({error}); {fix}") from None


def check_figures(data: GraphData, figures: list[str], fix: str) -> None:
    """Refuse a graph whose `mu` or `degree` is far from the one requested."""
    for figure in figures:
        wanted, got = data.facts[f"requested_{figure}"], data.facts[f"realised_{figure}"]
        if abs(got - wanted) > (_MU_TOLERANCE if figure == "mu" else _DEGREE_TOLERANCE * wanted):
            raise InputError(
                f"{figure} came out as {got:.3g} instead of {wanted:.3g}, because many edges found "
                f"no place; {fix}"
            )
