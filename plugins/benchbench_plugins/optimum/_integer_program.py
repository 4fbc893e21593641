"""Builds the triangle model with PuLP, runs CBC on it and reads the answer with care."""

import math
import re
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pulp

from benchbench import Ints, PairSum, Result, Skip, canonical, connected, progress

from ._gains import TOLERANCE, Gains, Problem

MOST_ROWS = 300_000
_OVERTIME = 3.0
"""Seconds that CBC gets past its own limit, which it looks at only now and then."""


def solve(pair_sum: PairSum, time_limit: float) -> Result:
    deadline = time.monotonic() + time_limit
    problem = Problem.of(pair_sum)
    whole = problem.gains
    _refuse_if_large(whole)
    labels: Ints = np.arange(whole.size)
    bound, proven, unit = whole.ceiling, True, problem.step or TOLERANCE * problem.scale
    for members, part in whole.components():
        found, part_bound = _solve_component(part, unit, deadline)
        labels[members] = members[np.unique(found, return_index=True)[1]][found]
        bound -= part.ceiling - part_bound
        proven &= part_bound <= part.value(found) + problem.allowance(part)
    if not proven:  # CBC often stops with a poor partition, or none.
        from ._incumbent import Incumbent

        best = Incumbent(whole, deadline + _OVERTIME)
        best.polish(labels)
        best.restart()
        labels = best.labels
    labels = canonical(labels)
    gap = 0 if proven else max(problem.at_most(bound) - whole.value(labels), 0)
    return Result(labels, problem.stated_bound(labels, gap), proven)


def triangles(part: Gains) -> Ints:
    """Rows (hub, a, b) for `x[hub, a] + x[hub, b] - x[a, b] <= 1`.

    Those in which the hub has a positive gain with a or b are enough, if the groups are read
    off the chosen positive pairs (Miyauchi, Sonobe and Sukegawa 2018).
    """
    positive = part.matrix() > 0
    hubs, tips = np.nonzero(positive)
    others = np.arange(part.size)
    wanted = (others != hubs[:, None]) & (~positive[hubs] | (others > tips[:, None]))
    pair, other = np.nonzero(wanted)
    return np.stack([hubs[pair], tips[pair], other], axis=1)


def _refuse_if_large(whole: Gains) -> None:
    rows = 0
    for _, part in whole.components():
        if part.attraction and (pairs := math.comb(part.size, 2)) > MOST_ROWS:
            raise Skip(f"its model needs {pairs:,} variables, but the limit is {MOST_ROWS:,}")
        degrees = np.bincount(np.concatenate(_gaining(part)))
        rows += int((degrees * (part.size - 2) - degrees * (degrees - 1) // 2).sum())
    if rows > MOST_ROWS:
        raise Skip(f"its model needs {rows:,} rows, but the limit is {MOST_ROWS:,}")


def _gaining(part: Gains) -> tuple[Ints, ...]:
    """The pairs i < j with a positive gain."""
    if part.attraction:
        return np.nonzero(np.triu(part.matrix() > 0))
    return part.firsts[part.link_gains > 0], part.seconds[part.link_gains > 0]


def _solve_component(part: Gains, unit: float, deadline: float) -> tuple[Ints, float]:
    """The best partition found and a bound on the value, which meet if CBC finished."""
    firsts, seconds = _gaining(part)
    ceiling = float(part.matrix()[firsts, seconds].sum())
    together = connected(part.size, firsts, seconds)
    best = max(together, np.arange(part.size), key=part.value)
    if part.value(best) >= ceiling or time.monotonic() >= deadline:
        return best, ceiling
    progress(f"CBC is solving {part.size} nodes")
    model, names = _model(part, unit)
    with tempfile.TemporaryDirectory() as folder:
        model.writeMPS(str(Path(folder, "model.mps")))
        log, solution = _run_cbc(Path(folder), deadline - time.monotonic())
    # A stop can leave fractions here. Any rounding is still a partition, and is scored afresh.
    values = dict(re.findall(r"(x\d+_\d+) +(\S+)", solution))
    chosen = np.array([float(values.get(name, 0)) > 0.5 for name in names[firsts, seconds]], bool)
    best = max(connected(part.size, firsts[chosen], seconds[chosen]), best, key=part.value)
    return best, max(part.value(best), min(ceiling, _bound_in(log, solution) * unit))


def _model(part: Gains, unit: float) -> tuple[pulp.LpProblem, np.ndarray]:
    """The model, and a matrix of its variables' names."""
    # Minimised, and in whole numbers where possible: CBC mistakes small coefficients for zero.
    model = pulp.LpProblem("partition", pulp.LpMinimize)
    # No best partition has a pair that costs more than all the gains, so such costs can be capped.
    gains = np.maximum(part.matrix() / unit, -np.ceil(part.ceiling / unit) - 1).tolist()
    names = np.empty((part.size, part.size), object)
    x = {}
    for j in range(part.size):
        for i in range(j):
            names[i, j] = f"x{i}_{j}"
            x[i, j] = x[j, i] = model.add_variable(names[i, j], 0, 1, cat="Integer")
    model += pulp.lpSum(-gains[i][j] * pair for (i, j), pair in x.items() if i < j)
    for hub, a, b in triangles(part).tolist():
        model += x[hub, a] + x[hub, b] - x[a, b] <= 1
    return model, names


def _run_cbc(folder: Path, seconds: float) -> tuple[str, str]:
    """CBC's log and solution file, either of which may be empty after a stop.

    PuLP's own call cannot be stopped, and fails on a temporary folder with a space in its path.
    """
    if seconds <= 0:
        return "", ""
    options = f"-sec {seconds} -timeMode elapsed -ratio 0 -allow 0 -solve -solution solution.txt"
    command = [_cbc(), "model.mps", *options.split()]
    log, solution = folder / "cbc.log", folder / "solution.txt"
    with log.open("wb") as output, suppress(subprocess.TimeoutExpired):
        subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            timeout=seconds + _OVERTIME,
            check=True,
        )
        return log.read_text(errors="replace"), solution.read_text() if solution.exists() else ""
    return "", ""


def _cbc() -> str:
    """PuLP 3 brings its own CBC. cbcbox is installed for PuLP 4 and for Apple's processors."""
    try:
        import cbcbox
    except ModuleNotFoundError:
        return str(pulp.PULP_CBC_CMD.pulp_cbc_path)
    return str(cbcbox.cbc_bin_path())


def _bound_in(log: str, solution: str) -> float:
    """The optimum that CBC claims, or else its bound, widened by what printing may have cut off."""
    optimum = re.match(r"Optimal .*objective value +(\S+)", solution)
    # A stop on a gap also says "Optimal", with more words. It counts only if that gap is 0.
    if optimum and re.search(r"^(Result - Optimal solution found|Gap: +-?0)\s*$", log, re.M):
        return -float(optimum[1])
    stated = re.search(r"^Lower bound: +(-?[\d.]+(?:e[+-]\d+)?)\s*$", log, re.M)
    if stated is None:
        return np.inf
    bound = -float(stated[1])
    return bound + 1e-5 * abs(bound) + 1e-3
