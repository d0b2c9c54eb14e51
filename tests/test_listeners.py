"""The traces and tables: their layouts, their counts, their formats, and that they only listen."""

import json
import os
import re
import signal
import subprocess
import tempfile
import unittest
import xml.etree.ElementTree as xml
from pathlib import Path

from harness import EAGER, ROOT, TIERS, TIMEOUT_SECONDS, TRIFLE, if_gcc, needs_gcc
from harness import run, run_logged, run_source, run_with_events
from transcripts import GOLDEN, check_pages, mask

MIXED = ROOT / "tests/golden/mixed.sl"
CHANGES = ROOT / "tests/golden/changes.sl"
RECEIPT = ROOT / "examples/receipt.sl"
PINNED = ["--inline=truffle", "--compile-threshold=10", "--osr-threshold=50"]
PROMOTING = [*PINNED, "--sync", "--gcc-threshold=5"]

DECISIONS = ["--trace-compilation-details", "--trace-inlining", "--trace-splitting",
             "--trace-rewrites", "--trace-deopt"]
TABLES = ["--profile-calls", "--specialization-stats", "--compilation-stats", "--histogram=nodes",
          "--histogram=calls", "--histogram=reasons", "--histogram=deopts"]
EVERYTHING = DECISIONS + TABLES + ["--trace-call-tree", "--trace-ast", "--trace-polymorphism",
                                   "--trace-expansion", "--dump=graph,asm,dot"]

EVERY_TIER = {**TIERS, "at once": ["--compile-threshold=1", "--osr-threshold=1"],
              "pinned": PINNED, "simulated": ["--jit=sim", *PINNED],
              "not inlined": EAGER + ["--inline=none"]}


def named(events, name):
    return [event for event in events if event["event"] == name]


def totals(events):
    return {row["function"]: row["total"] for row in named(events, "calls")}


def operations(events):
    """Which kind a call is depends on splitting, and so on the tier."""
    return {(row["table"], row["kind"]): row["calls"] for row in named(events, "specialization")
            if row["table"] == "operations" or row["kind"] == "all"}


def without_costs(events):
    """Counters add to the graph and the code, and take time."""
    varying = re.compile(r"_ns$|_ms$|^(built|graph|code)_size$")
    return [{key: value for key, value in event.items() if not varying.search(key)}
            for event in events]


def render(dot):
    """The texts that Graphviz draws."""
    svg = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True)
    assert not svg.stderr, svg.stderr
    pictures = re.findall(r"<svg.*?</svg>", svg.stdout.decode(), re.DOTALL)
    return [text.text for picture in pictures for text in xml.fromstring(picture).iter()
            if text.tag.endswith("}text")]


