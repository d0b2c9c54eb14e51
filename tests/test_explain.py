"""The numbers that trifle explain gives are true, and fit the terminal."""

import json
import unittest

from test_policies import FolderTest

# work() calls eight helpers every time, and rare() one time in twenty.
HELPER = "(x) { " + "x = (x * 75 + 74) % 65537; " * 12 + "return x; }\n"
TAPERED = "".join(f"function {name}{HELPER}" for name in ["rare", *"abcdefgh"]) + """
function work(i) { if (i % 20 == 0) { rare(i); } return a(b(c(d(e(f(g(h(i)))))))); }
function main() { for (i = 0; i < 2000; i = i + 1) { work(i); } }
"""
FUNCTIONS_ONLY = ["--compile-threshold=1000", "--osr-threshold=1000000"]


class ExplainTest(FolderTest):
    def call_of(self, callee, root, *arguments):
        result = self.run_here("explain", "--format=json", *arguments)
        self.assertEqual(result.returncode, 0, result.stderr)
        return next(call for compilation in json.loads(result.stdout)["compilations"]
                    for call in compilation["calls"]
                    if (compilation["function"], call["callee"]) == (root, callee))


class LimitTest(ExplainTest):
    def test_a_cold_call_is_below_the_limit_that_it_states(self):
        self.write("tapered.sl", TAPERED)
        call = self.call_of("rare", "work", "tapered.sl", *FUNCTIONS_ONLY)
        limit = call["figures"]["minFrequency"]
        self.assertEqual(call["reason"], "cold")
        self.assertLess(call["margin"]["limit"], call["frequency"])
        self.assertLess(call["frequency"], limit)
        text = self.run_here("explain", "tapered.sl", "work:rare", *FUNCTIONS_ONLY).stdout
        self.assertIn(f"a frequency of {limit:.6g} applied here, and this call has 0.05", text)

    def test_a_frequency_that_equals_the_limit_reaches_it(self):
        # In floats, 0.7 * 0.1 is less than 0.07.
        self.write("tie.sl", """
            function leaf() {}
            function middle(i) { if (i % 100 < 10 && i % 10 < 7) { leaf(); } }
            function work(i) { if (i % 10 < 7) { middle(i); } }
            function main() { for (i = 0; i < 2000; i = i + 1) { work(i); } }""")
        for limit, fate in [("0.07", "inlined"), ("0.0700001", "refused")]:
            call = self.call_of("leaf", "work", "tie.sl", *FUNCTIONS_ONLY,
                                f"--inline=v8:min-inlining-frequency={limit}")
            self.assertEqual((call["frequency"], call["fate"]), (0.07, fate))


if __name__ == "__main__":
    unittest.main()
