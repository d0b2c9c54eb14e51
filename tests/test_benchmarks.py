"""The benchmarks, cut short, agree across tiers and with their twins; bench/run notices if not."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from harness import needs_gcc

sys.path.insert(0, str(harness.ROOT / "bench"))
from runner import programs, report  # noqa: E402

CUT = programs.Cut(rounds=2, divisor=100)
ALL = programs.small() + programs.in_group("large") + programs.in_group("wide")
# Profiles that have settled need few recompilations, which keeps this test quick.
SETTLED = ["--sync", "--compile-threshold=10000", "--osr-threshold=10000"]
ENGINES = {
    "interpreter": ("sl", [harness.TRIFLE, "--jit=off"]),
    "compiled": ("sl", [harness.TRIFLE, *SETTLED]),
    "node": ("js", ["node"]),
    "luajit": ("lua", ["luajit"]),
}

# Published values, which no run of ours produced.
KNOWN = {
    "sieve": "primes up to 5000: 669\n",
    "nbody": "binding energy in billionths: 169075164, then 169087605\n",
    "queens": "ways to place 8 queens: 92\n",
    "permute": "derangements of 7 items: 1854\n",
    "solver": "queens, money, squares, rulers, pairings: 92, 1, 8, 4, 52\n",
    "checkers": "ways to play the first 5 moves: 7361\n",
    "circuit": "gcd of 1071 and 462: 21\n123 times 45: 5535\n",
}


def run_everywhere(program):
    runs = {}
    with tempfile.TemporaryDirectory() as folder:
        for engine, (language, command) in ENGINES.items():
            if program.is_written_in(language):
                path = Path(folder, f"{program.name}.{language}")
                path.write_text(program.source(language, CUT))
                runs[engine] = subprocess.run(
                    [*command, path, *program.words(CUT)], input=program.input(CUT),
                    capture_output=True, text=True, timeout=harness.TIMEOUT_SECONDS,
                )
    return runs


def bench_run(*arguments, trifle=harness.TRIFLE):
    return subprocess.run(
        [harness.ROOT / "bench" / "run", "--runs=1", f"--trifle={trifle}", *arguments],
        capture_output=True, text=True, timeout=harness.TIMEOUT_SECONDS,
    )


class Programs(unittest.TestCase):
    def test_every_engine_gives_one_result(self):
        with ThreadPoolExecutor(max_workers=2) as pool:
            for program, runs in zip(ALL, pool.map(run_everywhere, ALL)):
                for engine, run in runs.items():
                    with self.subTest(program=program.name, engine=engine):
                        self.check(program, run, programs.result(runs["node"].stdout))

    def check(self, program, run, expected):
        self.assertEqual((run.returncode, run.stderr), (0, ""))
        self.assertRegex(run.stdout, r"(\A|\n)result \d+\n\Z")
        self.assertEqual(programs.result(run.stdout), expected)
        self.assertTrue(run.stdout.count(KNOWN.get(program.name, "result")) == 1, run.stdout[:500])
        rounds = 0 if program.group == "wide" else CUT.rounds
        self.assertEqual(len(programs.round_times(run.stdout)), rounds)

    def test_the_programs_that_try_the_simulator_give_their_results(self):
        unseen = programs.in_group("unseen")
        self.assertEqual(len(unseen), 10)
        for program in unseen:
            self.assertEqual(harness.run(program.path("sl")).stdout,
                             program.expected(programs.WHOLE), program.name)

    def test_every_small_program_has_a_result_for_two_rounds(self):
        for program in programs.small():
            self.assertRegex(program.expected(programs.TWO_ROUNDS), r"result \d+\n\Z")

    def test_a_word_that_is_no_number_leaves_the_usual_size(self):
        fib = programs.Program("fib", "plain", programs.BENCH)
        for engine, (language, command) in ENGINES.items():
            with self.subTest(engine=engine):
                output = subprocess.check_output([*command, fib.path(language), "usual", "2"],
                                                 text=True, timeout=harness.TIMEOUT_SECONDS)
                self.assertEqual(programs.result(output), fib.expected(programs.TWO_ROUNDS))


class Runner(unittest.TestCase):
    def test_prints_a_row_with_ratios(self):
        result = bench_run("--mode=short", "fib")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertRegex(result.stdout, r"trifle +node +luajit +vs node +vs luajit +vs best\n")
        self.assertRegex(result.stdout, r"\nfib( +[\d.]+){3}( +[\d.]+x){3}\n")

    def test_reports_the_first_round(self):
        result = bench_run("--no-peers", "fib")
        self.assertRegex(result.stdout, r"\nFirst round, ms +trifle\nfib +[\d.]+\n")

    def test_large_programs_get_tables_of_their_own(self):
        small = {program: {} for program in programs.small()}
        large = {programs.Program("big", "large", programs.BENCH): {}}
        self.assertEqual(report.suites(large | small), [small, large])
        self.assertEqual(report.suites(small), [small])

    @needs_gcc
    def test_reports_the_memory_of_trifle_and_of_its_worker(self):
        result = bench_run("--mode=wide", "--no-peers", "--flags=--sync", "stack_machine")
        self.assertRegex(result.stdout, r"trifle +worker\nstack_machine +[\d.]+ +[\d.]+\n")

    def test_a_wrong_result_fails_and_gets_no_figure(self):
        result = bench_run("--mode=startup", trifle=shutil.which("echo"))
        self.assertEqual(result.returncode, 1)
        self.assertIn("FAILED hello on trifle: gave", result.stderr)
        self.assertRegex(result.stdout, r"\nhello +- ")

    def test_an_unknown_program_is_a_usage_error(self):
        result = bench_run("fob")
        self.assertEqual(result.returncode, 2)
        self.assertIn("has no fob", result.stderr)

    def test_ratios_take_the_best_peer_of_each_program(self):
        first, second = programs.small()[:2]
        results = {
            first: {"trifle": {"warm": 10}, "node": {"warm": 80}, "luajit": {"warm": 90}},
            second: {"trifle": {"warm": 40}, "node": {"warm": 80}, "luajit": {"warm": 20}},
        }
        table = report.table(results, ["trifle", "node", "luajit"], "warm")
        self.assertRegex(table, r"geomean, plain +20.0 +80.0 +42.4 +4.00x +2.12x +2.00x\n")
        self.assertIn(f"worst vs best: {second.name}, 0.50x", table)
