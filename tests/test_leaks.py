"""Programs that keep little alive run in a small heap, in every tier, however long they run."""

import os
import unittest

from harness import TIERS, TRIFLE, run_source

# Each program makes several times this much garbage. $LEAK_SCALE makes them longer.
HEAP = "--max-heap=32M"
SCALE = int(os.environ.get("LEAK_SCALE", 1))

# One stale pointer to an old cell of these keeps all later cells.
LIBRARY = """
function cell() { c = new(); c.next = null; return c; }
function queue() { q = new(); q.head = cell(); q.tail = q.head; return q; }
function enqueue(q) { c = new(); c.next = null; q.tail.next = c; q.tail = c; }
function dequeue(q) { old = q.head; q.head = old.next; return old; }
function rest(list) { if (list.next == null) { list.next = cell(); } return list.next; }
function skip(list, n) { for (i = 0; i < n; i = i + 1) { list = rest(list); } return list; }
function churn(q, n) { for (i = 0; i < n; i = i + 1) { enqueue(q); dequeue(q); } }
function ignore(x) { return 0; }
"""
STEP = "c = new(); c.next = null; tail.next = c; tail = c; head = head.next;"
START = "head = new(); head.next = null; tail = head;"
MANY = range(20)


def repeat(body, count="N", variable="i"):
    return f"for ({variable} = 0; {variable} < {count}; {variable} = {variable} + 1) {{ {body} }}"


def warm_then_long(call):
    """`call` has n for a length, which is small until the code around it has settled."""
    return repeat(f"n = 3 + k / 3000 * N; {call}", 3001, "k")


def walk_among(count):
    """With enough other variables, the list's first cell is in a place that the loop never uses."""
    return ("walk(N);", "function walk(n) { list = cell();"
            + "".join(f"v{k} = n + {k};" for k in range(count))
            + repeat("list = rest(list); if (i < 0) { nanoTime(); }"
                     + "".join(f"v{k} = v{k} ^ i;" for k in range(count)), "n")
            + "return " + " + ".join(f"v{k}" for k in range(count)) + "; }")


# The body of main, and then any further functions.
CHAINS = {
    "a queue in variables": START + repeat(STEP),
    "a queue behind functions": "q = queue();" + repeat("enqueue(q); dequeue(q);"),
    "a queue in a callee": "churn(queue(), N);",
    "a queue in a warm callee": "q = queue();" + warm_then_long("churn(q, n);"),
    "a queue that was used before": "q = queue(); enqueue(q); dequeue(q); churn(q, N);",
    "a queue in a warm callee within an argument": (
        "q = queue();" + warm_then_long("length([q.tail]); ignore(outer(q, n));"),
        "function outer(q, n) { x = 1 + inner(q, n); return x; }"
        "function inner(q, n) { churn(q, n); return 0; }"),
    "nested loops": START + repeat(repeat(STEP, 100, "j"), "N / 100"),
    "a long inner loop": START + repeat(repeat(STEP, "N / 2", "j"), 2),
    "one loop after another": START + repeat(STEP, 300000) + repeat(STEP, "N", "j"),
    "a dead variable": START + "first = head;" + repeat(STEP),
    "a dead variable in a caller": "q = queue(); first = q.head; churn(q, N);",
    "a dead variable in a warm caller":
        "q = queue();" + warm_then_long("first = dequeue(q); enqueue(q); churn(q, n);").replace(
            "for", "enqueue(q); for", 1),
    "a variable set on a rare path": START + repeat("if (i == 5) { seen = head; }" + STEP),
    "a variable not yet set": "q = queue(); churn(q, 9); churn(q, N); a = 1; b = 2; c = a + b;",
    "many variables": START + "".join(f"v{k} = {k};" for k in MANY) + repeat(
        STEP + "".join(f"v{k} = v{k} ^ i;" for k in MANY)),
    "after a deoptimization": START + "x = 0;" + repeat(
        STEP + "x = x + 1; if (i == 400000) { x = 0.5; }"),
    "after a function's deoptimization": (
        warm_then_long("walk(cell(), n);"),
        "function walk(list, n) { ignore(list); x = 1; if (n > 3) { x = 0.5; }"
        + repeat("list = rest(list);", "n") + "return x; }"),
    "after an inlined call's deoptimization": (
        "q = queue();" + warm_then_long("maybe(q, q.head, n); churn(q, 1);"),
        "function maybe(q, first, n) { if (n > 3) { ignore(first); churn(q, n); } }"),
    "a lazy list": "list = cell();" + repeat("list = rest(list);"),
    "a lazy list that starts in a preserved register": walk_among(4),
    "a lazy list that starts in a stack slot": walk_among(20),
    "a lazy list as an argument": "skip(cell(), N);",
    "a lazy list in a variable and as an argument": "list = cell(); list = skip(list, N);",
    "a lazy list passed on": (
        "outer(cell(), N);", "function outer(list, n) { return ignore(skip(list, n)) + 1; }"),
    "a lazy list given to warm code": warm_then_long("skip(cell(), n);"),
    "a lazy list given to a function value": "f = skip; f(cell(), N);",
    "a lazy list as a late argument": (
        warm_then_long("late(1, 2, 3, 4, 5, n, cell());"),
        "function late(a, b, c, d, e, n, list) {" + repeat("list = rest(list);", "n") + "}"),
    "a lazy list of arrays": "a = [0];" + repeat("b = [0]; a[0] = b; a = b;"),
    "a lazy list of closures": (
        "s = stream();" + repeat("s = s();"),
        "function stream() { next = null;"
        "return function () { if (next == null) { next = stream(); } return next; }; }"),
    "a program that can see its frames": "f = stacktrace;" + START + repeat(STEP),
    "recursion with no loop": (
        "halve(queue(), N);",
        "function halve(q, n) { if (n < 2) { enqueue(q); dequeue(q); return; }"
        "halve(q, n / 2); halve(q, n / 2); }"),
}


