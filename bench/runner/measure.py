"""Runs one process, and measures its time and its memory."""

import re
import statistics
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from . import programs

SAMPLE_SECONDS = 0.004
PEAK_LINE = re.compile(r"^VmHWM:\s*(\d+) kB", re.MULTILINE)

# One run's figures by name: "warm", "first" and "whole" in ms, "memory" and "worker" in MB.
Figures = dict[str, float]


class Failure(Exception):
    """A run that gave no figures worth keeping."""


@dataclass(frozen=True)
class Run:
    command: list[str]
    folder: Path  # Holds the file `input`, and takes the run's other files.
    expected: str
    timeout: float


def sample_memory(pid: int, figures: Figures, ended: threading.Event) -> None:
    """Reads the peaks of a process and its worker while they run.

    The peak that Linux reports at exit would not do: it takes in the parent's and the children's.
    """
    def read_peak(name: str, process: object) -> None:
        if peak := PEAK_LINE.search(Path(f"/proc/{process}/status").read_text()):
            figures[name] = max(figures.get(name, 0), int(peak[1]) / 1024)

    while not ended.wait(SAMPLE_SECONDS):
        with suppress(FileNotFoundError, ProcessLookupError):  # It has just ended.
            read_peak("memory", pid)
            for thread in Path(f"/proc/{pid}/task").iterdir():
                for child in (thread / "children").read_text().split():
                    # Until it has started, a child shares its parent's memory.
                    if Path(f"/proc/{child}/comm").read_text() == "trifle-worker\n":
                        read_peak("worker", child)


def watch_process(run: Run, with_memory: bool) -> Figures:
    with (
        open(run.folder / "input") as stdin,
        open(run.folder / "output", "w") as stdout,
        open(run.folder / "errors", "w") as stderr,
    ):
        start = time.perf_counter()
        process = subprocess.Popen(run.command, stdin=stdin, stdout=stdout, stderr=stderr)
    figures: Figures = {}
    ended = threading.Event()
    sampler = threading.Thread(target=sample_memory, args=(process.pid, figures, ended))
    if with_memory:
        sampler.start()
    # Popen.wait() would poll if it were given the timeout, and blur short times.
    watchdog = threading.Timer(run.timeout, process.kill)
    watchdog.start()
    try:
        status = process.wait()
        elapsed = time.perf_counter() - start
    finally:
        watchdog.cancel()
        ended.set()
    if with_memory:
        sampler.join()
    if elapsed >= run.timeout:
        raise Failure(f"still running after {run.timeout:g} seconds")
    if status != 0:
        errors = (run.folder / "errors").read_text(errors="replace")
        raise Failure(f"status {status}: {errors[:500].strip()}")
    return figures | {"whole": elapsed * 1000}


def measure(run: Run, with_memory: bool) -> Figures:
    figures = watch_process(run, with_memory)
    output = (run.folder / "output").read_text(errors="replace")
    if programs.result(output) != run.expected:
        raise Failure(f"gave {programs.result(output)!r}, expected {run.expected!r}")
    if rounds := programs.round_times(output):
        figures["first"] = rounds[0]
        figures["warm"] = statistics.median(rounds[len(rounds) // 2:])
    return figures


def medians(samples: list[Figures]) -> Figures:
    names = {name for sample in samples for name in sample}
    return {name: statistics.median(s[name] for s in samples if name in s) for name in names}