class LayoutTest(unittest.TestCase):
    def test_golden_output(self):
        self.assertTrue(GOLDEN)
        check_pages(self, GOLDEN)

    def test_dumps_and_expansions_show_the_code(self):
        events = run_with_events(*PROMOTING, *EVERYTHING, "--dump=c", RECEIPT).events
        made = {tier: [event["compilation"] for event in named(events, name)]
                for tier, name in [("quick", "opt done"), ("gcc", "opt promoted")]}
        for name, tier, sign in [("graph", "quick", r"return"), ("asm", "quick", r"\bret"),
                                 *if_gcc(("c", "gcc", r"return"), ("asm", "gcc", r"\bret"))]:
            dumps = [dump for dump in named(events, f"dump {name}")
                     if dump.get("tier", "quick") == tier]
            self.assertEqual([dump["compilation"] for dump in dumps], made[tier])
            self.assertRegex(dumps[0]["text"], sign)
        products = [e for e in named(events, "expansion") if e["subject"] == "Multiply(int)"]
        self.assertRegex(products[0]["instructions"].lower(), "mul")
        self.assertEqual(products[0]["count"], len(products[0]["instructions"].split()))

    def test_a_listing_of_quick_code_says_if_objdump_is_missing(self):
        result = run("--jit=quick", "--dump=asm", RECEIPT, env={"PATH": "/nowhere"})
        self.assertEqual(result.stdout, "sum: 20.0\n")
        self.assertIn("cannot run objdump: No such file", result.stderr)

    def test_an_exit_names_the_tier_that_it_left(self):
        for flags, tier in [(["--jit=quick", *PINNED], "quick"), *if_gcc((PROMOTING, "gcc")),
                            (["--jit=sim", *PINNED], "quick"), (["--jit=sim", *PROMOTING], "gcc")]:
            with self.subTest(flags):
                events = run_with_events(*flags, RECEIPT).events
                for name in ["deopt", "opt invalidated"]:
                    self.assertEqual(named(events, name)[0]["tier"], tier)

    @needs_gcc
    def test_kept_code_has_the_functions_names(self):
        with tempfile.TemporaryDirectory() as folder:
            with subprocess.Popen([TRIFLE, *PROMOTING, f"--keep-code={folder}", RECEIPT],
                                  stdout=subprocess.DEVNULL) as process:
                self.assertEqual(process.wait(TIMEOUT_SECONDS), 0)
            Path(f"/tmp/perf-{process.pid}.map").unlink()
            library = min(Path(folder).glob("total*.so"))
            listing = subprocess.check_output(["readelf", "-s", "-wL", library], text=True)
        self.assertRegex(listing, r"FUNC .* total_\d+")
        self.assertRegex(listing, r"receipt\.sl +16 ")

    @needs_gcc
    def test_a_failed_compilation_prints_with_no_flag(self):
        for flags in [[], ["--trace-compilation", "--trace-only=main"],
                      ["--log=/dev/null", "--trace-deopt"]]:
            with self.subTest(flags):
                result = run(*PROMOTING, *flags, RECEIPT, env={"TMPDIR": "/nowhere"})
                self.assertEqual(result.stdout, "sum: 20.0\n")
                self.assertRegex(result.stderr, r"(?m)^\[trifle\] opt fail .*Tier gcc .*/nowhere")

    def test_output_and_traces_keep_their_order(self):
        source = b'function f() { println("a"); return 1 + 2; } function main() { f(); }'
        for log in [[], ["--log=-"], ["--log=/dev/stdout"]]:
            with self.subTest(log), tempfile.TemporaryFile() as both:
                subprocess.run([TRIFLE, "--trace-rewrites", "--trace-only=f", *log, "-"],
                               input=source, stdout=both, stderr=both, check=True)
                both.seek(0)
                self.assertRegex(both.read().decode(), r"\A.*println.*\na\n.*Add\(int\).*\n\Z")


