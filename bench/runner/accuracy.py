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

# `trifle calibrate` uses none of these. The errors on the first group guided the model's design,
# and the second had no say in it.
GROUPS = {
    "studied": """circuit orderbook spatial typecheck bounce permute primes queens shapes solver tak
        trees vectors wordcount edit_distance hashing life shortest_paths sort stack_machine
        """.split(),
    "unseen": [program.name for program in programs.in_group("unseen")],
}
# A call of main then takes about 10 ms.
CUTS = {"large": programs.Cut(1), "small": programs.Cut(1, 4), "wide": programs.Cut(1, 16)}
CUTS["unseen"] = programs.WHOLE
CUTS["spatial"] = programs.Cut(1, 10)  # Each call builds its world anew.
POLICIES = ["default", "none", "truffle", "graal", "hotspot", "v8"]
PHASES = {"first_ms": "first run", "steady_ms": "steady state"}
CLEAR_DIFFERENCE = 1.10

Times = dict[str, float]  # By phase.
Runs = dict[str, list[Times]]  # By "PROGRAM POLICY".
Samples = dict[str, Runs]  # By "real" or "simulated".
Job = tuple[str, list[str]]


def time_run(command: list[str]) -> Times:
    run = subprocess.run(command, text=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if run.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{run.stderr}")
    record = next(each for each in map(json.loads, run.stderr.splitlines())
                  if each["event"] == "repeat")
    return {phase: record[phase] for phase in PHASES}


def list_jobs(options: argparse.Namespace) -> list[Job]:
    others = [each for group in ("large", "wide", "unseen") for each in programs.in_group(group)]
    known = {program.name: program for program in programs.small() + others}
    # With no listener named, a JSON log would hold every event, which doubles a large first run.
    flags = [f"--repeat={options.repeat}", "--log-format=json", "--compilation-stats"]
    jobs = []
    for name in options.names:
        operands = [name]
        if name in known:
            program = known[name]
            cut = CUTS.get(name, CUTS.get(program.group, CUTS["small"]))
            operands = [str(program.path("sl")), *program.words(cut)]
        jobs += [(f"{name} {each}", [*flags, f"--inline={each}", *operands]) for each in POLICIES]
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


def by_policy(runs: Runs, name: str, phase: str) -> dict[str, float]:
    """Noise only ever adds time, so the least of the runs stands for them."""
    return {policy: min(times[phase] for times in runs[f"{name} {policy}"]) for policy in POLICIES}


def summarize(truth: Runs, guess: Runs, names: list[str], phase: str) -> str:
    errors: list[float] = []
    picks: list[bool] = []
    for name in names:
        true, guessed = by_policy(truth, name, phase), by_policy(guess, name, phase)
        errors += [abs(guessed[policy] / true[policy] - 1) for policy in POLICIES]
        picks += [guessed[fast] < guessed[slow]
                  for fast, slow in itertools.permutations(POLICIES, 2)
                  if true[slow] > true[fast] * CLEAR_DIFFERENCE]
    share = f" ({statistics.mean(picks):.1%})" if picks else ""
    return (f"median error {statistics.median(errors):5.1%}, worst {max(errors):4.0%}; "
            f"{sum(picks)} of {len(picks)} pairs{share}")


def print_report(real: Runs, simulated: Runs, names: list[str]) -> None:
    groups = {group: [name for name in names if name in GROUPS[group]] for group in GROUPS}
    odd, even = ({key: runs[start::2] for key, runs in real.items()} for start in (0, 1))
    for phase, title in PHASES.items():
        print(f"{title.capitalize()}, real ms / simulated ms:")
        print(f"  {'':14}", *(f"{policy:^11}" for policy in POLICIES))
        for name in names:
            true, guessed = by_policy(real, name, phase), by_policy(simulated, name, phase)
            print(f"  {name:14}", *(f"{true[each]:5.1f}/{guessed[each]:<5.1f}" for each in true))
        for group, members in {**groups, "all": names}.items():
            if members:
                print(f"  {group:8} {summarize(real, simulated, members, phase)}")
        if all(even.values()):
            print(f"  {'noise':8} {summarize(odd, even, names, phase)}")
    print("A pair is two policies over 10% apart, and counts if the simulator picks the faster.")
    print("The noise is how well one half of the real runs predicts the other.")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=sum(GROUPS.values(), []),
                        metavar="BENCHMARK|FILE")
    parser.add_argument("--trifle", type=Path, default=programs.BENCH.parent / "build" / "trifle")
    parser.add_argument("--costs", help="a cost model in place of the built-in one")
    parser.add_argument("--repeat", type=int, default=10, help="calls of main in each run")
    parser.add_argument("--runs", type=int, default=8, help="real runs under each policy")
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
    print_report(samples["real"], samples["simulated"], options.names)
