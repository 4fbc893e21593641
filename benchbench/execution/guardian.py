"""Ends a worker and all that it started, even when the run itself is killed.

Each worker has a guardian process, which waits for the run's end of a pipe to close.
"""

import os
import shutil
import signal
import sys
from contextlib import suppress

MARK = "BENCHBENCH_WORKER"
"""An environment variable that a worker's descendants inherit, even after they detach."""


def sweep(pid: int, folder: str, began: float) -> None:
    """Kill a worker, its descendants and its process group, and remove its scratch folder."""
    import psutil

    doomed = []
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if process.create_time() >= began - 2 and process.environ().get(MARK) == folder:
                doomed += [process, *process.children(recursive=True)]
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    for process in doomed:
        with suppress(psutil.Error):
            process.kill()
    if sys.platform == "win32":  # A file that a dying process has open cannot be removed.
        psutil.wait_procs(doomed, timeout=2)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    sys.stdin.read()
    sweep(int(sys.argv[1]), sys.argv[2], float(sys.argv[3]))
