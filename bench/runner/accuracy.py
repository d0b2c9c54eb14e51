"""Sets simulated first runs and steady states beside real ones, under each built-in policy."""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import programs

# `trifle calibrate` uses the other small and large ones.
HELD_OUT = {
    "large": "circuit orderbook spatial typecheck",
    "small": "bounce permute primes queens shapes solver tak trees vectors wordcount",
    "wide": "edit_distance hashing life shortest_paths",
}
# A call of main then takes some tens of milliseconds.
CUTS = {"large": programs.Cut(1), "small": programs.Cut(1, 4), "wide": programs.Cut(1, 16)}
CUTS["spatial"] = programs.Cut(1, 10)  # Each call builds its world anew.
POLICIES = ["default", "none", "truffle", "graal", "hotspot", "v8"]
PHASES = {"first_ms": "first run", "steady_ms": "steady state"}
CLEAR_DIFFERENCE = 1.10

Times = dict[str, float]  # By phase.
Samples = dict[str, dict[str, list[Times]]]  # By "real" or "simulated", then "PROGRAM POLICY".
Job = tuple[str, list[str]]


def time_run(command: list[str]) -> Times:
    run = subprocess.run(command, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if run.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{run.stderr}")
    record = next(each for each in map(json.loads, run.stderr.splitlines())
                  if each["event"] == "repeat")
    return {phase: record[phase] for phase in PHASES}


def list_jobs(options: argparse.Namespace) -> list[Job]:
    known = {program.name: program for program
             in [*programs.small(), *programs.in_group("large"), *programs.in_group("wide")]}
    jobs = []
    for name in options.names:
        operands = [name]
        if name in known:
            program = known[name]
            cut = CUTS.get(name, CUTS.get(program.group, CUTS["small"]))
            operands = [str(program.path("sl")), *program.words(cut)]
        jobs += [(f"{name} {policy}", [f"--repeat={options.repeat}", "--log-format=json",
                                       f"--inline={policy}", *operands]) for policy in POLICIES]
    return jobs


def measure(options: argparse.Namespace, samples: Samples) -> None:
    """Adds to the real samples, and replaces the simulated ones."""
    jobs, trifle = list_jobs(options), str(options.trifle)
    for key, words in jobs * options.runs:
        samples["real"].setdefault(key, []).append(time_run([trifle, *words]))
    if options.no_simulation:
        return
    simulator = [trifle, "--jit=sim"] + ([f"--costs={options.costs}"] if options.costs else [])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        times = pool.map(time_run, [simulator + words for _, words in jobs])
        samples["simulated"].update((key, [each]) for (key, _), each in zip(jobs, times))


def by_policy(samples: Samples, kind: str, name: str, phase: str) -> dict[str, float]:
    """Noise only ever adds time, so the least of the runs stands for them."""
    return {policy: min(times[phase] for times in samples[kind][f"{name} {policy}"])
            for policy in POLICIES}


def summarize(samples: Samples, names: list[str], phase: str) -> str:
    errors: list[float] = []
    picks: list[bool] = []
    for name in names:
        real, simulated = (by_policy(samples, kind, name, phase) for kind in ("real", "simulated"))
        errors += [abs(simulated[policy] / real[policy] - 1) for policy in POLICIES]
        picks += [simulated[fast] < simulated[slow]
                  for fast, slow in itertools.permutations(POLICIES, 2)
                  if real[slow] > real[fast] * CLEAR_DIFFERENCE]
    share = f" ({statistics.mean(picks):.1%})" if picks else ""
    return (f"median error {statistics.median(errors):5.1%}, worst {max(errors):4.0%}; "
            f"{sum(picks)} of {len(picks)} pairs{share}")


def print_report(samples: Samples, names: list[str]) -> None:
    groups = {group: [name for name in names if name in members.split()]
              for group, members in HELD_OUT.items()}
    for phase, title in PHASES.items():
        print(f"{title.capitalize()}, real ms / simulated ms:")
        print(f"  {'':14}", *(f"{policy:^9}" for policy in POLICIES))
        for name in names:
            real, simulated = (by_policy(samples, kind, name, phase)
                               for kind in ("real", "simulated"))
            print(f"  {name:14}", *(f"{real[each]:4.0f}/{simulated[each]:<4.0f}" for each in real))
        for group, members in {**groups, "all": names}.items():
            if members:
                print(f"  {group:6} {summarize(samples, members, phase)}")
    print("A pair is two policies over 10% apart, and counts if the simulator picks the faster.")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=" ".join(HELD_OUT.values()).split(),
                        metavar="BENCHMARK|FILE")
    parser.add_argument("--trifle", type=Path, default=programs.BENCH.parent / "build" / "trifle")
    parser.add_argument("--costs", help="a cost model in place of the built-in one")
    parser.add_argument("--repeat", type=int, default=10, help="calls of main in each run")
    parser.add_argument("--runs", type=int, default=3, help="real runs under each policy")
    parser.add_argument("--samples", type=Path,
                        help="a JSON file that keeps the times, and whose real ones are added to")
    parser.add_argument("--no-simulation", action="store_true", help="use those of --samples")
    options = parser.parse_args()
    if options.repeat < 2:
        parser.error("a steady state takes --repeat=2 or more")
    return options


def main() -> None:
    options = parse_options()
    samples: Samples = {"real": {}, "simulated": {}}
    if options.samples and options.samples.exists():
        samples = json.loads(options.samples.read_text())["samples"]
    measure(options, samples)
    if options.samples:
        options.samples.write_text(json.dumps({"version": 1, "samples": samples}))
    keys = dict(list_jobs(options)).keys()
    missing = [kind for kind in samples if keys - samples[kind].keys()]
    if missing:
        sys.exit(f"There is nothing to report until each program has {missing[0]} times.")
    print_report(samples, options.names)
