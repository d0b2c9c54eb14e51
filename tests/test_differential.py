"""A quick share of the differential tests; see docs/testing.md."""

import sys
import unittest

from harness import ROOT, if_gcc

sys.path.insert(0, str(ROOT / "tests" / "differential"))
import generator  # noqa: E402
import modes  # noqa: E402
import shrink  # noqa: E402
import tester  # noqa: E402


class Differential(unittest.TestCase):
    def test_every_mode_agrees_with_the_interpreter(self):
        checker = tester.Tester()
        seeds = range(len(modes.WAYS))
        groups = ",".join([*if_gcc("gcc"), "others"])
        self.assertEqual(list(checker.check_seeds(seeds, groups)), [])
        self.assertEqual(list(checker.check_seeds(range(100), "quick")), [])
        for name in ["compiled a function", "compiled a loop", "exit: guard", "exit: stress",
                     "exit: from quick code", "exit: inside an inlined call",
                     "exit: rebuilding objects",
                     *if_gcc("promoted a function", "promoted a loop", "exit: from gcc code")]:
            self.assertIn(name, checker.coverage)

    def test_a_seed_gives_one_program(self):
        self.assertEqual(generator.generate(7), generator.generate(7))
        self.assertNotEqual(generator.generate(7), generator.generate(8))

    def test_each_kind_of_difference_is_noticed(self):
        expected = modes.Outcome(0, b"1\n")
        idle_exit = {"event": "deopt", "cause": "guard", "assumed": "Add", "line": 1, "column": 2}
        self.assertIsNone(modes.difference(expected, expected))
        for actual in [
            modes.Outcome(None), modes.Outcome(-11, b"1\n"), modes.Outcome(0, b"1\n2\n"),
            modes.Outcome(0, b"1\n", "oops"), modes.Outcome(0, b"1\n", "", [idle_exit]),
        ]:
            self.assertIsNotNone(modes.difference(expected, actual), actual)

    def test_shrinking_keeps_only_what_fails(self):
        text = "a = 1;\nif (a < 2) {\nb = f((a + (7 / a)), 3);\nc = 2;\n}\n"
        self.assertEqual(shrink.shrink(text, lambda text: "7 /" in text), "b = (7 / a);\n")
