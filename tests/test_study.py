"""trifle explain, compare and sweep."""

import csv
import json
import math
import os
import shlex
import signal
import subprocess
import unittest

from harness import ROOT, TIMEOUT_SECONDS, TRIFLE
from test_policies import PINNED, PROGRAM, FolderTest

TWO = ["--inline=none", "--inline=truffle", *PINNED]


class StudyTest(FolderTest):
    def data(self, *arguments, status=0, **options):
        result = self.run_here(*arguments, "--format=json", **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return json.loads(result.stdout)


class ExplainTest(StudyTest):
    def calls_in_work(self, *flags):
        compilations = self.data("explain", "program.sl", *PINNED, *flags)["compilations"]
        work = next(found for found in compilations if found["function"] == "work")
        return {f"{call['caller']}:{call['callee']}": call for call in work["calls"]}

    def test_each_flag_flips_its_refusal(self):
        for policy in [
            "none",
            "default:budget=3,tiny=0",
            "truffle:max-caller-size=12",
            "graal:InliningExpansionBudget=1,InliningInliningBudget=1",
            "hotspot:FreqInlineSize=1,DesiredMethodLimit=1",
            "v8:min-inlining-frequency=2,max-inlined-bytecode-size-cumulative=1",
            f"{ROOT}/examples/policies/greedy.sl:budget=5",
            f"{ROOT}/examples/policies/adaptive.sl:threshold=30",
        ]:
            with self.subTest(policy):
                call = self.calls_in_work(f"--inline={policy}")["work:large"]
                self.assertEqual(call["fate"], "refused")
                for key in ["force_flag"] if policy == "none" else ["force_flag", "flag"]:
                    flags = [f"--inline={policy}", *shlex.split(call[key])]
                    self.assertIn("work:large", self.inlined(*flags))

    def test_a_function_late_in_a_large_source_is_shown(self):
        filler = "".join(f"function f{i}(x) {{ return x + {i}; }}\n" for i in range(6000))
        self.write("large.sl", filler + "function main() { f5999(1); }")
        result = self.run_here("explain", "large.sl", "main")
        self.assertEqual(result.returncode, 0)
        self.assertIn(" 6001 | function main() { f5999(1); }", result.stdout)

    def test_the_margin_and_the_smallest_change(self):
        # work has 8 nodes and small 4. large has 18, and 22 once there is room to explore it.
        call = self.calls_in_work("--inline=truffle:max-caller-size=12")["work:large"]
        self.assertEqual(call["margin"],
                         {"parameter": "max-caller-size", "limit": 12, "needed": 30})
        self.assertEqual(call["spenders"], [{"callee": "small", "size": 4, "sites": 1}])
        self.assertEqual(call["flag"], "--inline=truffle:max-caller-size=34")
        self.assertNotIn("work:large", self.inlined("--inline=truffle:max-caller-size=33"))

    def test_a_policy_in_sl_gets_a_margin_too(self):
        self.write("my policy.sl", (ROOT / "examples/policies/greedy.sl").read_text())
        call = self.calls_in_work("--inline=my policy.sl:budget=5")["work:large"]
        self.assertEqual(call["margin"], {"parameter": "budget", "limit": 5, "needed": 22})
        self.assertEqual(call["flag"], "'--inline=my policy.sl:budget=22'")

    def test_a_function_shows_its_calls_and_its_callers(self):
        text = self.run_here("explain", "program.sl", "work", "--inline=none", *PINNED).stdout
        summary, inside, outside = text.split("\nCalls ")
        self.assertRegex(summary, r"300 +large +work 3:38 +inlining is off +--force-inline=3:38")
        self.assertIn("    3 | function work(x)", summary)
        self.assertEqual(inside.count("refused by none"), 2)
        self.assertRegex(outside, r"program.sl:6:49\n.*\n.*\n  In no compilation")

    def test_a_line_shows_only_its_sites(self):
        text = self.run_here("explain", "program.sl", "2", "--inline=truffle", *PINNED).stdout
        self.assertRegex(text, r"#\d work > large > small\n +inlined by truffle")
        self.assertNotIn("program.sl:3:", text)

    def test_mistakes(self):
        self.write("bad.sl", "function main( {")
        self.assert_refused(["explain", "program.sl", "wrok"], "did you mean 'work'?")
        self.assert_refused(["explain", "program.sl", "40"], "the nearest is at 6:49")
        self.assert_refused(["explain", "bad.sl", "main"], "parsing script", status=1)


class CompareTest(StudyTest):
    def test_measures_and_disagreements(self):
        self.write("other.sl", PROGRAM.replace("300", "400"))
        data = self.data("compare", "program.sl", "other.sl", "--runs=2", *TWO)
        program = data["programs"][0]
        none, truffle = program["results"]
        self.assertEqual(none["calls_left"], 1 + 4 * 300)
        self.assertLess(truffle["calls_left"], none["calls_left"])
        # Once inlined, large() never gets hot by itself.
        self.assertEqual((none["compilations"], truffle["compilations"]), (3, 2))
        for result in program["results"]:
            self.assertEqual(result["runs"], 2)
            self.assertTrue(0 < result["min_ms"] <= result["time_ms"] <= result["max_ms"])
            self.assertGreater(result["code_bytes"], 0)
        self.assertEqual(program["output"], {"same": True, "lines": 1, "varying_lines": 0})
        self.assertEqual([(site["callee"], site["calls"]) for site in program["disagreements"]],
                         [("small", 600), ("small", 600), ("large", 300)])
        self.assertEqual(program["disagreements"][0]["fates"],
                         {"none": "refused", "truffle": "inlined"})
        times = [each["results"][0]["time_ms"] for each in data["programs"]]
        self.assertAlmostEqual(data["variants"][0]["time_ms"], math.sqrt(times[0] * times[1]))

    def test_all_builtin_policies_by_default(self):
        self.write("=a,\"b\".sl", "function main() {}")
        text = self.run_here("compare", "=a,\"b\".sl", "--runs=1", "--format=csv").stdout
        rows = list(csv.DictReader(text.splitlines()))
        self.assertEqual([row["variant"] for row in rows],
                         ["default", "none", "truffle", "graal", "hotspot", "v8"])
        self.assertEqual(rows[0]["file"], "'=a,\"b\".sl")

    def test_every_run_gets_the_same_input_and_words(self):
        self.write("echo.sl",
                   'function main() { if (readln() + arguments()[0] != "ab") { 1 / 0; } }')
        result = self.run_here("compare", "echo.sl", *TWO, "--", "b", stdin="a\nz\n")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("the output is the same in every run", result.stdout)

    def test_a_program_that_varies_is_told_apart(self):
        self.write("clock.sl", "function main() { println(nanoTime()); println(1); }")
        result = self.run_here("compare", "clock.sl", *TWO)
        self.assertEqual(result.returncode, 0)
        self.assertIn("varies between runs, in 1 line of its output; the rest (1 line)",
                      result.stdout)

    def test_simulated_runs_repeat_and_still_tell_the_clock_apart(self):
        self.write("clock.sl",
                   PROGRAM.replace("println(sum);", "println(sum); println(nanoTime());"))
        data = self.data("compare", "clock.sl", "--jit=sim", *TWO)
        self.assertEqual(self.data("compare", "clock.sl", "--jit=sim", *TWO), data)
        self.assertEqual(data["programs"][0]["output"],
                         {"same": True, "lines": 2, "varying_lines": 1})

    def test_a_failure_stops_it(self):
        self.write("p.sl", "function decide(call) { return call.nothing; }")
        self.assert_refused(["compare", "program.sl", "--inline=p.sl", *PINNED],
                            "program.sl failed under --inline=p.sl", "p.sl:1:", status=1)

    def test_an_interrupt_keeps_the_results_so_far(self):
        # The policy's println says that the second program is running.
        self.write("quick.sl", "function main() { println(nanoTime()); }")
        self.write("endless.sl", "function f() {} function main() { while (true) { f(); } }")
        self.write("p.sl", 'function decide(call) { return println("running"); }')
        command = [TRIFLE, "compare", "quick.sl", "endless.sl", "--inline=p.sl", "--format=json"]
        with subprocess.Popen(command, cwd=self.folder, text=True, start_new_session=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            self.assertEqual(process.stderr.readline(), "running\n")
            os.killpg(process.pid, signal.SIGINT)
            data = json.loads(process.communicate(timeout=TIMEOUT_SECONDS)[0])
        self.assertEqual((process.returncode, data["complete"]), (-signal.SIGINT, False))
        self.assertEqual([len(program["results"]) for program in data["programs"]], [2, 0])
        # One run of each cannot show whose doing the differing line is.
        self.assertIsNone(data["programs"][0]["output"]["same"])


class SweepTest(StudyTest):
    def values(self, *flags):
        self.write("empty.sl", "function main() {}")
        data = self.data("sweep", "empty.sl", "--runs=1", "--inline=hotspot", *flags)
        return [tuple(variant["values"].values()) for variant in data["variants"]]

    def test_ranges_and_lists(self):
        for vary, expected in [
            ("MaxInlineSize=0..40", [0, 10, 20, 30, 40]),
            ("MaxInlineSize=1..10000", [1, 10, 100, 1000, 10000]),
            ("MaxInlineSize=1..2", [1, 2]),
            ("InlineFrequencyRatio=0..1", [0, 0.25, 0.5, 0.75, 1]),
            ("osr-threshold=5,3", [5, 3]),
        ]:
            with self.subTest(vary):
                self.assertEqual(self.values("--vary", vary, "--steps=5"), [(v,) for v in expected])

    def test_two_parameters_reach_the_runs(self):
        flags = ["sweep", "program.sl", "--runs=1", "--inline=truffle", *PINNED,
                 "--vary=compile-threshold=100,9999", "--vary=max-caller-size=0,99"]
        results = self.data(*flags)["programs"][0]["results"]
        self.assertEqual([result["calls_left"] < 1201 for result in results],
                         [False, True, False, False])
        self.assertEqual(sum(result["best"] for result in results), 1)
        self.assertRegex(self.run_here(*flags).stdout,
                         r"fastest +=+ .*\n(.*\n)*Best: compile-threshold=")

    def test_mistakes(self):
        for flags, message in [
            ([], "one or two of --vary"),
            (["--vary=max-pth=1..5"], "did you mean 'max-path'?"),
            (["--vary=max-path"], "KEY=A..B"),
            (["--vary=max-path=5..1"], "must rise"),
            (["--vary=max-path=1..x"], "not 'x'"),
            (["--vary=osr-threshold=0..5"], "from 1"),
            (["--vary=max-path=1,2", "--vary=max-path=3"], "twice"),
        ]:
            with self.subTest(message):
                self.assert_refused(["sweep", "program.sl", "--inline=truffle", *flags], message)


if __name__ == "__main__":
    unittest.main()