class CountsTest(unittest.TestCase):
    def test_counts_are_exact_in_every_tier(self):
        expected = {
            MIXED: {"main": 1, "step": 200, "down": 600, "one": 123, "two": 123, "three": 22,
                    "four": 22, "five": 22, "six": 22, "seven": 22, "eight": 22, "nine": 22},
            RECEIPT: {"main": 1, "total": 5000, "add": 4001, "cost": 4000},
            CHANGES: {"main": 1, "outer": 21, "twice": 21, "field": 41, "ask": 21, "change": 21,
                      "answer": 21},
        }
        for program, counts in expected.items():
            interpreted = operations(run_with_events("--jit=off", *TABLES, program).events)
            for tier, flags in EVERY_TIER.items():
                with self.subTest(program=program.name, tier=tier):
                    events = run_with_events(*flags, *TABLES, program).events
                    self.assertEqual(totals(events), counts)
                    self.assertEqual(operations(events), interpreted)
                    self.check_rows(events, sum(counts.values()))

    def check_rows(self, events, total):
        [last] = named(events, "calls total")
        self.assertEqual(last["total"], total)
        for row in named(events, "calls") + [last]:
            self.assertGreaterEqual(row["optimized"], 0)
            self.assertEqual(row["total"], row["interpreted"] + row["optimized"])
            self.assertEqual(row["optimized"], row["quick"] + row["gcc"])
            self.assertGreaterEqual(row["quick"], 0)
            self.assertEqual(row["total"], row["direct"] + row["inlined"] + row["indirect"])
        [histogram] = [h for h in named(events, "histogram") if h["histogram"] == "calls"]
        self.assertEqual(histogram["total"], total)

    def test_calls_in_compiled_code_are_told_apart(self):
        [total] = named(run_with_events(*PINNED, "--profile-calls", MIXED).events, "calls total")
        for column in ["interpreted", "optimized", "direct", "inlined", "indirect"]:
            self.assertGreater(total[column], 0, column)

    def tiers(self, source, *flags):
        events = run_with_events(*flags, "--profile-calls", "-", stdin=source).events
        return {row["function"]: (row["interpreted"], row["quick"], row["gcc"])
                for row in named(events, "calls")}

    def test_a_call_counts_for_the_tier_that_it_began_in(self):
        # `leaf` is inlined into `outer`, and so moves up with it.
        source = ("function leaf(x) { return x + 1; } function outer(x) { return leaf(x); }"
                  "function main() { for (i = 0; i < 900; i = i + 1) { outer(i); } }")
        flags = ["--compile-threshold=100", "--osr-threshold=5000", "--sync", "--gcc-threshold=300"]
        self.assertEqual(self.tiers(source, "--jit=quick", *flags)["leaf"], (100, 800, 0))
        for jit in [*if_gcc("gcc"), "sim"]:
            with self.subTest(jit):
                tiers = self.tiers(source, f"--jit={jit}", *flags)
                for function in ["outer", "leaf"]:
                    # The call during which the code is promoted may count for either tier.
                    self.assertIn(tiers[function], [(100, 300 + late, 500 - late)
                                                    for late in [-1, 0, 1]])

    @needs_gcc
    def test_quick_code_that_runs_on_after_a_promotion_counts_as_quick(self):
        # GCC takes over on the way down. Each call of `leaf` is made on the way back, so the
        # activations that began in quick code make theirs after that.
        source = ("function leaf(x) { return x + 1; }"
                  "function down(n) { if (n == 0) { return 0; } return leaf(down(n - 1)); }"
                  "function main() { for (i = 0; i < 50; i = i + 1) { down(1); } down(900); }")
        tiers = self.tiers(source, "--compile-threshold=100", "--sync", "--gcc-threshold=300",
                           "--never-inline=down")
        self.assertEqual(tiers["leaf"][1], tiers["down"][1])
        self.assertIn(tiers["leaf"][1], [299, 300])
        self.assertGreater(tiers["leaf"][2], 0)

    def test_operations_are_counted(self):
        counts = operations(run_with_events("--specialization-stats", RECEIPT).events)
        self.assertEqual(counts["operations", "property read"], 2 * 4000)
        self.assertEqual(counts["operations", "equality"], 5000)
        self.assertEqual(counts["calls", "all"], 5000 + 4001 + 4000 + 3)

    def test_a_limit_cuts_rows_and_not_totals(self):
        events = run_with_events("--histogram=calls:2,deopts", "--jit=off", RECEIPT).events
        [histogram, _] = named(events, "histogram")
        self.assertEqual((histogram["unique"], histogram["total"]), (4, 13002))
        self.assertEqual([row["name"] for row in named(events, "histogram row")], ["total", "add"])


