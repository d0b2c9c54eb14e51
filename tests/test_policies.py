"""Choosing a policy, policies written in SL, overrides and decision files."""

import json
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
        self.assertEqual(len(examples), 4)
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


class SightTest(FolderTest):
    """What a policy sees of the calls in a loop of main()."""

    HELPERS = """
        LIMIT = 7;
        function vector(x, y) { v = new(); v.x = x; v.y = y; return v; }
        function norm(v) { return v.x * v.x + v.y * v.y; }
        function pick(flag, x) { if (flag) { return x; } return 0; }
        function apply(f, x) { return f(x); }
        function one(x) { return 1; }
        function two(x) { return 2; }
        function probe(a, b) { return 0; }
        function relay(a, b) { return probe(a, b); }
        function change(a, b) { a = b; return probe(a, b); }
        function maybe(flag) { if (flag) { return probe(1, 2); } return 0; }
        function stays() {} // A call that stays keeps the loop from being peeled.
        function five() { return 5; }
    """

    def seen(self, body, callee, shown, flags=()):
        """The values of `shown` for each call of `callee`, under a policy that inlines all else."""
        self.write("program.sl", self.HELPERS + f"""
            function main() {{
              for (i = 0; i < 20; i = i + 1) {{
                pick(i % 2 == 0, i); apply(one, i); apply(two, i); maybe(i % 2 == 0);
              }}
              early = 3;
              for (i = 0; i < 300; i = i + 1) {{ {body} stays(); }}
            }}""")
        self.write("p.sl", f"""function decide(c) {{
              if (c.callee == "stays") {{ return "no"; }}
              if (c.callee != "{callee}") {{ return 1; }}
              if (!has(c, "hasWaited")) {{ c.hasWaited = true; return 0; }}
              return "" + {shown};
            }}""")
        result = run_with_events("program.sl", "--trace-inlining", "--inline=p.sl", "--no-split",
                                 "--osr-threshold=100", "--compile-threshold=1000000", *flags,
                                 cwd=self.folder)
        self.assertEqual(result.returncode, 0, result.stderr)
        return [event["reason"] for event in result.events
                if event["event"] == "inline failed" and event["function"] == callee]

    def test_constant_fresh_and_closure_arguments(self):
        shown = "[c.constantArguments, c.freshArguments, c.closureArguments]"
        for body, counts in [
            ("probe(i, i + 1);", [0, 0, 0]),
            ("probe(2 * 3, -LIMIT);", [2, 0, 0]),
            ("n = 4; probe(n + 1, five());", [2, 0, 0]),
            ("n = 4; if (i % 2 == 0) { n = 5; } probe(n, early);", [0, 0, 0]),
            ("relay(2 * 3, i);", [1, 0, 0]),
            ("relay(i);", [1, 0, 0]),
            ("change(1, i);", [0, 0, 0]),
            ("probe(new(), [i]);", [0, 2, 0]),
            ("v = vector(i, 1); relay(v, i);", [0, 1, 0]),
            ("relay(one, i);", [1, 0, 1]),
            ("n = i; relay(function () { return n; }, i);", [1, 1, 1]),
        ]:
            with self.subTest(body):
                self.assertEqual(self.seen(body, "probe", shown), [str(counts)])

    def test_fresh_results(self):
        self.assertEqual(self.seen("vector(i, i);", "vector", "c.freshResult"), ["1"])
        self.assertEqual(self.seen("pick(true, new());", "pick", "c.freshResult"), ["0"])

    def test_argument_kinds(self):
        for body, kinds in [
            ("relay(i * 0.5, i % 3);", "float int"),
            ('probe("a" + i, i < 5);', "string boolean"),
            ("probe(vector(i, i), [i]);", "object array"),
            ("probe(one, early);", "function any"),
        ]:
            with self.subTest(body):
                shown = 'c.argumentKinds[0] + " " + c["argumentKinds"][1]'
                self.assertEqual(self.seen(body, "probe", shown), [kinds])

    def test_what_a_trial_removes(self):
        for body, callee, what, count in [
            ("norm(vector(i, 2));", "norm", "savedAllocations", 1),
            ("norm(vector(i, 2));", "vector", "savedAllocations", 1),
            ("kept = [vector(i, 2)]; keys(kept[0]);", "vector", "savedAllocations", 0),
            ("pick(1 < 2, i);", "pick", "savedBranches", 1),
            ("pick(i % 2 == 0, i);", "pick", "savedBranches", 0),
            ("pick(i % 2 == 0, i);", "pick", "savedChecks", 1),
            ("pick(true, i);", "pick", "saved", 2),
            ("apply(one, i);", "apply", "savedIndirectCalls", 1),
            ("apply([one, two][i % 2], i);", "apply", "savedIndirectCalls", 0),
            ("probe(i, i);", "probe", "saved", 0),
            ("maybe(false);", "probe", "saved", 0),
        ]:
            with self.subTest(body=body, what=what):
                self.assertEqual(self.seen(body, callee, f"c.{what}"), [str(count)])


