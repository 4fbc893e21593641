"""What a waiting user is shown, and which worker is given what."""

import sys
import threading
from concurrent.futures import Future
from contextlib import redirect_stdout

import pytest

from benchbench import progress
from benchbench.config.request import read_request
from benchbench.execution.jobs import Outcome
from benchbench.execution.scheduler import Scheduler
from benchbench.store.records import Status
from benchbench.workflows import terminal
from benchbench.workflows.folders import open_results
from benchbench.workflows.stages import prepare


@pytest.mark.parametrize("in_notebook", [False, True], ids=["log", "notebook without widgets"])
def test_a_long_step_that_says_nothing_is_still_shown_again_and_again(monkeypatch, in_notebook):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    if in_notebook:
        monkeypatch.setitem(sys.modules, "ipykernel", sys)
    lines, twice = [], threading.Event()

    def hear(text):
        lines.append(text)
        if len(lines) > 1:
            twice.set()

    monkeypatch.setattr(terminal, "_SECONDS_BETWEEN_LINES", 0)
    shown = terminal.Terminal()
    monkeypatch.setattr(shown, "warn", hear)
    with shown.following():
        progress("Scoring")
        assert twice.wait(60)
    assert lines[-1].startswith("[0:00:") and lines[-1].endswith("] Scoring")


def test_a_bar_that_starts_while_output_is_diverted_gives_it_back(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    bar, output = terminal._progress_bar(), sys.stdout
    with redirect_stdout(sys.stderr):
        bar.start()
    bar.stop()
    assert sys.stdout is output


class InstantPool:
    """Answers every job at once, and notes what it was asked and told."""

    slots = cores = 2

    def __init__(self):
        self.first_slot, self.forecasts = {}, []

    def submit(self, slot, job, shipment, graph, notify):
        self.first_slot.setdefault(shipment.name, slot)
        trials, future = list(range(len(job.seeds))), Future()
        records = [job.record(Status.OK, trials, (0.001, 0.001))]
        future.set_result(Outcome(trials, records, wall_seconds=0.001 * len(trials)))
        return future

    def advance(self, done, total, seconds_left):
        self.forecasts.append((len(self.first_slot), seconds_left))

    def note(self, *_):
        pass


def test_algorithms_that_share_code_share_a_worker_and_no_forecast_is_a_guess(workdir):
    names = ["louvain", "leiden", "louvain_ordered", "fast_greedy", "walktrap"]
    keys = {"algorithms": names, "optimum": False, "significance": 0, "seeds": 3, "orders": 50}
    request, pool = read_request("karate", keys, {}), InstantPool()
    _, plan, calls = prepare(request, terminal.Terminal(quiet=True))
    with open_results(workdir / "out", plan, request) as store:
        Scheduler(plan, calls, store).run(pool, pool)
    assert [pool.first_slot[name] for name in names] == [0, 0, 0, 1, 1]
    assert {begun for begun, left in pool.forecasts if left is not None} == {len(names)}
