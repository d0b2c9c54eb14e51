"""Traces and tables on a terminal: that they fit, lose nothing, and say why if they are empty."""

import json
import re
import shlex
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TRIFLE, if_gcc, needs_gcc, run, run_with_events
from terminal import COLOUR, display_width, run_command_in_terminal
from test_listeners import CHANGES, DECISIONS, MIXED, PINNED, PROMOTING, RECEIPT, TABLES, named
from transcripts import find_examples

FIB = ROOT / "examples/fib.sl"
PRICES = ROOT / "examples/prices.sl"
TRACES = [*DECISIONS, "--trace-call-tree", "--trace-ast", "--trace-polymorphism",
          "--trace-expansion", "--trace-gc", "--dump=graph"]
BRANCH = re.compile(r"(?:\+(\d+) |  )([│ ]*)[├└]─([-+?]) (.*?)(?: \[(\d+)\])?  +(\d+:\d+)  +(.*)")
FOLD = re.compile(r"(.*); (\d+) rows as under \[(\d+)\]")


def in_shell(command, **options):
    """Runs a command line in which `trifle` stands for the executable."""
    line = command.replace("trifle", shlex.quote(str(TRIFLE)), 1)
    return run_command_in_terminal(["bash", "-c", line], **options)


def traced(*arguments, **options):
    """The screen without the program's own output, which may be of any width."""
    return in_shell(f"trifle {shlex.join(map(str, arguments))} >/dev/null", **options)


def unfolded(rows):
    """The calls of drawn inlining trees, as (depth, sign, callee, site, reason)."""
    calls, marks = [], {}
    for match in filter(None, map(BRANCH.fullmatch, rows)):
        skipped, guides, sign, callee, mark, site, words = match.groups()
        depth = int(skipped or 0) + len(guides) // 2 + 1
        words = words.split("  ")[0]
        fold = FOLD.fullmatch(words)
        if mark:
            marks[mark] = len(calls)
        calls.append((depth, sign, callee, site, (fold[1] if fold else words).split("; needs")[0]))
        if fold:
            start = marks[fold[3]]
            calls += [(below - calls[start][0] + depth, *rest)
                      for below, *rest in calls[start + 1:start + 1 + int(fold[2])]]
    return calls


def decided(*arguments):
    """The same, from the JSON log."""
    events = run_with_events("--trace-inlining", *arguments).events
    return [(e["depth"], "+" if e["event"] == "inline success" else "-" if e["function"] else "?",
             e["subject"], f"{e['line']}:{e['column']}", e["reason"])
            for e in events if e["event"] in ("inline success", "inline failed")]


class TerminalTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def program(self, source, name="program.sl"):
        (self.folder / name).write_text(source)
        return self.folder / name

    def chain(self, length):
        links = "".join(f"function f{i}(x) {{ return f{i + 1}(x); }}\n" for i in range(length))
        return self.program(f"{links}function f{length}(x) {{ return x; }}\n"
                            "function main() { for (i = 0; i < 20; i = i + 1) { f0(i); } }")

    def check_fits(self, *arguments, widths=(20, 47, 80, 200), **options):
        for columns in widths:
            with self.subTest(arguments=arguments[-1], columns=columns):
                screen = traced(*arguments, columns=columns, **options)
                self.assertEqual(screen.returncode, 0)
                self.assertGreater(len(screen.rows), 5)
                self.assertEqual(screen.wider_than(columns), [])
        return screen


