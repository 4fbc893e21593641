"""What goes into a manuscript: LaTeX tables, and vector figures with their captions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchbench import report

if TYPE_CHECKING:
    from benchbench import Results


@report(target="paper")
def paper_tables(results: Results) -> dict[str, str]:
    """Graphs against algorithms, with the spread, the best in bold and proven optima marked."""
    from benchbench_plugins.reports.paper._tables import tables

    return tables(results)


@report(target="paper")
def paper_figures(results: Results) -> dict[str, str | bytes]:
    """Each figure as PDF and SVG, one column wide, and figures.tex with their captions."""
    from benchbench_plugins.reports.paper._figures import files

    return files(results)
