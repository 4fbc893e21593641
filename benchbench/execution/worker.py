"""A worker process: it answers pickled calls on a private channel until the channel closes."""

import faulthandler
import gc
import mmap
import os
import pickle
import sys
import threading
import traceback
from importlib import import_module
from pathlib import Path
from typing import Any

import cloudpickle

from benchbench.clock import clock
from benchbench.errors import InputError, describe
from benchbench.execution.importing import keep_imports_off_the_clock
from benchbench.plugin.progress import listeners

CLOCK_FILE = "clock"


def shared_clock(folder: str) -> Any:
    """The numbers that a worker and its supervisor both see."""
    with Path(folder, CLOCK_FILE).open("r+b") as file:
        return memoryview(mmap.mmap(file.fileno(), 0)).cast("d")


def main(folder: str) -> None:
    """Serve calls. Plugins get an empty stdin, and their stdout joins stderr."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    faulthandler.enable()
    gc.set_threshold(20_000)  # Fewer collections while libraries load.
    import_module("benchbench.execution.trials")  # Now, since the first call may come later.
    clock.shared = shared_clock(folder)
    keep_imports_off_the_clock()
    pid, sending = os.getpid(), threading.Lock()

    def send(*message: Any) -> None:
        if os.getpid() == pid:  # Not from a plugin's forked child.
            with sending:
                replies.write(cloudpickle.dumps(message))
                replies.flush()

    listeners.append(lambda text, keep: send("note", str(text)[:200], keep))
    while requests.peek():
        try:
            function, args = pickle.loads(pickle.load(requests))
            send("returned", function(*args))
        except InputError as error:
            send("refused", str(error))
        except BaseException as error:
            send("raised", describe(error), traceback.format_exc())
        if os.getpid() != pid:
            break
    os._exit(0)  # A plugin's threads must not keep the process alive.


if __name__ == "__main__":
    main(sys.argv[1])
