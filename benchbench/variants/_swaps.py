"""The compiled loop that swaps the ends of ties.

Tie t joins the nodes `nodes[2t]` and `nodes[2t + 1]`, which are its two ends. Node a has the slots
`starts[a]:starts[a + 1]`. End e is in the slot `slots[e]`, which holds `ends[slot]`, that is e, and
`neighbours[slot]`, the node at the other end.
"""

from benchbench.graphs.graph import Ints
from benchbench.plugin.compiling import kernel


@kernel()
def swap_ends(
    state: tuple[Ints, Ints, Ints, Ints],
    starts: Ints,
    kinds: Ints,
    by_kind: Ints,
    kind_starts: Ints,
    draws: Ints,
) -> None:
    """Try to turn ties a-b and c-d into a-d and c-b, once for each row of random 32-bit `draws`.

    The ends at a and c are of one kind. If a-d and c-b are already ties, and of one kind too, they
    become a-b and c-d, so that even a complete graph can change.
    """
    nodes, slots, ends, neighbours = state
    for attempt in range(len(draws)):
        at_a = (draws[attempt, 0] * len(nodes)) >> 32
        at_a ^= kinds[at_a] < kinds[at_a ^ 1]  # So that an arc's weight stays with its chooser.
        first, last = kind_starts[kinds[at_a]], kind_starts[kinds[at_a] + 1]
        at_c = by_kind[first + ((draws[attempt, 1] * (last - first)) >> 32)]
        a, b, c, d = nodes[at_a], nodes[at_a ^ 1], nodes[at_c], nodes[at_c ^ 1]
        if a in (c, d) or b in (c, d):
            continue
        # Sums, since a loop that can stop early is not vectorised.
        a_to_d = c_to_b = -1
        for slot in range(starts[a], starts[a + 1]):
            a_to_d += (slot + 1) * (neighbours[slot] == d)
        for slot in range(starts[c], starts[c + 1]):
            c_to_b += (slot + 1) * (neighbours[slot] == b)
        tied = a_to_d >= 0
        if tied != (c_to_b >= 0) or (tied and kinds[ends[a_to_d]] != kinds[ends[c_to_b]]):
            continue
        for _ in range(1 + tied):
            one, other = at_a ^ 1, at_c ^ 1
            nodes[one], nodes[other] = nodes[other], nodes[one]
            slots[one], slots[other] = slots[other], slots[one]
            for end in (at_a, at_c, one, other):
                ends[slots[end]], neighbours[slots[end]] = end, nodes[end ^ 1]
            at_a, at_c = ends[a_to_d], ends[c_to_b]
