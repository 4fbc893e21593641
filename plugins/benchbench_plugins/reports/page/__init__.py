"""The run as one web page that works offline."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchbench import report

if TYPE_CHECKING:
    from benchbench import Results


@report(file="report.html")
def page(results: Results) -> str:
    """The findings, tables and charts, in one file that makes no request."""
    from benchbench_plugins.reports.page._document import document

    return document(results)


@report(target="notebook")
def notebook(results: Results) -> str:
    """The findings, the table and the main chart, for Jupyter."""
    from benchbench_plugins.reports.page._notebook import summary

    return summary(results)