class TrialTest(FolderTest):
    PROGRAMS = ["bench/large/checkers.sl", "bench/large/spreadsheet.sl", "bench/shapes.sl"]
    GREEDY = """function decide(c) {
          answer = %s;
          if (c.used > 150 || c.recursion > 0) { return "" + answer; }
          return c.frequency;
        }"""
    TRIAL = "[c.savedChecks, c.savedAllocations, c.savedBranches, c.saved, c.argumentKinds]"

    def events(self, program, answer, *flags):
        self.write("p.sl", self.GREEDY % answer)
        result = run_with_events(ROOT / program, "2", "1", "--inline=p.sl", "--trace-inlining",
                                 "--trace-compilation", *flags, cwd=self.folder)
        self.assertEqual(result.returncode, 0, result.stderr)
        return [(event["event"], event["function"], event.get("reason")) for event in result.events
                if event["event"] in ("inline success", "inline failed", "opt invalidated")]

    def test_every_kind_of_run_gets_the_same_answers(self):
        for program in self.PROGRAMS:
            usual = self.events(program, self.TRIAL)
            self.assertGreater(len({reason for _, _, reason in usual}), 3)
            for flags in [["--sync"], ["--jit=quick"], ["--jit=sim"],
                          ["--profile-calls", "--specialization-stats", "--dump=graph"]]:
                with self.subTest(program=program, flags=flags):
                    self.assertEqual(self.events(program, self.TRIAL, *flags), usual)

    def test_asking_changes_nothing(self):
        for program in self.PROGRAMS:
            with self.subTest(program):
                self.assertEqual(self.events(program, "c.saved * 0"), self.events(program, "0"))

    def test_a_trial_borrows_no_entry_from_a_megamorphic_node(self):
        # If it did, the change to a class would throw the code of ask() away.
        self.write("classes.sl", """
            function size(self) { return 1; }
            function ask(o) { return o:size(); }
            function work(o) { return o.n + ask(o); }
            function main() {
              classes = []; class = 0; o = 0;
              for (i = 0; i < 12; i = i + 1) {
                class = new(); class.size = size; push(classes, class);
                o = new(class); o.n = i; ask(o);
              }
              for (i = 0; i < 20000; i = i + 1) { work(o); }
              class.extra = size;
            }""")
        program = self.folder / "classes.sl"
        self.GREEDY = 'function decide(c) { return "" + %s; }'
        self.assertEqual(self.events(program, "c.saved * 0"), self.events(program, "0"))


