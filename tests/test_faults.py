"""Faults around the compiler: the program still gets its result, and nothing is left behind."""

import os
import re
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

from harness import TIMEOUT_SECONDS, TRIFLE, if_gcc, needs_gcc

WORKER = TRIFLE.with_name("trifle-worker")
ASSEMBLER = shutil.which("as")
PROMPTLY = ["--sync", *if_gcc("--gcc-threshold=100")]
FUNCTIONS_ONLY = [*PROMPTLY, "--compile-threshold=1000", "--osr-threshold=1000000000",
                  "--inline=none"]


def hot_functions(count):
    """Each is compiled in turn. The result is 4498500 times their number."""
    names = [f"hot{index}" for index in range(count)]
    loops = [f"for (i = 0; i < 3000; i = i + 1) {{ sum = {name}(sum, i); }}" for name in names]
    functions = [f"function {name}(sum, i) {{ return sum + i; }}" for name in names]
    return "\n".join([*functions, "function main() { sum = 0;", *loops, "return sum; }"])


def perf_map(process):
    return Path(f"/tmp/perf-{process.pid}.map")


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.005)


class Sandbox(unittest.TestCase):
    """Gives each test a temporary folder for trifle, and a place for stand-in tools."""

    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.temporary, self.tools = self.root / "tmp", self.root / "bin"
        self.temporary.mkdir()
        self.tools.mkdir()
        self.command = [TRIFLE]
        self.env = {"TMPDIR": str(self.temporary), "PATH": f"{self.tools}:{os.environ['PATH']}"}

    def script(self, name, text):
        (self.tools / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.tools / name).chmod(0o755)

    def assembler_that_first(self, action):
        """Later calls go to the real one. Its parent is the worker."""
        self.script("as", f'mkdir {self.root}/began 2>/dev/null && {{ {action}; }}\n'
                    f'exec {ASSEMBLER} "$@"')

    def start(self, source, *arguments, **streams):
        (self.root / "program.sl").write_text(source)
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, **streams}
        process = self.enterContext(subprocess.Popen(
            [*self.command, *arguments, "program.sl"], cwd=self.root,
            env={**os.environ, **self.env}, stderr=subprocess.PIPE, bufsize=0, **streams))
        self.addCleanup(perf_map(process).unlink, missing_ok=True)
        self.addCleanup(process.kill)
        return process

    def finish(self, process):
        output, errors = process.communicate(timeout=TIMEOUT_SECONDS)
        return process.returncode, (output or b"").decode(), errors.decode()

    def read_until(self, stream, text):
        while True:
            self.assertTrue(select.select([stream], [], [], TIMEOUT_SECONDS)[0])
            line = stream.readline().decode()
            self.assertTrue(line, f"the stream ended before {text!r}")
            if text in line:
                return

    def helpers(self):
        """The workers and their children, which run in the temporary folder."""
        found = []
        for link in Path("/proc").glob("[0-9]*/cwd"):
            try:
                if os.readlink(link).startswith(f"{self.temporary}/"):
                    found.append(int(link.parent.name))
            except OSError:
                pass
        return found

    def assert_nothing_left(self):
        self.assertEqual(list(self.temporary.iterdir()), [])
        wait_until(lambda: not self.helpers())

    def run_hot(self, *arguments, count=2):
        """Checks the result, and returns the reasons for failures and what GCC compiled."""
        status, output, errors = self.finish(self.start(
            hot_functions(count), *FUNCTIONS_ONLY, "--trace-compilation", "--log=log", *arguments))
        self.assertEqual((status, output), (0, f"{4498500 * count}\n"), errors)
        self.assert_nothing_left()
        failures = re.findall(r"opt fail +(\S+).*Reason (.*?) *$", errors, re.MULTILINE)
        self.assertEqual(len(errors.splitlines()), len(failures), errors)
        log = (self.root / "log").read_text()
        self.assertEqual(len(re.findall("opt done", log)), count)
        return failures, re.findall(r"opt promoted +(\S+)", log)

    def assert_gives_up(self, reason, *arguments):
        failures, compiled = self.run_hot(*arguments)
        self.assertEqual(([name for name, _ in failures], compiled), (["<compiler>"], []))
        self.assertRegex(failures[0][1], reason + ".*; going on with quick code$")


