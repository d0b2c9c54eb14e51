"""Runs one process, and measures its time and its memory."""

import ctypes
import os
import signal
import statistics
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from . import programs

PR_SET_CHILD_SUBREAPER = 36

# One run's figures by name: "warm" and "whole" in milliseconds, "memory" and "worker" in MB.
Figures = dict[str, float]


class Failure(Exception):
    """A run that gave no figures worth keeping."""


@dataclass(frozen=True)
class Run:
    command: list[str]
    folder: Path  # Holds the file `input`, and takes the run's other files.
    expected: str
    with_memory: bool
    timeout: float


def adopt_orphans() -> None:
    """Trifle exits without waiting for its worker. This hands the worker to us, to be measured."""
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0)


def reap_orphans() -> float:
    """Waits for what the run left behind, and returns the largest peak among it, in MB."""
    peak = 0
    while True:
        try:
            peak = max(peak, os.wait3(0)[2].ru_maxrss)
        except ChildProcessError:
            return peak / 1024


def time_process(command: list[str], folder: Path, timeout: float) -> float:
    with (
        open(folder / "input") as stdin,
        open(folder / "output", "w") as stdout,
        open(folder / "errors", "w") as stderr,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(
            command, stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )
    # Popen.wait() would poll if it were given the timeout, and blur short times.
    watchdog = threading.Timer(timeout, os.killpg, (process.pid, signal.SIGKILL))
    watchdog.start()
    try:
        status = process.wait()
        elapsed = time.perf_counter() - start
    except KeyboardInterrupt:
        os.killpg(process.pid, signal.SIGINT)
        raise
    finally:
        watchdog.cancel()
    if elapsed >= timeout:
        raise Failure(f"still running after {timeout:g} seconds")
    if status != 0:
        errors = (folder / "errors").read_text(errors="replace")
        raise Failure(f"status {status}: {errors[:500].strip()}")
    return elapsed * 1000


def measure(run: Run) -> Figures:
    # A child's peak starts at its parent's, so a small process must stand between us and it.
    peak_file = run.folder / "peak"
    wrapper = ["time", "--format=%M", f"--output={peak_file}"] if run.with_memory else []
    try:
        figures = {"whole": time_process(wrapper + run.command, run.folder, run.timeout)}
    finally:
        worker = reap_orphans()
    output = (run.folder / "output").read_text(errors="replace")
    if programs.result(output) != run.expected:
        raise Failure(f"gave {programs.result(output)!r}, expected {run.expected!r}")
    if rounds := programs.round_times(output):
        figures["warm"] = statistics.median(rounds[len(rounds) // 2:])
    if run.with_memory:
        figures["memory"] = int(peak_file.read_text()) / 1024
        if worker:
            figures["worker"] = worker
    return figures


def medians(samples: list[Figures]) -> Figures:
    names = {name for sample in samples for name in sample}
    return {name: statistics.median(s[name] for s in samples if name in s) for name in names}