class OnlyListeningTest(unittest.TestCase):
    def test_decisions_are_the_same_with_any_listeners(self):
        for program in [MIXED, CHANGES, RECEIPT]:
            for flags in [PINNED, EAGER]:
                with self.subTest(program=program.name, flags=flags):
                    few = run_with_events(*flags, *DECISIONS, program)
                    many = run_with_events(*flags, *EVERYTHING, program)
                    names = {event["event"] for event in few.events}
                    self.assertIn("inline success", names)
                    shared = [event for event in many.events if event["event"] in names]
                    self.assertEqual(without_costs(shared), without_costs(few.events))
                    self.assertEqual(many.stdout, run("--jit=off", program).stdout)

    def test_two_runs_are_alike(self):
        flags = [flag for flag in EVERYTHING if not flag.startswith("--dump")] + ["--dump=dot"]
        first, second = (run_logged(*PINNED, *flags, CHANGES).log for _ in range(2))
        self.assertIn("opt done", first)
        self.assertEqual(mask(first), mask(second))

    def test_a_cancelled_promotion_says_so(self):
        # In the simulator, these lengths end the program at each step of the way to GCC's code.
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "costs").write_text("trifle costs 2\nquick-code 100\ncompile-batch 200000000\n")
        endings = set()
        for iterations in [10 * 2 ** power for power in range(18)]:
            source = f"function main() {{ for (i = 0; i < {iterations}; i = i + 1) {{}} }}"
            events = run_with_events("--jit=sim", "--costs=costs", "--gcc-threshold=10000",
                                     "--osr-threshold=100", "--trace-compilation-details", "-",
                                     stdin=source, cwd=folder).events
            endings.add(" ".join(event["event"].split()[1] for event in events[1:]))
        self.assertEqual(endings, {"", "start done", "start done queued unqueued",
                                   "start done queued sent unqueued",
                                   "start done queued sent promoted"})


class FormatTest(unittest.TestCase):
    @needs_gcc
    def test_json_has_a_version_and_every_event(self):
        events = run_with_events(*PROMOTING, RECEIPT).events
        self.assertEqual((events[0]["event"], events[0]["version"]), ("log", 1))
        self.assertLessEqual(
            {"opt start", "opt done", "opt queued", "opt sent", "opt promoted", "opt invalidated",
             "inline success", "inline failed", "rewrite", "split", "deopt", "deopt rewrite",
             "deopt discard"},
            {event["event"] for event in events})
        times = [event["time_ns"] for event in events[1:]]
        self.assertEqual(times, sorted(times))

    def test_the_manual_lists_every_json_key(self):
        manual = (ROOT / "docs/logs.md").read_text()
        for program in [MIXED, CHANGES, RECEIPT]:
            events = run_with_events("--jit=sim", *PROMOTING, *EVERYTHING, program).events
            events += run_with_events(*PINNED, *EVERYTHING, program).events
            words = {word for event in events for word in [event["event"], *event]}
            self.assertEqual([word for word in words if f"`{word}`" not in manual], [])

    @needs_gcc
    def test_the_timeline_has_tracks_whose_spans_do_not_overlap(self):
        log = run_logged(*PROMOTING, *EVERYTHING, "--log-format=timeline", RECEIPT).log
        events = json.loads(log)["traceEvents"]
        tracks = {e["args"]["name"]: e["tid"] for e in events if e["name"] == "thread_name"}
        spans = {name: [e for e in events if e["ph"] == "X" and e["tid"] == track]
                 for name, track in tracks.items()}
        self.assertEqual([span["name"] for span in spans["total"]][:6],
                         ["interpreted", "quick", "queued", "compiling", "gcc", "interpreted"])
        for compiler in ["quick compiler", "compiler 1"]:
            self.assertIn("total", [span["name"] for span in spans[compiler]])
        for track in spans.values():
            for before, after in zip(track, track[1:]):
                self.assertLessEqual(before["ts"] + before["dur"], after["ts"] + 0.001)
        self.assertIn({"waiting": 1}, [e["args"] for e in events if e["ph"] == "C"])
        self.assertIn("deopt", [e["name"] for e in events if e["ph"] == "i"])

    def test_graphviz_draws_the_plan(self):
        texts = render(run_logged(*PINNED, "--dump=dot", MIXED).log)
        self.assertLessEqual({"step", "one", "<indirect>", "recursion"}, set(texts))

    def test_awkward_names_survive_in_each_format(self):
        source = ("function f(x) { return g(x); } function g(x) { return x + 1; } function main() {"
                  ' for (i = 0; i < 30; i = i + 1) { f(i); } f("é\\日 %s"); }')
        for raw, shown in [('a "b" \\n &lt; %s é日.sl'.encode(), 'a "b" \\n &lt; %s é日.sl'),
                           (b"bad\xff\xc3.sl", "bad\ufffd\ufffd.sl")]:
            with self.subTest(shown), tempfile.TemporaryDirectory() as folder:
                path = Path(folder, os.fsdecode(raw))
                path.write_text(source)
                [deopt] = named(run_with_events(*PINNED, *EVERYTHING, path).events, "deopt")
                self.assertEqual(deopt["file"], shown)
                self.assertEqual(deopt["inlined_at"][0]["file"], shown)
                self.assertIn('"é\\日 %s"', deopt["met"])
                timeline = run_logged(*PINNED, "--log-format=timeline", path).log
                self.assertIn(shown, [event.get("args", {}).get("file")
                                      for event in json.loads(timeline)["traceEvents"]])
                self.assertIn(f"{shown}:1:24", render(run_logged(*PINNED, "--dump=dot", path).log))
                text = run(*PINNED, "--trace-deopt", path).stderr
                self.assertIn(raw.decode(errors="backslashreplace") + ":1:", text)

    def test_control_characters_do_not_break_a_line(self):
        result = run_source('function main() { x = "a\tb" + 1; }', "--trace-rewrites")
        self.assertIn("a\\x09b", result.stderr)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a\nb.sl").write_text("function main() { x = 1 + 1; }")
            self.assertRegex(run("--trace-rewrites", Path(folder, "a\nb.sl")).stderr,
                             r"\A.*a\\nb.sl:1:23.*\n\Z")


