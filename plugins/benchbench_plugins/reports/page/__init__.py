"""The run as one web page that works offline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchbench import report

if TYPE_CHECKING:
    from benchbench import Results


def _bundle() -> None:
    from benchbench_plugins.reports._charts.render import bundle_ahead

    bundle_ahead()


@report(file="report.html", warm_up=_bundle)
def page(results: Results) -> str:
    """The findings, tables and charts, in one file that makes no request."""
    from benchbench_plugins.reports.page._document import document

    return document(results)


@report(target="notebook")
def notebook(results: Results) -> str:
    """The findings, the table and the main chart, for Jupyter."""
    from benchbench_plugins.reports.page._notebook import summary

    return summary(results)
