"""Louvain, compiled. One call runs many trials on one graph, in buffers allocated once.

Weights are integers, so every sum is exact and no rounding builds up as nodes move. Indices are
unsigned, which spares numba's test for negative ones.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy import int64, uint32, uint64
from numpy.typing import NDArray

from benchbench import kernel

Array = NDArray[Any]

_ZERO, _ONE, _HALF_WORD = uint64(0), uint64(1), uint64(32)
_UNKNOWN = -(2**61)
"""A lead too low to prove anything, whatever is added to it."""


class Level(NamedTuple):
    """A graph as rows of links. An arc stands in the rows of both ends, a self-loop in none."""

    starts: Array
    neighbours: Array
    weights: Array
    outs: Array
    ins: Array
    """An undirected graph has its strengths in `outs` and does not use this."""


class Gain(NamedTuple):
    """Joining a group gains `per_link` × the links to it − `per_pair` × the strength products."""

    per_link: float
    per_pair: float
    tie: float
    """Gains closer than this times the node's strength are equal."""
    directed: bool


class Scratch(NamedTuple):
    """Working arrays, with an entry for each node or group."""

    visits: Array
    groups: Array
    group_outs: Array
    group_ins: Array
    leads: Array
    """At most a node's links to its own group, less its links to any one other group."""
    links: Array
    """From the node in hand to each group. All zero between nodes."""
    touched: Array
    touched_links: Array
    gains: Array
    numbers: Array
    first_members: Array
    next_members: Array


@kernel()
def are_permutations(orders: Array, last_seen: Array) -> bool:
    """Whether each row holds every node once. `last_seen` is a zero for each node."""
    for row in range(len(orders)):
        for place in range(orders.shape[1]):
            node = uint32(orders[row, place])
            if node >= len(last_seen) or last_seen[node] != row:
                return False
            last_seen[node] = row + 1
    return True


@kernel()
def fill_level(
    sources: Array, targets: Array, weights: Array, directed: bool, level: Level
) -> None:
    """Write a list of edges into a level that is all zeros."""
    starts, neighbours, link_weights, outs, ins = level
    for edge in range(len(sources)):
        tail, head = uint32(sources[edge]), uint32(targets[edge])
        outs[tail] += weights[edge]
        (ins if directed else outs)[head] += weights[edge]
        starts[tail] += tail != head
        starts[head] += tail != head
    for node in range(1, len(starts)):
        starts[node] += starts[node - 1]
    for edge in range(len(sources)):
        tail, head = uint32(sources[edge]), uint32(targets[edge])
        if tail != head:
            starts[tail] -= _ONE
            starts[head] -= _ONE
            neighbours[starts[tail]], link_weights[starts[tail]] = head, weights[edge]
            neighbours[starts[head]], link_weights[starts[head]] = tail, weights[edge]


@kernel(no_cpython_wrapper=True)
def _shuffle(items: Array, count: Any, state: Any) -> Any:
    """Fisher-Yates on SplitMix64. Returns the generator's new state."""
    for last in range(_ONE, count):
        state += uint64(0x9E3779B97F4A7C15)
        bits = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
        other = (bits >> _HALF_WORD) * (last + _ONE) >> _HALF_WORD
        items[last], items[other] = items[other], items[last]
    return state


