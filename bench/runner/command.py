"""The command line of bench/run, and the order in which the runs happen."""

import argparse
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from . import measure, programs, report
from .cache import Cache
from .programs import TWO_ROUNDS, WHOLE, Cut, Program

ROOT = programs.BENCH.parent
CACHE_FILE = ROOT / "build" / "bench-peers.json"
POLICIES = ("default", "truffle", "graal", "hotspot", "v8", "none")


@dataclass(frozen=True)
class Mode:
    summary: str
    programs: list[Program]
    figures: tuple[str, ...]
    cut: Cut = WHOLE
    runs: int = 3


@dataclass(frozen=True)
class Contender:
    name: str
    language: str
    command: list[str]


SMALL = programs.small()
WITH_ROUNDS = SMALL + programs.in_group("large")
MODES = {
    "peers": Mode("beside node and luajit", WITH_ROUNDS, ("warm", "first", "whole", "memory")),
    "short": Mode("the small programs, cut to two rounds", SMALL, ("whole",), TWO_ROUNDS, 5),
    "interpreter": Mode("--jit=off beside luajit -joff", SMALL, ("warm",), TWO_ROUNDS),
    "policies": Mode("the default policy beside the others", WITH_ROUNDS, ("warm", "whole")),
    "wide": Mode("programs of other kinds", programs.in_group("wide"), ("whole", "memory")),
    "startup": Mode("hello world", programs.in_group("startup"), ("whole",), runs=51),
}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text} is not a positive integer")
    return int(text)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Builds trifle and times it beside its peers, checking every result.",
        epilog="modes:\n" + "".join(f"  {name:13}{mode.summary}\n" for name, mode in MODES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help="a program, or a group: plain, additions, large")
    add("-m", "--mode", choices=MODES, default="peers", metavar="MODE", help="default: peers")
    add("-n", "--runs", type=positive, help="take the median of this many runs")
    add("--flags", default="", type=shlex.split, help="for trifle, as in --flags='--no-split'")
    add("--versus", action="append", default=[], metavar="FLAGS",
        help="also time trifle with these further flags (repeatable)")
    add("--no-peers", action="store_true", help="leave out node and luajit")
    add("--cache-peers", action="store_true", help="keep the peers' figures in build/ for reuse")
    add("--timeout", type=positive, default=120, metavar="SECONDS", help="for one run")
    add("--trifle", default=os.environ.get("TRIFLE"), help="time this one, and build nothing")
    add("--node", default=os.environ.get("NODE", "node"), help="default: $NODE, or node")
    add("--luajit", default=os.environ.get("LUAJIT", "luajit"), help="default: $LUAJIT, or luajit")
    options = parser.parse_intermixed_args()
    known = {name for p in MODES[options.mode].programs for name in (p.name, p.group)}
    for name in set(options.names) - known:
        parser.error(f"mode {options.mode} has no {name}; it has {', '.join(sorted(known))}")
    return options


def built_trifle() -> str:
    if subprocess.run([ROOT / "run", "--version"], stdout=subprocess.DEVNULL).returncode != 0:
        sys.exit("The build failed.")
    return str(ROOT / "build" / "trifle")


def choose_contenders(options: argparse.Namespace) -> list[Contender]:
    trifle = [options.trifle or built_trifle(), *options.flags]
    node = Contender("node", "js", [options.node])
    luajit = Contender("luajit", "lua", [options.luajit])
    if options.mode == "interpreter":
        trifle.append("--jit=off")
        chosen = [Contender("trifle", "sl", trifle),
                  Contender("luajit -joff", "lua", [options.luajit, "-joff"])]
    elif options.mode == "policies":
        chosen = [Contender(name, "sl", [*trifle, f"--inline={name}"]) for name in POLICIES]
    else:
        chosen = [Contender("trifle", "sl", trifle), node, luajit]
    chosen += [Contender(flags, "sl", trifle + shlex.split(flags)) for flags in options.versus]
    return [c for c in chosen if c.language == "sl" or not options.no_peers]


def version(contender: Contender) -> str:
    if not shutil.which(contender.command[0]):
        sys.exit(f"{contender.command[0]} is not installed; bench/README.md says how to get it.")
    flag = "-v" if contender.language == "lua" else "--version"
    text = subprocess.check_output([contender.command[0], flag], text=True)
    return text.splitlines()[0].split(" -- ")[0]


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


class Session:
    """One mode's contenders, ready to be timed on one program after another."""

    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.mode = MODES[options.mode]
        self.runs: int = options.runs or self.mode.runs
        self.timeout: int = options.timeout
        self.folder = folder
        self.contenders = choose_contenders(options)
        self.versions = {contender.name: version(contender) for contender in self.contenders}
        self.cache = Cache(CACHE_FILE if options.cache_peers else None)
        self.failures: list[str] = []

    def prepare(self, program: Program, contender: Contender) -> tuple[measure.Run, str]:
        """Writes the source, and returns the run with its key in the cache."""
        source = program.source(contender.language, self.mode.cut)
        path = self.folder / f"{program.name}.{contender.language}"
        path.write_text(source)
        words = program.words(self.mode.cut)
        run = measure.Run([*contender.command, str(path), *words], self.folder,
                          program.expected(self.mode.cut), self.timeout)
        return run, Cache.key(source, words, contender.command, self.versions[contender.name])

    def interleave(self, program: Program,
                   runs: dict[str, measure.Run]) -> dict[str, measure.Figures]:
        """The contenders take turns, so that a busy moment on the machine slows them alike."""
        samples: dict[str, list[measure.Figures]] = {name: [] for name in runs}
        for turn in range(self.runs):
            with_memory = turn == 0 and "memory" in self.mode.figures
            for name in list(samples):
                show_progress(f"{program.name}: {name}, run {turn + 1} of {self.runs}")
                try:
                    samples[name].append(measure.measure(runs[name], with_memory))
                except measure.Failure as failure:
                    self.failures.append(f"FAILED {program.name} on {name}: {failure}")
                    del samples[name]
        show_progress("")
        return {name: measure.medians(figures) for name, figures in samples.items()}

    def time(self, program: Program) -> dict[str, measure.Figures]:
        (self.folder / "input").write_text(program.input(self.mode.cut))
        runs, peer_keys = {}, {}
        for contender in self.contenders:
            if program.is_written_in(contender.language):
                runs[contender.name], key = self.prepare(program, contender)
                if contender.language != "sl":
                    peer_keys[contender.name] = key
        known = self.cache.entries
        cached = {name: known[key] for name, key in peer_keys.items() if key in known}
        fresh = self.interleave(program, {n: run for n, run in runs.items() if n not in cached})
        for name in peer_keys.keys() & fresh.keys():
            self.cache.store(peer_keys[name], fresh[name])
        return cached | fresh


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # A closed pipe ends us quietly.
    options = parse_options()
    with tempfile.TemporaryDirectory(prefix="trifle-bench-") as folder:
        session = Session(options, Path(folder))
        chosen = [program for program in session.mode.programs
                  if not options.names or {program.name, program.group} & set(options.names)]
        try:
            results = {program: session.time(program) for program in chosen}
        except KeyboardInterrupt:
            return 130
    print("; ".join(dict.fromkeys(session.versions.values())))
    print(f"Runs: {session.runs}, with the median shown. Above 1x, the first column is ahead."
          + (" The peers' figures may be from earlier runs." if options.cache_peers else ""))
    for suite in report.suites(results):
        for figure in session.mode.figures:
            print("\n" + report.table(suite, list(session.versions), figure))
    for failure in session.failures:
        print(failure, file=sys.stderr)
    return 1 if session.failures else 0
