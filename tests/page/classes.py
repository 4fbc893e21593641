"""A made-up class with long names, and a check of how a browser draws them."""

from itertools import combinations

import numpy as np
from analysis.made import network, problem

from benchbench import Graph

_GIVEN = ("Maximiliane", "Oluwaseun", "Jean-Baptiste", "Wilhelmina", "Mohammed", "Nguyễn")
_FAMILY = ("Featherstonehaugh", "Adeyemi-Williams", "MacDonald", "van der Meer", "WOMMWELL")
PUPILS = [f"{given} {family}" for family in _FAMILY for given in _GIVEN]
NAME_BOXES = """(block) => {
    const frame = block.querySelector("svg").getBoundingClientRect();
    const names = [...block.querySelectorAll(".mark-text.role-mark")].at(-1).children;
    return [...names].map((name) => {
        const { left, right, top, bottom } = name.getBoundingClientRect();
        const inside = left >= frame.left && right <= frame.right && top >= frame.top;
        return [name.textContent, inside, left, right, top + 1, bottom - 1];
    });
}"""


def thirty_pupils():
    """Five circles of six, in which each also chooses someone outside."""
    nodes = np.arange(30)
    chosen = [nodes // 6 * 6 + (nodes + step) % 6 for step in (1, 5)] + [(nodes * 7 + 9) % 30]
    graph = Graph.from_edges(30, np.tile(nodes, 3), np.hstack(chosen), directed=True)
    on = network(graph, "012" * 10, names=PUPILS, survey=True)
    return problem({"a": ["".join(map(str, nodes // 6))]}, on)


def faults_of_names(boxes):
    """The names that are cut, and the pairs that overlap."""
    shown = {text.replace(" ", "") for text, inside, *_ in boxes if inside}
    return [name for name in PUPILS if name.replace(" ", "") not in shown] + [
        (a[0], b[0])
        for a, b in combinations(boxes, 2)
        if a[2] < b[3] and b[2] < a[3] and a[4] < b[5] and b[4] < a[5]
    ]