class FitTest(TerminalTest):
    def test_every_trace_and_table_fits(self):
        for program in [RECEIPT, MIXED]:
            screen = self.check_fits("--jit=sim", "--sim-summary", *PROMOTING, *TRACES, *TABLES,
                                     program)
            self.assertNotRegex(screen.text, r"GraalNodes|C/T|ASTSize|\[trifle\]")

    def test_listings_and_collections_fit(self):
        screen = self.check_fits(*PROMOTING, "--dump=asm,c", "--trace-only=total", RECEIPT,
                                 widths=[80])
        self.assertNotIn("\t", screen.text)
        screen = self.check_fits("--stress=gc", "--trace-gc", "--trace-inlining", *PINNED, MIXED,
                                 widths=[30, 80])
        self.assertIn("collected    young: ", screen.text)
        self.assertEqual(unfolded(screen.rows), decided(*PINNED, MIXED))

    def test_a_large_program_fits(self):
        self.check_fits("--jit=quick", "--trace-compilation", "--trace-inlining", "--trace-deopt",
                        "--profile-calls", "--compilation-stats", "--histogram=deopts",
                        ROOT / "bench/large/query.sl", "1", "1", widths=[80])

    def test_a_deep_tree_fits(self):
        flags = [f"--inline={ROOT}/examples/policies/greedy.sl", "--compile-threshold=10",
                 "--trace-only=f0", self.chain(90)]
        screen = self.check_fits("--trace-ast", "--trace-inlining", *flags, widths=[20, 80])
        self.assertIn("\n+80 ", screen.text)
        self.assertEqual(unfolded(screen.rows), decided(*flags))

    def test_long_names_are_whole(self):
        name = "aVery" + "Long" * 40 + "Name"
        program = self.program(
            f"function {name}(x) {{ return x + 1; }} function f(x) {{ return {name}(x); }}"
            "function main() { for (i = 0; i < 30; i = i + 1) { f(i); } f(0.5); }")
        self.check_fits(*PINNED, *TRACES, *TABLES, program)
        for flag in ["--trace-inlining", "--profile-calls"]:
            self.assertIn(name, re.sub(r"[\s\d│]", "", traced(*PINNED, flag, program).text))

    def test_warnings_and_complaints_fit(self):
        slip = self.program("function main() { if (true) { a_long_name = 1; } "
                            + "x = 1; " * 20 + "y = a_long_name; }")
        for columns in [40, 80]:
            screen = traced(slip, f"--log={self.folder}/log", columns=columns)
            self.assertEqual(screen.wider_than(columns), [])
            words = " ".join(screen.text.split())
            self.assertIn("a trace or a table, such as --trace-compilation Warning:", words)
            self.assertIn("assign it before that block too", words)
            line, caret = screen.rows[-2:]
            self.assertTrue(line[caret.index("^"):].startswith("a_long_name;"))

    def test_a_wide_terminal_shows_more(self):
        narrow, wide = (traced("--jit=quick", "--trace-inlining", "--profile-calls", FIB,
                               columns=columns).text for columns in [80, 132])
        self.assertEqual((narrow.count("\nfunction "), wide.count("\nfunction ")), (2, 1))
        self.assertNotIn("frequency", narrow)
        self.assertIn("18 nodes, frequency 0.5", wide)

    def test_the_readme_shows_it_all_in_under_twenty_rows(self):
        first = find_examples((ROOT / "README.md").read_text().split("\n"))[0].expected
        self.assertLess(len(first), 20)
        self.assertLessEqual(max(map(display_width, first)), 80)
        self.assertLessEqual({"inlining", "compiled", "promoted", "deoptimized"},
                             {row.split()[0] for row in first})


class UsersTextTest(TerminalTest):
    def deopt_on(self, text, name="program.sl"):
        return self.program("function f(x) { return x + 1; } function main() {"
                            f' for (i = 0; i < 30; i = i + 1) {{ f(i); }} f("{text}"); }}', name)

    def test_wide_and_combining_characters_are_measured(self):
        program = self.deopt_on("日本語" * 12 + "e\u0301" * 15, "名前e\u0301.sl")
        screen = self.check_fits(*PINNED, *TRACES, *TABLES, program, widths=[21, 47, 80])
        self.assertIn("日本語日本語", screen.text)
        self.assertNotRegex(screen.text, "[ \n]\u0301")
        heading, _, row = traced(*PINNED, "--histogram=deopts", program).rows[-3:]
        self.assertEqual(display_width(row.rstrip("= ")), display_width(heading))

    def test_the_terminal_obeys_none_of_it(self):
        program = self.deopt_on("\x1b[2J\x07\x7f\u009b\u202e", "a\x1b[31m\nb.sl")
        screen = traced(*PINNED, *TRACES, *TABLES, "--dump=dot", program, env={"NO_COLOR": "1"})
        self.assertNotRegex(screen.raw, "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")
        self.assertIn(r"\x1b[2J\x07\x7f\u009b\u202e", screen.raw)
        self.assertIn(r"a\x1b[31m\nb.sl", screen.raw)

    def test_another_locale_gets_ascii(self):
        screen = self.check_fits(*PINNED, *TRACES, *TABLES, self.deopt_on("é日"), widths=[80],
                                 env={"LC_ALL": "C"})
        self.assertTrue(screen.raw.isascii())
        self.assertIn(r"\u00e9\u65e5", screen.text)


