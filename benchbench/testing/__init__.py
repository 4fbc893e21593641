"""The contract that algorithms and objectives keep, as checks for `bench check` and pytest."""

from collections.abc import Callable
from functools import cache
from typing import Any

from benchbench.testing.checker import Checked, Verdict, check
from benchbench.testing.contract import CHECKS
from benchbench.testing.objectives import OBJECTIVE_CHECKS

__all__ = ["Checked", "Verdict", "check", "contract_tests"]


def contract_tests(*plugins: Any, timeout: float = 10.0) -> Callable[..., None]:
    """Make a pytest test with a case for each plugin and check. Give it a name such as `test_mine`.

    Each of `plugins` is what `check` takes: a decorated function, a name or a plugin file.

    >>> test_contract = contract_tests("louvain", "walktrap[steps=2]")
    """
    import pytest

    @cache
    def checked(position: int) -> list[Checked]:
        return check(plugins[position], timeout=timeout)

    names = [str(getattr(plugin, "name", plugin)) for plugin in plugins]

    @pytest.mark.parametrize("name", [*CHECKS, *OBJECTIVE_CHECKS])
    @pytest.mark.parametrize("position", range(len(plugins)), ids=names)
    def test_contract(position: int, name: str) -> None:
        made = [each for each in checked(position) if name in each.verdicts]
        verdicts = [(each.algorithm, each.verdicts[name]) for each in made]
        if faults := [f"{who}: {it.message}" for who, it in verdicts if it.outcome == "FAILED"]:
            pytest.fail("\n".join(faults), pytrace=False)
        if all(verdict.outcome == "skipped" for _, verdict in verdicts):
            pytest.skip(verdicts[0][1].message if verdicts else "is for another kind of plugin")

    return test_contract
