"""What --trace-gc and the timeline show of collections, and what needs no collection."""

import json
import tempfile
import unittest
from pathlib import Path

from harness import EAGER, ROOT, TIERS, if_gcc, run, run_logged, run_source, run_with_events

# Keeps 20 MB, and drops several times as much.
KEEPER = """
function main() {
  kept = null;
  sink = [null];
  for (i = 0; i < 420000; i = i + 1) { kept = [i, kept]; sink[0] = newArray(20, i); }
  println("done");
  println(kept[0]);
}"""
RECEIPT = ROOT / "examples/receipt.sl"
DECISIONS = ["--trace-compilation-details", "--trace-inlining", "--trace-deopt", "--trace-rewrites",
             "--trace-splitting", "--profile-calls"]


def collections(events):
    return [event for event in events if event["event"] == "gc"]


class TraceTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.keeper = Path(folder.name, "keeper.sl")
        self.keeper.write_text(KEEPER)

    def test_each_collection_has_its_kind_time_and_survivors(self):
        for flags in [["--jit=off"], ["--jit=quick"], ["--jit=sim"]]:
            with self.subTest(flags):
                found = collections(run_with_events("--trace-gc", *flags, self.keeper).events)
                self.assertEqual({event["kind"] for event in found}, {"young", "full"})
                self.assertTrue(all(event["total_ms"] > 0 for event in found))
                young = [event for event in found if event["kind"] == "young"]
                self.assertAlmostEqual(sum(event["survived_bytes"] for event in young), 20e6,
                                       delta=5e6)
                self.assertTrue(all(event["scanned_bytes"] > 0 for event in young))

    def test_lines_come_as_the_program_runs(self):
        result = run("--trace-gc", "--log=/dev/stdout", self.keeper)
        *traced, done, kept = result.stdout.splitlines()
        self.assertEqual((done, kept), ("done", "419999"))
        self.assertTrue(traced)
        for line in traced:
            self.assertRegex(line, r"^\[trifle\] gc {15}(young|full ) {55}"
                                   r"\|Time +\d+\.\d{3} ms \|Survived +\d+$")

    def test_the_timeline_has_a_span_for_each(self):
        log = run_logged("--trace-gc", "--log-format=timeline", self.keeper).log
        events = json.loads(log)["traceEvents"]
        [track] = [event["tid"] for event in events if event.get("args") == {"name": "collector"}]
        spans = [event for event in events if event["ph"] == "X" and event["tid"] == track]
        records = [event["args"] for event in events if event["name"] == "gc"]
        self.assertEqual([(span["name"], span["args"]["survived_bytes"]) for span in spans],
                         [(record["kind"], record["survived_bytes"]) for record in records])
        for earlier, later in zip(spans, spans[1:]):
            self.assertLess(earlier["ts"], earlier["ts"] + earlier["dur"])
            self.assertLessEqual(earlier["ts"] + earlier["dur"], later["ts"] + 0.001)

    def test_collections_inside_other_listeners_change_nothing(self):
        def others(*flags):
            events = run_with_events(*EAGER, *DECISIONS, *flags, RECEIPT).events
            return len(collections(events)), [
                {key: value for key, value in event.items() if not key.endswith(("_ns", "_ms"))}
                for event in events if event["event"] != "gc"]

        count, traced = others("--stress=gc", "--trace-gc")
        self.assertGreater(count, 50)
        self.assertEqual(others(), (0, traced))

    def test_the_trace_goes_on_until_the_heap_is_full(self):
        result = run_with_events("--trace-gc", "--max-heap=8M", self.keeper)
        self.assertIn("Out of memory", result.stderr)
        self.assertEqual(collections(result.events)[-1]["kind"], "full")


class AllocationTest(unittest.TestCase):
    def test_hash_steps_and_accented_characters_take_no_memory(self):
        for step in ["h = (h * 1099511628211 + i) & 4611686018427387903",
                     "h = (h ^ charCode(s, i % 5)) * 1099511628211 & 4294967295",
                     "h = (charCode(s, i % 5) + h * 6364136223846793) % 2305843009213693951",
                     "h = h * -1099511628211 % 1000000007",
                     "h = substring(s, i % 5, i % 5 + 1)"]:
            source = f"""function main() {{
              h = 1469598103934665603; s = "héllö";
              for (i = 0; i < 1000000; i = i + 1) {{ {step}; }}
              println(h);
            }}"""
            for tier in ["interpreter", "eager", *if_gcc("gcc")]:
                with self.subTest(step=step, tier=tier):
                    result = run_source(source, "--trace-gc", *TIERS[tier])
                    self.assertEqual((result.returncode, result.stderr), (0, ""))
