"""Starts a worker process, calls functions in it, and kills it past a deadline or memory limit."""

import os
import pickle
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import cloudpickle
import psutil

from benchbench.clock import ALLOWANCE, DEADLINE, STOP, TRIAL, interrupted
from benchbench.errors import InputError
from benchbench.execution.guardian import MARK, sweep
from benchbench.execution.worker import CLOCK_FILE, shared_clock

T = TypeVar("T")
Notify = Callable[[str, bool], None]

_POLL_SECONDS = 0.05
_OUTPUT_KEPT = 4000
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUNBUFFERED": "1",
    # glibc would otherwise hand each job's arrays back to the system, and fault them in again.
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
}


class CallFailed(RuntimeError):
    """A call in a worker did not return. `log` has the traceback or the last output."""

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


class Crashed(CallFailed):
    """The worker process died."""


class OutOfMemory(CallFailed):
    """The worker passed its memory limit, and was killed."""


class TimedOut(CallFailed, TimeoutError):
    """The worker passed its deadline, and was killed."""


class Worker:
    """One worker process with a scratch folder. `close` leaves nothing of either behind."""

    def __init__(self) -> None:
        self.output = b""
        """The last of what the current call has printed."""
        try:
            self._folder = tempfile.mkdtemp(prefix="benchbench-")
            Path(self._folder, CLOCK_FILE).write_bytes(bytes(24))
        except OSError as error:
            raise InputError(f"no temporary folder: {error.strerror}; free some space") from None
        self._clock, self._began = shared_clock(self._folder), time.time()
        self._process = _start(
            "worker",
            self._folder,
            env=self._environment(),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self._guardian = _start("guardian", self._process.pid, self._folder, self._began)
        self._replies: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
        self._closing = threading.Lock()
        self._listener = threading.Thread(target=self._keep_output, daemon=True)
        self._listener.start()
        threading.Thread(target=self._read_replies, daemon=True).start()

    @property
    def alive(self) -> bool:
        """Whether it can take a call."""
        return self._process.poll() is None

    @property
    def trial(self) -> int:
        """The number last given to `clock.start` in the current call; 0 before any."""
        return int(self._clock[TRIAL])

    def call(
        self,
        function: Callable[..., T],
        *args: Any,
        memory: int | None = None,
        notify: Notify | None = None,
    ) -> T:
        """Call a function in the worker, where `clock.start` sets the deadline."""
        self.output = b""
        self._clock[TRIAL], self._clock[DEADLINE] = 0, time.monotonic() + ALLOWANCE
        request = pickle.dumps(cloudpickle.dumps((function, args)))
        with suppress(OSError, ValueError):  # A dead worker is noticed below.
            self._process.stdin.write(request)
            self._process.stdin.flush()
        while True:
            self._clock[STOP] = interrupted()
            try:
                kind, *content = self._replies.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                kind, content = "silent" if self.alive else "gone", []
            if kind == "returned":
                return cast(T, content[0])
            if kind == "refused":
                raise InputError(*content)
            if kind == "raised":
                raise CallFailed(*content)
            if kind == "note" and notify:
                notify(*content)
            self._enforce(kind == "gone", memory)

    def resettle(self) -> None:
        """Give it the folder and the environment that a new worker would have."""
        self.call(_settle, Path.cwd(), self._environment())

    def close(self) -> None:
        """Kill the worker and all that it started. Any thread may call this, at any time."""
        with self._closing:
            if self._guardian.returncode is None:
                # Windows removes no file that a process has mapped.
                self._clock = self._clock.tolist()
                sweep(self._process.pid, self._folder, self._began)
                for process in (self._process, self._guardian):
                    process.kill()
                    process.wait()
                    with suppress(OSError):
                        process.stdin.close()
        self._listener.join(timeout=0.2)

    def _environment(self) -> dict[str, str]:
        return os.environ | _ENVIRONMENT | {MARK: self._folder, "TMPDIR": self._folder}

    def _enforce(self, gone: bool, memory: int | None) -> None:
        failure: type[CallFailed]
        if gone:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(timeout=1)
            failure, message = Crashed, _cause_of_death(self._process.returncode)
        elif time.monotonic() > self._clock[DEADLINE]:
            failure, message = TimedOut, "it did not finish in time"
        elif memory and self._memory_in_use() > memory:
            failure, message = OutOfMemory, f"it passed the memory limit of {memory / 1e6:,.0f} MB"
        else:
            return
        self.close()
        raise failure(message, self.output.decode(errors="replace"))

    def _memory_in_use(self) -> int:
        with suppress(psutil.Error):
            worker = psutil.Process(self._process.pid)
            return sum(each.memory_info().rss for each in (worker, *worker.children(True)))
        return 0

    def _read_replies(self) -> None:
        with self._process.stdout as replies, suppress(Exception):
            while True:
                self._replies.put(pickle.load(replies))
        self._replies.put(("gone",))

    def _keep_output(self) -> None:
        with self._process.stderr as output:
            while piece := output.read1(1 << 16):
                self.output = (self.output + piece)[-_OUTPUT_KEPT:]


def _settle(folder: Path, environment: dict[str, str]) -> None:
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)


def _start(module: str, *args: object, **options: Any) -> Any:
    # -P keeps a user's random.py in the working folder from replacing a library. In a session
    # of its own, a process gets no Ctrl-C from the terminal.
    command = [sys.executable, "-P", "-m", f"benchbench.execution.{module}", *map(str, args)]
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    return subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **options)


def _cause_of_death(code: int | None) -> str:
    if code is None:
        return "the worker closed its connection"
    if code < 0:
        return f"the worker died of signal {-code} ({signal.strsignal(-code)})"
    return f"the worker exited with status {code}"
