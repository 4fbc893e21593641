"""Messages and the progress bar, on stderr. Users' text is shown, never interpreted."""

import sys
import textwrap
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from importlib.util import find_spec
from typing import Any

from benchbench.phrases import printable
from benchbench.plugin.progress import listeners

_SECONDS_BETWEEN_LINES = 4
_SECONDS_BETWEEN_BEATS = 0.25
_SECONDS_UNREMARKED = 2


def printable_lines(text: str) -> str:
    """Escape the characters that a terminal would act on, except line ends."""
    return "\n".join(map(printable, text.split("\n")))


def paragraph(text: str, first: str = "", rest: str | None = None) -> str:
    """Printable text in 80 columns, after a margin `first`, and under it or after `rest`."""
    rest = " " * len(first) if rest is None else rest
    lines = textwrap.fill(
        printable(text), 80, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
    return lines or first.rstrip()


class Terminal:
    """Tells the user how a run is getting on: with a bar, or in a log with occasional lines."""

    def __init__(self, quiet: bool | None = False, command: bool = False) -> None:
        """With `quiet` None it says nothing, but shows progress once the wait has grown long."""
        self._quiet, self.command = quiet, command
        self._bar: Any = None
        self._shown = ExitStack()
        self._notes: dict[str, str] = {}
        self._kept: set[str] = set()
        self._status = "Starting", 0, 1
        self._began = self._last_line = time.monotonic()

    def say(self, text: str) -> None:
        """Print a message, if messages are wanted."""
        if self._quiet is False:
            self.warn(text)

    def state(self, read: str, notices: Sequence[str] = (), doubtful: bool = False) -> None:
        """Say what was read. Python's callers are spared that, unless it is `doubtful`."""
        if self.command or doubtful or self._quiet is False:
            self.warn("\n  ".join([read, *notices]))

    def warn(self, text: str) -> None:
        """Print a message."""
        print(printable_lines(text), file=sys.stderr)

    def note(self, who: str, text: str, keep: bool) -> None:
        """Show a plugin's own account of its progress; an empty one clears it."""
        if not keep:
            self._notes[who] = text
        elif text not in self._kept:
            self._kept.add(text)
            self.say(text)

    def advance(self, done: int, total: int, seconds_left: float | None) -> None:
        """Update the count of finished trials."""
        left = "" if seconds_left is None else f", {timedelta(seconds=round(seconds_left))} left"
        notes = [f"{who}: {text}" for who, text in list(self._notes.items()) if text]
        self._status = "; ".join([f"{done:,} of {total:,} trials{left}", *notes[:1]]), done, total

    @contextmanager
    def following(self) -> Iterator[None]:
        """Show progress meanwhile, this process's own calls of `progress` included."""
        listeners.append(self._own_note)
        ended = threading.Event()
        showing = threading.Thread(target=self._show_until, args=[ended], daemon=True)
        showing.start()
        try:
            yield
        finally:
            ended.set()
            showing.join()
            listeners.remove(self._own_note)

    def _own_note(self, text: str, keep: bool) -> None:
        if keep:
            self.note("", text, keep)
        else:
            self._status = text, 0, 1

    def _show_until(self, ended: threading.Event) -> None:
        """In a thread of its own, so that no long step of the run is silent."""
        with self._shown:
            while not ended.wait(_SECONDS_BETWEEN_BEATS):
                self._show(*self._status)
        self._bar = None

    def _show(self, status: str, done: int, total: int) -> None:
        now = time.monotonic()
        if self._quiet or (self._quiet is None and now - self._began < _SECONDS_UNREMARKED):
            return
        if self._bar or _can_redraw():
            self._bar = self._bar or self._shown.enter_context(_progress_bar())
            task = self._bar.task_ids[0]
            self._bar.update(task, completed=done, total=total, description=printable(status))
        elif now - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = now
            self.warn(f"[{timedelta(seconds=round(now - self._began))}] {status}")


def _can_redraw() -> bool:
    in_notebook = "ipykernel" in sys.modules
    return sys.stderr.isatty() or (in_notebook and find_spec("ipywidgets") is not None)


def _progress_bar() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

    columns = SpinnerColumn(), BarColumn(12), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    bar = Progress(
        *columns, console=console, transient=True, refresh_per_second=5, redirect_stdout=False
    )
    bar.add_task("")
    return bar