@kernel(no_cpython_wrapper=True)
def _move_nodes(
    level: Level, size: Any, gain: Gain, scratch: Scratch, log: Array, moves: Any
) -> Any:
    """Sweep until nothing moves. Returns `moves` plus the number made."""
    starts, neighbours, weights, outs, ins = level
    per_link, per_pair, tie, directed = gain
    visits, groups, group_outs, group_ins, leads, links, touched, touched_links, gains = scratch[:9]
    for place in range(size):
        node = visits[place]
        group_outs[groups[node]], group_ins[groups[node]] = outs[node], ins[node]
        leads[node] = _UNKNOWN

    last_mover, place, tracking = _ZERO, _ZERO, False
    while True:
        node = visits[place]
        own, out_strength, in_strength = groups[node], outs[node], ins[node]
        cost_out, cost_in = per_pair * out_strength, per_pair * in_strength
        if directed:
            own_cost = cost_out * (group_ins[own] - in_strength)
            own_cost += cost_in * (group_outs[own] - out_strength)
        else:
            own_cost = cost_out * (group_outs[own] - out_strength)

        # A node whose lead covers the cost of its group would stay even if the others were free.
        if per_link * leads[node] < own_cost:
            count = _ZERO
            for link in range(starts[node], starts[node + _ONE]):
                group = groups[neighbours[link]]
                touched[count] = group
                count += uint64(links[group] == 0)
                links[group] += weights[link]
            own_links = links[own]
            links[own] = 0

            best, most, second = -np.inf, 0, 0
            for slot in range(count):
                group = touched[slot]
                weight = links[group]
                links[group] = 0
                if directed:
                    cost = cost_out * group_ins[group] + cost_in * group_outs[group]
                else:
                    cost = cost_out * group_outs[group]
                value = per_link * weight - cost
                gains[slot], touched_links[slot] = value, weight
                best = value if value > best else best
                lesser = weight if weight < most else most
                second = lesser if lesser > second else second
                most = weight if weight > most else most

            margin = tie * (out_strength + in_strength)
            if best - margin > per_link * own_links - own_cost:
                lowest = ~_ZERO
                for slot in range(count):
                    key = uint64(touched[slot]) << _HALF_WORD | slot
                    key |= _ZERO - uint64(gains[slot] < best - margin)
                    lowest = key if key < lowest else lowest
                target = uint32(lowest >> _HALF_WORD)
                groups[node] = target
                group_outs[own] -= out_strength
                group_outs[target] += out_strength
                if directed:
                    group_ins[own] -= in_strength
                    group_ins[target] += in_strength
                if moves < len(log):
                    log[moves, 0], log[moves, 1], log[moves, 2] = size, node, target
                moves += 1
                last_mover = place
                if tracking:
                    weight = touched_links[uint32(lowest)]
                    rival = second if weight == most else most
                    leads[node] = weight - (rival if rival > own_links else own_links)
                    for link in range(starts[node], starts[node + _ONE]):
                        other = neighbours[link]
                        change = 2 * int64(groups[other] == target) - int64(groups[other] == own)
                        leads[other] += (change - 1) * weights[link]
            elif tracking:
                leads[node] = own_links - most

        place += _ONE
        if place == size:
            place, tracking = _ZERO, True
        if place == last_mover:
            return moves


@kernel(no_cpython_wrapper=True)
def _merge_groups(level: Level, size: Any, scratch: Scratch, merged: Level) -> Any:
    """Make each group one node of `merged`, and renumber `groups` so. Returns their count."""
    starts, neighbours, weights = level.starts, level.neighbours, level.weights
    groups, links, numbers = scratch.groups, scratch.links, scratch.numbers
    first_members, next_members = scratch.first_members, scratch.next_members
    for group in range(size):
        first_members[group] = size
    for node in range(size):
        next_members[node] = first_members[groups[node]]
        first_members[groups[node]] = node
    count = _ZERO
    for group in range(size):
        numbers[group], first = count, first_members[group]
        first_members[count] = first
        merged.outs[count], merged.ins[count] = scratch.group_outs[group], scratch.group_ins[group]
        count += uint64(first != size)
    for node in range(size):
        groups[node] = numbers[groups[node]]

    end = _ZERO
    for group in range(count):
        merged.starts[group] = start = end
        links[group] = 1  # Not zero, so that the group is never listed as its own neighbour.
        node = first_members[group]
        while node != size:
            for link in range(starts[node], starts[node + _ONE]):
                other = groups[neighbours[link]]
                merged.neighbours[end] = other
                end += uint64(links[other] == 0)
                links[other] += weights[link]
            node = next_members[node]
        links[group] = 0
        for link in range(start, end):
            merged.weights[link] = links[merged.neighbours[link]]
            links[merged.neighbours[link]] = 0
    merged.starts[count] = end
    return count


@kernel()
def run_trials(
    graph: Level,
    gain: Gain,
    seeds: Array,
    orders: Array,
    shuffled: bool,
    levels: int,
    spare: Level,
    other_spare: Level,
    scratch: Scratch,
    labels: Array,
    log: Array,
) -> int:
    """Fill `labels` with a row per trial, and return the number of moves.

    `log` gets a row per move while it has room: the level's size, the node and its new group.
    """
    visits, groups = scratch.visits, scratch.groups
    n_nodes, moves = uint64(orders.shape[1]), int64(0)
    for trial in range(len(seeds)):
        # The graph is not reordered: each node's group is numbered by where it is presented.
        for place in range(n_nodes):
            node = uint32(orders[trial, place])
            visits[place], groups[node], labels[trial, place] = node, place, node
        level, size, state = graph, n_nodes, uint64(seeds[trial])
        for depth in range(levels):
            if shuffled:
                state = _shuffle(visits, size, state)
            before, moves = moves, _move_nodes(level, size, gain, scratch, log, moves)
            if moves > before:
                merged = other_spare if depth & 1 else spare
                level, size = merged, _merge_groups(level, size, scratch, merged)
            for place in range(n_nodes):
                labels[trial, place] = groups[uint32(labels[trial, place])]
            if moves == before:
                break
            for place in range(size):
                visits[place] = groups[place] = place
    return moves  # type: ignore[return-value]
