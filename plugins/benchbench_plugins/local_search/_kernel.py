"""Louvain and Leiden, compiled. One call runs many trials, in buffers that the caller allocates.

Links and loads are integers, so every sum is exact and no rounding builds up as nodes move. No
choice depends on the order within a row of links, so presenting the nodes in another order needs
no new rows. Every function is compiled anew for each set of argument types, a literal being a type
of its own: hence `int64(0)`. They share this file because numba's cache misses edits elsewhere.
"""

import math
from typing import Any

from numba import int64, uint64

from benchbench import kernel

from ._layout import Array, Batch, Gain, Level, Scratch
from ._machine import bare, plain_loops, prefetch, unrolled_loops

_NEAR, _FAR, _PER_CACHE_LINE, _FIT_THE_CACHE = 4, 8, 8, 300
_NOBODY = -1
_UNKNOWN = -(2**61)
"""A lead too low to prove anything, whatever is added to it."""
_MOST_STRANGERS = 256
"""How many groups a node tries beside its neighbours', where a product attracts."""
_PATIENCE = 3
"""Leiden ends after this many iterations in a row that change nothing. Each cuts other pieces."""
_SLACK = 0.02
"""Pieces whose gain is within this share of the best are as good, so that chance picks one."""

# Nothing here allocates, so arrays need no reference counts.
_LEAN = {"_nrt": False, "no_cfunc_wrapper": True, "no_rewrites": True}
_outer, _inner = kernel(**_LEAN), kernel(**_LEAN, no_cpython_wrapper=True, forceinline=True)


@_outer
def louvain(graph: Level, gain: Gain, batch: Batch, scratch: Scratch, a: Level, b: Level) -> None:
    """Fill in the batch's labels. The upper levels take turns in `a` and `b`."""
    plain_loops()
    gain, batch, scratch = bare(gain), bare(batch), bare(scratch)
    visits, groups, labels = scratch.visits, scratch.groups, batch.labels
    for trial in range(batch.trials):
        scratch.state[0], row = batch.seeds[trial], trial * batch.size
        level, size, merged, spare = bare(graph), batch.size, bare(a), bare(b)
        # The graph is not reordered: an order only sets the visits and the groups' numbers.
        # Until the end, a label is the node of the current level that holds that place.
        for place in range(size):
            node = visits[place] = batch.orders[row + place]
            groups[node], labels[row + place] = labels[row + place], node
        for depth in range(batch.limit):
            _open_level(size, depth, row, batch, scratch)
            moved = _sweep(level, size, gain, batch, scratch)
            if moved:
                size = _contract(level, size, gain, groups, scratch, merged)
                level, merged, spare = merged, spare, merged
            for place in range(row, row + batch.size):
                labels[place] = groups[labels[place]]
            if not moved:
                break
            for node in range(size):
                visits[node] = groups[node] = node


@_outer
def leiden(graph: Level, gain: Gain, batch: Batch, scratch: Scratch, a: Level, b: Level) -> None:
    """As `louvain`, but it merges only the pieces of groups, and starts again from its answer."""
    plain_loops()
    gain, batch, scratch = bare(gain), bare(batch), bare(scratch)
    visits, groups, pieces, leads = scratch.visits, scratch.groups, scratch.pieces, scratch.leads
    labels = batch.labels
    for trial in range(batch.trials):
        scratch.state[0], row, idle = batch.seeds[trial], trial * batch.size, 0
        for _ in range(batch.limit):
            level, size, merged, spare = bare(graph), batch.size, bare(a), bare(b)
            for place in range(size):
                node = visits[place] = batch.orders[row + place]
                groups[node], labels[row + place] = labels[row + place], node
                leads[node] = 0 if idle else _UNKNOWN  # An idle iteration shows that none can gain.
            idle += 1
            for depth in range(batch.size):
                _open_level(size, depth, row, batch, scratch)
                if _follow_up(level, size, gain, batch, scratch):
                    idle = 0
                grouped = _line_up(size, groups, scratch) < size
                shrinks = grouped and _refine(level, size, gain, scratch)
                # If no linked pair in a group gains, only attraction can hold it together.
                if not shrinks and (gain.attracts or not grouped):
                    shrinks = grouped
                    for node in range(size):
                        pieces[node] = groups[node]
                old_size = size
                if shrinks:
                    size = _contract(level, size, gain, pieces, scratch, merged)
                    level, merged, spare = merged, spare, merged
                for place in range(row, row + batch.size):
                    labels[place] = pieces[labels[place]]
                if not shrinks:
                    idle = 0 if grouped else idle
                    break
                # A piece starts in its nodes' group, with their leads less the links among them.
                for node in range(old_size):
                    scratch.slots[pieces[node]] = groups[node]
                    scratch.inner[pieces[node]] -= leads[node]
                for node in range(size):
                    visits[node], groups[node] = node, scratch.slots[node]
                    leads[node] = _UNKNOWN if gain.attracts or batch.heat else -scratch.inner[node]
            if idle == _PATIENCE:
                break