class SubtreeTest(FolderTest):
    def take(self, calls, *flags):
        self.write("p.sl", f"""function decide(call) {{
              if (call.callee != "large") {{ return "alone"; }}
              group = new(); group.priority = 1; group.calls = {calls};
              return group;
            }}""")
        return self.decisions("--inline=p.sl", *flags)

    def test_a_policy_walks_below_a_call_that_it_refuses(self):
        self.write("p.sl", """function decide(call) {
              if (length(call.children) == 0) { return "leaf"; }
              c = call.children[0];
              return c.caller + " " + c.callee + " " + c.depth + " " + c.constantArguments + " " +
                     c.savedChecks + " " + (c == call.children[0]);
            }""")
        self.assertEqual(self.decisions("--inline=p.sl"), {
            "work:small": (False, "p.sl", "leaf"),
            "work:large": (False, "p.sl", "large small 2 1 7 true")})

    def test_a_trial_counts_on_the_calls_that_supply_its_arguments(self):
        self.write("program.sl", """
            function make() { return new(); }
            function boxed(x) { o = make(); o.x = x; return o; }
            function open(o) { return o.x; }
            function work(x) { b = boxed(x); return open(b); }
            function main() { for (i = 0; i < 300; i = i + 1) { work(i); } println(49650); }""")
        shown = '"" + call.freshArguments + call.savedAllocations + call.argumentKinds'
        for answer, seen in [("1", "11[object]"), ('"no"', "00[any]")]:
            self.write("p.sl", f"""function decide(call) {{
                if (call.callee == "open") {{ return {shown}; }} return {answer}; }}""")
            self.assertEqual(self.decisions("--inline=p.sl")["work:open"][2], seen)

    def test_a_subtree_is_taken_whole(self):
        self.assertEqual(self.take("call.children")["large:small"],
                         (True, "p.sl", "taken with large"))
        self.assertEqual(self.take("[]")["large:small"], (False, "p.sl", "alone"))

    def test_overrides_cut_a_subtree(self):
        self.assertFalse(self.take("call.children", "--never-inline=small")["large:small"][0])
        self.assertNotIn("large:small", self.take("call.children", "--never-inline=large"))

    def test_mistakes_are_named(self):
        for body, message in [
            ("return new();", "a number as its `priority`"),
            ("call.priority = 1; return call;", "an array as `calls`, not"),
            ("g = new(); g.priority = 1; g.calls = [3]; return g;", "those below it, not Number 3"),
            ('if (!has(p, "c")) { p.c = call; } g = new(); g.priority = 1; g.calls = [p.c]; '
             "return g;", "only its call and those below it"),
            ("return call.savd;", "Did you mean saved?"),
            ('if (!has(p, "c")) { p.c = call; } return "" + p.c.saved;', "only while its own plan"),
        ]:
            with self.subTest(body):
                self.write("p.sl", f"function decide(call, p) {{ {body} }}")
                self.assert_refused(["program.sl", "--inline=p.sl", *PINNED], message, status=1)


class StateTest(FolderTest):
    COUNTING = """
        function parameters() { p = new(); p.n = 0; p.from = 100; return p; }
        function decide(call, p) {
          if (!has(p, "log")) { p.log = [p]; }
          if (!has(call.plan, "n")) { call.plan.n = 0; }
          push(p.log, call.callee);
          p.n = p.n + 1;
          call.plan.n = call.plan.n + 1;
          if (p.n >= p.from) { return 1; }
          return p.n + " " + (length(p.log[0].log) - 1) + " " + call.plan.n;
        }"""
    REASONS = ["1 1 1", "2 2 2", "3 3 1"]

    def test_state_lasts_for_the_run_or_for_the_plan(self):
        self.write("p.sl", self.COUNTING)
        for flags in [[], ["--stress=gc"]]:
            result = run_with_events("program.sl", "--inline=p.sl", "--trace-inlining", *PINNED,
                                     *flags, cwd=self.folder)
            self.assertEqual([event["reason"] for event in result.events if "caller" in event],
                             self.REASONS)

    def test_explain_plans_again_from_the_same_state_and_leaves_it_alone(self):
        self.write("p.sl", self.COUNTING)
        result = self.run_here("explain", "program.sl", "--inline=p.sl", "--format=json", *PINNED)
        calls = [call for compilation in json.loads(result.stdout)["compilations"]
                 for call in compilation["calls"]]
        self.assertEqual([call["reason"] for call in calls], self.REASONS)
        self.assertEqual(calls[-1]["flag"], "--inline=p.sl:from=3")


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

    def test_a_line_is_found_whatever_the_file_is_called(self):
        self.write("(eval)", PROGRAM)
        result = self.run_here("(eval)", "--never-inline=3", "--trace-inlining", *PINNED)
        self.assertIn("forbidden", result.stderr)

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
