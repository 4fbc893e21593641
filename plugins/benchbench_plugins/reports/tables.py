"""The run's tables as CSV files."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from benchbench import report

if TYPE_CHECKING:
    from benchbench import Results


@report(file="summary.csv")
def summary(results: Results) -> Iterator[str]:
    """A row per problem and algorithm."""
    from benchbench_plugins.reports._csv import table_csv

    return table_csv(results.summary)


@report(file="trials.csv")
def trials(results: Results) -> Iterator[str]:
    """A row per trial."""
    from benchbench_plugins.reports._csv import factored_csv

    return factored_csv(results.trial_columns, results.factored_trials())


@report(file="nodes.csv")
def nodes(results: Results) -> Iterator[str]:
    """A row per problem and node."""
    from benchbench_plugins.reports._csv import table_csv

    return table_csv(results.nodes)


@report
def details(results: Results) -> dict[str, Iterator[str]]:
    """The further tables, where the run has something to put in them."""
    from benchbench_plugins.reports._csv import table_csv

    tables = {
        "overview": results.overview,
        "groups": results.groups,
        "overlaps": results.overlaps,
        "objectives": results.objectives,
        "placements": results.placements,
        "landscape": results.landscape,
        "restarts": results.restarts,
        "sweeps": results.sweeps,
        "budgets": results.budgets,
        "scaling": results.scaling,
        "growth": results.growth,
        "resolutions": results.resolutions,
        "plateaus": results.plateaus,
        "splits": results.splits,
    }
    graphs = results.overview["graph"].nunique()
    if results.overview["family"].nunique() < graphs:
        tables["families"] = results.families
    if graphs > 1 and len(results.ranking.ranks) > 1:
        tables |= {"ranks": results.ranking.ranks, "comparisons": results.ranking.comparisons}
    return {f"{name}.csv": table_csv(table) for name, table in tables.items() if len(table)}
