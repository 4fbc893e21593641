"""Brings a store of an earlier format up to date. Each step speaks only of its own two formats."""

import json
import sqlite3
from typing import Any

import numpy as np

from benchbench.planning.orders import Orders
from benchbench.plugin.labels import label_of

_OPTIMISERS_IN_1 = {"louvain", "louvain_ordered", "louvain_igraph", "louvain_networkx", "leiden"}


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """Apply every later step, all or none."""
    with connection:
        connection.execute("BEGIN")
        for reached, step in enumerate([_from_1][version - 1 :], version + 1):
            step(connection)
            connection.execute(f"PRAGMA user_version = {reached}")


def _from_1(connection: sqlite3.Connection) -> None:
    """Format 1 knew only modularity and wall time, and kept the test against chance as a note."""
    for column in (
        "cpu_seconds BLOB",
        '"values" BLOB',
        "machine TEXT DEFAULT ''",
        "run INTEGER",
        "peak_bytes INTEGER",
        "found TEXT DEFAULT ''",
    ):
        connection.execute(f"ALTER TABLE blocks ADD COLUMN {column}")
    connection.execute("ALTER TABLE blocks ADD COLUMN patient INTEGER DEFAULT 1")
    connection.execute("UPDATE blocks SET run = 1")
    notes = {key: json.loads(text) for key, text in connection.execute("SELECT * FROM notes")}
    tests = {key: values for key, values in notes.items() if key.startswith("analysis ")}
    changed: dict[str, Any] = {"run": 1}
    if notes.get("finished"):
        changed["published"] = [1, notes["plan run"]["config"]["anonymize"]]
    for key in notes.keys() & {"plan run", "plan optimum"}:
        plan = changed[key] = notes[key]
        networks = {each["label"]: each for each in plan["networks"]}
        for network in networks.values():
            network["graph"]["sides"], network["integer_nodes"] = None, False
            network |= _label_in_parts(network) | {"overlapping": None}
        for problem in plan["problems"]:
            resolution, network = problem.pop("resolution"), networks[problem["network"]]
            problem |= {"objective": _modularity(resolution), "near": None, "sweep": None}
            for series in filter(None, [problem["solver"], *problem["series"]]):
                seeks = series["name"] in _OPTIMISERS_IN_1 and not series["ignored"]
                if series["name"] == "leiden":  # Its label stays, as the user saw it.
                    series["name"] = "leiden_igraph"
                series |= _label_in_parts(series)
                series |= {"seeks": seeks, "optimises": "", "variant": "", "restarts": 1}
                series |= {"patient": True, "fixed": False, "budget": None, "question": ""}
            asked = plan["config"]["significance"]
            wanted = f" {network['graph']['digest']} {resolution!r} {int(asked) if asked else ''}"
            found = [test for test in tests if wanted in test and asked != 0 and key == "plan run"]
            problem["chance"] = [
                _rewirings(connection, test, tests[test], len(network["names"]))
                for test in found[-1:]
            ]
            problem["untested"] = "version 0.1 stored no resamples; run it again"
    connection.execute("DELETE FROM notes WHERE instr(key, 'analysis ') = 1")
    rows = [(key, json.dumps(value)) for key, value in changed.items()]
    connection.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?)", rows)


def _modularity(resolution: float) -> dict[str, Any]:
    return {
        **dict.fromkeys(("name", "label", "title"), "modularity"),
        "parameters": {"resolution": resolution},
        "resolution": resolution,
        "symbol": "Q",
        "lower_is_better": False,
        "chance": True,
        "summary": "The share of the weight inside groups, less what chance would put there.",
        "probed": [],
    }


def _label_in_parts(labelled: dict[str, Any]) -> dict[str, Any]:
    label = labelled["label"]
    shown = {
        name: value
        for name, value in labelled["parameters"].items()
        if label_of("", {name: value})[1:-1] in label
    }
    stem = label.removesuffix(label_of("", shown))
    return {"stem": stem, "shown": {} if stem == label else shown}


def _rewirings(
    connection: sqlite3.Connection, key: str, values: list[float], n_nodes: int
) -> dict[str, Any]:
    """Store the values of the graph and its rewirings as trials, and give their series."""
    count = len(values)
    arrays = (
        np.arange(count, dtype="<i8"),
        np.repeat(Orders(n_nodes, 1).digests, count).astype("<u8"),
        np.zeros(count, "<i8"),
        np.zeros(count, "<f8"),
        np.array(values, "<f8"),
    )
    connection.execute(
        'INSERT INTO blocks (series, status, seeds, orders, partitions, seconds, "values", timeout,'
        " message, log, proven, run) VALUES (?, 0, ?, ?, ?, ?, ?, 60, '', '', 0, 1)",
        [key, *(array.tobytes() for array in arrays)],
    )
    return {
        **dict.fromkeys(("exact", "baseline", "certifies", "explains", "seeks", "fixed"), False),
        **dict.fromkeys(("skipped", "stem", "optimises", "question"), ""),
        **{"label": "rewirings", "name": "louvain", "parameters": {}, "shown": {}, "key": key},
        **{
            "seeds": list(range(count)),
            "orders": 1,
            "timeout": 60.0,
            "memory": None,
            "budget": None,
        },
        **{"ignored": [], "variant": "rewired", "restarts": 1, "patient": True},
    }
