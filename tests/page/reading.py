"""Reads blocks and charts back from a page's HTML."""

import json
import re
from dataclasses import replace

from benchbench_plugins.reports.page import page


def built(found):
    """The page without its style and programs."""
    manifest = {"config": {}, "versions": {}, "hardware": {}}
    return own_part(page(replace(found, manifest=manifest)))


def own_part(text):
    return text[text.index("<main>") : text.index("</main>")]


def blocks_of(text):
    """Each block's charts in Vega's JSON, by their choices. A table has none."""
    found = re.findall(r'data-name="(\w+)".*?<script type="application/json">(.*?)<', text, re.S)
    return {name: _views(**json.loads(data)) for name, data in found}


def _views(choices, charts, shared):
    def whole(value):
        if isinstance(value, list):
            return list(map(whole, value))
        if not isinstance(value, dict):
            return value
        return (
            whole(shared[value["$"]]) if "$" in value else {k: whole(v) for k, v in value.items()}
        )

    return {", ".join(view): forms[0] for view, forms in zip(choices, whole(charts), strict=False)}


def marks(chart, kind):
    """The columns of each layer of one kind."""
    rows = {data["name"]: data["values"] for data in chart["data"]}
    layers = [rows[each["from"]["data"]][0] for each in chart["marks"] if each["type"] == kind]
    return [
        row | {k[:-3]: [row[f"{k[:-3]}_of"][at] for at in row[k]] for k in row if k.endswith("_at")}
        for row in layers
    ]


def legend(chart):
    return [key["label"] for key in chart["signals"][1]["value"]]
