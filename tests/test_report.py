"""The pages of report, compare and sweep: the files, and what they do in Chromium."""

import json
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from browser import Browser
from harness import HAS_GCC, ROOT, TIMEOUT_SECONDS, TRIFLE, if_gcc, run, run_with_events

# The simulator, with every compilation finished before the program goes on.
SIMULATED = ["--jit=sim", "--compile-threshold=50", "--osr-threshold=1000000"]
TIGHT = "--inline=default:budget=20,tiny=0"

PROGRAM = """\
function leaf(x) { return x + 1; }
function middle(x) { return leaf(x) * 2; }
function large(x) {
  return x * 3 + x * 5 + x * 7 + x * 9 + x * 11 + x * 13 + x * 15 + x * 17;
}
function unused(x) { return leaf(x); }
function work(x) {
  return middle(x) + large(x);
}
function main() {
  for (i = 0; i < 500; i = i + 1) { work(i); }
  println(work(0.5));
}
"""


class Pages(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.page = self.folder / "page.html"
        self.program = self.folder / "program.sl"
        self.program.write_text(PROGRAM)

    def trifle(self, *arguments, status=0, **options):
        result = run(*arguments, cwd=self.folder, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def write(self, command, *arguments, status=0):
        return self.trifle(command, self.program.name, "-o", "page.html", *arguments, status=status)


class FileTest(Pages):
    def test_the_program_runs_as_usual(self):
        self.program.write_text("function main() { println(readln() + arguments()[0]); exit(7); }")
        result = self.trifle("report", "program.sl", "-o", "page.html", "--", "b",
                             stdin="a\n", status=7)
        self.assertEqual((result.stdout, result.stderr), ("ab\n", ""))
        self.assertTrue(self.page.exists())

    def test_wrong_usage_is_refused_before_the_run(self):
        (self.folder / "link.sl").symlink_to("program.sl")
        self.assertIn("needs -o", self.trifle("report", "program.sl", status=2).stderr)
        for command in (["report"], ["compare"], ["sweep", "--vary=budget=1,2"]):
            for path, message in [("./program.sl", "would overwrite"), ("link.sl", "overwrite"),
                                  ("none/page.html", "cannot write"), (".", "is a folder")]:
                with self.subTest(command=command, path=path):
                    result = self.trifle(*command, "program.sl", "-o", path, status=2)
                    self.assertIn(message, result.stderr)
                    self.assertEqual(result.stdout, "")
        self.assertEqual(self.program.read_text(), PROGRAM)

    def test_a_failed_run_keeps_an_earlier_page(self):
        self.page.write_text("earlier")
        for source in ("function main() { 1 / 0; }", "function main( {"):
            self.program.write_text(source)
            for command in ("report", "compare"):
                with self.subTest(source=source, command=command):
                    self.write(command, "--jit=sim", status=1)
                    self.assertEqual(self.page.read_text(), "earlier")
        self.assertEqual(sorted(self.folder.iterdir()), [self.page, self.program])

    def test_an_interrupt_keeps_an_earlier_page(self):
        self.page.write_text("earlier")
        self.program.write_text("function main() { while (1 < 2) { println(1); } }")
        with subprocess.Popen([TRIFLE, "report", "--jit=sim", self.program, "-o", self.page],
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.readline()
            process.send_signal(signal.SIGINT)
            _, errors = process.communicate(timeout=TIMEOUT_SECONDS)
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertIn(b"was kept", errors)
        self.assertEqual(self.page.read_text(), "earlier")

    def test_a_failed_write_is_a_failure(self):
        for command in ("report", "compare"):
            result = self.trifle(command, "--jit=sim", "program.sl", "-o", "/dev/full", status=1)
            self.assertIn("cannot write '/dev/full'", result.stderr)

    def test_the_page_takes_nothing_from_the_programs_heap(self):
        result = self.trifle("report", "--max-heap=2M", ROOT / "bench/solver.sl", "-o", "page.html")
        self.assertEqual(result.stderr, "")
        self.assertIn("imul", self.page.read_text())

    def test_a_report_changes_no_decision_and_repeats(self):
        traced = [*SIMULATED, "--trace-inlining", "--trace-compilation-details", "--trace-deopt"]
        self.assertEqual(self.write("report", *traced).stderr,
                         self.trifle("program.sl", *traced).stderr)
        first = self.page.read_bytes()
        self.write("report", *SIMULATED)
        self.assertEqual(self.page.read_bytes(), first)


class InBrowser(Pages):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, command, *arguments, status=0):
        result = self.write(command, *arguments, status=status)
        self.browser.open(self.page)
        return result

    def tearDown(self):
        self.assertEqual(self.browser.errors, [])
        self.assertEqual(self.browser.requests, [self.page.resolve().as_uri()])
        shown = self.browser.evaluate("document.querySelector('main').textContent")
        self.assertNotRegex(shown, r"undefined|NaN|\[object")
        self.browser.evaluate("localStorage.clear()")

    def cells(self, selector):
        return self.browser.each(f"{selector} tr:has(td)", "[...e.cells].map(c => c.textContent)")

    def sites(self):
        return self.browser.each(".site", "[e.textContent, e.title]")

    def visible_calls(self):
        return self.browser.each(".call:not([hidden] *)")

    def current_line(self):
        return self.browser.each(".text [aria-current]", "Number(e.closest('.line').dataset.line)")

    def show_work(self):
        self.show("report", *SIMULATED, TIGHT)
        self.browser.click(".site", "large")


class PageTest(InBrowser):
    def test_sites_have_their_fates_on_every_back_end(self):
        for jit in ("--jit=sim", *if_gcc("--jit=gcc"), "--jit=quick"):
            with self.subTest(jit):
                self.show("report", *SIMULATED, TIGHT, jit)
                self.assertEqual(self.sites(), [
                    ["leaf", "inlined"], ["leaf", "never compiled"], ["middle", "inlined"],
                    ["large", "not inlined"], ["work", "never compiled"],
                    ["work", "never compiled"]])
                self.assertIn("met Number 0.5", self.browser.text("#summary"))
                self.assertTrue(self.browser.each(".track .deopt"))
                self.assertTrue(self.browser.each(".track .quick"))

    def test_the_page_tells_the_tiers_apart(self):
        self.show("report", *SIMULATED)
        self.assertEqual(self.browser.each(".track .gcc"), [])
        self.browser.click(".lane .label a")
        self.assertRegex(self.browser.text(".details"), r"Quick code(?!.*GCC)")
        self.show("report", *SIMULATED, "--sync", "--gcc-threshold=1")
        self.assertTrue(self.browser.each(".track .gcc"))
        self.browser.each(".lanes .gcc", "e.click()")
        self.assertEqual(self.browser.each(".details dt")[1:3], ["Quick code", "GCC's code"])

    def test_the_flag_that_a_click_shows_flips_the_site(self):
        self.show_work()
        self.assertRegex(self.browser.text(".details"), "over budget.*budget is 20, and this call")
        flags = self.browser.each(".details .flag")
        self.assertEqual(len(flags), 2)
        for flag in flags:
            self.show("report", *SIMULATED, TIGHT, flag)
            self.assertIn(["large", "inlined"], self.sites())
        self.browser.click(".site", "middle")
        self.show("report", *SIMULATED, *self.browser.each(".details .flag"))
        self.assertIn(["middle", "not inlined"], self.sites())

    def test_the_source_and_the_tree_follow_each_other(self):
        self.show_work()
        self.assertEqual(self.browser.each(".tree [aria-current]"), ["large"])
        self.assertRegex(self.browser.text(".tree .note"), r"(?s)^(\d+) own.*a budget of \d+$")
        self.browser.click(".call", "leaf")
        self.assertEqual(self.current_line(), [2])
        self.browser.click("button.fold")
        self.assertEqual(self.visible_calls(), ["middle", "large"])
        self.browser.click(".site", "leaf")
        self.assertEqual(self.visible_calls(), ["middle", "leaf", "large"])
        self.browser.click(".site.unseen")
        self.assertIn("No compilation reached", self.browser.text(".details"))
        self.browser.click("#calls .link", "large")
        self.assertEqual(self.current_line(), [3])

    def test_the_summary_leads_to_the_hottest_call(self):
        self.program.write_text(PROGRAM.replace("0.5", "5"))
        self.show("report", *SIMULATED, TIGHT)
        self.assertEqual(self.cells("#summary")[0][:4],
                         ["large", "501", "work 8:22", "over budget"])
        explained = self.trifle("explain", "program.sl", *SIMULATED, TIGHT, "--format=json",
                                "--no-rerun")
        self.assertEqual(self.browser.each("#summary .flag"),
                         [callee["flag"] for callee in json.loads(explained.stdout)["hottest"]])
        self.browser.click(".site.unseen")
        self.browser.click("#summary .link", "work 8:22")
        self.assertIn("work → large", self.browser.text(".details h3"))
        self.assertEqual(self.browser.each(".tree [aria-current]"), ["large"])

    def test_the_tables_are_the_listeners_tables(self):
        self.show("report", *SIMULATED, TIGHT)
        events = run_with_events(self.program, *SIMULATED, TIGHT, "--profile-calls",
                                 "--histogram=reasons").events
        keys = "total interpreted optimized direct inlined indirect invalidations".split()
        self.assertEqual(self.cells("#calls"), [
            [event["function"], *(f"{event[key]:,}" for key in keys)]
            for event in events if event["event"].startswith("calls")])
        self.assertEqual(self.cells("#histograms .card:first-child"), [
            [event["name"], str(event["count"])]
            for event in events if event["event"] == "histogram row"])

        names = "#calls tbody td:first-child"
        self.browser.click("#calls th button", "Function")
        self.assertEqual(self.browser.each(names), ["large", "leaf", "main", "middle", "work"])
        self.browser.click("#calls th button", "Function")
        self.browser.type("#calls input", "l")
        self.assertEqual(self.browser.each(names), ["middle", "leaf", "large"])

    def test_a_programs_text_stays_text(self):
        markup = "</script><img src=x onerror=alert(1)><!--<script> /* scripts */ &amp; \U0001f600"
        source = PROGRAM.replace("  return middle(x) +", f'  s = "{markup}"; return middle(x) +')
        self.program = self.folder / "a\"b'<i>&\udcff.sl"
        for saved in (source, "\ufeff" + source.replace("\n", "\r\n").rstrip()):
            self.program.write_bytes(saved.encode())
            self.show("report", *SIMULATED, TIGHT)
            self.assertEqual(self.browser.each(".line"), source.splitlines())
            self.assertIn(["large", "not inlined"], self.sites())
            self.assertEqual(self.browser.text("h1"), "trifle report a\"b'<i>&\ufffd.sl")
        self.show("compare", *SIMULATED, TIGHT)
        self.assertIn(markup[:60], self.browser.text(".disagreements"))
        self.assertEqual(self.browser.each("img, h1 i, h2 i"), [])

    def test_calls_in_code_that_the_program_defines_mark_no_line(self):
        self.program.write_text("""function leaf(x) { return x; } function main() {
          defineFunction("function made(x) { return leaf(x); }");
          for (i = 0; i < 200; i = i + 1) { made(i); } }""")
        self.show("report", *SIMULATED)
        self.assertIn("made → leaf at [defineFunction]", self.browser.text(".details h3"))
        self.assertEqual(self.current_line(), [])

    def test_a_page_says_why_it_has_little_to_show(self):
        self.show("report", "--jit=sim")
        self.assertIn("Nothing got hot", self.browser.text(".warning"))
        self.show("report", "--jit=off")
        self.assertEqual(self.browser.each(".warning"), [])

        if HAS_GCC:
            result = self.trifle("report", "--sync", "--compile-threshold=50", "--gcc-threshold=1",
                                 "program.sl", "-o", "page.html", env={"PATH": "/nowhere"})
            self.assertEqual(result.stderr.count("opt fail"), 1)
            self.browser.open(self.page)
            self.assertIn("A compilation failed", self.browser.text(".warning"))

        self.page.unlink()
        self.program.write_text("function main() { 1 / 0; }")
        self.show("report", "--jit=off", status=1)
        self.assertIn("The program failed", self.browser.text(".warning"))

    def test_fates_are_legible_in_both_themes_and_without_colour(self):
        self.write("report", *SIMULATED, TIGHT)
        for theme, is_dark in (("light", False), ("dark", True)):
            self.browser.open(self.page, theme)
            self.assertEqual(self.luminances(".card")[0][1] < 0.5, is_dark)
            for pair in self.luminances(".controls .fate, [aria-current], .card, code"):
                self.assertGreater((max(pair) + 0.05) / (min(pair) + 0.05), 4.5)
            self.browser.click(".theme")
            self.assertEqual(self.luminances(".card")[0][1] < 0.5, not is_dark)
            self.browser.evaluate("localStorage.clear()")
        signs = self.browser.each(".controls .fate:not(.unseen)",
                                  "getComputedStyle(e, '::before').content")
        self.assertEqual(len(set(signs)), 4)

    def luminances(self, selector):
        """Of the text and the background, as WCAG defines them. No background counts as a card."""
        colours = self.browser.each(selector, """{
            const canvas = new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true});
            const style = getComputedStyle(e);
            return [style.color, style.backgroundColor].map((colour) => {
              for (canvas.fillStyle of [style.getPropertyValue("--card"), colour])
                canvas.fillRect(0, 0, 1, 1);
              return [...canvas.getImageData(0, 0, 1, 1).data];
            }); }""")
        return [[sum(weight * ((part / 255 + 0.055) / 1.055) ** 2.4
                     for weight, part in zip((0.2126, 0.7152, 0.0722), colour))
                 for colour in pair] for pair in colours]

    def test_a_large_run_is_drawn_in_parts(self):
        count = 2000
        self.program.write_text("".join(
            f"function f{i}(x) {{\n  return leaf(x) + {i};\n}}\n" for i in range(count)
        ) + "function leaf(x) { return x; }\nfunction main() { for (i = 0; i < 60; i = i + 1) {\n"
            + "".join(f"f{i}(i);\n" for i in range(count)) + "} }")
        self.show("report", *SIMULATED, "--no-split")
        self.assertLess(len(self.browser.each(".lane")), 50)
        self.assertEqual(len(self.cells("#calls tbody")), 15)
        self.browser.click("#calls .more")
        self.assertEqual(len(self.cells("#calls tbody")), 115)
        self.browser.type("#timeline input", "f1999")
        self.browser.click(".lane .label .link")
        self.browser.click(".call")
        self.assertEqual(self.current_line(), [3 * count - 1])
        self.browser.settle()
        self.assertTrue(self.browser.evaluate("""{
            const site = document.querySelector(".text [aria-current]");
            const { x, y } = site.getBoundingClientRect();
            document.elementFromPoint(x + 5, y + 5) === site }"""))


class ExperimentTest(InBrowser):
    def test_compare_shows_the_measures_and_the_differences(self):
        result = self.show("compare", *SIMULATED, TIGHT, "--format=json")
        results = json.loads(result.stdout)["programs"][0]["results"]
        self.assertEqual([(row[0], row[3], row[4]) for row in self.cells(".results")], [
            (row["variant"].replace(",", ", "), f"{row['code_bytes']:,}", f"{row['calls_left']:,}")
            for row in results])
        [row] = self.cells(".disagreements")
        self.assertEqual(row, [
            "work → large 8:22501 calls of the calleereturn middle(x) + large(x);",
            "not inlined over budget", "inlined hot"])

    def test_sites_where_only_none_differs_are_set_apart(self):
        self.show("compare", *SIMULATED, TIGHT, "--inline=default", "--inline=none")
        self.assertEqual(self.browser.each(".card:has(.disagreements) :is(h3, b)"), [
            "Decisions that differ", "work → large",
            "2 sites where only none differs", "work → middle", "middle → leaf"])
        self.show("compare", *SIMULATED, "--inline=none")
        self.assertEqual(self.browser.each(".card:has(.disagreements) h3"),
                         ["Decisions that differ"])

    def test_several_programs_show_their_phases_and_intervals(self):
        shutil.copy(self.program, self.folder / "other.sl")
        result = self.show("compare", "other.sl", "--inline=none", "--repeat=2", "--runs=3",
                           "--format=json")
        self.assertEqual(self.browser.each("nav a"), ["Geometric mean", "program.sl", "other.sl"])
        experiment = json.loads(result.stdout)
        steady = self.browser.each("#mean [data-title^=Steady] .standing")
        by_program = [cell for row in self.cells(".overview") for cell in row[1:]]
        results = [result for each in experiment["programs"] for result in each["results"]]
        expected = experiment["variants"] + results
        for shown, result in zip(steady + by_program, expected, strict=True):
            if result["steady_verdict"] == "fastest":
                self.assertIn("fastest", shown)
            else:
                self.assertIn("{steady_ratio:.2f}× ({steady_ratio_low:.2f}–{steady_ratio_high:.2f})"
                              .format(**result), shown)

    def test_sweep_draws_a_curve_for_each_policy(self):
        self.show("sweep", *SIMULATED, "--vary=budget=100,0,20",
                  "--inline=default", "--inline=none")
        self.browser.evaluate("document.querySelector('select').focus()")
        self.browser.press(*["ArrowDown"] * 3)
        self.browser.settle()
        self.assertCountEqual(self.browser.each(".curve title"),
                              [f"{row[0]}: {row[4]}" for row in self.cells(".results")])
        heights = self.browser.each(".series-0 circle", "e.cy.baseVal.value")
        self.assertLess(heights[0], heights[2])
        self.assertEqual(self.browser.each(".curve .legend span"), ["default", "none"])
        self.assertEqual(len(self.browser.each(".chart polyline")), 2)

    def test_sweep_draws_a_grid_for_each_policy(self):
        self.show("sweep", *SIMULATED, "--vary=budget=0,20,100", "--vary=tiny=0,9",
                  "--inline=default", "--inline=none")
        self.assertEqual([cell.strip("★ ") for row in self.cells(".heat") for cell in row[1:]],
                         self.browser.each(".results [data-title^=Time] .meter"))
        self.assertEqual(len(self.browser.each(".heat")), 2)


if __name__ == "__main__":
    unittest.main()
