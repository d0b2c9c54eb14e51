"""trifle tune: its searches, its goals, and what it saves."""

import itertools
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import harness

SHORT = (harness.ROOT / "examples" / "distances.sl").read_text().replace("y < 2000", "y < 100")
SITES = ["19:17", "19:25", "19:38"]
SIMULATED = ["--jit=sim"]


class TuneTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.program = self.folder / "short.sl"
        self.program.write_text(SHORT)

    def report(self, command, *flags):
        result = harness.run(command, self.program, "--format=json", *flags)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return json.loads(result.stdout)

    def tune(self, *flags):
        return self.report("tune", *SIMULATED, "--confirm=0", *flags)

    def time_with(self, *flags):
        result = harness.run_with_events(*SIMULATED, "--sim-summary", *flags, self.program)
        return next(e["milliseconds"] for e in result.events if e.get("account") == "total")

    def test_the_optimum_is_the_best_of_all_combinations(self):
        report = self.tune("--inline=none")
        self.assertEqual((report["ending"], report["site_count"], report["runs"]),
                         ("optimum", 3, 9))
        times = [self.time_with(*(f"--{verb}-inline={site}" for verb, site in zip(verbs, SITES)))
                 for verbs in itertools.product(["force", "never"], repeat=len(SITES))]
        self.assertAlmostEqual(report["tuned"]["time_ms"], min(times), delta=0.001)
        self.assertAlmostEqual(report["policy"]["time_ms"], max(times), delta=max(times) / 5)

    def test_the_flags_and_the_saved_file_give_the_tuned_time(self):
        path = self.folder / "tuned.txt"
        report = self.tune("--inline=none", f"--save-decisions={path}")
        self.assertGreater(report["gain"], 0.2)
        for flags in report["flags"], [f"--decisions={path}"]:
            self.assertAlmostEqual(self.time_with("--inline=none", *flags),
                                   report["tuned"]["time_ms"], delta=0.001)
        self.assertEqual(report["saved"]["time_ms"], report["tuned"]["time_ms"])

    def test_a_small_budget_goes_to_the_hottest_sites(self):
        report = self.tune("--inline=none", "--budget=4")
        self.assertEqual((report["ending"], report["runs"]), ("budget", 4))
        self.assertEqual({site["line"] for site in report["sites"]}, {19})
        self.assertAlmostEqual(sum(site["gain"] for site in report["sites"]), report["gain"])

    def test_one_core_finds_the_same_as_all(self):
        flags = ["--inline=none", "--budget=8"]
        on_all, cores = self.tune(*flags), os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        self.assertEqual(self.tune(*flags), on_all)

    def test_goals(self):
        fast, small = self.tune("--goal=time")["tuned"], self.tune("--goal=size")["tuned"]
        self.assertLess(small["code_bytes"], fast["code_bytes"])
        self.assertLess(fast["time_ms"], small["time_ms"])
        mixed = self.tune("--goal=time=1,size=3")
        self.assertEqual(mixed["goal"], {"time": 0.25, "size": 0.75})
        time, size = (mixed["tuned"][key] / mixed["policy"][key]
                      for key in ("time_ms", "code_bytes"))
        self.assertAlmostEqual(mixed["gain"], 1 - 0.25 * time - 0.75 * size)

    def test_the_first_run_and_the_steady_state_want_different_decisions(self):
        # Inlining four large callees costs more than one short call of main gains by it.
        self.program.write_text(f"""
            function stir(x) {{ {"x = (x * 75 + 74) % 65537; " * 30} return x; }}
            function four(x) {{ return stir(stir(stir(stir(x)))); }}
            function main() {{ for (i = 0; i < 40; i = i + 1) {{ four(i); }} }}""")
        flags = ["--repeat=8", "--compile-threshold=10", "--inline=none"]
        first, steady = self.tune(*flags, "--goal=first"), self.tune(*flags)
        self.assertEqual(steady["goal"], {"time": 0, "steady": 1, "size": 0})
        self.assertLess(first["tuned"]["first_ms"], steady["tuned"]["first_ms"])
        self.assertLess(steady["tuned"]["steady_ms"], first["tuned"]["steady_ms"])
        self.assertAlmostEqual(steady["gain"],
                               1 - steady["tuned"]["steady_ms"] / steady["policy"]["steady_ms"])

    def test_a_checked_gain_has_an_interval_and_samples(self):
        real = self.report("tune", *SIMULATED, "--inline=none", "--confirm=4")["confirmation"]
        self.assertTrue(real["gain_low"] < real["gain"] < real["gain_high"])
        self.assertEqual(real["verdict"] == "confirmed", real["gain_low"] > 0)
        self.assertEqual(len(real["tuned"]["samples"]["time_ms"]), 4)

    def test_the_users_overrides_stand(self):
        report = self.tune("--inline=none", "--never-inline=point")
        self.assertEqual([s["call"] for s in report["sites"] if s["line"] == 19], ["row > squared"])

    def test_real_runs_check_a_simulated_gain(self):
        # Four copies of a large callee are more code than one.
        self.program.write_text(f"""
            function stir(x) {{ {"x = (x * 75 + 74) % 65537; " * 8} return x; }}
            function main() {{
              x = 1;
              for (i = 0; i < 20000; i = i + 1) {{ x = stir(stir(stir(stir(x)))); }}
            }}""")
        real = self.report("tune", *SIMULATED, "--goal=size", "--confirm=1")["confirmation"]
        self.assertEqual(real["verdict"], "confirmed")
        self.assertLess(real["tuned"]["code_bytes"], real["policy"]["code_bytes"])

    def test_without_gcc_the_gain_is_checked_on_quick_code(self):
        alone = shutil.copy(harness.TRIFLE, self.folder)
        result = subprocess.run([alone, "tune", *SIMULATED, "--inline=none", self.program],
                                capture_output=True, text=True, check=True)
        self.assertIn("this is the optimum", result.stdout)
        self.assertRegex(result.stdout, "In 5 real runs of each, the gain is")

    def test_the_real_back_end(self):
        report = self.report("tune", "--goal=size", "--budget=12", "--confirm=0")
        self.assertEqual((report["simulated"], report["runs"]), (False, 12))
        self.assertLessEqual(report["tuned"]["code_bytes"], report["policy"]["code_bytes"])

    def test_nothing_to_decide(self):
        result = harness.run_source("function main() {}", "tune", "--jit=sim")
        self.assertEqual(result.returncode, 0)
        self.assertIn("nothing to decide", result.stdout)

    def test_a_failing_program_is_reported(self):
        result = harness.run_source("function main() { f(); }", "tune", "--jit=sim")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertIn("Undefined function: f", result.stderr)

    def test_wrong_usage(self):
        for flag in ["--jit=off", "--goal=speed", "--goal=time=0", "--goal=time=x", "--budget=7",
                     "--goal=steady"]:
            result = harness.run("tune", self.program, flag)
            self.assertEqual(result.returncode, 2, flag)
            self.assertIn(flag.split("=")[0], result.stderr)