@needs_gcc
class Workers(Sandbox):
    def install_trifle(self):
        self.command = [shutil.copy(TRIFLE, self.tools)]

    def test_found_where_it_is_installed(self):
        self.install_trifle()
        (self.root / "libexec/trifle").mkdir(parents=True)
        shutil.copy(WORKER, self.root / "libexec/trifle")
        self.assertEqual(self.run_hot(), ([], ["hot0", "hot1"]))

    def test_missing(self):
        self.install_trifle()
        self.assert_gives_up("cannot start .*/bin/trifle-worker: No such file")

    def test_the_quick_tier_needs_no_worker_tool_or_folder(self):
        self.install_trifle()
        self.env = {"TMPDIR": str(self.root / "nowhere"), "PATH": str(self.tools)}
        status, output, errors = self.finish(self.start(
            hot_functions(1), "--jit=quick", "--inline=none", "--trace-compilation"))
        self.assertEqual((status, output), (0, "4498500\n"))
        self.assertEqual(set(re.findall(r"opt (\w+)", errors)), {"done"})

    def test_is_not_started_for_code_that_does_not_stay_hot(self):
        self.install_trifle()
        self.assertEqual(self.run_hot("--gcc-threshold=5000"), ([], []))

    def test_of_another_version(self):
        self.install_trifle()
        self.script("trifle-worker", "printf old! >&3; exec sleep 1000")
        self.assert_gives_up("belongs to another version")

    def test_cannot_load(self):
        self.install_trifle()
        self.script("trifle-worker", "echo libgccjit.so.0: cannot open >&2; exit 127")
        self.assert_gives_up("libgccjit.so.0: cannot open")

    def test_never_greets(self):
        self.install_trifle()
        self.script("trifle-worker", "exec sleep 1000")
        self.assert_gives_up("no answer in 1 s", "--compile-timeout=1")

    def test_is_stopped_though_it_is_not_in_its_group(self):
        self.install_trifle()
        leave = "import os, time; os.setpgid(0, os.getpgid(os.getppid())); time.sleep(1000)"
        self.script("trifle-worker", f"exec {sys.executable} -c '{leave}'")
        self.assert_gives_up("no answer in 1 s", "--compile-timeout=1")

    def test_killed_once(self):
        self.assembler_that_first("kill -KILL $PPID; exec sleep 1000")
        self.assertEqual(self.run_hot(), ([("hot0", "the worker died: Killed")], ["hot1"]))

    def test_killed_every_time(self):
        self.script("as", "kill -KILL $PPID")
        failures, compiled = self.run_hot(count=6)
        self.assertEqual([name for name, _ in failures], ["hot0", "hot1", "hot2", "<compiler>"])
        self.assertEqual(compiled, [])

    def test_hangs(self):
        self.assembler_that_first("exec sleep 1000")
        failures, compiled = self.run_hot("--compile-timeout=3")
        reason = "the worker gave no answer in 3 s; see --compile-timeout"
        self.assertEqual(failures, [("hot0", reason)])
        self.assertEqual(compiled, ["hot1"])

    def test_hangs_in_the_background(self):
        self.assembler_that_first("exec sleep 1000")
        process = self.start("function main() { while (true) {} }", "--compile-timeout=1")
        self.read_until(process.stderr, "no answer in 1 s")

    def test_the_end_does_not_wait_for_it(self):
        self.assembler_that_first("exec sleep 1000")
        process = self.start('function main() { while (readln() != "") {} return 1; }',
                             "--osr-threshold=2", "--gcc-threshold=2", "--compile-timeout=1000")

        def feed():
            process.stdin.write(b"line\n" * 1000)
            return (self.root / "began").exists()

        wait_until(feed)
        self.assertEqual(self.finish(process), (0, "1\n", ""))
        self.assert_nothing_left()

    def test_refuses_to_run_by_itself(self):
        result = subprocess.run([WORKER], cwd=self.temporary, capture_output=True)
        self.assertEqual(result.returncode, 2)
        self.assertTrue(self.temporary.exists())