class ContentTest(TerminalTest):
    def test_a_folded_tree_has_every_decision(self):
        for flags in [[FIB], ["--inline=graal", FIB], [*PINNED, MIXED],
                      [ROOT / "bench/large/query.sl", "1", "1"]]:
            with self.subTest(flags):
                rows = traced("--jit=quick", "--trace-inlining", *flags, columns=300).rows
                self.assertEqual(unfolded(rows), decided("--jit=quick", *flags))

    def test_repeats_fold(self):
        rows = traced("--jit=quick", "--trace-inlining", FIB).rows
        self.assertLess(2 * len(rows), len(unfolded(rows)))

    def test_a_compilation_is_one_row(self):
        flags = ["--jit=quick", "--trace-compilation", ROOT / "examples/splitting.sl"]
        self.assertEqual([row.split()[0] for row in traced(*flags).rows if "discarded" not in row],
                         ["compiled"] * len(named(run_with_events(*flags).events, "opt done")))

    def test_panels_have_every_figure_of_the_call_table(self):
        flags = [*PROMOTING, "--profile-calls", RECEIPT]
        keys = "total interpreted quick gcc direct inlined indirect invalidations".split()
        for row in named(run_with_events(*flags).events, "calls"):
            rows = [line.split() for line in traced(*flags, columns=36).rows if line]
            shown = [cell for name, *cells in rows if name == row["function"] for cell in cells]
            self.assertEqual(shown, [f"{row[key]:,}" for key in keys])

    def test_colour_marks_fates_and_tiers_unless_it_is_unwanted(self):
        flags = ["--jit=sim", "--sync", "--trace-compilation", "--trace-inlining", PRICES]
        screen = traced(*flags)
        for colour, text in [(32, "+ gross"), (31, "- audit"), (36, "compiled"), (35, "promoted")]:
            self.assertIn(f"\x1b[{colour}m{text}\x1b[0m", screen.raw)
        for env in [{"NO_COLOR": "1"}, {"TERM": "dumb"}]:
            self.assertEqual(traced(*flags, env=env).raw, screen.text)


class ChoiceTest(TerminalTest):
    FLAGS = ["--jit=sim", *PINNED, *DECISIONS, *TABLES]

    def test_files_pipes_and_text_have_truffles_layout(self):
        piped = run(*self.FLAGS, RECEIPT).stderr
        self.assertIn("|GraalNodes ", piped)
        self.assertEqual(traced("--log-format=text", *self.FLAGS, RECEIPT).raw, piped)
        self.assertEqual(traced(f"--log={self.folder}/log", *self.FLAGS, RECEIPT).raw, "")
        self.assertEqual((self.folder / "log").read_text(), piped)

    def test_compact_in_a_pipe_has_no_colour_and_obeys_columns(self):
        for setting, columns in [("", 80), ("50", 50), ("junk", 80)]:
            piped = run("--log-format=compact", *self.FLAGS, RECEIPT,
                        env={"COLUMNS": setting, "LC_ALL": "C.UTF-8"}).stderr
            self.assertEqual(piped, traced(*self.FLAGS, RECEIPT, columns=columns).text)

    def test_a_terminal_that_is_named_as_the_log_is_one(self):
        screen = in_shell(f"trifle --trace-deopt --log=/dev/fd/3 {PRICES} 3>&1 &>/dev/null")
        self.assertRegex(screen.raw, COLOUR)

    @needs_gcc
    def test_a_failure_fits_too(self):
        for log in [[], [f"--log={self.folder}/log", "--trace-deopt"]]:
            screen = traced(*PROMOTING, *log, RECEIPT, env={"TMPDIR": "/nowhere"})
            self.assertRegex(screen.text, r"(?s)^failed +GCC: .*/nowhere")
            self.assertEqual(screen.wider_than(80), [])


