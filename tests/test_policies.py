"""Choosing a policy, policies written in SL, overrides and decision files."""

import tempfile
import unittest
from pathlib import Path

from harness import ROOT, run, run_with_events

PROGRAM = """\
function small(x) { return x + 1; }
function large(x) { return small(x) * 3 + x % 7 + x % 5 + x % 3; }
function work(x) { return small(x) + large(2); }
function main() {
  sum = 0;
  for (i = 0; i < 300; i = i + 1) { sum = sum + work(i); }
  println(sum);
}
"""
OUTPUT = "49650\n"
# Only work() is compiled with calls in it: it is the first to reach the threshold.
PINNED = ["--no-split", "--compile-threshold=100", "--osr-threshold=1000000"]


class FolderTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.write("program.sl", PROGRAM)

    def write(self, name, content):
        (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def run_here(self, *arguments, **options):
        return run(*arguments, cwd=self.folder, **options)

    def decisions(self, *flags):
        """{"CALLER:CALLEE": (is inlined, decider, reason)}, from the compilation of work()."""
        result = run_with_events("program.sl", "--trace-inlining", *PINNED, *flags, cwd=self.folder)
        self.assertEqual((result.returncode, result.stdout), (0, OUTPUT), result.stderr)
        self.stderr = result.stderr
        found, root = {}, None
        for event in result.events:
            if event["event"] == "inline start":
                root = event["function"]
            elif root == "work" and "caller" in event:
                found[f"{event['caller']}:{event['function']}"] = (
                    event["event"] == "inline success", event["decider"], event["reason"])
        return found

    def inlined(self, *flags):
        return {call for call, fate in self.decisions(*flags).items() if fate[0]}

    def assert_refused(self, arguments, *parts, status=2):
        result = self.run_here(*arguments)
        self.assertEqual(result.returncode, status, result.stderr)
        for part in parts:
            self.assertIn(part, result.stderr)


class ChoiceTest(FolderTest):
    def test_mistakes_name_the_nearest_choice(self):
        for policy, message in [
            ("hotspt", "did you mean 'hotspot'?"),
            ("zzz", "choose from default, none"),
            ("truffle:max-caler-size=5", "did you mean 'max-caller-size'?"),
            ("none:budget=1", "it has none"),
            ("missing.sl", "cannot read missing.sl"),
            *[(f"truffle:max-path{value}", "needs a whole number")
              for value in ["", "=", "=-1", "=1.5", "=nan", "=1e99", "=3x"]],
        ]:
            with self.subTest(policy):
                self.assert_refused(["program.sl", f"--inline={policy}"], message)

    def test_every_listed_parameter_can_be_set(self):
        settings, policy = {}, None
        for line in run("policies").stdout.splitlines():
            if line.startswith("  "):
                settings.setdefault(policy, []).append(line.split()[0] + "=0")
            else:
                policy = line.split(":")[0]
        self.assertEqual(set(settings), {"default", "truffle", "graal", "hotspot", "v8"})
        for policy, zeros in settings.items():
            with self.subTest(policy):
                self.assertTrue(self.decisions(f"--inline={policy}:{','.join(zeros)}"))


class ScriptTest(FolderTest):
    def test_a_policy_sees_the_call(self):
        fields = ("root caller callee line column size callerSize rootSize used depth recursion "
                  "loopDepth arguments constantArguments siteCallees calleeSites frequency")
        text = ' + " " + '.join(f"c.{field}" for field in fields.split())
        self.write("p.sl", f"function decide(c) {{ return {text}; }}")
        self.assertEqual(self.decisions("--inline=p.sl")["work:large"],
                         (False, "p.sl", "work work large 3 38 18 8 8 0 1 0 0 1 1 1 1 1.0"))

    def test_priorities_decide_who_gets_the_budget(self):
        self.write("p.sl", """
            function parameters() { p = new(); p.budget = 18; p.pivot = 0.0; return p; }
            function decide(call, p) {
              if (call.used + call.size > p.budget) { return "full"; }
              return abs(call.size - p.pivot);
            }""")
        self.assertEqual(self.inlined("--inline=p.sl"), {"work:large"})
        self.assertEqual(self.inlined("--inline=p.sl:pivot=20.5"), {"work:small"})
        self.assertEqual(len(self.inlined("--inline=p.sl:budget=26")), 3)
        self.assertRegex(self.run_here("policies", "p.sl").stdout, r"budget +18\n")

    def test_a_policy_has_its_own_functions_and_streams(self):
        self.write("p.sl", '\ufefffunction small(x) { return "[" + readln() + "]"; }\r\n'
                   "function decide(call) { return println(small(1)); }")
        result = self.run_here("program.sl", "--inline=p.sl", *PINNED, stdin="the program's\n")
        self.assertEqual(result.stdout, OUTPUT)
        self.assertEqual(set(result.stderr.splitlines()), {"[]"})

    def test_a_fault_fails_the_run_with_its_position(self):
        for body, message in [
            ("return call.sise;", "Undefined property: sise"),
            ("while (true) {}", "No answer after"),
            ("decide(call);", "Stack overflow"),
            ("return true;", "must return a priority or a reason, not Boolean true"),
            ("return 0.0 / 0.0;", "must return a priority"),
        ]:
            with self.subTest(body):
                self.write("p.sl", f"\nfunction decide(call) {{ {body} }}")
                self.assert_refused(["program.sl", "--inline=p.sl", *PINNED],
                                    "Error in policy p.sl", message, "p.sl:2:", status=1)

    def test_a_policy_that_cannot_load_is_refused(self):
        decide = "function decide() { return 1; } "
        for source, message in [
            ("function decide( {", "p.sl:1:18"),
            ("function other() {}", "no function decide"),
            (decide + "function parameters() { return 3; }", "must return an object"),
            (decide + "function parameters() { p = new(); p.x = -1; return p; }", "numbers from 0"),
            (decide + 'function parameters() { p = new(); p["a,b"] = 1; return p; }', "names"),
            (decide + "function parameters() { exit(0); }", "may not call exit"),
        ]:
            with self.subTest(source):
                self.write("p.sl", source)
                self.assert_refused(["program.sl", "--inline=p.sl"], message)

    def test_the_examples_inline(self):
        examples = list(ROOT.glob("examples/policies/*.sl"))
        self.assertEqual(len(examples), 3)
        for path in examples:
            with self.subTest(path.name):
                self.assertIn("work:small", self.inlined(f"--inline={path}"))

    def test_the_random_policy_follows_its_seed(self):
        def plans():
            path = ROOT / "tests/policies/random.sl"
            return [frozenset(self.inlined(f"--inline={path}:seed={seed}")) for seed in range(5)]

        first = plans()
        self.assertEqual(plans(), first)
        self.assertGreater(len(set(first)), 1)


class OverrideTest(FolderTest):
    def test_each_form_of_site(self):
        for site, left in [
            ("small", {"work:large"}),
            ("large:small", {"work:small", "work:large"}),
            ("3", set()),
            ("3:27", {"work:large", "large:small"}),
        ]:
            with self.subTest(site):
                self.assertEqual(self.inlined("--inline=truffle", f"--never-inline={site}"), left)

    def test_the_last_flag_wins_and_the_trace_names_it(self):
        self.assertEqual(
            self.decisions("--inline=none", "--force-inline=3", "--never-inline=work:small"),
            {"work:small": (False, "--never-inline=work:small", "forbidden"),
             "work:large": (True, "--force-inline=3", "forced"),
             "large:small": (False, "none", "inlining is off")})

    def test_a_site_must_exist(self):
        for site, message in [
            ("smal", "did you mean 'small'?"),
            ("wrok:small", "did you mean 'work'?"),
            ("small:work", "'small' has no call of 'work'"),
            ("println", "builtin"),
            ("3:30", "the nearest is at 3:27"),
            ("7", "the nearest is at 6:49"),
            *[(text, "a site is") for text in ["0", "3:", "3:x", ":a", "a:b:c", "99999999999"]],
        ]:
            with self.subTest(site):
                self.assert_refused(["program.sl", f"--force-inline={site}"], message)


class DecisionsTest(FolderTest):
    FILE = "trifle decisions 1\nfunction work\n  inline large 3:38\n    refuse small 2:28 # why\n"

    def test_saved_decisions_are_followed_and_can_be_edited(self):
        saved = self.inlined("--inline=truffle", "--never-inline=2", "--save-decisions=d")
        self.assertEqual(self.inlined("--inline=none", "--decisions=d"), saved)
        self.assertEqual(self.stderr, "")
        self.write("d", (self.folder / "d").read_text().replace("refuse small", "inline small"))
        self.assertEqual(self.inlined("--inline=none", "--decisions=d"), saved | {"large:small"})
        self.assertEqual(sorted(path.name for path in self.folder.iterdir()), ["d", "program.sl"])

    def test_files_as_people_save_them(self):
        expected = {"work:small": (True, "truffle", "within the limit"),
                    "work:large": (True, "d:3", "forced"),
                    "large:small": (False, "d:4", "forbidden")}
        for text in [self.FILE, "\ufeff" + self.FILE.replace("\n", "\r\n"), self.FILE.rstrip(),
                     self.FILE.replace("  ", "\t").replace("why", "größer")]:
            with self.subTest(text):
                self.write("d", text)
                self.assertEqual(self.decisions("--inline=truffle", "--decisions=d"), expected)

    def test_stale_entries_are_reported(self):
        self.write("d", self.FILE + "  inline small 3:38\nfunction gone\nloop main 5:3\n"
                   "loop main 6:15\n  inline work 6:49\n")
        self.decisions("--decisions=d")
        self.assertEqual(self.stderr.splitlines(), [
            "trifle: d:5: entry ignored: 'work' has no call of 'small' at 3:38",
            "trifle: d:6: entry ignored: there is no function 'gone'",
            "trifle: d:7: entry ignored: 'main' has no loop at 5:3"])

    def test_a_bad_file_is_refused(self):
        deep = "".join(" " * level + "inline f 1:1\n" for level in range(1, 200))
        for content, message in [
            ("", "empty"),
            (PROGRAM, "d:1: not a decisions file"),
            ("trifle decisions 2", "version 2"),
            (self.FILE.encode("utf-16"), "UTF-16"),
            (self.FILE.encode() + b"# \xe9", "UTF-8"),
            (self.FILE + "  inlin small 3:27", "d:5: expected"),
            (self.FILE + "  inline small 3", "d:5: expected LINE:COLUMN"),
            (self.FILE + "  refuse large 3:38", "d:5: repeats the entry at d:3"),
            ("trifle decisions 1\ninline small 3:27", "d:2: a call needs"),
            (self.FILE + deep, "levels deep"),
        ]:
            with self.subTest(message):
                self.write("d", content)
                self.assert_refused(["program.sl", "--decisions=d"], message)

    def test_nothing_written_is_lost(self):
        self.write("d", self.FILE)
        self.write("bad.sl", "function main() { 1 / 0; }")
        self.assert_refused(["bad.sl", "--save-decisions=d"], "was not written", status=1)
        self.assert_refused(["program.sl", "--decisions=d", "--log=d"], "would overwrite")
        self.assert_refused(["program.sl", "--save-decisions=program.sl"], "would overwrite")
        self.assert_refused(["program.sl", "--save-decisions=no/d"], "cannot write")
        self.assertEqual((self.folder / "d").read_text(), self.FILE)


if __name__ == "__main__":
    unittest.main()
