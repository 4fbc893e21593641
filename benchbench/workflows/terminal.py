"""Messages and the progress bar, on stderr. Users' text is shown, never interpreted."""

import sys
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

_SECONDS_BETWEEN_LINES = 10


def printable(text: str) -> str:
    """Escape the characters that a terminal would act on, except line ends."""
    return "".join(
        ascii(character)[1:-1]
        if character != "\n"
        and (
            unicodedata.category(character) in ("Cc", "Cs")
            or unicodedata.bidirectional(character) in ("LRO", "RLO", "LRE", "RLE", "LRI", "RLI")
        )
        else character
        for character in text
    )


class Terminal:
    """Tells the user how a run is getting on: with a bar, or in a log with occasional lines."""

    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self._bar: Any = None
        self._notes: dict[str, str] = {}
        self._kept: set[str] = set()
        self._last_line = time.monotonic()

    def say(self, text: str) -> None:
        """Print a message, unless quiet."""
        if not self._quiet:
            self.warn(text)

    def warn(self, text: str) -> None:
        """Print a message."""
        print(printable(text), file=sys.stderr)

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
        status = printable("; ".join([f"{done:,} of {total:,} trials{left}", *notes[:1]]))
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done, total=total, description=status)
        elif time.monotonic() - self._last_line > _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.say(status)

    @contextmanager
    def bar(self) -> Iterator[None]:
        """Show the bar meanwhile, where there is a screen for it."""
        from rich.console import Console
        from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn

        console = Console(stderr=True)
        if self._quiet or not (console.is_terminal or console.is_jupyter):
            yield
            return
        columns = SpinnerColumn(), BarColumn(12), TextColumn("{task.description}", markup=False)
        with Progress(*columns, console=console, transient=True, refresh_per_second=5) as bar:
            bar.add_task("starting")
            self._bar = bar
            try:
                yield
            finally:
                self._bar = None
