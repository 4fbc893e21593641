"""Lets a running plugin say how it is getting on."""

from collections.abc import Callable

listeners: list[Callable[[str, bool], None]] = []


def progress(text: str, *, keep: bool = False) -> None:
    """Show a short status beside the progress bar, or with `keep` on a line of its own."""
    for listener in listeners:
        listener(text, keep)