@_outer
def contract(level: Level, size: int, gain: Gain, scratch: Scratch, merged: Level) -> Any:
    """Make each of `scratch.groups` one node of `merged`. Returns their count."""
    plain_loops()
    scratch = bare(scratch)
    for node in range(size):
        scratch.visits[node] = node
    return _contract(bare(level), size, bare(gain), scratch.groups, scratch, bare(merged))


# The steps of a level.


@_inner
def _open_level(size: int, depth: int, row: int, batch: Batch, scratch: Scratch) -> None:
    """Shuffle the visits, and enter the level in the log."""
    plain_loops()
    visits = scratch.visits
    for last in range(1, size if batch.shuffled else 0):
        other = _draw(scratch.state) * (last + 1) >> 32
        visits[last], visits[other] = visits[other], visits[last]
    for place in range(batch.size if batch.room else 0):
        node = int64(batch.labels[row + place])
        _note(batch, depth + 1, node, int64(scratch.groups[node]))


@_inner
def _sweep(level: Level, size: int, gain: Gain, batch: Batch, scratch: Scratch) -> bool:
    """Louvain's moves: sweep over the nodes until none moves. Returns whether any did."""
    plain_loops()
    gain = bare(gain)
    visits, groups, leads, members = scratch.visits, scratch.groups, scratch.leads, scratch.members
    asleep, firsts, starts = scratch.asleep, scratch.firsts, level.starts
    in_use = _take_stock(level, size, gain.columns, groups, scratch, gain.signed)
    for node in range(size):
        leads[node] = _UNKNOWN
    place = last_mover = work = int64(0)
    moved = sleepy = keeping_leads = False
    most_work = starts[size] >> 2
    while True:
        if size > _FIT_THE_CACHE and place + _FAR < size:
            _look_ahead(level, gain.columns, visits, place, groups)
            prefetch(leads, visits[place + _FAR])
        node = int64(visits[place])
        own = int64(groups[node])
        if sleepy:
            asleep[node] = True
        rent = _rent(level, gain, scratch, node, own)
        # A node whose lead covers its rent would stay even if the other groups were free.
        if gain.attracts or gain.per_link * leads[node] < rent:
            count = _gather(level, groups, scratch.near, scratch.links, node)
            own_links = scratch.links[own]
            staying = gain.per_link * own_links - rent
            target, _, most = _choose(gain, scratch, own, count, staying, in_use, 0.0)
            if target != own:
                _move(level, gain.columns, groups, scratch, node, target)
                moved, last_mover = True, place
                if gain.signed:
                    in_use = _repool(scratch, in_use, own, target)
                if sleepy:
                    work += _wake(level, scratch, own, target)
                    sleepy = work < most_work
                else:  # About what waking would have taken.
                    work += (members[own] + 1) * count + members[target]
                if keeping_leads:
                    leads[node] = _UNKNOWN
                    _unsettle(level, groups, leads, node, own, target)
                if batch.room:
                    _note(batch, int64(0), node, target)
            elif keeping_leads:
                leads[node] = own_links - int64(most)

        place += 1
        if sleepy:
            stop = last_mover if place <= last_mover else size
            while place < stop and asleep[visits[place]]:
                place += 1
        if place == size:
            # There can be hundreds of sweeps that each move a few nodes between small groups. It
            # is then less work to let nodes sleep, and to wake those that a move concerns.
            if work < most_work >> 2 and not (sleepy or gain.attracts):
                sleepy = True
                for node in range(size):
                    asleep[node], firsts[node] = False, _NOBODY
                for node in range(size):
                    scratch.nexts[node], firsts[groups[node]] = firsts[groups[node]], node
            place = work = int64(0)
            keeping_leads = True  # It does not pay in the first sweep, where nearly all move.
        if place == last_mover:  # Every node has stayed since.
            return moved


