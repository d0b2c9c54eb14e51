"""The numbers that trifle explain gives are true, and fit the terminal."""

import json
import shlex
import subprocess
import unittest

from harness import ROOT
from terminal import run_in_terminal
from test_policies import FolderTest

BUDGET = ROOT / "examples/budget.sl"
UNTIL_IT_RUNS_OUT = "--inline=default:min-benefit=0"

# work() calls eight helpers every time, and rare() one time in twenty.
HELPER = "(x) { " + "x = (x * 75 + 74) % 65537; " * 12 + "return x; }\n"
TAPERED = "".join(f"function {name}{HELPER}" for name in ["rare", *"abcdefgh"]) + """
function work(i) { if (i % 20 == 0) { rare(i); } return a(b(c(d(e(f(g(h(i)))))))); }
function main() { for (i = 0; i < 2000; i = i + 1) { work(i); } }
"""
FUNCTIONS_ONLY = ["--compile-threshold=1000", "--osr-threshold=1000000"]


class ExplainTest(FolderTest):
    def explained(self, *arguments, status=0, **options):
        result = self.run_here("explain", "--format=json", *arguments, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return json.loads(result.stdout)

    def call_of(self, callee, root, *arguments):
        return next(call for compilation in self.explained(*arguments)["compilations"]
                    for call in compilation["calls"]
                    if (compilation["function"], call["callee"]) == (root, callee))


class LimitTest(ExplainTest):
    def test_a_cold_call_is_below_the_limit_that_it_states(self):
        self.write("tapered.sl", TAPERED)
        call = self.call_of("rare", "work", "tapered.sl", *FUNCTIONS_ONLY)
        limit = call["figures"]["minFrequency"]
        self.assertEqual(call["reason"], "cold")
        self.assertLess(call["margin"]["limit"], call["frequency"])
        self.assertLess(call["frequency"], limit)
        text = self.run_here("explain", "tapered.sl", "work:rare", *FUNCTIONS_ONLY).stdout
        self.assertIn(f"a frequency of {limit:.3g} applied here, and this call has 0.05", text)

    def test_a_frequency_that_equals_the_limit_reaches_it(self):
        # In floats, 0.7 * 0.1 is less than 0.07.
        self.write("tie.sl", """
            function leaf() {}
            function middle(i) { if (i % 100 < 10 && i % 10 < 7) { leaf(); } }
            function work(i) { if (i % 10 < 7) { middle(i); } }
            function main() { for (i = 0; i < 2000; i = i + 1) { work(i); } }""")
        for limit, fate in [("0.07", "inlined"), ("0.0700001", "refused")]:
            call = self.call_of("leaf", "work", "tie.sl", *FUNCTIONS_ONLY,
                                f"--inline=v8:min-inlining-frequency={limit}")
            self.assertEqual((call["frequency"], call["fate"]), (0.07, fate))


class CoverageTest(ExplainTest):
    def check_hottest(self, *arguments, **options):
        """Runs with each flag of the summary, and returns the share that the first covers."""
        hottest = self.explained(*arguments, **options)["hottest"]
        text = self.run_here("explain", *arguments, **options).stdout
        for callee in hottest:
            after = self.explained(*arguments, *shlex.split(callee["flag"]), "--no-rerun",
                                   **options)["functions"][callee["callee"]]
            self.assertEqual(callee["calls"] - after["direct"], callee["covers"])
            if callee["covers"] > 0:
                row = next(row for row in text.splitlines() if f" {callee['callee']}  " in row)
                self.assertRegex(row.partition(callee["flag"])[2], f"^ +{callee['covers']:,}\\b")
        return hottest[0]["covers"] / hottest[0]["calls"]

    def test_a_flag_covers_the_calls_that_it_says(self):
        for policy in ["default", "none", "truffle", "graal", "hotspot", "v8",
                       f"{ROOT}/examples/policies/greedy.sl"]:
            with self.subTest(policy):
                self.check_hottest(BUDGET, f"--inline={policy}")

    def test_a_flag_is_for_all_of_a_callees_paths(self):
        self.assertGreater(self.check_hottest(BUDGET, UNTIL_IT_RUNS_OUT), 0.9)

    def test_an_override_is_overridden(self):
        self.assertGreater(self.check_hottest(BUDGET, "--never-inline=stir"), 0.5)

    def test_every_run_reads_the_same_input(self):
        self.write("input.sl", """function f() {}
            function main() { n = toNumber(readln()); for (i = 0; i < n; i = i + 1) { f(); } }""")
        for flags in [[], ["--repeat=2"]]:
            self.assertGreater(
                self.check_hottest("input.sl", "--inline=none", *flags, stdin="90000\r\n"), 0.9)

    def test_a_flag_that_was_not_run_says_so(self):
        self.write("fails.sl", BUDGET.read_text().replace("println(x);", "x / 0;"))
        for arguments, status in [(["fails.sl"], 1), ([BUDGET, "--no-rerun"], 0)]:
            result = self.run_here("explain", *arguments)
            self.assertEqual(result.returncode, status)
            self.assertRegex(result.stdout, "--inline=\\S+ +not measured")

    def test_only_the_first_run_writes_files(self):
        flags = [BUDGET, "--trace-inlining", "--log=log", "--save-decisions=saved"]
        written = []
        for more in [["--no-rerun"], []]:
            self.explained(*flags, *more)
            written.append([(self.folder / name).read_text() for name in ["log", "saved"]])
        self.assertEqual(*written)


class TerminalTest(ExplainTest):
    def screen(self, *arguments, columns=80):
        screen = run_in_terminal("explain", *arguments, columns=columns, cwd=self.folder)
        self.assertEqual(screen.returncode, 0, screen.text)
        self.assertEqual(screen.wider_than(columns), [])
        return screen

    def test_it_fits(self):
        long_name = "a_rather_long_name_for_a_function_that_stirs"
        self.write("long.sl", BUDGET.read_text().replace("stir", long_name))
        for policy in ["default", "hotspot", "v8"]:
            for columns in [60, 80, 120]:
                self.screen(BUDGET, "stir4", f"--inline={policy}", columns=columns)
            self.screen("long.sl", f"{long_name}4", f"--inline={policy}")

    def test_a_wide_terminal_has_the_flag_beside_the_calls(self):
        self.assertRegex(self.screen(BUDGET, columns=200).text, r"stir\d* .* --inline=")
        self.assertRegex(self.screen(BUDGET, UNTIL_IT_RUNS_OUT, columns=60).text,
                         r"\(covers [\d,]+.*\):\n *--")

    def test_the_caret_is_under_the_call(self):
        self.write("wide.sl", 'function f() {}\nfunction main() {\n\tx = "' + "日\t" * 60
                   + '"; f(); x = "' + "y" * 90 + '";\n}')
        *_, line, caret, _ = self.screen("wide.sl", "3").rows
        before = line.partition("f();")[0]
        self.assertEqual(len(before) + before.count("日"), caret.index("^"))

    def test_a_flag_that_is_too_long_can_still_be_pasted(self):
        for name in ["plain" * 12, "it's my " * 8]:
            self.write(f"{name}.sl", (ROOT / "examples/policies/greedy.sl").read_text())
            arguments = ["program.sl", f"--inline={name}.sl:budget=0", "--compile-threshold=9"]
            for columns in range(40, 50):
                shown = self.screen(*arguments, columns=columns).text
                flag = shown.split("):\n")[1].partition("\n\n")[0]
                pasted = subprocess.run(["sh", "-c", f"printf %s {flag}"], text=True,
                                        capture_output=True).stdout
                self.assertIn("\\\n", flag)
                self.assertEqual([pasted],
                                 shlex.split(self.explained(*arguments)["hottest"][0]["flag"]))


if __name__ == "__main__":
    unittest.main()
