"""--repeat in a plain run: the calls of main, and their times."""

import statistics
import unittest

import harness

ORDERS = harness.ROOT / "examples" / "orders.sl"


class RepeatTest(unittest.TestCase):
    def timing(self, *flags):
        result = harness.run_with_events("--jit=sim", "--sim-summary", ORDERS, *flags)
        total = next(e["milliseconds"] for e in result.events if e.get("account") == "total")
        return next((e for e in result.events if e["event"] == "repeat"), None), total

    def test_each_call_gets_the_input_and_hooks_run_once_at_the_end(self):
        source = """function bye() { println("bye"); }
                    function main() { registerShutdownHook(bye); return readln() + readln(); }"""
        for tier, flags in harness.TIERS.items():
            with self.subTest(tier):
                result = harness.run_source(source, "--repeat=3", *flags, stdin="\ufeffa\r\nb\r\nc")
                self.assertEqual((result.returncode, result.stdout), (0, "ab\n" * 3 + "bye\n" * 3))
                self.assertRegex(result.stderr, r"3 calls of main: first [\d.]+ ms, steady [\d.]+")

    def test_the_times_add_up(self):
        timing, total = self.timing("--repeat=7")
        calls = timing["calls_ms"]
        self.assertEqual(len(calls), 7)
        self.assertAlmostEqual(sum(calls), total, delta=0.01)
        self.assertAlmostEqual(timing["first_ms"], self.timing()[1], delta=0.01)
        self.assertAlmostEqual(timing["steady_ms"], statistics.median(calls[4:]), delta=0.001)
        self.assertGreater(timing["compile_ms"], 0)

    def test_it_says_when_the_state_is_not_steady_yet(self):
        self.assertTrue(self.timing("--repeat=2")[0]["warming_up"])
        self.assertFalse(self.timing("--repeat=6", "--sync")[0]["warming_up"])

    def test_an_error_or_exit_ends_all_calls(self):
        for ending, status in ("exit(3);", 3), ("1 / 0;", 1):
            result = harness.run_source(f"function main() {{ println(1); {ending} }}", "--repeat=3")
            self.assertEqual((result.returncode, result.stdout), (status, "1\n"))
            self.assertIn("ended before main had returned twice", result.stderr)
        result = harness.run_source("function main() { exit(0); }", "compare", "--repeat=2")
        self.assertEqual(result.returncode, 1)
        self.assertIn("--repeat could not call main again", result.stderr)


if __name__ == "__main__":
    unittest.main()
