"""Louvain, compiled. One call runs many trials on one graph, in buffers allocated once.

Weights are integers, so every sum is exact and no rounding builds up as nodes move. Indices are
unsigned, which spares numba's test for negative ones.
"""

from typing import Any, NamedTuple

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy import int64, uint32, uint64
from numpy.typing import NDArray

from benchbench import kernel

Array = NDArray[Any]

_ZERO, _ONE, _HALF_WORD = uint64(0), uint64(1), uint64(32)
_NEAR, _FAR, _PER_CACHE_LINE = uint64(4), uint64(8), uint64(8)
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
    gains: Array
    """For each link of the node in hand."""
    numbers: Array
    """Each group's number in the next level."""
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


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_typing_context: Any, array: Any, index: Any) -> Any:
    """Ask the processor for `array[index]` ahead of its use. Any index is harmless."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], index, types.uint64)
        address = builder.bitcast(builder.gep(data, [offset]), cgutils.voidptr_t)
        values = [address, *map(cgutils.int32_t, (0, 3, 1))]  # To read, to keep near, as data.
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(
            builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), values
        )

    return types.void(array, index), emit


@kernel(no_cpython_wrapper=True)
def _move_nodes(
    level: Level, size: Any, gain: Gain, scratch: Scratch, log: Array, moves: Any
) -> Any:
    """Sweep until nothing moves. Returns `moves` plus the number made."""
    starts, neighbours, weights, outs, ins = level
    per_link, per_pair, tie, directed = gain
    visits, groups, group_outs, group_ins, leads, links, gains = scratch[:7]
    for node in range(size):
        group_outs[groups[node]], group_ins[groups[node]] = outs[node], ins[node]
        leads[node] = _UNKNOWN

    # Nearly every node moves in the first sweep, so leads are only kept from the second on.
    last_mover, place, keeping_leads = _ZERO, _ZERO, False
    while True:
        if place + _FAR < size:
            later, soon = visits[place + _FAR], starts[visits[place + _NEAR]]
            _prefetch(starts, later)
            _prefetch(groups, later)
            _prefetch(outs, later)
            _prefetch(leads, later)
            _prefetch(neighbours, soon)
            _prefetch(weights, soon)
            _prefetch(weights, soon + _PER_CACHE_LINE)
        node = visits[place]
        own, out_strength, in_strength = groups[node], outs[node], ins[node] if directed else 0
        cost_out, cost_in = per_pair * out_strength, per_pair * in_strength
        rest_outs = group_outs[own] - out_strength
        if directed:
            own_cost = cost_out * (group_ins[own] - in_strength) + cost_in * rest_outs
        else:
            own_cost = cost_out * rest_outs

        # A node whose lead covers the cost of its group would stay even if the others were free.
        if per_link * leads[node] < own_cost:
            start, end = starts[node], starts[node + _ONE]
            for link in range(start, end):
                links[groups[neighbours[link]]] += weights[link]
            own_links = links[own]
            links[own] = 0
            best = staying = per_link * own_links - own_cost
            most = 0
            for link in range(start, end):
                # A group met again has no links left, so it cannot outdo its first showing.
                group = groups[neighbours[link]]
                weight = links[group]
                links[group] = 0
                if directed:
                    cost = cost_out * group_ins[group] + cost_in * group_outs[group]
                else:
                    cost = cost_out * group_outs[group]
                value = gains[link - start] = per_link * weight - cost
                best = value if value > best else best
                most = weight if weight > most else most

            good_enough = best - tie * (out_strength + in_strength)
            if good_enough > staying:
                target = uint32(size)
                for link in range(start, end):
                    all_ones_if_worse = _ZERO - uint64(gains[link - start] < good_enough)
                    group = uint32(groups[neighbours[link]] | all_ones_if_worse)
                    target = group if group < target else target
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
                if keeping_leads:
                    leads[node] = _UNKNOWN
                    for link in range(start, end):
                        # At worst: +1 for the group joined, −2 for the one left, −1 for any other.
                        other = neighbours[link]
                        change = 2 * int64(groups[other] == target) - int64(groups[other] == own)
                        leads[other] += (change - 1) * weights[link]
            elif keeping_leads:
                leads[node] = own_links - most

        place += _ONE
        if place == size:
            place, keeping_leads = _ZERO, True
        if place == last_mover:  # Every node has stayed since, so a further sweep moves none.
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
    founding_numbers: Array,
    levels: int,
    spare: Level,
    other_spare: Level,
    scratch: Scratch,
    labels: Array,
    log: Array,
) -> int:
    """Fill `labels` with a row per trial, and return the number of moves.

    A node's first group has its entry in `founding_numbers`, or if that is empty, its position.
    `log` gets a row per move while it has room: the level's size, the node and its new group.
    """
    visits, groups = scratch.visits, scratch.groups
    n_nodes, moves = uint64(orders.shape[1]), int64(0)
    for trial in range(len(seeds)):
        # The graph is not reordered: an order only sets the visits and the groups' numbers.
        for place in range(n_nodes):
            node = uint32(orders[trial, place])
            visits[place] = labels[trial, place] = node
            groups[node] = founding_numbers[node] if len(founding_numbers) else place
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
