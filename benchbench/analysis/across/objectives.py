"""Which objective's best partition is closest to the truth."""

from collections.abc import Sequence

import pandas as pd

from benchbench.analysis.columns import Measure
from benchbench.analysis.place import PLACE


def closeness(overview: pd.DataFrame, measures: Sequence[Measure]) -> pd.DataFrame:
    """A row per problem of each graph with true groups and several objectives.

    `closest` marks the best by the first of the measures, and all that tie with it.
    """
    columns = {f"{measure.name}_reference": measure.name for measure in measures}
    about = ["family", "proven", "finder", "communities", "true_groups", "relation"]
    table = overview[[*PLACE, *about, *columns]].rename(columns=columns)
    if not measures:
        return table.iloc[:0].assign(closest=False)
    table = table[table[measures[0].name].notna()]
    table = table[table.groupby("graph")["objective"].transform("nunique") > 1]
    merit = (measures[0].sign * table[measures[0].name]).round(9)
    closest = merit == merit.groupby(table["graph"]).transform("max")
    return table.assign(closest=closest).reset_index(drop=True)
