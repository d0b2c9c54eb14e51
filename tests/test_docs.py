"""Every console example in the README and the manual prints what the page says."""

import unittest

from transcripts import MANUAL, Example, check_pages


class ManualTest(unittest.TestCase):
    def test_examples_are_true(self):
        self.assertTrue(MANUAL)
        check_pages(self, MANUAL)


class MatchingTest(unittest.TestCase):
    def example(self, expected, actual):
        return Example("", 0, expected.split(","), actual.split(","))

    def test_only_elisions_and_times_may_differ(self):
        for expected, actual, matches in [
            ("a,b", "a,b", True),
            ("a,b", "a,b,c", False),
            ("a,...,d", "a,b,c,d", True),
            ("a,...,d", "a,d", True),
            ("...,c,...,b,...", "a,b,c,d", False),
            ("took 12 ms", "took 3.5 ms", True),
            ("12 calls", "13 calls", False),
        ]:
            with self.subTest(expected=expected, actual=actual):
                self.assertEqual(self.example(expected, actual).matches(), matches)

    def test_an_update_keeps_the_elisions(self):
        example = self.example("a 1,...,c 1,...", "a 2,b 2,c 2,d 2")
        self.assertEqual(example.updated(), ["a 2", "...", "c 2", "..."])


if __name__ == "__main__":
    unittest.main()