@_inner
def _follow_up(level: Level, size: int, gain: Gain, batch: Batch, scratch: Scratch) -> bool:
    """Leiden's moves: visit the nodes with no lead until all have one. Returns whether any moved.

    With heat it is one sweep, in which a node may move at a loss.
    """
    plain_loops()
    gain = bare(gain)
    visits, due, groups, leads = scratch.visits, scratch.due, scratch.groups, scratch.leads
    in_use, moved = _take_stock(level, size, gain.columns, groups, scratch, size > 0), False
    while True:
        n_due = 0
        for place in range(size):
            due[n_due] = visits[place]
            n_due += leads[visits[place]] < 0
        for place in range(n_due):
            if size > _FIT_THE_CACHE and place + _FAR < n_due:
                _look_ahead(level, gain.columns, due, place, groups)
            node = int64(due[place])
            own = int64(groups[node])
            count = _gather(level, groups, scratch.near, scratch.links, node)
            if in_use < count:  # All groups make a shorter list.
                count = in_use
                for index in range(count):
                    scratch.near[index] = scratch.pool[index]
            staying = gain.per_link * scratch.links[own] - _rent(level, gain, scratch, node, own)
            if batch.heat:  # The loss it accepts is exponential, and scales with its links' norm.
                squares = 0.0
                for link in range(level.starts[node], level.starts[node + 1]):
                    squares += float(level.weights[link]) * float(level.weights[link])
                luck = math.log((_draw(scratch.state) + 1) / 2.0**32)
                staying += batch.heat * gain.per_link * math.sqrt(squares) * luck
            target, best, _ = _choose(gain, scratch, own, count, staying, in_use, 0.0)
            if target != own:
                _move(level, gain.columns, groups, scratch, node, target)
                in_use, moved, leads[node] = _repool(scratch, in_use, own, target), True, 0
                if not batch.heat:
                    _unsettle(level, groups, leads, node, own, target)
                if batch.room:
                    _note(batch, int64(0), node, target)
            else:
                lead = (staying - (best if best > 0 else 0.0)) / gain.per_link
                lead = lead if lead > 0 else 0.0
                leads[node] = int64(lead if lead < 2.0**61 else 2.0**61)
        if batch.heat or not n_due:
            return moved


@_inner
def _refine(level: Level, size: int, gain: Gain, scratch: Scratch) -> bool:
    """Cut each lined-up group into pieces: a node that is still alone may join one.

    A group's pieces are numbered in a row, which keeps them close in memory on the next level.
    Returns whether any node joined.
    """
    plain_loops()
    gain = bare(gain)
    due, pieces, inside, outside = scratch.due, scratch.pieces, scratch.inside, size
    for place in range(size):
        pieces[due[place]], inside[place] = place, outside
    no_pool = _take_stock(level, size, gain.columns, pieces, scratch, size < 0)
    joined, group, end = False, 0, 0
    while end < size:
        start, end, group = end, scratch.ends[group], group + 1
        for place in range(start, end):
            inside[due[place]] = place
        for own in range(start, end):
            if size > _FIT_THE_CACHE and own + _FAR < size:
                _look_ahead(level, gain.columns, due, own, inside)
            if scratch.members[own] == 1:
                node = int64(due[own])
                count = _gather(level, inside, scratch.near, scratch.links, node)
                scratch.links[outside] = 0  # It has no load either, so joining it gains nothing.
                if end - start < count:  # All the group's pieces make a shorter list.
                    count = end - start
                    for index in range(count):
                        scratch.near[index] = start + index
                staying = -_rent(level, gain, scratch, node, own)
                target = _choose(gain, scratch, own, count, staying, no_pool, _SLACK)[0]
                if target != own:
                    _move(level, gain.columns, inside, scratch, node, target)
                    joined = True
        for place in range(start, end):
            pieces[due[place]], inside[due[place]] = inside[due[place]], outside
    return joined


