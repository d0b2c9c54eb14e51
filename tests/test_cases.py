#!/usr/bin/env python3
"""Runs every program under cases/ in every tier; README.md gives the format."""

import argparse
import difflib
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import harness

CASES = harness.ROOT / "tests" / "cases"
EXPECTATION = re.compile(r"^// expect: (.*)", re.MULTILINE)
TRACES = ["--trace-compilation", "--trace-deopt", "--trace-call-tree"]


def companion(case, suffix):
    """The text of the file beside `case` with this suffix, or None."""
    path = case.with_suffix(suffix)
    return path.read_bytes().decode() if path.exists() else None


def difference(expected, actual):
    lines = difflib.unified_diff(
        expected.splitlines(True), actual.splitlines(True), "expected", "actual"
    )
    return "".join(list(lines)[:30])


def result_faults(case, result):
    output, error = companion(case, ".out"), companion(case, ".err")
    status = int(companion(case, ".status") or (0 if error is None else 1))
    if result.returncode != status:
        yield f"status {result.returncode}, expected {status}"
    if output is None:
        yield f"{case.stem}.out is missing"
    elif result.stdout != output:
        yield "wrong output:\n" + difference(output, result.stdout)
    if error is None and result.stderr:
        yield "unexpected standard error:\n" + result.stderr[:2000]
    if error is not None and not result.stderr.startswith(error):
        yield "wrong standard error:\n" + difference(error, result.stderr)


def happening(event):
    """An event in the words of an expectation."""
    if event["event"] == "call" and event["function"] is None:
        return f"indirect call in {event['caller'].split()[0]}"
    if event["event"] != "deopt":
        return event.get("reason")
    function = event["inside"].split()[0]  # A clone counts as its original.
    if event["cause"] == "guard":
        return f"deopt in {function} at {event['assumed'].split('(')[0]}"
    if event["cause"] == "invalidated":
        return f"deopt in {function} after invalidation"
    return None


def trace_faults(case, tier, events):
    kinds = {event["event"] for event in events}
    yield from (f"a compilation failed: {e}" for e in events if e["event"] == "opt fail")
    if "opt done" not in kinds:
        yield "nothing was compiled"
    if tier == "gcc" and "opt promoted" not in kinds:
        yield "GCC's code never took over"
    # Only running code can be left, and under stress all of it is.
    if tier == "deopt" and "deopt" not in kinds:
        yield "no compiled code ran"
    if tier == "eager":
        happened = set(map(happening, events)) - {None}
        for expected in EXPECTATION.findall(case.read_text()):
            if expected not in happened:
                yield f"expected '{expected}', but saw only {sorted(happened)}"


def faults(case, tier, timeout):
    """Everything that is wrong with one run of `case`."""
    is_traced = case.parent.name == "tiers" and tier not in ("interpreter", "default")
    run = harness.run_with_events if is_traced else harness.run
    try:
        result = run(
            *harness.ALL_TIERS[tier], *(TRACES if is_traced else []), case.name,
            stdin=companion(case, ".in") or "", cwd=case.parent, timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        return [f"still running after {timeout} seconds"]
    found = list(result_faults(case, result))
    if is_traced and not found:
        found += trace_faults(case, tier, result.events)
    return found


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME",
                        help="run only the cases whose FOLDER/NAME contains one of these")
    parser.add_argument("-t", "--tier", action="append", choices=harness.ALL_TIERS,
                        help="run only in this tier (repeatable)")
    parser.add_argument("--timeout", type=float, default=harness.TIMEOUT_SECONDS,
                        help="seconds allowed for one run")
    return parser.parse_intermixed_args()


def main():
    options = parse_options()
    cases = [
        case for case in sorted(CASES.glob("*/*.sl"))
        if any(name in str(case.relative_to(CASES)) for name in options.names or [""])
    ]
    if not cases:
        sys.exit("no case matches " + " or ".join(options.names))
    runs = [(case, tier) for case in cases for tier in options.tier or [*harness.TIERS, "gc"]]
    failed = 0
    with ThreadPoolExecutor(max_workers=2) as pool:
        outcomes = pool.map(lambda run: faults(*run, options.timeout), runs)
        for (case, tier), found in zip(runs, outcomes):
            if found:
                failed += 1
                command = " ".join(["trifle", *harness.ALL_TIERS[tier], str(case)])
                print(f"FAIL [{tier}] {command}", *found, sep="\n", end="\n\n", flush=True)
    print(f"{len(runs) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
