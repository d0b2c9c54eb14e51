"""The runtime as a program meets it: limits, streams, huge values and error reports."""

import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import TIMEOUT_SECONDS, TRIFLE, run_source


def run_main(body, *arguments, functions="", **options):
    return run_source(f"function main() {{ {body} }}\n{functions}", *arguments, **options)


class Limits(unittest.TestCase):
    def assert_refused(self, body, message, *arguments):
        result = run_main(body, *arguments)
        self.assertEqual(result.returncode, 1)
        self.assertIn("Resource exhausted: " + message, result.stderr.splitlines()[0])

    def test_integer(self):
        self.assert_refused("return 1 << 10000000000;", "An integer may have at most 67108864 bits")
        self.assert_refused("x = 2; while (true) { x = x * x; }", "An integer may have")

    def test_array(self):
        self.assert_refused("newArray(1000000000000, 0);", "An array may have at most 268435456")

    def test_string(self):
        self.assert_refused('s = "x"; while (true) { s = s + s; }', "A string may have at most")

    def test_display_of_shared_arrays(self):
        self.assert_refused(
            "a = [1]; for (i = 0; i < 99; i = i + 1) { a = [a, a]; } println(a);", "A string may"
        )

    def test_display_of_shared_cycles(self):
        self.assert_refused(
            "z = []; a = z; for (i = 0; i < 99; i = i + 1) { a = [a, a]; } push(z, a); println(a);",
            "Showing cyclic arrays",
        )

    def test_heap(self):
        message = "Out of memory (the heap's limit is 16 MB; see --max-heap)"
        for body in [
            "a = null; while (true) { a = [a]; }",
            "a = []; while (true) { push(a, 1); }",
            'o = new(); for (i = 0; true; i = i + 1) { o["k" + i] = i; }',
        ]:
            with self.subTest(body):
                self.assert_refused(body, message, "--max-heap=16M")

    def test_hooks_run_after_the_heap_fills(self):
        result = run_main(
            "registerShutdownHook(bye); a = null; while (true) { a = [a]; }",
            "--max-heap=16M",
            functions='function bye() { println("bye " + 1); }',
        )
        self.assertEqual((result.returncode, result.stdout), (1, "bye 1\n"))

    def test_garbage_does_not_count(self):
        result = run_main(
            "for (i = 0; i < 300; i = i + 1) { newArray(100000, i); }", "--max-heap=16M"
        )
        self.assertEqual((result.returncode, result.stderr), (0, ""))


class Display(unittest.TestCase):
    def test_deep_nesting(self):
        result = run_main("a = []; for (i = 0; i < 200000; i = i + 1) { a = [a]; } return a;")
        self.assertTrue(result.stdout == "[" * 200001 + "]" * 200001 + "\n")

    def test_a_cycle_shows_where_it_closes(self):
        result = run_main("a = [1]; b = [a]; push(a, b); c = [2]; return [a, b, c, c];")
        self.assertEqual(result.stdout, "[[1, [[...]]], [[1, [...]]], [2], [2]]\n")

    def test_messages_cut_huge_values(self):
        for value in ["newArray(1000000, 7)", "1 << 1000000", '"" + newArray(9999, "é")']:
            with self.subTest(value):
                first = run_main(f"return ({value}) - null;").stderr.splitlines()[0]
                self.assertLess(len(first), 700)
                self.assertTrue(first.endswith(", NULL"), first)


class Reports(unittest.TestCase):
    def test_near_names(self):
        result = run_main("printn(1); printnn(2);")
        self.assertEqual(
            result.stderr.splitlines()[:2], ["Undefined function: printn", "Did you mean println?"]
        )
        result = run_main("o = new(); o.width = 1; return o.widht;")
        self.assertEqual(
            result.stderr.splitlines()[:2], ["Undefined property: widht", "Did you mean width?"]
        )
        self.assertNotIn("Did you mean", run_main("o = new(); o.x = 1; return o.y;").stderr)

    def test_cycles_fold(self):
        result = run_main(
            "even(5000);",
            functions="function even(n) { if (n == 0) { return 1 / n; } return odd(n - 1); }\n"
            "function odd(n) { return even(n - 1); }",
        )
        self.assertEqual(
            result.stderr.splitlines()[4:],
            [
                "  in even at program.sl:2:41",
                "  in odd at program.sl:3:26",
                "  in even at program.sl:2:57",
                "  ... the 2 calls above, 2500 times in all",
                "  in main at program.sl:1:19",
            ],
        )

    def test_irregular_recursion_loses_its_middle(self):
        result = run_main(
            "f(1, 0);",
            functions="function f(x, n) { if (n == 9999) { return 1 / 0; } x = x * 75 % 65537;\n"
            "if (x % 2 == 0) { return f(x, n + 1); } return f(x, n + 1); }",
        )
        lines = result.stderr.splitlines()
        self.assertLess(len(lines), 600)
        self.assertRegex(result.stderr, r"\n  \.\.\. 9\d\d\d more calls\n")
        self.assertEqual(lines[-1], "  in main at program.sl:1:19")


class Streams(unittest.TestCase):
    def start(self, body, **streams):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        path = Path(folder, "program.sl")
        path.write_text(f"function main() {{ {body} }}")
        process = self.enterContext(
            subprocess.Popen([TRIFLE, path], stderr=subprocess.PIPE, **streams)
        )
        self.addCleanup(process.kill)
        return process

    def test_input_as_people_save_it(self):
        result = run_main(
            'for (i = 0; i < 6; i = i + 1) { s = readln(); println(length(s) + ":" + s); }',
            stdin=b"\xef\xbb\xbfa\r\n\r\xffb\n" + "é".encode() * 5000 + b"\rlast",
        )
        self.assertEqual(result.stdout, f"1:a\n0:\n2:\ufffdb\n5000:{'é' * 5000}\n4:last\n0:\n")

    def test_input_that_was_read_ahead_is_left_for_the_next_program(self):
        with tempfile.TemporaryFile(buffering=0) as file:
            file.write(b"first\nsecond\n")
            file.seek(0)
            process = self.start("println(readln());", stdin=file, stdout=subprocess.PIPE)
            self.assertEqual(process.stdout.read(), b"first\n")
            self.assertEqual(process.wait(TIMEOUT_SECONDS), 0)
            self.assertEqual(file.read(), b"second\n")

    def test_a_prompt_that_cannot_be_written_fails_the_read(self):
        with open("/dev/full", "wb") as full:
            process = self.start("println(1); readln();", stdin=subprocess.PIPE, stdout=full)
        self.assertEqual(process.wait(TIMEOUT_SECONDS), 1)
        self.assertEqual(process.stderr.read().count(b"Cannot write the output"), 1)

    def test_a_prompt_shows_before_the_wait_and_an_interrupt_ends_it(self):
        process = self.start(
            'println("name?"); readln();', stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self.assertEqual(process.stdout.readline(), b"name?\n")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(TIMEOUT_SECONDS), -signal.SIGINT)

    def test_a_closed_pipe_ends_quietly(self):
        process = self.start("while (true) { println(1); }", stdout=subprocess.PIPE)
        process.stdout.close()
        self.assertEqual(process.wait(TIMEOUT_SECONDS), 128 + signal.SIGPIPE)
        self.assertEqual(process.stderr.read(), b"")

    def test_a_failed_write_fails_the_run_once(self):
        with open("/dev/full", "wb") as full:
            process = self.start("while (true) { println(1); }", stdout=full)
        self.assertEqual(process.wait(TIMEOUT_SECONDS), 1)
        self.assertEqual(process.stderr.read().count(b"No space left on device"), 1)
