import itertools
from types import SimpleNamespace

import pytest

from benchbench import canonical
from benchbench_plugins.local_search.leiden import Leiden
from benchbench_plugins.optimum import _by_score, _incumbent, _search, _semidefinite, _solver
from benchbench_plugins.optimum._relaxation import Relaxation


@pytest.fixture
def no_local_search(monkeypatch):
    """The search starts from single nodes, and finds partitions only by rounding."""
    monkeypatch.setattr(Leiden, "run", lambda _, labels, **__: canonical(labels))
    monkeypatch.setattr(_incumbent.Incumbent, "deepen", lambda *_, **__: None)


@pytest.fixture
def splits(monkeypatch):
    """Branch after every round, and list the branches that were split."""
    split, children = [], Relaxation.children
    monkeypatch.setattr(_search.Patience, "is_spent", lambda *_: True)
    monkeypatch.setattr(Relaxation, "children", lambda self: split.append(self) or children(self))
    return split


@pytest.fixture
def ticking(monkeypatch):
    """A clock that gains a second each time that the solver looks at it."""
    clock = SimpleNamespace(monotonic=itertools.count().__next__)
    for module in (_solver, _incumbent, _by_score):
        monkeypatch.setattr(module, "time", clock)


@pytest.fixture
def always_semidefinite(monkeypatch):
    monkeypatch.setattr(_search, "_FIRST_ROUNDS", _search.Patience(1, 0, most=1))
    monkeypatch.setattr(_search.Search, "_needs_cone", lambda *_: True)


@pytest.fixture
def always_shrinking(monkeypatch, always_semidefinite):
    """Try to shrink after every round."""
    for name, value in {"_SHRINKING_GAP": 1e9, "_NARROWER": 1e9, "_MARGIN_NODES": 6}.items():
        monkeypatch.setattr(_semidefinite, name, value)
