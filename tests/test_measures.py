"""What compare and sweep measure: phases, intervals, variants, series, and their layout."""

import csv
import math
import re
import shlex
import statistics
import unittest

from harness import ROOT, run_with_events
from terminal import run_in_terminal
from test_policies import PINNED, PROGRAM
from test_study import TWO, StudyTest

RECEIPT = ROOT / "examples" / "receipt.sl"
CLOSURES = """function apply(f, x) { return f(x); }
              function main() { apply(function (x) { return x; }, 1);
                                apply(function (x) { return x + 1; }, 1); }"""


def variance_of_log_median(five):
    return (math.log(max(five) / min(five)) / (2 * statistics.NormalDist().inv_cdf(31 / 32))) ** 2


class IntervalTest(StudyTest):
    def test_every_ratio_and_interval_follows_from_the_samples(self):
        self.write("other.sl", PROGRAM.replace("300", "900"))
        data = self.data("compare", "program.sl", "other.sl", "--repeat=5", *TWO)
        by_program = [program["results"] for program in data["programs"]]
        for rows, sources in [(data["variants"], by_program), *((r, [r]) for r in by_program)]:
            for key, prefix in ("time_ms", ""), ("first_ms", "first_"), ("steady_ms", "steady_"):
                samples = [[results[i]["samples"][key] for results in sources] for i in (0, 1)]
                times = [statistics.geometric_mean(map(statistics.median, s)) for s in samples]
                variance = sum(map(variance_of_log_median, samples[0] + samples[1]))
                factor = math.exp(1.959964 * math.sqrt(variance) / len(sources))
                slow, ratio = rows[times.index(max(times))], max(times) / min(times)
                for name, value in (("", ratio), ("_low", ratio / factor),
                                    ("_high", ratio * factor)):
                    self.assertAlmostEqual(slow[f"{prefix}ratio{name}"] / value, 1, places=5)
                self.assertAlmostEqual(slow[key], max(times))
                self.assertEqual(slow[f"{prefix}verdict"] == "slower", ratio > factor)
        samples = by_program[0][0]["samples"]
        for calls, first, steady in zip(samples["calls_ms"], samples["first_ms"],
                                        samples["steady_ms"], strict=True):
            self.assertEqual((len(calls), calls[0]), (5, first))
            self.assertAlmostEqual(steady, statistics.median(calls[3:]))

    def test_one_real_run_shows_nothing_and_a_simulated_one_is_exact(self):
        slow = max(self.data("compare", "program.sl", "--runs=1", *TWO)["variants"],
                   key=lambda variant: variant["ratio"])
        self.assertEqual((slow["ratio_low"], slow["verdict"], slow["within_noise"]),
                         (None, "unclear", False))
        slow, fast = self.data("compare", "program.sl", "--jit=sim", "--repeat=4", *TWO)["variants"]
        self.assertEqual((slow["steady_verdict"], fast["steady_verdict"]), ("slower", "fastest"))
        self.assertEqual(slow["steady_ratio_low"], slow["steady_ratio_high"])
        self.assertLess(fast["steady_ms"], fast["first_ms"])

    def test_csv_keeps_the_released_columns_in_their_places(self):
        text = self.run_here("sweep", "program.sl", "--jit=sim", "--vary=budget=1,2", "--repeat=2",
                             "--format=csv").stdout
        self.assertEqual(text.split(",")[:15],
                         "file budget variant runs time_ms min_ms max_ms compile_ms code_bytes "
                         "compilations deopts calls_left ratio best within_noise".split())


class VariantTest(StudyTest):
    def results(self, command, *flags):
        data = self.data(command, "program.sl", "--jit=sim", *PINNED, *flags)
        return {result["variant"]: result for result in data["programs"][0]["results"]}

    def test_a_variant_is_its_policy_with_more_options(self):
        self.write("my policy.sl", 'function decide(call) { return "no"; }')
        variants = ["--compile-threshold 9999", "--never-inline=large",
                    "'--inline=my policy.sl' -G:TruffleCompilationThreshold=50"]
        results = self.results("compare", *(f"--variant={flags}" for flags in variants))
        self.assertEqual(list(results), ["default", f"default {variants[0]}",
                                         f"default {variants[1]}", variants[2]])
        for result, flags in zip(list(results.values())[1:], variants):
            alone = list(self.results("compare", "--variant=--sync", *shlex.split(flags)).values())
            self.assertEqual(result["time_ms"], alone[0]["time_ms"])
            self.assertNotEqual(result["time_ms"], results["default"]["time_ms"])

    def test_the_interpreter_can_be_a_variant(self):
        data = self.data("compare", "program.sl", "--runs=1", *PINNED, "--variant=--jit=off")
        self.assertEqual([r["compilations"] > 0 for r in data["programs"][0]["results"]],
                         [True, False])

    def test_a_sweep_has_a_series_for_each_policy_and_variant(self):
        flags = ["--inline=truffle", "--inline=none", "--vary=max-caller-size=0,99",
                 "--vary=call-cost=0.5..40.5", "--steps=2"]
        results = self.results("sweep", *flags)
        self.assertEqual([(r["series"], *r["values"].values()) for r in results.values()],
                         [("truffle", 0, 0.5), ("truffle", 0, 40.5), ("truffle", 99, 0.5),
                          ("truffle", 99, 40.5), ("none", 0.5), ("none", 40.5)])
        self.assertLess(results["none call-cost=0.5"]["time_ms"],
                        results["none call-cost=40.5"]["time_ms"])
        self.assertEqual(len(self.results("sweep", *flags, "--variant=--sync")), 12)
        text = self.run_here("sweep", "program.sl", "--jit=sim", "--format=csv", *flags).stdout
        last = list(csv.DictReader(text.splitlines()))[-1]
        self.assertEqual((last["series"], last["max-caller-size"], last["call-cost"]),
                         ("none", "", "40.5"))

    def test_a_parameter_hides_an_option_of_its_name(self):
        for key, flag in ("max-depth", "--inline=v8:max-depth=9"), ("--max-depth", "--max-depth=9"):
            data = self.data("sweep", "program.sl", "--jit=sim", "--inline=v8", f"--vary={key}=9")
            self.assertEqual(data["variants"][0]["flags"].split()[-1], flag)

    def test_a_sweep_reads_sizes(self):
        results = self.results("sweep", "--vary=max-heap=64M,1G")
        self.assertEqual([result["values"] for result in results.values()],
                         [{"max-heap": 64 << 20}, {"max-heap": 1 << 30}])

    def test_mistakes(self):
        self.write("d.txt", "trifle decisions 1\n")
        for flags, message in [
            (["--variant=--no-splt"], "did you mean '--no-split'?"),
            (["--variant=--trace-deopt"], "options of the engine"),
            (["--variant=-G:+TraceRewrites"], "options of the engine"),
            (["--variant=--help"], "options of the engine"),
            (["--variant=truffle"], "not 'truffle'"),
            (["--variant=--osr-threshold"], "needs a value"),
            (["--variant='--sync"], "not closed"),
            (["--variant=--jit=sim"], "simulated times against real"),
            (["--variant=--repeat=3"], "the same for all runs"),
            (["--variant=--max-depth=9", "--max-depth=8"], "largest --max-depth"),
            (["--variant=--sync", "--variant=--sync"], "twice"),
            (["--variant=--never-inline=wrok"], "did you mean 'work'?"),
            (["--variant=--decisions=d.txt", "-o", "d.txt"], "would overwrite"),
        ]:
            with self.subTest(flags):
                self.assert_refused(["compare", "program.sl", *flags], message)
        self.assert_refused(["sweep", "program.sl", "--vary=split-budgt=1,2"], "'split-budget'?")


