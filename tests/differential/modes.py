"""The ways to run a program, and what it takes for two runs to agree."""

import json
import os
import subprocess
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent.parent
NEVER = 10**12
TOO_SLOW = "ran out of time"
OVERFLOW = "Resource exhausted: Stack overflow\n"

FUNCTIONS = f"--compile-threshold=25 --osr-threshold={NEVER}"
LOOPS = f"--compile-threshold={NEVER} --osr-threshold=25"
EAGER = "--compile-threshold=2 --osr-threshold=2"
POLICIES = {name: name for name in ["none", "truffle", "graal", "hotspot", "v8"]}
POLICIES["random"] = "{root}/tests/policies/random.sl:seed={seed}"

WAYS = {
    "functions": FUNCTIONS,
    "loops": LOOPS,
    "deopt": f"{FUNCTIONS} --stress=deopt",
    "loops-deopt": f"{LOOPS} --stress=deopt",
    "eager": EAGER,
    "gc": f"{FUNCTIONS} --stress=gc",
    "unsplit": f"{FUNCTIONS} --no-split",
    "counting": f"{FUNCTIONS} --profile-calls --specialization-stats",
    **{name: f"{FUNCTIONS} --inline={policy}" for name, policy in POLICIES.items()},
}
QUICK = {name: f"--jit=quick {flags}" for name, flags in WAYS.items()}
# GCC takes nearly all the time here. Its threshold changes with the seed, so that its code takes
# over at a first call, in a running loop, and after quick code has run for a while.
GCC = {f"gcc-{name}": f"--sync --gcc-threshold={{heat}} {flags}" for name, flags in WAYS.items()}
HEATS = [1, 3, 8, 20, 50]
OTHERS = {
    "default": "",
    "sim": f"--jit=sim {EAGER}",
    "sim-gc": f"--jit=sim {EAGER} --stress=gc",
    **{f"sim-{name}": f"--jit=sim {EAGER} --inline={policy}" for name, policy in POLICIES.items()},
}
GROUPS = {"quick": QUICK, "gcc": GCC, "others": OTHERS}
MODES = {"interpreter": "--jit=off", **QUICK, **GCC, **OTHERS}


def turns_of(group: dict[str, str]) -> list[str]:
    """Forced collections take twenty times as long as the rest, so their turn comes seldom."""
    slow = [name for name, flags in group.items() if "--stress=gc" in flags]
    return slow + [name for name in group if name not in slow] * 10


TURNS = {name: turns_of(group) for name, group in GROUPS.items()}


def choose_modes(names: str, seed: int) -> list[str]:
    """A group's name stands for one of its modes, which changes with the seed."""
    groups = {name: [turns[seed % len(turns)]] for name, turns in TURNS.items()}
    groups["all"] = [*QUICK, *GCC, *OTHERS]
    return [mode for name in names.split(",") for mode in groups.get(name, [name])]


def flags_of(mode: str, seed: int) -> list[str]:
    heat = HEATS[seed % len(HEATS)]
    flags = [flag.format(root=ROOT, seed=seed, heat=heat) for flag in MODES[mode].split()]
    return [*flags, "--max-depth=500"]


@dataclass
class Outcome:
    status: int | None  # None if it ran out of time.
    output: bytes = b""
    errors: str = ""
    events: list[dict[str, Any]] = field(default_factory=list)


@dataclass
class Runner:
    trifle: Path = Path(os.environ.get("TRIFLE", ROOT / "build" / "trifle")).resolve()
    timeout: float = 60

    def run(self, program: Path, mode: str, seed: int) -> Outcome:
        command = [str(self.trifle), *flags_of(mode, seed), program.name]
        log = program.with_suffix(".log")
        log.unlink(missing_ok=True)
        if mode != "interpreter":
            command += ["--trace-compilation", "--trace-deopt", "--log-format=json", f"--log={log}"]
        try:
            done = subprocess.run(command, cwd=program.parent, stdin=subprocess.DEVNULL,
                                  capture_output=True, timeout=self.timeout,
                                  env={**os.environ, "TRIFLE_VERIFY": "1"})
        except subprocess.TimeoutExpired:
            return Outcome(None)
        errors = done.stderr.decode(errors="replace")
        # The depth of an overflow, and so its trace, may differ by tier.
        errors = OVERFLOW if errors.startswith(OVERFLOW) else errors
        lines = log.read_text().splitlines() if log.exists() and done.returncode in (0, 1) else []
        return Outcome(done.returncode, done.stdout, errors, [json.loads(line) for line in lines])


def broken_promise(outcome: Outcome) -> str | None:
    """Every compilation succeeds, and every failed guard teaches its node something."""
    discards = ("deopt discard", "discard", "opt invalidated")
    events = [event for event in outcome.events if event["event"] not in discards]
    for event in events:
        if event["event"] == "opt fail" and not event["reason"].startswith("too large"):
            return f"a compilation failed: {event['reason']}"
    guards = [index for index, event in enumerate(events) if event.get("cause") == "guard"]
    # The last one may have led to the program's error.
    for index in guards[: -1 if outcome.status else None]:
        if [event["event"] for event in events[index + 1: index + 2]] != ["deopt rewrite"]:
            exit = events[index]
            return f"an exit rewrote nothing: {exit['assumed']} at {exit['line']}:{exit['column']}"
    return None


def difference(expected: Outcome, actual: Outcome) -> str | None:
    """The text up to any colon says what kind of difference it is."""
    if actual.status is None:
        return TOO_SLOW
    if actual.status != expected.status:
        return f"wrong status: {actual.status}, not {expected.status}; {actual.errors[:200]!r}"
    if actual.output != expected.output:
        pairs = zip([*actual.output.splitlines(), b""], [*expected.output.splitlines(), b""])
        got, wanted = next((pair for pair in pairs if pair[0] != pair[1]), (b"", b""))
        return f"wrong output: {got[:200]!r}, not {wanted[:200]!r}"
    if actual.errors != expected.errors:
        return f"wrong error: {actual.errors[:300]!r}, not {expected.errors[:300]!r}"
    return broken_promise(actual)


def coverage_of(outcome: Outcome) -> Counter[str]:
    """What a run with machine code reached, by its own trace."""
    reached: Counter[str] = Counter()
    for event in outcome.events:
        if event["event"] == "opt done":
            reached["compiled a loop" if event["loop"] else "compiled a function"] += 1
            reached["compiled with inlining"] += event["inlined_calls"] > 0
        if event["event"] == "opt promoted":
            reached["promoted a loop" if event["loop"] else "promoted a function"] += 1
        if event["event"] == "opt invalidated":
            is_redefinition = event["reason"].endswith("redefined")
            reached[f"invalidated by a {'redefinition' if is_redefinition else 'rewrite'}"] += 1
        if event["event"] == "deopt":
            reached[f"exit: {event['cause']}"] += 1
            reached["exit: from a compiled loop"] += event["loop"]
            reached[f"exit: from {event['tier']} code"] += 1
            reached["exit: inside an inlined call"] += len(event["inlined_at"]) > 0
            reached["exit: rebuilding objects"] += "rebuilt_objects" in event
            if "assumed" in event:
                reached[f"guard: {event['assumed'].partition('(')[0]}"] += 1
    for exit in [event for event in outcome.events if event.get("cause") == "guard"][-1:]:
        if f"\n{exit['file']}:{exit['line']}:{exit['column']}\n" in outcome.errors:
            reached["exit: to an error"] += 1
            reached["exit: to an error in an inlined call"] += len(exit["inlined_at"]) > 0
    return +reached
