"""trifle dataset, and the script that fits a policy to it."""

import csv
import subprocess
import sys
import unittest

from harness import ROOT
from test_policies import PINNED, PROGRAM
from test_study import StudyTest

SIMULATED = ["--jit=sim", *PINNED]


class DatasetTest(StudyTest):
    def rows(self, *arguments):
        result = self.run_here("dataset", *arguments, "-o", "data.csv")
        self.assertEqual(result.returncode, 0, result.stderr)
        with open(self.folder / "data.csv", newline="") as file:
            return list(csv.DictReader(file))

    def test_the_gain_is_that_of_a_run_with_the_opposite_flag(self):
        for key, more in ("time_ms", []), ("steady_ms", ["--repeat=4"]):
            flags = ["program.sl", "--inline=truffle:max-caller-size=12", *SIMULATED, *more]
            rows = self.rows(*flags)
            self.assertEqual({row["decision"] for row in rows}, {"inlined", "refused"})
            for row in rows:
                verb, sign = ("never", -1) if row["decision"] == "inlined" else ("force", 1)
                flip = f"--variant=--{verb}-inline={row['line']}:{row['column']}"
                base, flipped = self.data("compare", *flags, flip)["variants"]
                self.assertAlmostEqual(float(row["gain"]), 1 - flipped[key] / base[key])
                self.assertAlmostEqual(float(row["benefit"]), sign * float(row["gain"]))
                self.assertEqual(row["flipped"], "true")

    def test_a_row_holds_what_a_policy_saw(self):
        header = list(self.rows("program.sl", *SIMULATED)[0])
        names = [n for n in header[1:header.index("decision")] if n != "argumentKinds"]
        self.assertLessEqual({"callee", "size", "frequency", "saved", "freshArguments"}, set(names))
        line = ' + "," + '.join(f"call.{name}" for name in names)
        self.write("p.sl", f'function decide(call) {{ println("" + {line}); return "no"; }}')
        seen = self.run_here("program.sl", "--inline=p.sl", *SIMULATED).stderr.splitlines()
        rows = self.rows("program.sl", "--inline=p.sl", *SIMULATED)
        self.assertCountEqual([",".join(row[name] for name in names) for row in rows], seen)
        self.assertEqual({(row["reason"], row["calls"], bool(row["argumentKinds"]))
                          for row in rows},
                         {("no", "300", True)})

    def test_each_callee_of_a_site_is_flipped_alone(self):
        self.write("two.sl", """
            function often(x) { return x + 1; }
            function seldom(x) { return x + 2; }
            function work(i) { f = often; if (i % 10 == 0) { f = seldom; } return f(i); }
            function main() { for (i = 0; i < 90000; i = i + 1) { work(i); } }""")
        gains = {row["callee"]: float(row["gain"])
                 for row in self.rows("two.sl", "--inline=none", *SIMULATED)}
        self.assertGreater(gains["often"], 2 * gains["seldom"])

    def test_a_callees_calls_are_shared_as_its_sites_made_them(self):
        # When each is compiled, `often` and `seldom` have made equally many calls.
        self.write("two.sl", """
            function leaf(x) { return x + 1; }
            function often(x) { return leaf(x); }
            function seldom(x) { return leaf(x); }
            function main() {
              for (i = 0; i < 9000; i = i + 1) {
                often(i); leaf(i); leaf(i);
                if (i % 10 == 0) { seldom(i); } } }""")
        for threshold, in_loop in (100, [("main", "9000")] * 2), (100000, []):
            rows = self.rows("two.sl", "--inline=none", *SIMULATED, f"--osr-threshold={threshold}")
            self.assertCountEqual(
                [(row["caller"], row["calls"]) for row in rows if row["callee"] == "leaf"],
                [("often", "9000"), ("seldom", "900"), *in_loop])

    def test_a_site_keeps_its_calls_when_its_loop_is_compiled_before_its_function(self):
        self.write("rows.sl", """
            function leaf(x) { return x + 1; }
            function row() { for (i = 0; i < 300; i = i + 1) { leaf(i); } }
            function main() { for (i = 0; i < 150; i = i + 1) { row(); } }""")
        rows = self.rows("rows.sl", "--inline=none", *SIMULATED, "--osr-threshold=100")
        self.assertEqual([row["calls"] for row in rows if row["callee"] == "leaf"], ["45000"])

    def test_a_flip_that_the_user_forbids_is_marked(self):
        rows = self.rows("program.sl", "--never-inline=large", *SIMULATED)
        self.assertEqual({row["callee"]: row["flipped"] for row in rows},
                         {"small": "true", "large": "false"})

    def test_real_runs_give_intervals(self):
        self.write("=a,b.sl", PROGRAM)
        rows = self.rows("program.sl", "=a,b.sl", "--runs=3", "--inline=none", *PINNED)
        self.assertEqual([row["file"] for row in rows], ["program.sl"] * 3 + ["'=a,b.sl"] * 3)
        for row in rows:
            self.assertTrue(float(row["gain_low"]) < float(row["gain"]) < float(row["gain_high"]))

    def test_an_earlier_file_outlasts_a_failure_and_an_empty_result(self):
        self.write("empty.sl", "function main() {}")
        self.write("bad.sl", "function main() { f(); }")
        self.assertEqual(self.rows("empty.sl"), [])
        self.write("data.csv", "earlier")
        for programs, status in (["empty.sl"], 0), (["program.sl", "bad.sl"], 1):
            result = self.run_here("dataset", *programs, *SIMULATED, "-o", "data.csv")
            self.assertEqual(result.returncode, status)
            self.assertEqual((self.folder / "data.csv").read_text(), "earlier")
        self.assert_refused(["dataset", "program.sl", "-o", "program.sl"], "would overwrite")

    def test_a_fitted_policy_follows_its_data(self):
        header = "size,frequency,saved,depth,recursion,loopDepth,freshArguments,flipped,benefit\n"
        self.write("data.csv", header + "4,1,0,1,0,0,0,true,0.2\n" * 3
                   + "16,1,0,1,0,0,0,true,-0.1\n" * 3 + "16,1,0,1,0,0,0,false,9\n")
        fitted = subprocess.run([sys.executable, ROOT / "examples/policies/fit.py", "data.csv"],
                                cwd=self.folder, capture_output=True, check=True)
        self.write("fitted.sl", fitted.stdout)
        self.assertEqual(self.inlined("--inline=fitted.sl"), {"work:small"})


if __name__ == "__main__":
    unittest.main()
