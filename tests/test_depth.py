"""How deep calls nest when no option says."""

import unittest

from harness import TIERS, TRIFLE, run_source

SUM = "function sum(n) { if (n == 0) { return 0; } return sum(n - 1) + n; }"


@unittest.skipIf(b"__asan_init" in TRIFLE.read_bytes(), "the sanitizer needs a small stack")
class DefaultDepth(unittest.TestCase):
    def assert_prints_in_every_tier(self, expected, source):
        for tier, flags in TIERS.items():
            with self.subTest(tier):
                result = run_source(source, *flags)
                self.assertEqual((result.stdout, result.stderr), (f"{expected}\n", ""))

    def test_a_million_calls_from_cold(self):
        self.assert_prints_in_every_tier(
            500000500000, SUM + "function main() { return sum(1000000); }")

    def test_a_million_calls_once_hot(self):
        self.assert_prints_in_every_tier(500000500000, SUM + """
            function main() { for (i = 0; i < 600; i = i + 1) { sum(1000); } return sum(1000000); }
            """)

    def test_a_million_calls_from_within_loops_and_arguments(self):
        self.assert_prints_in_every_tier(1000000, """
            function second(a, b) { return b; }
            function down(n, a, b, c, d, e) {
              while (n > 0) { while (true) { return second(a, 1 + down(n - 1, a, b, c, d, e)); } }
              return 0;
            }
            function main() { return down(1000000, 1, 2, 3, 4, 5); }""")

    def test_endless_recursion_stops(self):
        for tier, flags in TIERS.items():
            with self.subTest(tier):
                result = run_source(SUM + "function main() { sum(2); sum(-1); }", *flags)
                self.assertEqual((result.returncode, result.stderr.splitlines()[0]),
                                 (1, "Resource exhausted: Stack overflow"))