class EndingTest(unittest.TestCase):
    PROGRAM = "function f() {} function main() { for (i = 0; i < 100; i = i + 1) { f(); } %s }"

    def end(self, ending, log_format, stop_with=None):
        """Returns the status and the log."""
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "p.sl").write_text(self.PROGRAM % ending)
            command = [TRIFLE, *PINNED, *TABLES, "--log=log", f"--log-format={log_format}", "p.sl"]
            with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE,
                                  stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
                try:
                    if stop_with:
                        process.stdout.readline()
                        process.send_signal(stop_with)
                    process.wait(TIMEOUT_SECONDS)
                finally:
                    process.kill()
            return process.returncode, Path(folder, "log").read_text()

    def test_tables_and_timelines_are_whole_however_a_run_ends(self):
        # Enough output to get past the buffer shows that the loop is running.
        spin = 'for (i = 0; true; i = i + 1) { if (i < 2000) { println("ready"); } }'
        for ending, stop_with, status in [
            ("1 / 0;", None, 1),
            ("exit(7);", None, 7),
            ('println("ready"); readln();', signal.SIGINT, -signal.SIGINT),
            (spin, signal.SIGINT, -signal.SIGINT),
            (spin, signal.SIGTERM, -signal.SIGTERM),
        ]:
            with self.subTest(ending=ending, stop_with=stop_with):
                returned, log = self.end(ending, "json", stop_with)
                events = [json.loads(line) for line in log.splitlines()]
                self.assertEqual((returned, totals(events)), (status, {"f": 100, "main": 1}))
                self.assertEqual(len(named(events, "histogram")), 4)
                timeline = json.loads(self.end(ending, "timeline", stop_with)[1])
                self.assertIn("calls total", [event["name"] for event in timeline["traceEvents"]])


if __name__ == "__main__":
    unittest.main()
