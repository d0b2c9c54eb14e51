"""What the whole-program tests share: where trifle is, how to run it, and the tiers."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TRIFLE = Path(os.environ.get("TRIFLE", ROOT / "build" / "trifle")).resolve()
TIMEOUT_SECONDS = 120
# The compiler checks its graphs and its exits, and aborts at a fault; see jit/self_check.h.
os.environ["TRIFLE_VERIFY"] = "1"

HAS_GCC = TRIFLE.exists() and b"without libgccjit" not in subprocess.check_output(
    [TRIFLE, "--version"])
needs_gcc = unittest.skipUnless(HAS_GCC, "trifle was built without libgccjit")

THRESHOLDS = ["--compile-threshold=2", "--osr-threshold=2"]
EAGER = ["--jit=quick", *THRESHOLDS]
# Quick code runs first, and then GCC's takes over.
THROUGH_GCC = ["--sync", *THRESHOLDS, "--gcc-threshold=20"]

# A program must give the same result under each of these.
TIERS = {
    "interpreter": ["--jit=off"],
    "default": [],
    "eager": EAGER,
    "deopt": EAGER + ["--stress=deopt"],
    "gcc": THROUGH_GCC,
    "simulator": ["--jit=sim", *THRESHOLDS],
}
# With those that are too slow for long programs.
ALL_TIERS = {**TIERS, "gc": EAGER + ["--stress=deopt,gc"],
             "gcc-deopt": THROUGH_GCC + ["--stress=deopt"]}
if not HAS_GCC:
    del TIERS["gcc"], ALL_TIERS["gcc"], ALL_TIERS["gcc-deopt"]


def if_gcc(*items):
    """The items of a list that need the top tier, as in `[a, *if_gcc(b)]`."""
    return items if HAS_GCC else ()


def run(*arguments, stdin="", cwd=None, env=None, timeout=TIMEOUT_SECONDS):
    """Runs trifle and returns a CompletedProcess whose streams are text, line ends untouched.

    `stdin` is text or bytes, and `env` is added to this process's environment.
    """
    result = subprocess.run(
        [str(TRIFLE), *map(str, arguments)],
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        timeout=timeout,
    )
    result.stdout = result.stdout.decode(errors="backslashreplace")
    result.stderr = result.stderr.decode(errors="backslashreplace")
    return result


def run_source(source, *arguments, words=(), **options):
    """Runs `source` (text or bytes) as program.sl with `words`, in a folder of its own."""
    with tempfile.TemporaryDirectory() as folder:
        content = source.encode() if isinstance(source, str) else source
        Path(folder, "program.sl").write_bytes(content)
        return run(*arguments, "program.sl", *words, cwd=folder, **options)


def run_logged(*arguments, **options):
    """Like run(), with the listeners' output in `log`, apart from the program's streams."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        result = run(f"--log={log}", *arguments, **options)
        result.log = log.read_text() if log.exists() else ""
    return result


def run_with_events(*arguments, **options):
    """Like run(), with the JSON log's records in `events`."""
    result = run_logged("--log-format=json", *arguments, **options)
    lines = result.log.split("\n")[:-1]  # A crash may cut the last line short.
    result.events = [json.loads(line) for line in lines]
    return result
