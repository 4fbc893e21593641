"""The tables and findings that `bench run` prints."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchbench import report

if TYPE_CHECKING:
    from benchbench import Results


@report
def terminal(results: Results) -> str:
    """The leaderboard and the findings, as plain text within 80 columns."""
    from benchbench_plugins.reports._screens import sections

    return "\n\n".join(sections(results))
