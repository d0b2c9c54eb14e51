"""Checks the tester itself: plants faults in a copy of the compiler, and sees each one caught."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from modes import ROOT, TOO_SLOW, Runner
from tester import Tester, seed_range


class Fault(NamedTuple):
    name: str
    path: str
    right: str
    wrong: str


FAULTS = [
    Fault("range-of-difference", "jit/optimize/fold.c",
          "{x.low - y.high, x.high - y.low}", "{x.low - y.low, x.high - y.high}"),
    Fault("comparison-off-by-one", "jit/optimize/types.c",
          "truth ? test.b : test.a, truth)", "truth ? test.b : test.a, 1)"),
    Fault("unchecked-shift", "jit/operations/operators.c",
          "if (may_overflow(b, OP_SHIFT_LEFT, left, count))", "if (false)"),
    Fault("negative-remainder-as-mask", "jit/operations/division.c",
          "dividend.low >= 0 && is_power_of_two(divisor)", "is_power_of_two(divisor)"),
    Fault("nan-compares-wrongly", "jit/operations/floats.c",
          "emit(b, OP_FLOAT_LESS_EQUAL, left, right)",
          "negation(b, emit(b, OP_FLOAT_LESS, right, left))"),
    Fault("store-forgets-nothing", "jit/optimize/memory.c",
          "forget_memory(b, (uint64_t)1 << address.alias);", ""),
    Fault("exit-splits-aliases", "jit/translate/exits.c",
          "snapshot->objects.items[*index] == virtual->ref)",
          "snapshot->objects.items[*index] == virtual->ref && snapshot->objects.count > 9)"),
    Fault("dead-across-iterations", "interp/tree/liveness.c",
          "(*analysis, loop, header, after);", "(*analysis, loop, analysis->empty, after);"),
    Fault("select-swaps-arms", "jit/graph/select.c",
          "add_select(f, instruction.b, other)", "add_select(f, other, instruction.b)"),
    Fault("stale-facts", "jit/optimize/facts.c", "*entry_of(b, fact) = fact->hidden;", "{}"),
    Fault("unchecked-negative-index", "jit/optimize/fold.c",
          "if (range.high < 0) return (Range){range.low + wrap, range.high + wrap};", ""),
    Fault("field-refuses-boxed-float", "jit/operations/properties.c",
          "value = as_word(b, value);", "{}"),
    Fault("box-read-is-stale", "jit/operations/variables.c",
          "FIELD(box_alias(b, b->node->children[0]),", "FIELD(ALIAS_IMMUTABLE,"),
    Fault("closure-not-passed", "jit/operations/calls.c",
          "if (target->has_captures) pass_closure(b);", ""),
    Fault("replaced-method-stays-folded", "jit/operations/properties.c",
          "constant && !group->is_overwritten &&", "constant &&"),
    Fault("discarded-code-runs-on", "jit/code.c",
          "code->words->validity = 0;\n  code->graph", "code->graph"),
]


def is_caught(fault: Fault, copy: Path, seeds: range) -> bool:
    path = copy / fault.path
    text = path.read_text()
    if text.count(fault.right) != 1:
        sys.exit(f"{fault.name}: {fault.path} no longer has one `{fault.right}`")
    path.write_text(text.replace(fault.right, fault.wrong))
    try:
        subprocess.run(["ninja", "-C", copy / "build", "trifle"], check=True, capture_output=True)
    finally:
        path.write_text(text)
    failures = Tester(Runner(copy / "build" / "trifle", timeout=20)).check_seeds(seeds, "quick")
    # On a busy machine, running out of time would prove nothing.
    failure = next((each for each in failures if each.problem != TOO_SLOW), None)
    verdict = f"caught by seed {failure.seed}: {failure.problem[:50]}" if failure else "MISSED"
    print(f"{fault.name:28} {verdict}", flush=True)
    return failure is not None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="FAULT", help="all of them by default")
    parser.add_argument("--seeds", type=seed_range, default="1..1000", metavar="A..B")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - {fault.name for fault in FAULTS}:
        parser.error(f"unknown fault: {min(unknown)}")
    copy = ROOT / "build" / "planted"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns("build", "build-*", ".git"))
    subprocess.run(["cmake", "-S", copy, "-B", copy / "build", "-G", "Ninja"], check=True,
                   capture_output=True)
    chosen = [fault for fault in FAULTS if fault.name in arguments.names or not arguments.names]
    return 0 if all([is_caught(fault, copy, arguments.seeds) for fault in chosen]) else 1


if __name__ == "__main__":
    sys.exit(main())