@_inner
def _contract(
    level: Level, size: int, gain: Gain, groups: Array, scratch: Scratch, merged: Level
) -> Any:
    """Make each group one node of `merged`, and renumber `groups` so. Returns their count."""
    plain_loops()
    gain, links, near, due = bare(gain), scratch.links, scratch.near, scratch.due
    count = _line_up(size, groups, scratch)
    _add_up(level.loads, size, gain.columns, groups, merged.loads, count)
    # Among few groups, it is quicker to look for the linked ones afterwards than to list them.
    few = count * count < level.starts[size] and not gain.signed
    doubled = int64(not few)
    place = end = int64(0)
    for merging in range(count):
        merged.starts[merging], n_near, links[merging] = end, int64(0), doubled
        while place < scratch.ends[merging]:
            if size > _FIT_THE_CACHE and place + _FAR < size:
                _look_ahead(level, gain.columns, due, place, groups)
            if few:
                _gather(level, groups, near, links, int64(due[place]))
            else:
                n_near = _gather_more(level, groups, near, links, int64(due[place]), n_near)
            place += 1
        scratch.inner[merging], links[merging] = links[merging] >> doubled, 0
        for other in range(count if few else 0):
            near[n_near] = other
            n_near += links[other] != 0
        for index in range(n_near):
            other = merged.neighbours[end] = near[index]
            merged.weights[end], links[other] = links[other] >> doubled, 0
            end += 1
    merged.starts[count] = end
    return count


@_inner
def _line_up(size: int, groups: Array, scratch: Scratch) -> Any:
    """Number the groups without gaps, and sort the visits by them into `due`. Returns the count."""
    plain_loops()
    numbers, ends = scratch.slots, scratch.ends
    for group in range(size):
        ends[group] = 0
    for node in range(size):
        ends[groups[node]] += 1
    count = filled = 0
    for group in range(size):
        n_members = ends[group]
        numbers[group], ends[count] = count, filled
        count += n_members != 0
        filled += n_members
    for place in range(size):
        node = scratch.visits[place]
        group = groups[node] = numbers[groups[node]]
        scratch.due[ends[group]] = node
        ends[group] += 1
    return count


@_inner
def _take_stock(
    level: Level, size: int, columns: int, groups: Array, scratch: Scratch, pooled: bool
) -> Any:
    """Add up the groups. Returns the number in use if they are `pooled`, and else 0."""
    plain_loops()
    _add_up(level.loads, size, columns, groups, scratch.totals, size + 1)
    members = scratch.members
    for group in range(size):
        members[group] = 0
    for node in range(size):
        members[groups[node]] += 1
    scratch.stranger[0], scratch.pool[size], in_use, unused = 0, _NOBODY, 0, size
    for group in range(size if pooled else 0):
        unused -= members[group] == 0
        slot = in_use if members[group] else unused
        in_use += members[group] != 0
        scratch.pool[slot], scratch.slots[group] = group, slot
    return in_use


@_inner
def _add_up(loads: Array, size: int, columns: int, groups: Array, sums: Array, count: int) -> None:
    plain_loops()
    for cell in range(count * columns):
        sums[cell] = 0
    for column in range(columns):
        for node in range(size):
            sums[groups[node] * columns + column] += loads[node * columns + column]


# The visit to one node.


