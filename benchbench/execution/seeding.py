"""The global random generators, which libraries fall back on."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np


def seed_globals(seed: int) -> None:
    """Start them afresh, so that no trial depends on an earlier one."""
    random.seed(seed)
    np.random.seed(seed)


@contextmanager
def generators_set_aside() -> Iterator[None]:
    """What runs meanwhile neither sees nor changes the trial's random numbers."""
    states = random.getstate(), np.random.get_state()
    seed_globals(0)
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])
