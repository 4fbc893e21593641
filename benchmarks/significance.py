"""How often the test against rewirings calls graphs significant, at p ≤ 0.05.

Each row tests 400 seeded graphs of 25 nodes against 39 rewirings. Where there are no groups the
share should be 5% or less, give or take 2 points. The time is that of one test.
"""

from analysis.chance import NULLS, share_significant, survey, with_five_groups

from benchmarks.measure import Row, best_time

GRAPHS, REWIRINGS = 400, 39


def measure():
    share_significant(survey, 1, 1)  # Compiles.
    cases = {f"No groups: {name}": make for name, make in NULLS.items()}
    for case, make in (cases | {"Classes with five groups": with_five_groups}).items():
        seconds, share = best_time(lambda make=make: share_significant(make, GRAPHS, REWIRINGS), 1)
        yield Row(case, seconds / GRAPHS, note=f"{share:.1%} significant")