class SplittingTest(StudyTest):
    def clones(self, program, *flags):
        result = run_with_events("--jit=off", program, *flags, cwd=self.folder)
        return [event["function"] for event in result.events if event["event"] == "split"]

    def test_each_limit_holds(self):
        self.assertEqual(self.clones(RECEIPT), ["cost", "add", "total", "cost", "add"])
        for flag, clones in [("--split-max-size=4", []), ("--split-budget=0", []),
                             ("--split-max-levels=0", []), ("--split-max-clones=0", [])]:
            self.assertEqual(self.clones(RECEIPT, flag), clones, flag)
        self.assertEqual(self.clones(RECEIPT, "--split-budget=10"), [])
        self.assertEqual(self.clones(RECEIPT, "--split-max-clones=1"), ["cost", "add", "total"])
        self.assertEqual(len(self.clones(RECEIPT, "--split-max-size=25")), 5)
        self.assertEqual(len(self.clones(RECEIPT, "--split-max-levels=1")), 5)
        self.write("closures.sl", CLOSURES)
        self.assertEqual(self.clones("closures.sl", "--split-max-helper-clones=1"), ["apply"])
        self.assertEqual(self.clones("closures.sl", "--split-max-helper-clones=0"), [])


class LayoutTest(StudyTest):
    NAME = "a folder with a long name/" + "日本語" * 6 + ".sl"
    COMMANDS = [
        ["compare", "program.sl", NAME, "--runs=2", "--repeat=2"],
        ["compare", NAME, "--jit=sim", "--inline=graal:InliningExpansionBudget=1",
         "--inline=v8:max-inlined-bytecode-size-cumulative=1",
         "--variant=--osr-threshold=5 --sync"],
        ["sweep", NAME, "--runs=2", "--repeat=2", "--inline=v8", "--inline=none", "--steps=2",
         "--vary=max-inlined-bytecode-size-cumulative=1..999", "--vary=gcc-threshold=9,99999"],
        ["tune", NAME, "--jit=sim", "--inline=none", "--repeat=4", "--confirm=2"],
        ["dataset", NAME, "program.sl", "--jit=sim", "--inline=none", "-o", "data.csv"],
    ]

    def setUp(self):
        super().setUp()
        (self.folder / self.NAME).parent.mkdir()
        self.write(self.NAME, PROGRAM.replace("large", "a_function_with_a_very_long_name_" * 2))

    def screen(self, command, columns):
        screen = run_in_terminal(*command, *PINNED, columns=columns, cwd=self.folder)
        self.assertEqual(screen.returncode, 0, screen.text)
        return screen

    def test_each_command_fits_and_loses_no_figure(self):
        for command in self.COMMANDS:
            with self.subTest(command):
                narrow, wide = self.screen(command, 80), self.screen(command, 250)
                self.assertEqual((narrow.wider_than(80), wide.wider_than(250)), ([], []))
                self.assertLess(len(wide.rows), len(narrow.rows))
                if "--jit=sim" in command and command[0] != "tune":
                    figures = [re.findall(r" (\d+[.,]\d+)\b", s.text) for s in (narrow, wide)]
                    self.assertTrue(figures[0])
                    self.assertEqual(*map(sorted, figures))

    def test_texts_wrap_at_spaces_before_a_name_is_broken(self):
        screen = run_in_terminal("policies")
        self.assertEqual(screen.wider_than(80), [])
        self.assertIn(" max-inlined-bytecode-size-cumulative ", screen.text)

    def test_a_name_cannot_command_the_terminal(self):
        self.write("\x1b[2J.sl", PROGRAM)
        self.assertNotIn("\x1b[2J", self.screen(["compare", "\x1b[2J.sl", "--jit=sim"], 80).raw)


if __name__ == "__main__":
    unittest.main()