@needs_gcc
class Tools(Sandbox):
    def test_no_assembler(self):
        self.env["PATH"] = str(self.tools)
        self.assert_gives_up("cannot execute .as.")

    def test_no_linker(self):
        (self.tools / "as").symlink_to(ASSEMBLER)
        self.env["PATH"] = str(self.tools)
        self.assert_gives_up("cannot (find|execute) .ld.")

    def test_failing_assembler(self):
        self.script("as", "echo 'as: out of luck' >&2; exit 1")
        self.assert_gives_up("as: out of luck")


@needs_gcc
class TemporaryFolders(Sandbox):
    def mount(self, options, then="true"):
        """In a mount namespace of trifle's own."""
        private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
        mount = f"mount -t tmpfs -o {options} none {self.temporary}"
        if not shutil.which("unshare") or subprocess.run([*private, mount]).returncode:
            self.skipTest("this user cannot mount a file system")
        self.command = [*private, f'{mount} && {then} && exec "$@"', "sh", TRIFLE]

    def test_missing(self):
        self.env["TMPDIR"] = str(self.root / "nowhere")
        self.assert_gives_up("cannot make a temporary folder in .*/nowhere: No such file")

    def test_relative(self):
        self.env["TMPDIR"] = "tmp"
        self.assertEqual(self.run_hot(), ([], ["hot0", "hot1"]))

    def test_read_only(self):
        self.mount("ro")
        self.assert_gives_up("Read-only file system")

    def test_full(self):
        # It fills up at each step in turn: the assembly, the object file and the library.
        for kilobytes in [4, 8, 12, 16]:
            with self.subTest(kilobytes):
                self.mount(f"size={kilobytes}k", f"echo > {self.temporary}/filler")
                self.assert_gives_up("No space left on device")

    def test_no_execution(self):
        self.mount("noexec")
        self.assertEqual(self.run_hot(), ([], ["hot0", "hot1"]))


class Endings(Sandbox):
    def start_waiting_for_gcc(self):
        self.assembler_that_first("exec sleep 1000")
        process = self.start(hot_functions(1), *PROMPTLY, "--compile-timeout=1000")
        wait_until((self.root / "began").exists)
        return process

    @needs_gcc
    def test_signals_while_waiting_for_gcc(self):
        for number in [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]:
            with self.subTest(number):
                process = self.start_waiting_for_gcc()
                process.send_signal(number)
                status, _, errors = self.finish(process)
                self.assertEqual((status, errors), (-number, ""))
                self.assert_nothing_left()
                (self.root / "began").rmdir()

    @needs_gcc
    def test_a_busy_worker_tidies_up_after_a_kill(self):
        self.start_waiting_for_gcc().kill()
        wait_until(lambda: not self.helpers())
        self.assert_nothing_left()

    def start_with_idle_worker(self):
        source = hot_functions(1).replace("return sum; }", 'println("ready"); readln(); }')
        process = self.start(source, *PROMPTLY)
        self.read_until(process.stdout, "ready")
        return process

    @needs_gcc
    def test_an_idle_worker_tidies_up_after_a_kill(self):
        self.start_with_idle_worker().kill()
        wait_until(lambda: not self.helpers())
        self.assert_nothing_left()

    @needs_gcc
    def test_the_next_run_tidies_up_after_both_are_killed(self):
        process = self.start_with_idle_worker()
        [worker] = self.helpers()
        os.kill(worker, signal.SIGKILL)
        wait_until(lambda: not self.helpers())
        process.kill()
        process.wait()
        self.assertEqual(len(list(self.temporary.iterdir())), 1)
        self.run_hot()

    @needs_gcc
    def test_other_folders_are_spared(self):
        self.start_with_idle_worker()
        (self.temporary / "trifle-jit.backup").mkdir(0o700)
        before = set(self.temporary.iterdir())
        result = self.finish(self.start(hot_functions(1), *PROMPTLY))
        self.assertEqual(result, (0, "4498500\n", ""))
        self.assertEqual((set(self.temporary.iterdir()), len(before)), (before, 2))

    def test_a_closed_pipe(self):
        process = self.start("function main() { while (true) { println(1); } }", "--sync")
        self.read_until(process.stdout, "1")
        process.stdout.close()
        self.assertEqual(process.wait(TIMEOUT_SECONDS), 128 + signal.SIGPIPE)
        self.assertEqual(process.stderr.read(), b"")
        self.assert_nothing_left()

    def test_a_closed_output(self):
        self.command = ["sh", "-c", 'exec "$@" <&- >&-', "sh", TRIFLE]
        process = self.start(hot_functions(1), *PROMPTLY, "--log=log", "--trace-splitting")
        status, _, errors = self.finish(process)
        self.assertEqual(status, 1)
        self.assertRegex(errors, r"\A.*annot write the output: Bad file descriptor\n\Z")
        self.assertEqual((self.root / "log").read_text(), "")


