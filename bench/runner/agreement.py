"""Compares a model's last compilation of a twin's root with the real VM's, call by call."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from . import twins
from .programs import BENCH

# How many calls of each function a compilation inlined.
Inlined = Counter[str]

JAVA_COMPILATION = re.compile(r"^ *\d+ +\d+ [ %sbn!]+(\d) +(\S+) (?:@ \d+ )?\(\d+ bytes\)$", re.M)
JAVA_CALL = re.compile(r"^( +)@ \d+ +\w+::(\w+) \(\d+ bytes\) +(.*)$", re.M)
V8_COMPILATION = re.compile(r"^\[compiling method .*?<JSFunction (\w*).*TURBOFAN.*$", re.M)
V8_INLINED = re.compile(r"^Inlining .*?<SharedFunctionInfo (\w+)>.* into ", re.M)


@dataclass(frozen=True)
class Decision:
    twin: twins.Twin
    path: str
    reason: str
    by_model: bool
    by_vm: bool


def output_of(*command: object, cwd: Path) -> str:
    return subprocess.run([str(word) for word in command], cwd=cwd, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def check_result(twin: twins.Twin, output: str, result: str) -> None:
    if f"result {result}" not in output:
        sys.exit(f"{twin.name}: the twins' results differ")


def last_trace(twin: twins.Twin, traces: list[str]) -> str:
    if not traces:
        sys.exit(f"{twin.name}: the VM's top tier did not compile the root")
    return traces[-1]


def compile_java(java: str, programs: list[twins.Twin], folder: Path) -> None:
    (folder / "Twins.java").write_text("".join(twins.write(twin, twins.JAVA) for twin in programs))
    output_of(java, "--module", "jdk.compiler/com.sun.tools.javac.Main", "Twins.java", cwd=folder)


def ask_java(java: str, twin: twins.Twin, folder: Path, result: str) -> Inlined:
    output = output_of(java, "-Xbatch", "-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintCompilation",
                       "-XX:+PrintInlining", "-XX:CompileCommand=quiet",
                       f"-XX:CompileCommand=dontinline,{twin.name}::root", twin.name, cwd=folder)
    check_result(twin, output, result)
    _, *parts = JAVA_COMPILATION.split(output)
    traces = [trace for tier, method, trace in zip(parts[::3], parts[1::3], parts[2::3])
              if (tier, method) == ("4", f"{twin.name}::root")]
    # C2 may parse a loop's body twice, so a call counts once for each depth that it has.
    calls = {(len(indent), name) for indent, name, message
             in JAVA_CALL.findall(last_trace(twin, traces))
             if message.startswith(("inline (hot)", "accessor"))}
    return Counter(name for _, name in calls)


def ask_node(node: str, twin: twins.Twin, folder: Path, result: str) -> Inlined:
    (folder / "twin.js").write_text(twins.write(twin, twins.JAVASCRIPT))
    output = output_of(node, "--allow-natives-syntax", "--no-concurrent-recompilation",
                       "--no-concurrent-osr", "--trace-opt", "--trace-turbo-inlining", "twin.js",
                       cwd=folder)
    check_result(twin, output, result)
    _, *parts = V8_COMPILATION.split(output)
    traces = [trace for name, trace in zip(parts[::2], parts[1::2]) if name == "root"]
    return Counter(V8_INLINED.findall(last_trace(twin, traces)))


def compare(trifle: Path, policy: str, ask: Callable[[twins.Twin, Path, str], Inlined],
            twin: twins.Twin, folder: Path) -> list[Decision]:
    """The calls that both had to decide: those whose callers both inlined."""
    (folder / "twin.sl").write_text(twins.write(twin, twins.SL))
    flags = ["twin.sl", "--jit=quick", f"--inline={policy}", "--never-inline=root"]
    inlined = ask(twin, folder, output_of(trifle, *flags, cwd=folder))
    explanation = json.loads(output_of(trifle, "explain", "--format=json", "--no-rerun", *flags,
                                       cwd=folder))
    roots = [each for each in explanation["compilations"] if each["function"] == "root"]
    decisions, shared_depth = [], 0
    for call in roots[-1]["calls"]:
        if call["depth"] > shared_depth + 1:
            continue
        path = [*call["path"].split(" > ")[1:], call["callee"]]
        by_model = call["fate"] == "inlined"
        by_vm = inlined[call["callee"]] >= path.count(call["callee"])
        shared_depth = call["depth"] if by_model and by_vm else call["depth"] - 1
        decisions.append(Decision(twin, " > ".join(path), call["reason"], by_model, by_vm))
    return decisions


def print_agreement(label: str, decisions: list[Decision]) -> None:
    same = sum(decision.by_model == decision.by_vm for decision in decisions)
    if decisions:
        print(f"  {label:26} {same:4} of {len(decisions):4}  {same / len(decisions):4.0%}")


def print_report(decisions: list[Decision], is_verbose: bool) -> None:
    cases = twins.corner_cases()
    for case in cases:
        print_agreement(case.name, [each for each in decisions if each.twin == case])
    rest = [each for each in decisions if each.twin not in cases]
    print_agreement("random, root is a function", [each for each in rest if not each.twin.is_loop])
    print_agreement("random, root is a loop", [each for each in rest if each.twin.is_loop])
    print_agreement("random, the VM inlines", [each for each in rest if each.by_vm])
    print_agreement("random, the VM refuses", [each for each in rest if not each.by_vm])
    print_agreement("random, all", rest)
    differing = [each for each in decisions if each.by_model != each.by_vm]
    for reason, count in Counter(each.reason for each in differing).most_common():
        print(f"  {count:4} differ where the model says: {reason}")
    for each in differing if is_verbose else []:
        print(f"  {each.twin.name}: {each.path}: {each.reason}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="*", default=["hotspot", "v8"], metavar="POLICY",
                        help="hotspot or v8, perhaps with parameters")
    parser.add_argument("--trifle", type=Path, default=BENCH.parent / "build" / "trifle")
    parser.add_argument("--java", default=os.environ.get("JAVA", "java"), help="of a JDK")
    parser.add_argument("--node", default=os.environ.get("NODE", "node"))
    parser.add_argument("--programs", type=int, default=40, help="how many random ones")
    parser.add_argument("--seed", type=int, default=0, help="that of the first")
    parser.add_argument("--verbose", action="store_true", help="list each call that differs")
    options = parser.parse_args()
    for policy in options.policies:
        if policy.partition(":")[0] not in ("hotspot", "v8"):
            parser.error(f"'{policy}' is neither hotspot nor v8")
    return options


def check(policy: str, options: argparse.Namespace, folder: Path) -> None:
    vm, ask = (options.node, ask_node) if policy.startswith("v8") else (options.java, ask_java)
    print(f"{policy} against {vm}, {output_of(vm, '--version', cwd=folder).splitlines()[0]}:")
    seeds = range(options.seed, options.seed + options.programs)
    programs = [*twins.corner_cases(), *map(twins.random_twin, seeds)]
    if ask is ask_java:
        compile_java(vm, programs, folder)
    decisions = []
    for twin in programs:
        decisions += compare(options.trifle.resolve(), policy, lambda *words: ask(vm, *words),
                             twin, folder)
    print_report(decisions, options.verbose)


def main() -> None:
    options = parse_options()
    with tempfile.TemporaryDirectory() as folder:
        for policy in options.policies:
            try:
                check(policy, options, Path(folder))
            except (OSError, subprocess.CalledProcessError) as error:
                sys.exit(f"model-agreement: {error}")
