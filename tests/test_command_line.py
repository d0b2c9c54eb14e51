"""Options: how they are read, what is refused, and what happens when output cannot be written."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import EAGER, HAS_GCC, ROOT, TIMEOUT_SECONDS, TRIFLE, run, run_source
from transcripts import mask

RECEIPT = ROOT / "examples/receipt.sl"
WORDS = "function main() { println(arguments()); }"
SILENT = "function main() {}"


class ReadingTest(unittest.TestCase):
    def test_options_stand_anywhere_and_words_reach_the_program(self):
        result = run("--max-depth", "50", "-", "a", "--sync", "b", "--", "--sync", "-", "--",
                     stdin=WORDS)
        self.assertEqual((result.stdout, result.stderr), ("[a, b, --sync, -, --]\n", ""))

    def test_a_file_may_follow_two_dashes(self):
        self.assertEqual(run("--", "-", "a", stdin=WORDS).stdout, "[a]\n")

    def test_wrong_usage_is_named_with_the_nearest_right_one(self):
        for arguments, message in [
            (["--trace-inlinin"], "did you mean '--trace-inlining'?"),
            (["--syn"], "unknown option '--syn'; did you mean '--sync'?"),
            (["--zzzzzz"], "unknown option '--zzzzzz'; see 'trifle --help'"),
            (["-sync"], "unknown option '-sync'; did you mean '--sync'?"),
            (["-5"], "put it after --"),
            (["--jit=of"], "did you mean 'off'?"),
            (["--inline=trufle"], "'truffle'"),
            (["--dump=c,dott"], "did you mean 'dot'?"),
            (["--histogram=call"], "did you mean 'calls'?"),
            (["--histogram=calls:0"], "--histogram takes a whole number from 1"),
            (["--runs=3"], "--runs is not for 'trifle FILE [WORDS...]', only for compare"),
            (["--sync=yes"], "--sync takes no value"),
            (["--log="], "--log needs a value"),
            (["--log=no/such/folder", "--trace-deopt"], "cannot write 'no/such/folder'"),
            (["--compile-threshold=0"], "not '0'"),
            (["--compile-threshold=-1"], "not '-1'"),
            (["--compile-threshold=1x"], "not '1x'"),
            (["--max-depth=99999999999999999999"], "not '99999999999999999999'"),
            (["--max-heap=17179869185G"], "takes a size"),
            (["--trace-ast", "--trace-only=mian"], "no function 'mian'; did you mean 'main'?"),
            (["-G:+TraceTruffleInline"], "did you mean '-G:+TraceTruffleInlining'?"),
            (["-G:+TruffleCompilationThreshold"], "needs a value"),
            (["-G:TraceRewrites"], "is none of"),
            (["-G:TraceRewrites=ture"], "did you mean 'true'?"),
        ]:
            with self.subTest(arguments):
                result = run_source(WORDS, *arguments)
                self.assertEqual((result.returncode, result.stdout), (2, ""))
                self.assertRegex(result.stderr, r"\Atrifle: .*\n\Z")
                self.assertIn(message, result.stderr)

    def test_a_missing_file_or_value_is_wrong_usage(self):
        for arguments, message in [([], "FILE is missing"), (["no.sl"], "cannot read no.sl"),
                                   (["explian", RECEIPT], "did you mean 'explain'?"),
                                   (["run", RECEIPT], "as 'trifle FILE'"),
                                   ([RECEIPT, "--inline=none,v8"], "its own --inline"),
                                   (["compare", RECEIPT, "--trace-deopt"], "for one run"),
                                   (["compare", RECEIPT, "--jit=off"], "nothing is compiled"),
                                   (["compare", RECEIPT, "-o", f"{tempfile.gettempdir()}/a.csv"],
                                    "an HTML page"),
                                   ([RECEIPT, "--log"], "--log needs a value")]:
            with self.subTest(arguments):
                result = run(*arguments)
                self.assertEqual(result.returncode, 2)
                self.assertIn(message, result.stderr)

    def test_an_option_with_no_effect_says_so(self):
        for arguments in [["--jit=off", "--trace-inlining"], ["--jit=off", "--keep-code=x"],
                          ["--log=/dev/null"], ["--trace-only=main"],
                          ["--no-split", "--trace-splitting"]]:
            with self.subTest(arguments):
                result = run_source(SILENT, *arguments)
                self.assertEqual(result.returncode, 0)
                self.assertRegex(result.stderr, r"\Atrifle: --\S+ has no effect.*\n\Z")

    def test_a_traced_function_may_be_defined_later(self):
        source = 'function main() { defineFunction("function late() { 1 + 1; }"); late(); }'
        result = run_source(source, "--trace-rewrites", "--trace-only=late,never")
        self.assertRegex(result.stderr, r"\A.* late .*Add\(int\).*\n.*no function 'never'\n\Z")

    def test_truffle_spellings_mean_the_same(self):
        shown = ["--trace-inlining", "--trace-splitting", "--sync"]
        for base, truffle, ours in [
            ([], "-G:+TruffleCallTargetProfiling", "--profile-calls"),
            (["--sync"], "-G:TraceTruffleCompilationCallTree=true", "--trace-call-tree"),
            (["--trace-compilation", "--jit=sim", "--gcc-threshold=5"],
             "-G:-TruffleBackgroundCompilation", "--sync"),
            (shown, "-G:TruffleCompilationThreshold=20", "--compile-threshold=20"),
            (shown, "-G:-TruffleSplitting", "--no-split"),
            (shown, "-G:-TruffleFunctionInlining", "--inline=none"),
            (shown, "-G:TruffleInliningMaxCallerSize=9", "--inline=truffle:max-caller-size=9"),
        ]:
            with self.subTest(truffle):
                base = base or ["--jit=off"]
                theirs, same, without = (mask(run(*base, *flag, RECEIPT).stderr)
                                         for flag in ([truffle], [ours], []))
                self.assertEqual(theirs, same)
                self.assertNotEqual(theirs, without)
        self.assertEqual(run("--trace-rewrites", "-G:-TraceRewrites", RECEIPT).stderr, "")

    def test_help_starts_with_one_screen_for_a_newcomer(self):
        result = run("--help")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        first_screen = "\n".join(result.stdout.splitlines()[:24])
        for word in ["trifle FILE", "--trace-compilation", "--trace-inlining", "--jit=quick"]:
            self.assertIn(word, first_screen)
        self.assertEqual([line for line in result.stdout.splitlines() if len(line) > 80], [])

    def test_the_manual_has_every_option(self):
        manual = (ROOT / "docs/command-line.md").read_text()
        # The simulator has a page of its own.
        shown = re.sub(r"\nSimulator:\n(.+\n)+", "", run("--help").stdout)
        options = re.findall(r"^ +(--[-a-z]+)", shown, re.MULTILINE)
        self.assertIn("--sync", options)
        self.assertEqual([option for option in options if option not in manual], [])

    def test_version(self):
        note = "" if HAS_GCC else "Built without libgccjit.*\n"
        self.assertRegex(run("--version").stdout, rf"\Atrifle \d+\.\d+\.\d+\n{note}\Z")


class WritingTest(unittest.TestCase):
    def test_the_log_never_replaces_the_program(self):
        with tempfile.TemporaryDirectory() as folder:
            program = Path(folder, "p.sl")
            program.write_text(SILENT)
            Path(folder, "link").symlink_to(program)
            os.link(program, Path(folder, "hard"))
            for log in ["p.sl", "./p.sl", "link", "hard"]:
                result = run(f"--log={log}", "p.sl", cwd=folder)
                self.assertEqual(result.returncode, 2)
                self.assertIn("would overwrite", result.stderr)
            with program.open() as source:
                result = subprocess.run([TRIFLE, "--log", program, "-"], stdin=source,
                                        capture_output=True)
            self.assertEqual(result.returncode, 2)
            self.assertEqual(program.read_text(), SILENT)

    def test_a_dash_is_standard_output(self):
        self.assertRegex(run_source(SILENT, "--save-decisions=-").stdout, r"\Atrifle decisions 1\n")
        self.assertIn("</html>", run_source(SILENT, "report", "-o", "-").stdout)

    def test_wrong_usage_keeps_an_earlier_log(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "log").write_text("earlier")
            for arguments in [["missing.sl"], ["--inline=nothing", RECEIPT]]:
                self.assertEqual(run("--log=log", *arguments, cwd=folder).returncode, 2)
            self.assertEqual(Path(folder, "log").read_text(), "earlier")

    def test_a_failed_write_is_reported_once(self):
        chatty = b'function main() { while (true) { println("line"); } }'
        for arguments, what in [([RECEIPT], "output"), (["-"], "output"), (["--help"], "output"),
                                ([RECEIPT, "--profile-calls", "--log=/dev/null"], "output"),
                                ([RECEIPT, "--profile-calls", "--log=/dev/full"], "log")]:
            with self.subTest(arguments), \
                    open("/dev/full" if what == "output" else os.devnull, "w") as output:
                result = subprocess.run([TRIFLE, *arguments], input=chatty, stdout=output,
                                        stderr=subprocess.PIPE, timeout=TIMEOUT_SECONDS)
                self.assertEqual(result.returncode, 1)
                self.assertEqual(result.stderr.count(f"write the {what}: No space".encode()), 1)

    def test_a_closed_pipe_ends_the_run_quietly(self):
        for source, flags in [
            ('function main() { println("last words"); }', []),
            ('function main() { while (true) { println("line"); } }', []),
            ("function main() { while (1 < 2) {} }", [*EAGER, "--trace-compilation", "--log=-"]),
        ]:
            with self.subTest(source):
                reader, writer = os.pipe()
                os.close(reader)
                result = subprocess.run([TRIFLE, *flags, "-"], input=source.encode(), stdout=writer,
                                        stderr=subprocess.PIPE, timeout=TIMEOUT_SECONDS)
                os.close(writer)
                self.assertEqual((result.returncode, result.stderr), (141, b""))


if __name__ == "__main__":
    unittest.main()
