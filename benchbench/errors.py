"""The errors a user or a plugin author meets."""

import difflib
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the place, the value and the fix; `bench` exits 2."""


class Skip(Exception):
    """Raised by an algorithm that cannot run on this graph at all, with the reason."""


class CertificateError(Exception):
    """Raised by a verifier when a certificate does not prove what it claims."""


class Contradiction(RuntimeError):
    """A partition beats a solver's proof or bound, so no figure of the run can be trusted."""


class SolverFailed(RuntimeError):
    """The solver gave no partition."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put a place before the message of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}" if place else str(error)) from None


def did_you_mean(value: object, choices: Iterable[str]) -> str:
    """Word the fix for an unknown name: the nearest choice, or else all of them."""
    known = sorted(choices)
    if nearest := difflib.get_close_matches(str(value).lower(), known, n=1):
        return f"did you mean {nearest[0]!r}?"
    return f"choose from {', '.join(known)}" if known else "remove it"


def describe(error: BaseException) -> str:
    """Put an exception on one line of bounded length."""
    text = " ".join(str(error).split())[:300]
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def last_line_in(file: str, error: BaseException) -> int | None:
    """The last line of this file that an exception passed through, if any."""
    frames = traceback.walk_tb(error.__traceback__)
    return [None, *(line for frame, line in frames if frame.f_code.co_filename == file)][-1]
