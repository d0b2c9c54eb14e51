"""Ctrl-C stops a program in the middle of any long operation, and loses nothing."""

import os
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import EAGER, THRESHOLDS, TIMEOUT_SECONDS, TRIFLE

IS_SANITIZED = b"__asan_init" in TRIFLE.read_bytes()
# In processor time, which does not depend on what else the machine is doing.
MOST_SECONDS = 2 if IS_SANITIZED else 0.5

HELPERS = """
function doubled(s, times) { for (i = 0; i < times; i = i + 1) { s = s + s; } return s; }
function table(size) { o = new(); for (i = 0; i < size; i = i + 1) { o[i * 7919] = i; } return o; }
function chain(size) { a = null; for (i = 0; i < size; i = i + 1) { a = [a]; } return a; }
function deep(n) { if (n == 0) { return stacktrace(); } return deep(n - 1); }
"""

# What comes first, and what is then repeated for ever.
WORK = {
    "newArray": ("", "newArray(10000000, 0);"),
    "a huge array": ("", "newArray(100000000, 1);"),
    "keys": ("o = table(1000000);", "keys(o);"),
    "display": ("a = newArray(20000000, 0.1);", '"" + a;'),
    "joining": ('s = doubled("é", 25);', 'charCode("a" + s + "b", 30000000);'),
    "comparing": ('s = doubled("ab", 25); t = doubled("ab", 25);', "if (s != t) { return; }"),
    "hashing": ('s = doubled("ab", 25); o = table(9);', 'has(o, "a" + s);'),
    "toNumber": ('s = "0." + doubled("1", 26);', "toNumber(s);"),
    "multiplying": ("x = (1 << 30000000) / 3;", "x * x;"),
    "adding": ("x = 1 << 67000000;", "x + x;"),
    "digits": ("x = (1 << 67000000) / 3;", '"" + x;'),
    "parsing": ('s = doubled("function f() { return 1 + 2; }", 19);', "defineFunction(s);"),
    "stacktrace": ("", "deep(35000);" if IS_SANITIZED else "deep(50000);"),
    "collecting": ("a = chain(10000000);", "newArray(1000000, 0); a[0] = a[0];"),
    "a long body": ("x = 1;", "x = x * 1.5 % 7.3;" * 50000),
}


def seconds_used(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Interrupts(unittest.TestCase):
    def start(self, body, *arguments):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        helpers = [line for line in HELPERS.splitlines() if line[9:].split("(")[0] + "(" in body]
        (self.folder / "program.sl").write_text("\n".join(
            [f'function main() {{ {body} }}', *helpers]))
        process = self.enterContext(subprocess.Popen(
            [TRIFLE, "--profile-calls", "--log=log", *arguments, "program.sl"], cwd=self.folder,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, bufsize=0))
        self.addCleanup(process.kill)
        return process

    def assert_interrupted(self, process):
        self.assertEqual(process.wait(TIMEOUT_SECONDS), -signal.SIGINT)
        self.assertRegex((self.folder / "log").read_text(), r"(?s)Total Calls.*main")

    def assert_stops(self, setup, work, *arguments):
        # Reading flushes the first line; the second waits in the buffer.
        process = self.start(f'{setup} println("ready"); readln(); println("results so far");'
                             f"while (true) {{ {work} }}", *arguments)
        self.assertEqual(process.stdout.readline(), b"ready\n")
        busy_until = seconds_used(process.pid) + 0.3
        while seconds_used(process.pid) < busy_until and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        before = seconds_used(process.pid)
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        self.assertLess(seconds_used(process.pid) - before, MOST_SECONDS)
        self.assertEqual(process.stdout.read(), b"results so far\n")
        self.assert_interrupted(process)

    def assert_all_stop(self, *arguments):
        for name, (setup, work) in WORK.items():
            with self.subTest(name):
                self.assert_stops(setup, work, *arguments)

    def test_in_the_interpreter(self):
        self.assert_all_stop("--jit=off")

    def test_in_compiled_code(self):
        self.assert_all_stop(*EAGER)

    def test_in_the_simulator(self):
        self.assert_stops(*WORK["newArray"], "--jit=sim", *THRESHOLDS)

    def test_calls_with_no_loop(self):
        self.assert_stops("", "slow(99); } } function slow(n) { if (n > 0) { "
                          + "x = n * 1.5 % 7.3;" * 50000 + "slow(n - 1); slow(n - 1);", "--jit=off")

    def test_a_slow_reader_gets_whole_lines(self):
        process = self.start('while (true) { println("0123456789"); }', "--jit=off")
        while "pipe_write" not in Path(f"/proc/{process.pid}/wchan").read_text():
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        time.sleep(0.01)
        self.assertEqual(set(process.stdout.readall().splitlines(True)), {b"0123456789\n"})
        self.assert_interrupted(process)

    def test_a_reader_that_never_reads(self):
        process = self.start('while (true) { println("0123456789"); }', "--jit=off")
        while "pipe_write" not in Path(f"/proc/{process.pid}/wchan").read_text():
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        self.assert_interrupted(process)