class Interrupts(Sandbox):
    def assert_stops(self, source, *arguments):
        for tier, after in [(["--jit=quick"], "opt done"),
                            *if_gcc((["--sync", "--gcc-threshold=1"], "opt promoted"))]:
            with self.subTest(after):
                process = self.start(source, *tier, "--trace-compilation", "--profile-calls",
                                     *arguments)
                self.read_until(process.stderr, after)
                time.sleep(0.05)
                process.send_signal(signal.SIGINT)
                status, _, errors = self.finish(process)
                self.assertEqual(status, -signal.SIGINT, errors)
                self.assertIn("Total Calls", errors)
                self.assert_nothing_left()

    def test_an_empty_loop(self):
        self.assert_stops("function main() { while (true) {} }")

    def test_a_loop_that_allocates(self):
        self.assert_stops("function main() { a = [0]; while (true) { a[0] = [1e300 * 2.0]; } }")

    def test_a_loop_that_is_nearly_always_in_the_runtime(self):
        self.assert_stops("function main() { while (true) { newArray(3000000, 0); } }",
                          "--osr-threshold=2")

    def test_recursion(self):
        self.assert_stops("function f(n) { if (n < 2) { return 1; } return f(n - 1) & f(n - 2); }"
                          "function main() { f(200); }")

    def test_a_long_computation_in_gmp(self):
        self.assert_stops('function main() { x = (1 << 67000000) / 3; f(); f(); f(); "" + x; }'
                          "function f() {}", "--compile-threshold=2")

    def test_a_second_interrupt_ends_a_blocked_run(self):
        process = self.start("function main() { while (true) { println(1); } }", "--sync",
                             "--profile-calls", "--log=-")
        wait_until(lambda: "pipe_write" in Path(f"/proc/{process.pid}/wchan").read_text())

        def interrupt():
            process.send_signal(signal.SIGINT)
            return process.poll() is not None

        wait_until(interrupt)
        wait_until(lambda: not self.helpers())
        self.assert_nothing_left()


class KeptCode(Sandbox):
    @needs_gcc
    def test_each_run_adds_its_own_libraries(self):
        for _ in range(2):
            self.assertEqual(self.run_hot("--keep-code=kept"), ([], ["hot0", "hot1"]))
        names = sorted(path.name.split(".")[0] for path in (self.root / "kept").iterdir())
        self.assertEqual(names, ["hot0_1", "hot0_1", "hot1_2", "hot1_2"])

    def test_perf_is_told_the_names_of_quick_code(self):
        process = self.start(hot_functions(2), "--jit=quick", "--osr-threshold=1000000",
                             "--compile-threshold=1000", "--keep-code=kept")
        self.assertEqual(self.finish(process), (0, "8997000\n", ""))
        self.assertRegex(perf_map(process).read_text(), r"\A[0-9a-f]+ [0-9a-f]+ hot0_1 .quick.\n"
                                                        r"[0-9a-f]+ [0-9a-f]+ hot1_2 .quick.\n\Z")

    def test_unsafe_folders_are_refused(self):
        shared = self.root / "shared"
        shared.mkdir()
        (self.root / "link").symlink_to(shared)
        for mode, folder in [(0o777, "shared"), (0o1777, "link"), (0o777, "shared/mine")]:
            with self.subTest(folder):
                shared.chmod(mode)
                status, _, errors = self.finish(self.start(hot_functions(1), "--keep-code", folder))
                self.assertEqual(status, 2)
                self.assertIn(f"other users can write in '{shared}'", errors)

    def test_a_file_is_refused(self):
        status, _, errors = self.finish(self.start(hot_functions(1), "--keep-code=program.sl"))
        self.assertEqual(status, 2)
        self.assertIn("Not a directory", errors)