def evaluate(body):
    return f'eval("sl", "function main() {{ {body} }}");'


DEFINITIONS = {
    "a float field": evaluate("o = new(); o.x = 0.5; return o.x;"),
    "an integer field": evaluate("o = new(); o.x = 1; return o.x;"),
    "new names": evaluate('variable_with_a_long_name_' + "x" * 60 + '" + i + " = 1;'),
    "defineFunction": 'defineFunction("function f(o) { return o.next; }"); f(cell());',
    "functions that call each other": """
        defineFunction("function f(n) { if (n > 0) { g(n - 1); } }"); g(1);
        defineFunction("function g(n) { if (n > 0) { f(n - 1); } }"); f(1);""",
    "closures": evaluate("n = 1; return function () { return ignore(n = n + 1); }();"),
    "a function that is split": """
        defineFunction("function f(h) { return h(1); }");
        eval("sl", "function main() { f(ignore); f(abs); }");""",
}


class Leaks(unittest.TestCase):
    def assert_fits(self, body, functions, length, tiers):
        source = f'function main() {{ {body} println("done"); }} {functions} {LIBRARY}'
        for tier, flags in tiers.items():
            with self.subTest(tier):
                result = run_source(source.replace("N", str(length * SCALE)), HEAP, *flags)
                self.assertEqual((result.stdout, result.stderr), ("done\n", ""))

    @unittest.skipIf(b"__asan_init" in TRIFLE.read_bytes(), "the sanitizer fills frames with gaps")
    def test_chains_of_cells(self):
        for name, program in CHAINS.items():
            body, functions = (program, "") if isinstance(program, str) else program
            with self.subTest(name=name):
                self.assert_fits(body, functions, 4000000, TIERS)

    def test_classes_that_come_and_go(self):
        body = ("c = new(); c.load = newArray(40000, i); c.get = function (self) { return c; };"
                "new(new(c)):get();")
        self.assert_fits(repeat("use(i);"), f"function use(i) {{ {body} }}", 2000, TIERS)

    def test_a_large_cell_finds_room_among_scattered_survivors(self):
        # Every call keeps one cell, of a size that no garbage has, so their pages lie far apart.
        keep = 'kept[i] = newArray(500, i); eval("sl", "function f() {" + garbage + "}");'
        source = ('function main() { kept = newArray(1000, 0); garbage = "";'
                  + repeat('garbage = garbage + "x = 1 + 2;";', 200) + repeat(keep, 1000)
                  + "println(length(newArray(600000, 0)) + length(kept)); }")
        result = run_source(source, HEAP)
        self.assertEqual((result.stdout, result.stderr), ("601000\n", ""))

    def test_definitions(self):
        for name, body in DEFINITIONS.items():
            with self.subTest(name=name):
                self.assert_fits('defineFunction("function g(n) {}");' + repeat(body), "", 100000,
                                 TIERS)
