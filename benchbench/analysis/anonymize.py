"""Replaces the names of nodes, and all else from which their order could be worked out."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from benchbench.analysis.scored import ScoredProblem
from benchbench.graphs.graph import Graph, Ints
from benchbench.graphs.network import Network
from benchbench.graphs.partitions import canonical
from benchbench.phrases import printable
from benchbench.plugin.labels import label_of


def anonymized(problem: ScoredProblem, secret: str) -> ScoredProblem:
    """The same problem with its nodes shuffled by `secret`, then named node1, node2, ...

    Partition ids are hashes of labels in the original order, so they are replaced too.
    """
    network, resampled = problem.network, problem.chance.resampled
    order = _order(network, secret)
    ids = [f"p{_scrambled(secret, network, old)[:15]}" for old in problem.partitions["partition"]]
    return replace(
        problem,
        network=_renamed(network, order, secret),
        partitions=problem.partitions.assign(partition=ids),
        labels=lambda rows: canonical(problem.labels(rows)[:, order]),
        near=problem.near and problem.near.reordered(order),
        pieces=problem.pieces and problem.pieces.reordered(order),
        chance=replace(
            problem.chance, resampled=resampled[:, order] if len(resampled) else resampled
        ),
    )


def anonymized_manifest(
    manifest: dict[str, Any], networks: list[Network], secret: str
) -> dict[str, Any]:
    """The manifest without paths, sheets, column headings, or hashes of graphs in their order."""
    labels = {network.label: label_of(*_label_in_parts(network, secret)) for network in networks}
    graphs = {
        labels[label]: {key: value for key, value in facts.items() if key != "sha256"}
        for label, facts in manifest.get("graphs", {}).items()
    }
    config = manifest.get("config", {}) | {"graphs": list(labels.values()), "plugins": []}
    for key in config.keys() & {"algorithms", "objective"}:
        config[key] = config[key] and list(map(_as_labelled, config[key]))
    return manifest | {"config": config, "graphs": graphs}


def name_table(networks: list[Network], secret: str) -> Iterator[str]:
    """Lines that give the real name behind each replacement."""
    for network in networks:
        order = _order(network, secret)
        hidden = _renamed(network, order, secret)
        yield printable(f"# {hidden.label}: {network.label}") + "\n"
        pairs = {new: network.names[old] for new, old in zip(hidden.names, order, strict=True)}
        if network.cover is not None and hidden.cover is not None:
            for new, old in zip(hidden.cover.flat, network.cover[order].flat, strict=True):
                if new >= 0:
                    pairs[hidden.truth_names[new]] = network.truth_names[old]
        yield from (f"{new}\t{printable(real)}\n" for new, real in pairs.items())


def _scrambled(secret: str, network: Network, text: str) -> str:
    return hashlib.sha256(f"{secret} {network.label} {text}".encode()).hexdigest()


def _order(network: Network, secret: str) -> Ints:
    return np.argsort([_scrambled(secret, network, name) for name in network.names])


def _numbers(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings that hold no text, such as a sheet's name or a column's heading."""

    def textless(value: Any) -> bool:
        if isinstance(value, list | tuple):
            return all(map(textless, value))
        return isinstance(value, int | float | None)

    return {key: value for key, value in settings.items() if textless(value)}


def _as_labelled(entry: Any) -> Any:
    """An entry without the text that its own `label` keeps out of the tables."""
    if not (isinstance(entry, dict) and "label" in entry):
        return entry
    return _numbers(entry) | {key: entry[key] for key in ("name", "label")}


def _label_in_parts(network: Network, secret: str) -> tuple[str, dict[str, Any]]:
    stem, shown = network.stem or network.label, _numbers(network.shown)
    return (
        stem if shown == network.shown else f"{stem}-{_scrambled(secret, network, '')[:6]}",
        shown,
    )


def _renamed(network: Network, order: Ints, secret: str) -> Network:
    graph, (stem, shown) = network.graph.reordered(order), _label_in_parts(network, secret)
    edges = graph.sources, graph.targets, graph.weights
    hidden = Network(
        label_of(stem, shown),
        # Without `given`, which remembers the order of the roster.
        Graph(graph.n_nodes, *edges, graph.directed, sides=graph.sides),
        [f"node{number}" for number in range(1, len(order) + 1)],
        facts=network.facts,
        origin=hashlib.sha256(f"{secret} {network.origin or network.label}".encode()).hexdigest(),
        parameters=_numbers(network.parameters),
        stem=stem,
        shown=shown,
        survey=network.survey,
    )
    if network.cover is None:
        return hidden
    cover = network.cover[order]
    cover[cover >= 0] = canonical(cover[cover >= 0])
    # Groups are often called after a member, as in "Ann's table".
    hidden = replace(hidden, truth_names=[f"group{n}" for n in range(1, cover.max() + 2)])
    if network.truth is None:
        return replace(hidden, overlapping=cover)
    return replace(hidden, truth=cover[:, 0])
