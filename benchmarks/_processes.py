"""Times whole commands, start-up included, with the memory of all their processes."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import psutil


@dataclass(frozen=True)
class Timed:
    seconds: float
    megabytes: float
    """The peak of the summed resident memory of the command and its children."""
    silence: float
    """The longest wait for a line on stderr."""

    @property
    def memory(self):
        return f"{self.megabytes:,.0f} MB"


def python(*arguments, folder, one_core=False, weighed=True, **environment):
    """Run Python with these arguments in a folder, as a user's shell would.

    Watching its memory takes some of a core, so a short command is not `weighed`.
    """
    inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    began = time.perf_counter()
    process = psutil.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=folder,
        env=inherited | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    if one_core:
        process.cpu_affinity(process.cpu_affinity()[:1])
    sizes, ended = [0], threading.Event()

    def watch():
        while weighed and not ended.wait(0.1):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                sizes.append(sum(each.memory_info().rss for each in family))

    threading.Thread(target=watch).start()
    said = [(time.perf_counter() - began, line) for line in process.stderr]
    process.wait()
    seconds = time.perf_counter() - began
    ended.set()
    if process.returncode:
        raise RuntimeError(b"".join(line for _, line in said).decode())
    waits = pairwise([0, *(when for when, _ in said), seconds])
    return Timed(seconds, max(sizes) / 1e6, max(end - start for start, end in waits))


def bench(*arguments, **options):
    """Run the `bench` command."""
    return python("-m", "benchbench", *arguments, **options)


def quickest(command, repeats=3):
    """The quickest of several runs."""
    return min((command() for _ in range(repeats)), key=lambda timed: timed.seconds)