@_inner
def _gather(level: Level, groups: Array, near: Array, links: Array, node: int) -> Any:
    """Add up a node's links by group, and list the group of each. Returns the list's length."""
    unrolled_loops()
    start = level.starts[node]
    count = level.starts[node + 1] - start
    for index in range(count):
        group = near[index] = groups[level.neighbours[start + index]]
        links[group] += level.weights[start + index]
    return count


@_inner
def _gather_more(
    level: Level, groups: Array, near: Array, links: Array, node: int, count: int
) -> Any:
    """As `_gather`, but it adds to a list, and only the groups that are new.

    The sums are doubled, and their last bit tells one that cancels from none.
    """
    unrolled_loops()
    for link in range(level.starts[node], level.starts[node + 1]):
        group = near[count] = groups[level.neighbours[link]]
        count += links[group] == 0
        links[group] = (links[group] + 2 * level.weights[link]) | 1
    return count


@_inner
def _rent(level: Level, gain: Gain, scratch: Scratch, node: int, own: int) -> float:
    """Set the node's prices, and return what it pays for the rest of its own group."""
    plain_loops()
    loads, totals, columns = level.loads, scratch.totals, bare(gain).columns
    rent = -0.0  # The compiler drops an addition to this, but not to 0.
    for column in range(columns):
        partner = gain.partners[column] if columns > 1 else 0
        price = scratch.prices[column] = gain.rates[column] * loads[node * columns + partner]
        rent += price * (totals[own * columns + column] - loads[node * columns + column])
    return rent


@_inner
def _choose(
    gain: Gain, scratch: Scratch, own: int, count: int, staying: float, in_use: int, slack: float
) -> Any:
    """The group to be in, the best gain of moving, and the most links to another. Clears the links.

    With groups `in_use`, a node that loses by staying may go off alone, which wins a tie. Other
    ties, and gains within the share `slack` of the best, go to the lowest number.
    """
    plain_loops()
    gain, near, gains = bare(gain), scratch.near, scratch.gains
    if gain.signed:
        count = _relist(scratch, own, count, in_use * gain.attracts)
    scratch.links[own] = 0
    best, most = _weigh(gain, scratch, count)
    empty = int64(scratch.pool[in_use] if in_use else _NOBODY)
    if empty != _NOBODY and staying < 0:
        best = best if best > 0 else 0.0
    good_enough = best
    if gain.tie and best > staying:
        reach = 0.0
        for column in range(gain.columns):
            reach += abs(scratch.prices[column]) * gain.bulks[column]
        good_enough -= gain.tie * (reach if reach > abs(best) else abs(best))
    if not good_enough > staying:
        return own, best, most
    if empty != _NOBODY and good_enough <= 0:
        return empty, best, most
    if slack:
        good_enough -= slack * (good_enough - staying)
    first = math.inf
    for index in range(count):  # Any plainer test compiles to a branch that is hard to predict.
        rank = near[index] - math.copysign(2.0**32, gains[index] - good_enough)
        first = rank if rank < first else first
    return int64(first + 2.0**32), best, most


@_inner
def _weigh(gain: Gain, scratch: Scratch, count: int) -> Any:
    """Turn the links to the listed groups into gains. Returns the best gain, and the most links.

    Weighing a group again, with no links left, is quicker than testing for it, and harmless unless
    something is `signed`.
    """
    unrolled_loops()
    links, totals, prices, columns = (
        scratch.links,
        scratch.totals,
        scratch.prices,
        bare(gain).columns,
    )
    price, second_price = prices[0], prices[1 if columns > 1 else 0]
    best, most = -math.inf, 0.0
    for index in range(count):
        group = scratch.near[index]
        weight, links[group] = float(links[group]), 0
        cost = price * totals[group * columns]
        if columns > 1:
            cost += second_price * totals[group * columns + 1]
            for column in range(2, columns):
                cost += prices[column] * totals[group * columns + column]
        value = scratch.gains[index] = gain.per_link * weight - cost
        best = value if value > best else best
        most = weight if weight > most else most
    return best, most


