"""A report's header, code and warm-up curve, and how the pages fit narrow windows."""

import json
import re
import shlex
import unittest

import test_report
from harness import ROOT, THROUGH_GCC, if_gcc, needs_gcc
from test_report import PROGRAM, SIMULATED

# Each line has an operation of its own, so that its instructions can be told from the others'.
OPERATIONS = """\
function mix(x) {
  return x ^ 21845;
}
function work(x) {
  a = mix(x);
  b = mix(a + x);
  return sqrt(b * 0.5);
}
function main() {
  for (i = 0; i < 3000; i = i + 1) { work(i); }
}
"""
FUNCTIONS_ONLY = ["--compile-threshold=50", "--osr-threshold=1000000"]


class HeaderTest(test_report.InBrowser):
    def test_it_has_every_option_that_shaped_the_run(self):
        shaping = ["--no-split", "--never-inline=work:large", "--compile-threshold=50",
                   "-G:+TruffleBackgroundCompilation", "-G:TruffleInliningMaxCallerSize=99",
                   "--max-heap=64M", "--jit=sim", "--call-cost=2.5"]
        self.show("report", *shaping, "--trace-deopt", "--profile-calls", "--log=log",
                  "--save-decisions=saved", "--", "<b> it's")
        self.assertEqual(self.browser.each("header code"), [
            "--inline=truffle:max-caller-size=99", *shaping, "-- '<b> it'\\''s'"])
        self.browser.allow_clipboard()
        self.browser.click("header .copy")
        self.assertEqual(shlex.split(self.browser.evaluate("navigator.clipboard.readText()")),
                         ["trifle", *shaping, "program.sl", "--", "<b> it's"])

        self.show("compare", "--jit=sim", "--inline", "none", "--no-split", "--format=json")
        self.assertEqual(self.browser.each("header code"),
                         ["--jit=sim", "--inline=none", "--no-split"])


class CodeTest(test_report.InBrowser):
    def marked(self, title, relation="own"):
        return "\n".join(self.browser.each(f"[aria-label='{title}'] .{relation}"))

    def show_operations(self, *options):
        self.program.write_text(OPERATIONS)
        self.show("report", *FUNCTIONS_ONLY, *options)
        self.browser.click(".lanes .label a", "work")

    def choose_line(self, line):
        self.browser.click(f".line[data-line='{line}'] .keyword")

    @needs_gcc
    def test_a_line_shows_its_graph_and_the_code_of_both_tiers(self):
        self.show_operations("--sync", "--gcc-threshold=20")
        for tier in ("quick tier", "GCC"):
            for line, own, other in ((2, "xor", "sqrt"), (7, "sqrt", "xor")):
                with self.subTest(tier=tier, line=line):
                    self.choose_line(line)
                    self.browser.click(".listing .switcher button", tier)
                    for title in ("Graph", "Machine code"):
                        self.assertIn(own, self.marked(title))
                    self.assertNotIn(other, self.marked("Graph"))
                    # GCC puts a value that is used once down to the line that uses it.
                    if (tier, line) != ("GCC", 7):
                        self.assertNotRegex(self.marked("Machine code"), rf"\b{other}\b")
        self.browser.click("[aria-label='Machine code'] .instruction", "$0xaaaa")
        self.assertEqual(self.current_line(), [2])

    def test_an_inlined_call_shows_its_own_copy_of_the_callee(self):
        self.show_operations("--jit=quick")
        self.choose_line(2)
        both = re.findall(r"v\d+ = xor", self.marked("Graph"))
        self.assertEqual(len(both), 2)
        for line, copy in zip((5, 6), both):
            self.browser.click(f".line[data-line='{line}'] .site")
            self.assertEqual(re.findall(r"v\d+ = xor", self.marked("Graph", "inside")), [copy])
        self.browser.click(".listing input")
        self.assertEqual(self.browser.each(".instruction:not(.own, .inside)"), [])

    def test_the_graph_is_the_one_that_a_dump_prints(self):
        self.program.write_text(OPERATIONS)
        dump = self.show("report", *SIMULATED, "--dump=graph", "--trace-only=work").stderr
        self.browser.click(".lanes .label a", "work")
        self.choose_line(7)
        rows = [re.fullmatch(r"(.*?)(?: +; \w+ (\d+):.*)?", row) for row in dump.splitlines()[1:]]
        self.assertEqual(
            self.browser.each("[aria-label=Graph] .instruction", "[e.textContent, e.dataset.line]"),
            [[row[1], row[2] or ""] for row in rows])

    def test_it_says_why_there_is_no_code(self):
        self.show_operations("--jit=sim")
        self.choose_line(2)
        self.assertIn("simulator makes no machine code", self.browser.text(".code"))
        self.choose_line(9)
        self.assertIn("No instruction comes from this line", self.browser.text(".details"))

        self.trifle("report", "--jit=quick", "program.sl", "-o", "page.html", env={"PATH": "/none"})
        self.browser.open(self.page, fragment="#line=2&view=code")
        self.assertIn("cannot run objdump", self.browser.text(".code"))
        self.browser.click(".listing .switcher button", "GCC")
        self.assertIn("never took over", self.browser.text(".code"))

    @needs_gcc
    def test_kept_libraries_have_the_sources_lines_and_mark_nothing(self):
        self.show_operations("--sync", "--gcc-threshold=20", f"--keep-code={self.folder}/code")
        self.choose_line(2)
        self.assertIn("xor", self.browser.text("[aria-label='Machine code']"))
        self.assertEqual(self.marked("Machine code"), "")

    def test_a_page_holds_only_so_much_code_but_shows_each_line(self):
        budget = (ROOT / "examples/budget.sl").read_text().split("function main")[0]
        self.program.write_text(
            budget + "".join(f"function f{i}(x) {{ return stir256(x); }} " for i in range(40))
            + "\nfunction rare(x) { return x * 0.5; }\n"
            + "function main() { for (i = 0; i < 60; i = i + 1) { rare(i); "
            + "".join(f"f{i}(i); " for i in range(40)) + "} }")
        self.show("report", *SIMULATED, "--inline=default:min-benefit=0")
        data = json.loads(self.browser.text("#data"))["data"]
        left_out = [each["id"] for each in data["explanation"]["compilations"]
                    if str(each["id"]) not in data["code"]]
        self.assertTrue(left_out)
        self.choose_line(budget.count("\n") + 2)
        self.assertIn("float-multiply", self.marked("Graph"))
        self.browser.open(self.page, fragment=f"#compilation={left_out[0]}&view=code")
        self.assertRegex(self.browser.text(".code .flag"), r"--dump=graph,asm --trace-only=\w+$")


