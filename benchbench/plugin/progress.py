"""Lets a running plugin say how it is getting on."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

listeners: list[Callable[[str, bool], None]] = []


def progress(text: str, *, keep: bool = False) -> None:
    """Show a short status beside the progress bar, or with `keep` on a line of its own."""
    for listener in listeners:
        listener(text, keep)


@contextmanager
def only_kept_notes() -> Iterator[None]:
    """Drop passing notes meanwhile: those of a warm-up are not about the user's graph."""
    heard = list(listeners)

    def pass_on(text: str, keep: bool) -> None:
        for listener in heard if keep else ():
            listener(text, keep)

    listeners[:] = [pass_on]
    try:
        yield
    finally:
        listeners[:] = heard
