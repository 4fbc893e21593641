"""The compiled loop that swaps the ends of ties."""

from benchbench.graphs.graph import Ints
from benchbench.plugin.compiling import kernel


@kernel()
def swap_ends(
    ends: Ints, slots: Ints, starts: Ints, neighbours: Ints, two_way: int, draws: Ints
) -> None:
    """Try to turn ties a-b and c-d into a-d and c-b, once for each row of random 32-bit `draws`.

    Tie t runs from `ends[2t]` to `ends[2t + 1]`. The first `two_way` ties have no direction and
    swap only with each other, as do the rest. `neighbours[starts[a]:starts[a + 1]]` are the nodes
    tied to a in any way, and `slots[e]` is where end e has its partner in that list.
    """
    n_ties = len(ends) // 2
    for attempt in range(len(draws)):
        first = (draws[attempt, 0] * n_ties) >> 32
        if first < two_way:
            # Either end of the second tie may play c.
            at_c = (draws[attempt, 1] * 2 * two_way) >> 32
        else:
            at_c = 2 * (two_way + ((draws[attempt, 1] * (n_ties - two_way)) >> 32))
        at_a, at_b, at_d = 2 * first, 2 * first + 1, at_c ^ 1
        a, b, c, d = ends[at_a], ends[at_b], ends[at_c], ends[at_d]
        clash = (a == d) | (c == b)
        for slot in range(starts[a], starts[a + 1]):
            clash |= neighbours[slot] == d
        for slot in range(starts[c], starts[c + 1]):
            clash |= neighbours[slot] == b
        if not clash:
            ends[at_b], ends[at_d] = d, b
            slots[at_b], slots[at_d] = slots[at_d], slots[at_b]
            neighbours[slots[at_a]], neighbours[slots[at_b]] = d, a
            neighbours[slots[at_c]], neighbours[slots[at_d]] = b, c