@_inner
def _relist(scratch: Scratch, own: int, count: int, strangers: int) -> Any:
    """List each other group once, with the next few of the pool's first `strangers`."""
    plain_loops()
    near, listed, stranger = scratch.near, scratch.listed, scratch.stranger
    for _ in range(strangers if strangers < _MOST_STRANGERS else _MOST_STRANGERS):
        stranger[0] = stranger[0] + 1 if stranger[0] + 1 < strangers else 0
        near[count] = scratch.pool[stranger[0]]
        count += 1
    kept, listed[own] = 0, True
    for index in range(count):
        group = near[kept] = near[index]
        kept += not listed[group]
        listed[group] = True
    listed[own] = False
    for index in range(kept):
        listed[near[index]] = False
    return kept


@_inner
def _move(level: Level, columns: int, groups: Array, scratch: Scratch, node: int, to: int) -> None:
    plain_loops()
    own, groups[node] = groups[node], to
    scratch.members[own] -= 1
    scratch.members[to] += 1
    for column in range(columns):
        load = level.loads[node * columns + column]
        scratch.totals[own * columns + column] -= load
        scratch.totals[to * columns + column] += load


@_inner
def _repool(scratch: Scratch, in_use: int, left: int, joined: int) -> Any:
    """Bring the pool up to date after a move. Returns the number of groups in use."""
    pool, slots = scratch.pool, scratch.slots
    in_use += scratch.members[joined] == 1
    if scratch.members[left] == 0:
        in_use -= 1
        last = pool[in_use]
        pool[slots[left]], slots[last] = last, slots[left]
        pool[in_use], slots[left] = left, in_use
    return in_use


@_inner
def _unsettle(level: Level, groups: Array, leads: Array, node: int, left: int, joined: int) -> None:
    """Change the leads of a mover's neighbours by the worst that the move can do to them."""
    unrolled_loops()
    for link in range(level.starts[node], level.starts[node + 1]):
        # In the group joined +1, in the one left −2, elsewhere −1. Negative links swap the two.
        other, weight = level.neighbours[link], level.weights[link]
        better, worse = (joined, left) if weight > 0 else (left, joined)
        leads[other] += (2 * (groups[other] == better) - (groups[other] == worse) - 1) * abs(weight)


@_inner
def _wake(level: Level, scratch: Scratch, left: int, joined: int) -> Any:
    """Enter a move in the lists of members, and wake all whom it may sway. Returns the work done.

    They are the members of the group joined, which costs more than it did, and the neighbours of
    the group left, which costs less.
    """
    plain_loops()
    starts, asleep, firsts, nexts = level.starts, scratch.asleep, scratch.firsts, scratch.nexts
    work, member, firsts[left] = 0, firsts[left], _NOBODY
    while member != _NOBODY:
        for link in range(starts[member], starts[member + 1]):
            asleep[level.neighbours[link]] = False
        work += starts[member + 1] - starts[member] + 1
        group, following = scratch.groups[member], nexts[member]
        nexts[member], firsts[group], member = firsts[group], member, following
    member = firsts[joined]
    while member != _NOBODY:
        asleep[member], member = False, nexts[member]
        work += 1
    return work


@_inner
def _look_ahead(level: Level, columns: int, queue: Array, place: int, groups: Array) -> None:
    later, soon = queue[place + _FAR], level.starts[queue[place + _NEAR]]
    prefetch(level.starts, later)
    prefetch(level.loads, later * columns)
    prefetch(groups, later)
    prefetch(level.neighbours, soon)
    prefetch(level.weights, soon)
    prefetch(level.weights, soon + _PER_CACHE_LINE)


@_inner
def _draw(state: Array) -> Any:
    """32 random bits, by SplitMix64."""
    bits = state[0] = state[0] + uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return int64(bits >> uint64(32))


@_inner
def _note(batch: Batch, depth: int, node: int, group: int) -> None:
    log = batch.log
    log[0] += 1
    if log[0] <= batch.room:
        end = 3 * log[0]
        log[end - 2], log[end - 1], log[end] = depth, node, group
