"""Louvain and Leiden, compiled. One call runs many trials, in buffers that the caller allocates.

Links and loads are integers, so every sum is exact and no rounding builds up as nodes move. Indices
are unsigned, which spares numba's test for negative ones. No choice depends on the order within a
row of links, so presenting the nodes in another order needs no new rows.
"""

import math
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy import int64, uint32, uint64

from benchbench import kernel

from ._layout import Array, Gain, Level, Scratch
from .trials import Method

_ZERO, _ONE, _HALF_WORD = uint64(0), uint64(1), uint64(32)
_NEAR, _FAR, _PER_CACHE_LINE = uint64(4), uint64(8), uint64(8)
_NOBODY = uint32(2**32 - 1)
_UNKNOWN = -(2**61)
"""A lead too low to prove anything, whatever is added to it."""
_MOST_STRANGERS = uint64(256)
"""How many groups a node tries beside its neighbours', where a product attracts."""
_PATIENCE = 2
"""Leiden ends after this many iterations in a row that change nothing. Each cuts other pieces."""
_BARRED = 1e290
"""More than any gain. Taking it off a group's is quicker than a branch."""

_SWEEP, _FOLLOW, _REFINE, _STIR = map(uint32, range(4))
"""Louvain sweeps over all nodes until none moves. Leiden follows up only on the neighbours of those
that moved, and then refines: in one sweep, each node that is still alone may join a piece.
Stirring is one sweep in which a node may move at a loss."""

# Nothing here allocates, so arrays need no reference counts.
_inner = kernel(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True)
_copied = kernel(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)
_outer = kernel(_nrt=False, no_cfunc_wrapper=True)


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


