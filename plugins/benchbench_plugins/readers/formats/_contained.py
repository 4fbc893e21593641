"""Runs a compiled parser that a damaged file can crash or hang, as SciPy's and HDF5's can."""

import faulthandler
import os
import pickle
import signal
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from benchbench import GraphData, InputError

LEAST_CPU_SECONDS = 10.0
_BYTES_A_SECOND = 500_000  # Far below what either parser reads, also from a packed file.


def contained(read: Callable[[], GraphData], path: Path, damaged: str) -> GraphData:
    """What `read` returns in a process of its own. If that dies, `damaged` is the error.

    It is forked, as a pool would import everything again, and cannot start within a user's pool.
    """
    if sys.platform == "win32":  # It cannot fork.
        return read()
    seconds = LEAST_CPU_SECONDS + path.stat().st_size / _BYTES_A_SECOND
    outlet, inlet = os.pipe()
    with warnings.catch_warnings(action="ignore"):  # Of other threads, whose locks it never takes.
        child = os.fork()
    if not child:
        try:
            os.close(outlet)
            faulthandler.disable()
            signal.signal(signal.SIGPROF, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_PROF, seconds)
            with os.fdopen(inlet, "wb") as pipe:
                try:
                    outcome: object = read()
                except Exception as error:
                    outcome = error
                pickle.dump(outcome, pipe, pickle.HIGHEST_PROTOCOL)
        finally:
            os._exit(0)
    os.close(inlet)
    try:
        with os.fdopen(outlet, "rb") as pipe:
            result: GraphData | Exception = pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        raise InputError(damaged) from None
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    if isinstance(result, Exception):
        raise result
    return result