class SilenceTest(TerminalTest):
    AREA = ("function area(r) { return 3 * r * r; } function unused() {}\n"
            "function main() { for (i = 0; i < %d; i = i + 1) { area(i); area(i); } }")
    COLD = "nothing got hot: the busiest function, area, ran 120 times of the 1,000 needed"

    def said(self, source, *flags):
        return traced(*flags, self.program(source), columns=200).rows

    def test_a_trivial_function_is_not_called_cold(self):
        source = self.AREA.replace("3 * r * r", "r + 1") % 900
        self.assertEqual(self.said(source, "--trace-compilation"),
                         ["area got hot, but is too small to gain; see --compile-threshold"])

    def test_each_flag_says_why_in_one_row(self):
        program = self.program("function main() {}")
        flags = re.findall(r"--trace-[a-z-]+", run("--help").stdout)
        for flag in {*flags, "--dump=graph", *if_gcc("--dump=c"), "--dump=asm", "--dump=dot"}:
            if flag != "--trace-only":
                with self.subTest(flag):
                    self.assertRegex(traced(flag, program).text, r"\Anothing [^\n]*: [^\n]*\n\Z")

    def test_flags_with_one_reason_share_it(self):
        program = self.program(self.AREA % 60)
        self.assertEqual(traced("--trace-compilation", "--trace-inlining", program).rows,
                         [self.COLD])

    def test_the_count_that_is_needed_is_the_true_one(self):
        source = self.AREA % 500
        [line] = self.said(source, "--trace-compilation", "--compile-threshold=1000")
        self.assertIn("area, reached the 1,000 needed only in its last call", line)
        # A long branch that seldom runs makes the plan wait.
        costly = self.AREA.replace("return", "if (r == 0) { return " + "r + " * 20 + "1; } return")
        [line] = self.said(costly % 501, "--trace-compilation", "--trace-only=area")
        needed = int(re.search(r"ran 1,002 times of the ([\d,]+) that", line)[1].replace(",", ""))
        flags = ["--trace-compilation", "--osr-threshold=100000"]
        self.assertIn("nothing got hot", self.said(costly % (needed // 2), *flags)[0])
        self.assertIn("compiled", self.said(costly % (needed // 2 + 1), *flags)[0])

    def test_other_reasons(self):
        hot = self.AREA % 20000
        loops = "function f() { for (i = 0; i < 100; i = i + 1) {} } function main() { %s }"
        for source, flags, expected in [
            (loops % "f();", "--trace-ast", "loop, f <loop at 1:28>, ran 100 times of the 1,000"),
            (loops % "f(); f();", "--trace-ast", "f, had 202 calls and iterations of the 1,000"),
            (hot, "--trace-deopt", "nothing deoptimized: no guard failed in 2 compilations"),
            (hot, "--trace-polymorphism", "no node was polymorphic in 2 compilations"),
            *if_gcc((hot, "--dump=c",
                     "nothing was queued, which takes 100,000 calls and iterations")),
            (hot, "--trace-ast --trace-only=unused", "nothing in --trace-only ran"),
            (hot, "--trace-ast --trace-only=area --compile-threshold=90000",
             "area was not compiled on its own, but inlined into main <loop at 2:31>"),
            (hot, "--trace-rewrites --trace-only=unused", "--trace-only hid the run's 6 rewrites"),
            (PRICES.read_text(), "--trace-deopt --trace-only=audit", "hid the run's 1 deopt"),
            ("function main() { for (x = 1; x < 2; x = x + 0.5) {} }", "--trace-splitting",
             "main turned polymorphic, but did not qualify"),
        ]:
            with self.subTest(expected):
                [line] = self.said(source, *flags.split())
                self.assertIn(expected, line)
                self.assertEqual(len(traced(*flags.split(), self.program(source)).rows), 1)

    def test_nothing_is_added_to_a_complaint_or_an_error(self):
        for flags in [["--jit=off", "--trace-inlining"], ["--no-split", "--trace-splitting"],
                      ["--jit=quick", "--dump=c"]]:
            [line] = self.said(self.AREA % 60, *flags)
            self.assertIn("has no effect", line)
        self.assertNotIn("nothing", "".join(self.said("function main( {", "--trace-rewrites")))

    def test_a_trace_that_showed_something_adds_nothing(self):
        screen = traced(*PINNED, "--trace-deopt", "--trace-inlining", CHANGES)
        self.assertIn("deoptimized", screen.text)
        self.assertNotIn("nothing", screen.text)

    def test_no_program_meets_the_line(self):
        program, log = self.program(self.AREA % 60), self.folder / "log"
        self.assertEqual(run("--trace-inlining", program).stderr, "")
        self.assertEqual(traced("--trace-inlining", "--log-format=text", program).raw, "")
        shown = traced("--trace-inlining", "--log-format=json", program).rows
        self.assertEqual([json.loads(row)["event"] for row in shown], ["log"])
        for log_format, lines in [("text", 0), ("json", 1)]:
            screen = traced("--trace-inlining", f"--log-format={log_format}", f"--log={log}",
                            program)
            self.assertEqual((screen.rows, log.read_text().count("\n")), ([self.COLD], lines))


if __name__ == "__main__":
    unittest.main()
