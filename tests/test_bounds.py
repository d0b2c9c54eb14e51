"""Programs that have sent other JITs out of control. Each runs under a cap on its memory."""

import json
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import EAGER, HAS_GCC, TIMEOUT_SECONDS, TRIFLE, if_gcc, needs_gcc

MEMORY_CAP = 3 << 30
# AddressSanitizer reserves far more address space than any cap allows.
IS_SANITIZED = b"__asan_init" in TRIFLE.read_bytes()


def cap_memory():
    if not IS_SANITIZED:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))


def counted(count, body):
    return f"for (i = 0; i < {count}; i = i + 1) {{ {body} }}"


class Bounded(unittest.TestCase):
    TRACES = ["--trace-compilation-details", "--trace-splitting"]

    def start(self, source, *arguments):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "program.sl").write_text(source)
        process = self.enterContext(subprocess.Popen(
            [TRIFLE, *self.TRACES, "--log=log", "--log-format=json", *arguments, "program.sl"],
            cwd=self.folder, text=True, preexec_fn=cap_memory,
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def execute(self, source, *arguments):
        process = self.start(source, *arguments)
        output, errors = process.communicate(timeout=TIMEOUT_SECONDS)
        return process.returncode, output, errors

    def assert_prints(self, expected, source, *arguments):
        self.assertEqual(self.execute(source, *arguments), (0, f"{expected}\n", ""))

    def events(self, name, function=None):
        events = map(json.loads, (self.folder / "log").read_text().splitlines())
        return [event for event in events
                if event["event"] == name and function in (None, event.get("function"))]

    def assert_settles(self, most_compilations, most_exits):
        """Code is compiled a few times, and the last of it stays."""
        done = len(self.events("opt done"))
        self.assertIn(len(self.events("opt start")), range(1, most_compilations + 1))
        self.assertGreater(done, len(self.events("opt invalidated")))
        self.assertLessEqual(len(self.events("deopt")), most_exits)


class Settling(Bounded):
    TRACES = [*Bounded.TRACES, "--trace-deopt"]

    def test_an_overflow_on_every_nth_call(self):
        loop = counted(300000, "n = 1; if (i % 5000 == 4999) { n = 1 << 61; } sum = sum + f(n);")
        self.assert_prints(
            299940 * 4 + 60 * 2**63,
            f"function f(n) {{ return n * 4; }} function main() {{ sum = 0; {loop} return sum; }}")
        self.assert_settles(8, 8)

    def test_a_field_that_changes_its_kind_teaches_every_node_that_writes_it(self):
        loop = counted(9000, "a(1); b([1, null][i / 5000]);")
        self.assert_prints("done", f"""
            function a(x) {{ o = new(); o.x = x; return o; }}
            function b(x) {{ o = new(); o.x = x; return o; }}
            function main() {{ {loop} return "done"; }}""")
        self.assertEqual([len(self.events("deopt")), len(self.events("deopt rewrite"))], [1, 1])
        self.assert_settles(8, 1)

    def test_a_function_redefined_in_a_hot_loop(self):
        for interval in [1, 3000]:
            with self.subTest(interval):
                count = max(40 * interval, 20000)
                loop = counted(count, f"""
                    if (i % {interval} == 0) {{
                      defineFunction("function f() {{ return " + i % 7 + "; }}");
                    }}
                    sum = sum + f();""")
                self.assert_prints(sum((i - i % interval) % 7 for i in range(count)),
                                   f"function main() {{ sum = 0; {loop} return sum; }}")
                self.assert_settles(16, 8)

    def test_branches_that_keep_coming(self):
        # Each arm, what it adds to the sum, and how often the code may be thrown away.
        for arm, value, most in [
            ("n * 2 + 1", lambda n: n * 2 + 1, 8),
            ("floor(n * 0.5 + 1.0)", lambda n: n // 2 + 1, 32),
            ('twice(o.x) + length([n, "a" + n][1])', lambda n: 7 + len(str(n)), 32),
        ]:
            arms = "".join(f"if (n == {n}) {{ return {arm}; }}" for n in range(100))
            source = f"""
                function twice(n) {{ return 2 * n; }}
                function f(n, o) {{ {arms} }}
                function main() {{
                  sum = 0; o = new(); o.x = 3; {counted(20000, "sum = sum + f(i / 200, o);")}
                  return sum;
                }}"""
            traces = []
            for jit in ["quick", "sim"]:
                with self.subTest(arm=arm, jit=jit):
                    self.assert_prints(200 * sum(map(value, range(100))), source, f"--jit={jit}",
                                       "--compile-threshold=20", "--osr-threshold=1000000")
                    discards = self.events("opt invalidated", "f")
                    self.assertEqual(len(discards), most)
                    self.assertEqual(len(self.events("opt done", "f")), most + 1)
                    traces.append([(event["line"], event["column"]) for event in discards])
            self.assertEqual(*traces)

    def test_a_repeated_factorial(self):
        self.assert_prints(35660, f"""
            function factorial(n) {{ if (n < 2) {{ return 1; }} return n * factorial(n - 1); }}
            function main() {{
              f = 0; {counted(10, "f = factorial(10000);")} return length("" + f);
            }}
            """)
        # Each compiled call that is under way when its code is thrown away exits once.
        self.assert_settles(6, 20000)

    def test_a_callee_inlined_into_its_only_caller_is_compiled_once(self):
        self.assert_prints(1000000, f"""
            function callee(n) {{ return n + 1; }}
            function caller(n) {{ return callee(n); }}
            function main() {{ n = 0; {counted(1000000, "n = caller(n);")} return n; }}""")
        self.assertLessEqual(len(self.events("opt start", "callee")), 1)
        self.assert_settles(4, 0)


class Growth(Bounded):
    def test_mutual_recursion_under_a_huge_budget(self):
        source = """
            function ping(n) { if (n < 2) { return 1; } return pong(n - 1) + pong(n - 2); }
            function pong(n) { if (n < 2) { return 1; } return ping(n - 1) + ping(n - 2); }
            function main() { return ping(22); }"""
        for policy in ["default:budget=1000000,max-recursion=1000,min-frequency=0",
                       "truffle:max-caller-size=1000000"]:
            with self.subTest(policy):
                status, output, errors = self.execute(source, f"--inline={policy}")
                self.assertEqual((status, output, errors), (0, "28657\n", ""))
                self.assertLessEqual(len(self.events("opt start")), 6)

    def test_thousands_of_tiny_calls_in_one_function(self):
        for count in [1000, 5000]:
            with self.subTest(count):
                self.assert_prints(count * 50, f"""
                    function next(n) {{ return n + 1; }}
                    function many(n) {{ {"n = next(n); " * count} return n; }}
                    function main() {{ n = 0; {counted(50, "n = many(n);")} return n; }}
                    """, "--compile-threshold=20")
                (done,) = self.events("opt done", "many")
                self.assertEqual(done["inlined_calls"], count)

    def test_thousands_of_variables_in_one_function(self):
        steps = "".join(f"v{n + 1} = v{n} + 1; if (v{n} == 7) {{ v{n + 1} = 9; }}"
                        for n in range(5000))
        self.assert_prints(5002, f"""
            function f(v0) {{ {steps} return v5000; }}
            function main() {{ f(1); f(1); return f(1); }}""", *EAGER)
        self.assertEqual(len(self.events("opt done", "f")), 1)

    def test_thousands_of_loops_with_counters_of_their_own(self):
        loops = "".join(f"for (i{n} = 0; i{n} < 2; i{n} = i{n} + 1) {{ sum = sum + 1; }}"
                        for n in range(12000))
        self.assert_prints(24000, f"""
            function f() {{ sum = 0; {loops} return sum; }}
            function main() {{ f(); return f(); }}""", "--jit=quick", "--compile-threshold=2")
        self.assertEqual(len(self.events("opt done", "f")), 1)

    def test_too_many_live_values_leave_a_function_to_the_interpreter(self):
        for count, failures in [(2000, 0), (5000, 1)]:
            with self.subTest(count):
                values = "".join(f"v{n} = n ^ {n};" for n in range(count))
                total = "".join(f"sum = sum + v{n};" for n in range(count))
                status, output, errors = self.execute(f"""
                    function f(n) {{ {values} sum = 0; {total} return sum; }}
                    function main() {{ f(1); f(1); return f(1); }}""", *EAGER)
                self.assertEqual((status, output), (0, f"{sum(range(count))}\n"))
                self.assertEqual(errors.count("too large"), failures)

    def test_layers_of_polymorphic_helpers(self):
        layers = [f"function f{n}(a, b) {{ if (a == b) {{ return f{n + 1}(a, b); }} "
                  f"if (b == 0) {{ return f{n + 1}(a, 1) + a; }} return f{n + 1}(b, a); }}"
                  for n in range(30)]
        calls = 'f0(i, i % 3); f0("a", i % 3); f0(0.5, i % 3); f0(1 << 70, i % 3); f0("a", "a");'
        self.assert_prints("done", "\n".join(layers) + f"""
            function f30(a, b) {{ return a + b; }}
            function main() {{ {counted(3000, calls)} return "done"; }}""", "--jit=sim")
        self.assertIn(len(self.events("split")), range(1, 1000))
        self.assertLess(len(self.events("opt start")), 400)

    def test_a_long_chain_of_else_if_that_gets_hot(self):
        chain = " else ".join(f"if (n == {n}) {{ return {n % 7}; }}" for n in range(10000))
        loop = counted(3000, "sum = sum + f(i * 7 % 10000);")
        self.assert_prints(
            sum(i * 7 % 10000 % 7 for i in range(3000)),
            f"function f(n) {{ {chain} }} function main() {{ sum = 0; {loop} return sum; }}")
        self.assertIn(len(self.events("opt done", "f")), range(1, 10))

    def test_a_long_sum_that_gets_hot(self):
        self.assert_prints(
            200000,
            f"function f(n) {{ return n{' + n' * 19999}; }}"
            f"function main() {{ sum = 0; {counted(5, 'sum = sum + f(i);')} return sum; }}", *EAGER)
        self.assertEqual(len(self.events("opt done", "f")), 1)

    def code_after_redefinitions(self, count, body, *arguments):
        """The executable mappings, once so many functions have been compiled and replaced."""
        loop = counted(count, f"""
            text = "function f" + i + "(x) {{ {body} }}";
            eval("sl", text + "function main() {{ f = f" + i + "; f(1); f(2); f(3); }}");
            defineFunction(text);""")
        process = self.start(f"function main() {{ {loop} println(0); readln(); }}",
                             "--compile-threshold=2", *arguments)
        self.assertEqual(process.stdout.readline(), "0\n")
        self.assertGreaterEqual(len(self.events("opt done")), count)
        self.assertLess(len(list(Path(f"/proc/{process.pid}/fd").iterdir())), 10)
        maps = Path(f"/proc/{process.pid}/maps").read_text().splitlines()
        self.assertEqual([line for line in maps if " rwx" in line], [])
        return [line.split() for line in maps if " r-xp" in line]

    @needs_gcc
    def test_dead_libraries_are_unloaded(self):
        maps = self.code_after_redefinitions(70, "", "--sync", "--gcc-threshold=1")
        self.assertGreaterEqual(len(self.events("opt promoted")), 70)
        self.assertIn(sum("trifle-code" in " ".join(fields) for fields in maps), range(1, 36))

    def test_dead_quick_code_is_freed(self):
        body = "x = x * x % 1001; " * 20 + "return x;"
        maps = self.code_after_redefinitions(1000, body, "--jit=quick")
        anonymous = [fields[0].split("-") for fields in maps if len(fields) == 5]
        mapped = sum(int(end, 16) - int(start, 16) for start, end in anonymous)
        made = sum(event["code_size"] for event in self.events("opt done"))
        self.assertTrue(0 < mapped < made / 4, (mapped, made))

    def test_dead_code_stays_while_a_call_runs_it(self):
        # `outer` is thrown away by its own callee, which then makes and discards far more code.
        churn = counted(300, """
            text = "function f" + i + "(x) { return x + 1; }";
            eval("sl", text + "function main() { f = f" + i + "; f(1); f(2); f(3); }");
            defineFunction(text);""")
        source = f"""
            function inner(n) {{
              if (n == 9) {{ defineFunction("function outer() {{}}"); {churn} }}
              return n;
            }}
            function outer(n) {{ return inner(n) + 1; }}
            function main() {{ sum = 0; {counted(10, "sum = sum + outer(i);")} return sum; }}"""
        self.assert_prints(55, source, "--compile-threshold=2", "--inline=none", "--jit=quick")
        if HAS_GCC:
            self.assert_prints(55, source.replace("300", "70"), "--compile-threshold=2", "--sync",
                               "--inline=none", "--gcc-threshold=1")
            self.assertTrue(self.events("opt promoted", "outer"))


class Depth(Bounded):
    OVERFLOW = "Resource exhausted: Stack overflow"

    def descent(self, depth, variables=1):
        """Compiled on the way down; at the bottom, a float throws the code away."""
        names = [f"v{index}" for index in range(variables)]
        return f"""
            function down(n, last) {{
              if (n == 0) {{ return last; }}
              {" ".join(f"{name} = n ^ {index};" for index, name in enumerate(names))}
              return down(n - 1, last) + ({" | ".join(names)}) * 0 + 1;
            }}
            function main() {{
              {counted(600, "down(2, 0);")}
              return down({depth - 2}, 0.5);
            }}"""

    def test_the_full_depth_across_deoptimizations(self):
        for flags in [[], ["--stress=deopt"], ["--inline=none"],
                      *if_gcc(["--sync", "--gcc-threshold=1"])]:
            with self.subTest(flags):
                self.assert_prints(99998.5, self.descent(100000), "--max-depth=100000", *flags)
                self.assertTrue(self.events("opt invalidated"))

    def test_the_full_depth_with_large_frames(self):
        # With the sanitizer each statement takes stack, since none is a tail call.
        self.assert_prints(99998.5, self.descent(100000, 20 if IS_SANITIZED else 200),
                           "--max-depth=100000")
        self.assertTrue(self.events("opt invalidated"))

    def test_a_small_limit(self):
        self.assert_prints(8.5, self.descent(10), "--max-depth=10", "--stress=deopt")
        status, _, errors = self.execute(self.descent(10**9), "--max-depth=10")
        self.assertEqual((status, errors.splitlines()[0]), (1, self.OVERFLOW))

    def test_the_largest_limit(self):
        self.assert_prints(299998.5, self.descent(300000), "--max-depth=10000000")

    def test_endless_recursion_through_inlined_code_reports_its_position(self):
        status, _, errors = self.execute("\n".join([
            "function ping(n) { if (n == 0) { return 0; } return pong(n - 1) + 1; }",
            "function pong(n) {",
            "  return ping(n); }",
            f"function main() {{ {counted(2000, 'ping(2);')}",
            "  ping(-1); }",
        ]), "--max-depth=1000")
        self.assertTrue(any(event["inlined_calls"] for event in self.events("opt done", "ping")))
        lines = errors.splitlines()
        self.assertEqual((status, lines[0]), (1, self.OVERFLOW))
        calls = [line.strip() for line in lines if line.startswith("  in ")]
        self.assertEqual(calls[-1], "in main at program.sl:5:3")
        self.assertEqual(set(calls[:-1]),
                         {"in ping at program.sl:1:53", "in pong at program.sl:3:10"})
        self.assertIn(calls[0].split()[-1], lines[1])
        self.assertLess(len(lines), 15)


class Heap(Bounded):
    def test_compiled_code_that_allocates_for_ever(self):
        for body in ["a = [a];", "o = new(); o.next = a; a = o;", "a = [a, 1e300 * toFloat(2)];"]:
            with self.subTest(body):
                status, _, errors = self.execute(
                    f"function main() {{ a = null; while (true) {{ {body} }} }}", "--max-heap=32M")
                self.assertEqual(status, 1)
                self.assertIn("Resource exhausted: Out of memory", errors)
                self.assertTrue(self.events("opt done"))

    def test_a_heap_that_runs_out_in_a_compilation_leaves_the_shutdown_hooks_working(self):
        # The heap fills up while functions are being compiled, each time at another point.
        functions = "".join(f"function f{n}(x) {{ {'x = x * 3 % 1001; ' * 40} return x; }}"
                            for n in range(150))
        calls = "".join(f"f{n}(1); f{n}(2); f{n}(3); a = [a, newArray(size, 0)];"
                        for n in range(150))
        for size in range(3000, 9000, 500):
            with self.subTest(size):
                status, output, errors = self.execute(f"""{functions}
                    function hook() {{ println(f0(1 << 70)); }}
                    function main() {{
                      registerShutdownHook(hook); a = null; size = {size};
                      while (true) {{ {calls} }}
                    }}""", "--max-heap=16M", "--compile-threshold=2")
                self.assertEqual((status, output), (1, f"{2**70 * 3**40 % 1001}\n"))
                self.assertIn("Resource exhausted: Out of memory", errors)