class WarmUpTest(test_report.InBrowser):
    def test_every_tier_counts_the_same_calls_and_iterations(self):
        self.program.write_text(OPERATIONS.replace("return sqrt", """
            for (j = 0; j < 20; j = j + 1) { if (j % 2 == 0) { continue; } b = mix(b); }
            return sqrt"""))
        expected = 1 + 3000 * (1 + 3 + 20 + 10)
        for options, tiers in (
                (["--jit=off"], {"interpreted"}),
                (["--jit=quick"], {"interpreted", "quick"}),
                (["--jit=quick", "--inline=none"], {"interpreted", "quick"}),
                *if_gcc((["--sync", "--gcc-threshold=2000"], {"interpreted", "quick", "gcc"}))):
            with self.subTest(options):
                self.show("report", *options)
                samples = json.loads(self.browser.text("#data"))["data"]["samples"]
                for key in samples[0]:
                    values = [sample[key] for sample in samples]
                    self.assertEqual(values, sorted(values))
                del samples[-1]["time_ns"]
                self.assertEqual(sum(samples[-1].values()), expected)
                self.assertEqual({tier for tier, count in samples[-1].items() if count}, tiers)

    @needs_gcc
    def test_a_loop_that_never_leaves_gccs_code_is_sampled(self):
        self.program.write_text("""function main() {
            end = nanoTime() + 300000000; x = 0; while (nanoTime() < end) { x = x + 1; } }""")
        self.show("report", *THROUGH_GCC)
        samples = json.loads(self.browser.text("#data"))["data"]["samples"]
        self.assertGreater(len(samples), 10)
        self.assertEqual(self.browser.each(".warm-up .area", "e.classList[1]"),
                         ["gcc", "quick", "interpreted"])

    def test_the_simulators_curve_is_that_of_its_summary(self):
        self.program.write_text(OPERATIONS.replace("3000", "400000"))
        summary = self.show("report", "--jit=sim", "--sim-summary").stderr
        speeds = re.findall(r"% +[\d.]+% +([\d.]+)", summary)
        titles = self.browser.each(".warm-up .period title")
        self.assertGreater(len(speeds), 3)
        self.assertEqual(len(titles), len(speeds))
        for title, speed in zip(titles, speeds):
            shown = float(re.search(r": ([\d.]+) times", title)[1])
            # From 100 on, the page shows whole numbers.
            self.assertAlmostEqual(shown, float(speed), delta=0.06 if shown < 100 else 0.56)


class NarrowTest(test_report.InBrowser):
    # Whether some of an element's text lies outside a box that cannot be scrolled to it.
    IS_CUT = """{
        const text = document.createRange();
        text.selectNodeContents(e);
        const box = e.closest(".row, .lane, .wide, .chart, .card, header").getBoundingClientRect();
        const { left, right, width } = text.getBoundingClientRect();
        return width > 0 && (left < box.left - 1 || right > box.right + 1) && e.textContent; }"""

    def assert_fits(self, selector):
        for width in (390, 920, 1280):
            with self.subTest(width=width):
                self.browser.open(self.page, width=width)
                self.assertLessEqual(self.browser.each("html", "e.scrollWidth")[0], width)
                self.assertEqual(set(self.browser.each(selector, self.IS_CUT)), {False})
                self.assertNotIn("ellipsis",
                                 self.browser.each("main *", "getComputedStyle(e).textOverflow"))
                # A column that is squeezed to a letter's width fits too, but cannot be read.
                for cell in self.browser.each(".stacked td > div:not(:empty)", "e.offsetWidth"):
                    self.assertGreater(cell, 120)
                for height in self.browser.each(".chart text", "e.getBoundingClientRect().height"):
                    self.assertGreater(height, 11)

    def write_deep_program(self):
        names = [f"a_rather_long_name_for_the_function_at_level_{level}" for level in range(14)]
        self.program.write_text("".join(
            f"function {name}(x) {{ return {callee}(x) + 1; }}\n"
            for name, callee in zip(names, [*names[1:], "work"])
        ) + PROGRAM.replace("work(i)", f"{names[0]}(i)"))

    def test_a_report_keeps_its_names_whole(self):
        self.write_deep_program()
        self.write("report", *SIMULATED, "--never-inline=large")
        self.assert_fits(".call, .name small, .lane .label, .chart text, #summary td, header code")

    def test_compare_and_sweep_fit(self):
        self.write_deep_program()
        self.write("compare", *SIMULATED, "--variant=--never-inline=large")
        self.assert_fits("td > div, header code")
        self.write("compare", *SIMULATED)
        self.assert_fits("td > div")
        self.write("sweep", *SIMULATED, "--vary=compile-threshold=1..100000", "--steps=20")
        self.assert_fits("td > div, .chart text")


if __name__ == "__main__":
    unittest.main()
