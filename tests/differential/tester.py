"""Runs generated programs in several modes, and compares each run with the interpreter's."""

import argparse
import shlex
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path

from generator import generate
from modes import MODES, OTHERS, ROOT, Runner, choose_modes, coverage_of, difference, flags_of
from shrink import shrink

SHARE = 25  # Seeds that one job takes at a time.


@dataclass
class Failure:
    seed: int
    mode: str
    problem: str


@dataclass
class Tester:
    runner: Runner = field(default_factory=Runner)
    totals: Counter[str] = field(default_factory=Counter)
    coverage: Counter[str] = field(default_factory=Counter)

    def check(self, text: str, seed: int, modes: list[str]) -> Iterator[Failure]:
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder, f"seed_{seed}.sl")
            program.write_text(text, encoding="utf-8")
            expected = self.runner.run(program, "interpreter", seed)
            if expected.status not in (0, 1) or expected.errors.startswith("Error(s) parsing"):
                yield Failure(seed, "interpreter", f"no result: {expected.errors[:200]!r}")
                return
            reached: Counter[str] = Counter()
            for mode in modes:
                actual = self.runner.run(program, mode, seed)
                if mode not in OTHERS:
                    reached += coverage_of(actual)
                if problem := difference(expected, actual):
                    yield Failure(seed, mode, problem)
        self.coverage += reached
        self.totals.update({
            "programs": 1,
            "runs compared with the interpreter's": len(modes),
            "programs that reached compiled code": int(bool(reached)),
            "programs that reached GCC's code": int(any("promoted" in name for name in reached)),
            "programs that took an exit": int(any("exit" in name for name in reached)),
            "programs that ended in an error": int(expected.status != 0),
        })

    def check_seeds(self, seeds: Iterable[int], modes: str) -> Iterator[Failure]:
        for seed in seeds:
            yield from self.check(generate(seed), seed, choose_modes(modes, seed))

    def check_in_parallel(self, seeds: range, modes: str, jobs: int) -> Iterator[Failure]:
        shares = [seeds[start:start + SHARE] for start in range(0, len(seeds), SHARE)]
        with ProcessPoolExecutor(jobs) as pool:
            for failures, helper in pool.map(check_share, shares, repeat(modes)):
                self.totals += helper.totals
                self.coverage += helper.coverage
                yield from failures

    def shrink(self, failure: Failure) -> str:
        # A smaller program may never end.
        impatient = Tester(Runner(self.runner.trifle, timeout=3))
        kind = failure.problem.partition(":")[0]

        def fails(text: str) -> bool:
            found = impatient.check(text, failure.seed, [failure.mode])
            return any(each.problem.startswith(kind) for each in found)

        return shrink(generate(failure.seed), fails)


def check_share(seeds: range, modes: str) -> tuple[list[Failure], Tester]:
    tester = Tester()
    return list(tester.check_seeds(seeds, modes)), tester


def seed_range(text: str) -> range:
    first, _, last = text.partition("..")
    return range(int(first), int(last or first) + 1)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="tests/differential/run", description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default="1..50", metavar="A..B")
    parser.add_argument("--modes", default="quick,gcc,others", metavar="MODE,...",
                        help="quick, gcc and others (the default), all, " + ", ".join(MODES))
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="programs at once")
    parser.add_argument("--keep", type=Path, default=ROOT / "build" / "differential", metavar="DIR",
                        help="where failing programs go")
    parser.add_argument("--shrink", action="store_true", help="make failing programs smaller")
    parser.add_argument("--coverage", action="store_true", help="count compilations and exits")
    parser.add_argument("--print", action="store_true", help="only print the programs")
    arguments = parser.parse_args()
    for mode in choose_modes(arguments.modes, 0):
        if mode not in MODES:
            parser.error(f"unknown mode: {mode}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    if arguments.print:
        print("\n".join(map(generate, arguments.seeds)), end="")
        return 0
    tester, failures = Tester(), 0
    for failure in tester.check_in_parallel(arguments.seeds, arguments.modes, arguments.jobs):
        failures += 1
        print(f"seed {failure.seed}, {failure.mode}: {failure.problem}", flush=True)
        path = arguments.keep / f"seed_{failure.seed}_{failure.mode}.sl"
        arguments.keep.mkdir(parents=True, exist_ok=True)
        text = tester.shrink(failure) if arguments.shrink else generate(failure.seed)
        path.write_text(text, encoding="utf-8")
        command = [str(tester.runner.trifle), *flags_of(failure.mode, failure.seed), str(path)]
        print(" ", shlex.join(command), flush=True)
    coverage = sorted(tester.coverage.items()) if arguments.coverage else []
    for name, count in [*coverage, *tester.totals.items(), ("failures", failures)]:
        print(f"{count:8} {name}")
    return 1 if failures else 0
