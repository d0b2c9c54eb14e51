"""Trifle keeps the rules of bdwgc and GMP, and the environment cannot change how it uses them."""

import itertools
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import run_source

TREES = """
function tree(depth) {
  o = new(); o.size = 1; o.left = null; o.right = null;
  if (depth > 0) { o.left = tree(depth - 1); o.right = tree(depth - 1); }
  return o;
}
function size(o) { if (o == null) { return 0; } return o.size + size(o.left) + size(o.right); }
function main() {
  kept = tree(14); sum = 0;
  for (i = 0; i < 200; i = i + 1) { sum = sum + size(tree(12)); }
  return sum + size(kept);
}"""
TREES_OUTPUT = f"{200 * 8191 + 32767}\n"


class Collector(unittest.TestCase):
    def test_its_variables_change_nothing(self):
        for name in ["ALL_INTERIOR_POINTERS", "FIND_LEAK", "DONT_GC", "ENABLE_INCREMENTAL",
                     "PRINT_STATS", "DUMP_REGULARLY", "MAXIMUM_HEAP_SIZE", "INITIAL_HEAP_SIZE"]:
            with self.subTest(name):
                result = run_source(TREES, "--sync", "--max-heap=12M", env={f"GC_{name}": "1"})
                self.assertEqual((result.returncode, result.stdout, result.stderr),
                                 (0, TREES_OUTPUT, ""))


# The rules of "Low-level Functions" in GMP's manual. Each call that keeps them writes a dot.
CHECKED_GMP = r"""
#include <dlfcn.h>
#include <stdio.h>
#define CHECK(name, rule)                                                        \
  long __gmpn_##name(long a, long b, long c, long d, long e) {                   \
    fputs(rule ? "." : #name, stderr);                                           \
    long (*real)(long, long, long, long, long) = dlsym(RTLD_NEXT, "__gmpn_" #name); \
    return real(a, b, c, d, e);                                                  \
  }
CHECK(add, c >= e && e > 0)
CHECK(sub, c >= e && e > 0)
CHECK(mul, c >= e && e > 0 && a != b && a != d)
CHECK(mul_1, c > 0)
CHECK(sqr, c > 0 && a != b)
CHECK(divrem_1, d >= 0 && e != 0)
CHECK(mod_1, b >= 0 && c != 0)
"""


def divide(left, right):
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


class Gmp(unittest.TestCase):
    def test_every_low_level_call_keeps_its_preconditions(self):
        library = Path(self.enterContext(tempfile.TemporaryDirectory()), "checked.so")
        subprocess.run(["gcc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-xc", "-", "-o", library],
                       input=CHECKED_GMP, text=True, check=True)
        numbers = [sign * size for size in [0, 1, 2**63, 2**64, 2**200 + 1] for sign in [1, -1]]
        expected = {}
        for a, b in itertools.product(numbers, repeat=2):
            expected |= {f"({a}) + ({b})": a + b, f"({a}) - ({b})": a - b, f"({a}) * ({b})": a * b}
            if b:
                quotient = divide(a, b)
                expected |= {f"({a}) / ({b})": quotient, f"({a}) % ({b})": a - quotient * b}
        lines = "".join(f"println({expression});" for expression in expected)
        sanitizer = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
        result = run_source(f"function main() {{ {lines} x = 1 << 200; x * x; }}", "--jit=off",
                            env={"LD_PRELOAD": str(library), "ASAN_OPTIONS": sanitizer})
        self.assertEqual(result.stdout.split(), list(map(str, expected.values())))
        self.assertEqual(set(result.stderr), {"."})