@_inner
def _draw(state: Any) -> Any:
    """SplitMix64: the generator's next state, and 32 random bits."""
    state += uint64(0x9E3779B97F4A7C15)
    bits = (state ^ (state >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return state, bits >> _HALF_WORD


@_inner
def _shuffle(items: Array, count: Any, state: Any) -> Any:
    for last in range(_ONE, count):
        state, bits = _draw(state)
        other = bits * (last + _ONE) >> _HALF_WORD
        items[last], items[other] = items[other], items[last]
    return state


@_inner
def _draw_whims(level: Level, size: Any, heat: float, whims: Array, state: Any) -> Any:
    """The loss that each node will accept: exponential, in proportion to the norm of its links."""
    for node in range(size):
        squares = 0.0
        for link in range(level.starts[node], level.starts[node + _ONE]):
            squares += float(level.weights[link]) * float(level.weights[link])
        state, bits = _draw(state)
        whims[node] = -heat * math.sqrt(squares) * math.log(int64(bits + _ONE) / 2.0**32)
    return state


@_inner
def _call_the_roll(size: Any, groups: Array, roster: Any) -> None:
    """List each group's members, all of them awake."""
    asleep, firsts, nexts = roster
    for node in range(size):
        asleep[node], firsts[node] = 0, _NOBODY
    for node in range(size):
        nexts[node], firsts[groups[node]] = firsts[groups[node]], node


@_inner
def _wake(level: Level, groups: Array, roster: Any, left: Any, joined: Any) -> Any:
    """Enter a move in the roster, and wake all whom it may sway. Returns the work that took.

    They are the members of the group joined, which costs more than it did, and the neighbours of
    the group left, which costs less.
    """
    starts, neighbours = level.starts, level.neighbours
    asleep, firsts, nexts = roster
    work, member, firsts[left] = _ZERO, firsts[left], _NOBODY
    while member != _NOBODY:
        for link in range(starts[member], starts[member + _ONE]):
            asleep[neighbours[link]] = 0
        work += starts[member + _ONE] - starts[member] + _ONE
        group, following = groups[member], nexts[member]
        nexts[member], firsts[group], member = firsts[group], member, following
    member = firsts[joined]
    while member != _NOBODY:
        asleep[member], member = 0, nexts[member]
        work += _ONE
    return work


@_inner
def _take_stock(loads: Array, size: Any, groups: Array, scratch: Scratch, pooled: bool) -> Any:
    """Add up the groups, and make every node due. Returns the number of groups in the pool."""
    totals, members = scratch.totals, scratch.members
    for column in range(uint64(len(loads))):
        for node in range(size):
            totals[column, node] = 0
        for node in range(size):
            totals[column, groups[node]] += loads[column, node]
    for node in range(size):
        scratch.leads[node], scratch.due[node], members[node] = _UNKNOWN, scratch.visits[node], 0
    for node in range(size):
        members[groups[node]] += 1
    in_use, unused = _ZERO, size
    for group in range(size if pooled else _ZERO):
        unused -= uint64(members[group] == 0)
        slot = in_use if members[group] else unused
        in_use += uint64(members[group] != 0)
        scratch.pool[slot], scratch.slots[group] = group, slot
    return in_use


@_copied
def _move_nodes(mode: Any, plain_columns: Any, task: Any) -> Any:
    """Take nodes to their best groups. Returns the number of moves, which the log gets rows for.

    `plain_columns` is the number of columns, if links are positive and products repel, or else 0.
    A call with constants becomes a copy without the branches that it never takes, a third faster.
    """
    level, size, gain, groups, scratch, log, logged = task
    starts, neighbours, weights, loads = level
    per_link, rates, partners, bulks, tie, signed, attracts = gain
    visits, due, near, gains, prices, totals, leads, links = scratch[:8]
    members, pool, slots, fences = scratch[8:12]
    asleep, roster = scratch.asleep, (scratch.asleep, scratch.firsts, scratch.nexts)
    columns, rate, partner = uint64(len(rates)), rates[0], partners[0]
    mark = 1  # Set in each sum of links, so that one that cancels is still told from none.
    if plain_columns:
        columns, signed, attracts, mark = plain_columns, False, False, 0
    may_leave = signed or attracts if mode == _SWEEP else mode != _REFINE
    in_use = _take_stock(loads, size, groups, scratch, may_leave)

    # Nearly every node moves in Louvain's first sweep, so it keeps leads from the second on.
    keeping_leads = mode == _FOLLOW
    moves, n_due, place, last_mover, stranger = int64(0), size, _ZERO, _ZERO, _ZERO
    # Louvain can take hundreds of sweeps that each move a few nodes between small groups. It is
    # then less work to let nodes sleep, and to wake those that a move concerns.
    sleepy, work, most_work = False, _ZERO, starts[size] >> uint64(2)
    while True:
        if place + _FAR < n_due:
            later, soon = due[place + _FAR], starts[due[place + _NEAR]]
            _prefetch(starts, later)
            _prefetch(groups, later)
            _prefetch(loads, later)
            _prefetch(leads, later)
            _prefetch(neighbours, soon)
            _prefetch(weights, soon)
            _prefetch(weights, soon + _PER_CACHE_LINE)
        node = due[place]
        own = groups[node]
        price = rate * loads[partner, node]
        own_cost = price * (totals[0, own] - loads[0, node])
        for column in range(_ONE, columns):
            prices[column] = rates[column] * loads[partners[column], node]
            own_cost += prices[column] * (totals[column, own] - loads[column, node])

        if mode == _SWEEP:
            if sleepy:
                asleep[node] = 1
            # A node whose lead covers the cost of its group would stay if the others were free.
            may_move = attracts or per_link * leads[node] < own_cost
        else:
            may_move = mode != _REFINE or members[own] == 1
        if may_move:
            start, end = starts[node], starts[node + _ONE]
            count, links[own] = _ZERO, 1
            for link in range(start, end):
                group = near[count] = groups[neighbours[link]]
                count += _ONE
                links[group] = (links[group] + weights[link]) | mark
            if attracts and may_leave:
                for _ in range(in_use if in_use < _MOST_STRANGERS else _MOST_STRANGERS):
                    stranger = stranger + _ONE if stranger + _ONE < in_use else _ZERO
                    group = near[count] = pool[stranger]
                    count += _ONE
                    links[group] |= 1
            own_links, links[own] = links[own] - 1, 0
            staying = per_link * own_links - own_cost
            if may_leave and staying < 0 and in_use < size:
                near[count] = pool[in_use]
                links[near[count]] = 1
                count += _ONE

            best, most = -_BARRED, 0.0
            for index in range(count):
                group = near[index]
                marked, links[group] = links[group], 0
                weight = float(marked - mark)
                cost = price * totals[0, group]
                if columns > 1:
                    cost += prices[1] * totals[1, group]
                    for column in range(uint64(2), columns):
                        cost += prices[column] * totals[column, group]
                # Listing a group again is quicker than testing for it. It then has no links left,
                # which matters only if they were negative, or if it may be joined at a loss.
                value = per_link * weight - cost
                if mark or mode == _STIR:
                    value -= _BARRED * float(int64(marked == 0))
                if mode == _REFINE:
                    value -= _BARRED * float(int64(fences[group] ^ fences[own]))
                gains[index] = value
                best = value if value > best else best
                most = weight if weight > most else most

            if mode == _STIR:
                staying -= scratch.whims[node]
            good_enough = best
            if tie and best > staying:
                reach = abs(price) * bulks[0]
                for column in range(_ONE, columns):
                    reach += abs(prices[column]) * bulks[column]
                good_enough -= tie * (reach if reach > abs(best) else abs(best))
            if good_enough > staying:
                target = uint32(size)
                for index in range(count):
                    all_ones_if_worse = _ZERO - uint64(gains[index] < good_enough)
                    group = uint32(near[index] | all_ones_if_worse)
                    target = group if group < target else target
                groups[node] = target
                totals[0, own] -= loads[0, node]
                totals[0, target] += loads[0, node]
                for column in range(_ONE, columns):
                    totals[column, own] -= loads[column, node]
                    totals[column, target] += loads[column, node]
                if may_leave:
                    in_use += uint64(members[target] == 0)
                    if members[own] == 1:
                        in_use -= _ONE
                        last = pool[in_use]
                        pool[slots[own]], slots[last] = last, slots[own]
                        pool[in_use], slots[own] = own, in_use
                if sleepy:
                    work += _wake(level, groups, roster, own, target)
                    sleepy = work < most_work
                else:
                    work += members[own] * (end - start) + members[target]
                members[own] -= 1
                members[target] += 1
                if logged + moves < len(log):
                    log[logged + moves, 1], log[logged + moves, 2] = node, target
                moves += 1
                last_mover = place
                if keeping_leads:
                    leads[node] = 0 if mode == _FOLLOW else _UNKNOWN
                    for link in range(start, end):
                        # At worst: +1 for the group joined, −2 for the one left, −1 for any
                        # other. A negative link swaps the first two.
                        other, weight = neighbours[link], weights[link]
                        better, worse = (target, own) if weight > 0 else (own, target)
                        change = 2 * int64(groups[other] == better) - int64(groups[other] == worse)
                        leads[other] += (change - 1) * abs(weight)
            elif mode == _FOLLOW:
                lead = (staying - (best if best > 0 else 0.0)) / per_link
                leads[node] = int64(0.0 if not lead > 0 else lead if lead < 2.0**61 else 2.0**61)
            elif keeping_leads:
                leads[node] = own_links - int64(most)

        place += _ONE
        if sleepy:
            stop = last_mover if place <= last_mover else size
            while place < stop and asleep[due[place]]:
                place += _ONE
        if place == n_due:
            place, keeping_leads = _ZERO, True
            if mode == _SWEEP:
                if work < most_work >> uint64(2) and not (sleepy or attracts):
                    _call_the_roll(size, groups, roster)
                    sleepy = True
                work = _ZERO
            else:
                n_due = _ZERO
                for index in range(size if mode == _FOLLOW and moves else _ZERO):
                    due[n_due] = visits[index]
                    n_due += uint64(leads[visits[index]] < 0)
                if n_due == 0:
                    return moves
        if mode == _SWEEP and place == last_mover:  # Every node has stayed since.
            return moves


@_outer
def contract(level: Level, size: Any, groups: Array, scratch: Scratch, merged: Level) -> Any:
    """Make each group one node of `merged`, and renumber `groups` so. Returns their count."""
    starts, neighbours, weights, loads = level
    new_starts, new_neighbours, new_weights, new_loads = merged
    links, near, numbers = scratch.links, scratch.near, scratch.slots
    ends, by_group = scratch.members, scratch.due
    for group in range(size):
        ends[group] = 0
    for node in range(size):
        ends[groups[node]] += 1
    count = filled = _ZERO
    for group in range(size):
        n_members = ends[group]
        numbers[group], ends[count] = count, filled
        count += uint64(n_members != 0)
        filled += n_members
    for node in range(size):
        group = groups[node] = numbers[groups[node]]
        by_group[ends[group]] = node
        ends[group] += 1
    for column in range(uint64(len(loads))):
        for group in range(count):
            new_loads[column, group] = 0
        for node in range(size):
            new_loads[column, groups[node]] += loads[column, node]

    place = end = _ZERO
    for merging in range(count):
        new_starts[merging], n_near, links[merging] = end, _ZERO, 1
        while place < ends[merging]:
            if place + _FAR < size:
                soon = starts[by_group[place + _NEAR]]
                _prefetch(starts, by_group[place + _FAR])
                _prefetch(neighbours, soon)
                _prefetch(weights, soon)
                _prefetch(weights, soon + _PER_CACHE_LINE)
            member = by_group[place]
            for link in range(starts[member], starts[member + _ONE]):
                other = near[n_near] = groups[neighbours[link]]
                n_near += uint64(links[other] == 0)
                links[other] = (links[other] + weights[link]) | 1
            place += _ONE
        links[merging] = 0
        for index in range(n_near):
            other = new_neighbours[end] = near[index]
            new_weights[end], links[other] = links[other] - 1, 0
            end += _ONE
    new_starts[count] = end
    return count


@_outer
def run_trials(
    graph: Level,
    gain: Gain,
    method: Method,
    seeds: Array,
    orders: Array,
    first_groups: Array,
    spare: Level,
    other_spare: Level,
    scratch: Scratch,
    labels: Array,
    log: Array,
) -> Any:
    """Fill `labels` with a row per trial, and return the number of rows that `log` needs.

    A node starts in its entry of `first_groups`, or if that is empty, in a group numbered by its
    position. While it has room, `log` gets (0, node, group) for each move, and as each level opens
    (the level, the level's node that holds it, its group) for each node of the graph.
    """
    visits, groups, pieces, fences = scratch.visits, scratch.groups, scratch.pieces, scratch.fences
    numbers = scratch.slots
    shuffled, refines, levels, iterations, heat = method
    mode = _STIR if heat else _FOLLOW if refines else _SWEEP
    plain_columns = 0 if gain.signed or gain.attracts else len(gain.rates)
    n_nodes, logged = uint64(orders.shape[1]), int64(0)
    for trial in range(len(seeds)):
        state = uint64(seeds[trial])
        for place in range(n_nodes):
            node = uint32(orders[trial, place])
            labels[trial, place] = first_groups[node] if len(first_groups) else place
        idle = 0
        for _ in range(iterations):
            # The graph is not reordered: an order only sets the visits and the groups' numbers.
            for place in range(n_nodes):
                node = visits[place] = uint32(orders[trial, place])
                groups[node], labels[trial, place] = labels[trial, place], node
            level, size, changed = graph, n_nodes, False
            for depth in range(levels):
                if shuffled:
                    state = _shuffle(visits, size, state)
                for place in range(n_nodes if len(log) else _ZERO):
                    if logged < len(log):
                        node = uint32(labels[trial, place])
                        log[logged, 0], log[logged, 1] = depth + 1, node
                        log[logged, 2] = groups[node]
                    logged += 1
                if heat:
                    state = _draw_whims(level, size, heat * gain.per_link, scratch.whims, state)
                moves = 0
                if depth or not idle:  # An idle iteration has shown that no single node can gain.
                    task = level, size, gain, groups, scratch, log, logged
                    if plain_columns == 1 and mode == _SWEEP:
                        moves = _move_nodes(_SWEEP, _ONE, task)
                    elif plain_columns == 2 and mode == _SWEEP:
                        moves = _move_nodes(_SWEEP, uint64(2), task)
                    elif plain_columns == 1 and mode == _FOLLOW:
                        moves = _move_nodes(_FOLLOW, _ONE, task)
                    elif plain_columns == 1:
                        moves = _move_nodes(_STIR, _ONE, task)
                    else:
                        moves = _move_nodes(mode, _ZERO, task)
                logged += moves
                changed |= moves > 0
                merging, shrinks = groups, moves > 0
                if refines:
                    for place in range(size):
                        pieces[visits[place]], fences[place] = place, groups[visits[place]]
                        numbers[place] = 0
                    task = level, size, gain, pieces, scratch, log, int64(len(log))
                    if plain_columns == 1:
                        merging, shrinks = pieces, _move_nodes(_REFINE, _ONE, task) > 0
                    else:
                        merging, shrinks = pieces, _move_nodes(_REFINE, _ZERO, task) > 0
                    if not shrinks:
                        # No linked pair in a group gains, so only attraction can hold one together.
                        grouped = False
                        for place in range(size):
                            grouped |= numbers[groups[place]] == 1
                            numbers[groups[place]] = 1
                        shrinks = grouped and gain.attracts
                        changed |= grouped and not shrinks
                        for place in range(size if shrinks else _ZERO):
                            pieces[place] = groups[place]
                old_size = size
                if shrinks:
                    merged = other_spare if depth & 1 else spare
                    level, size = merged, contract(level, size, merging, scratch, merged)
                for place in range(n_nodes):
                    labels[trial, place] = merging[uint32(labels[trial, place])]
                if not shrinks:
                    break
                if refines:  # Each piece starts in its group, which takes its first one's number.
                    for place in range(old_size):
                        fences[pieces[place]], numbers[place] = groups[place], size
                    for place in range(size):
                        if numbers[fences[place]] == size:
                            numbers[fences[place]] = place
                for place in range(size):
                    visits[place] = place
                    groups[place] = numbers[fences[place]] if refines else place
            idle = 0 if changed else idle + 1
            if idle == _PATIENCE:
                break
    return logged
