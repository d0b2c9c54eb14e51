"""Every command tidies up and then dies of its signal, and leaves an ignored one ignored."""

import os
import signal
import unittest
from pathlib import Path

import test_faults
from harness import HAS_GCC, TIMEOUT_SECONDS, TRIFLE, if_gcc
from test_faults import wait_until

ENDLESS = "function f() {} function main() { while (true) { f(); } }"
COMMANDS = [[], ["explain"], ["report", "-o", "page.html"], ["compare"], ["compare", "--jit=sim"],
            ["sweep", "--vary=compile-threshold=10,20"], ["tune"], ["dataset"],
            *if_gcc(["calibrate", "-o", "costs"])]
STOPS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


def has_in_mask(process, mask, number):
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    status = dict(line.split(":", 1) for line in lines)
    return bool(int(status[mask], 16) >> number - 1 & 1)


def has_set_handlers(pid):
    return all(has_in_mask(pid, "SigCgt", number) or has_in_mask(pid, "SigIgn", number)
               for number in STOPS)


def children_of(process):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(path.read_text().rpartition(")")[2].split()[1]) == process.pid:
                found.append(int(path.parent.name))
        except OSError:
            pass
    return found


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Signals(test_faults.Sandbox):
    def start_endless(self, *arguments):
        """Returns once it has set its handlers, and started any worker or job."""
        process = self.start(ENDLESS, *arguments, start_new_session=True)
        self.addCleanup(self.end_group, process)
        has_child = HAS_GCC or set(arguments) & {"compare", "sweep", "tune", "dataset"}
        wait_until(lambda: children_of(process) or not has_child and has_set_handlers(process.pid))
        return process

    def end_group(self, process):
        try:
            os.killpg(process.pid, signal.SIGKILL)
        except ProcessLookupError:
            pass

    def test_it_dies_of_the_signal_after_tidying_up(self):
        for command in COMMANDS:
            for number in STOPS:
                with self.subTest(command=command, signal=number):
                    process = self.start_endless(*command)
                    process.send_signal(number)
                    self.assertEqual(self.finish(process)[0], -number)
                    self.assert_nothing_left()

    def test_a_status_that_looks_like_a_signal_stays_a_status(self):
        self.assertEqual(self.finish(self.start("function main() { exit(130); }"))[0], 130)

    def test_a_shell_loop_stops_at_the_first_interrupt(self):
        self.command = ["bash", "-c", 'for i in 1 2; do "$@"; echo next; exit; done', "-", TRIFLE]
        process = self.start_endless("--trace-compilation")
        self.read_until(process.stderr, "opt done")
        os.killpg(process.pid, signal.SIGINT)
        self.assertEqual(self.finish(process)[:2], (-signal.SIGINT, ""))

    def test_an_ignored_interrupt_stays_ignored(self):
        self.command = ["env", "--ignore-signal=INT", TRIFLE]
        for command in COMMANDS:
            with self.subTest(command):
                process = self.start_endless(*command)
                for pid in [process.pid, *children_of(process)]:
                    self.assertTrue(has_in_mask(pid, "SigIgn", signal.SIGINT))
                os.killpg(process.pid, signal.SIGINT)
                process.terminate()
                self.assertEqual(self.finish(process)[0], -signal.SIGTERM)

    def test_a_study_stops_its_runs_whatever_else_is_ignored(self):
        self.command = ["env", "--ignore-signal=TERM,ALRM", "--block-signal=ALRM", TRIFLE]
        process = self.start_endless("compare")
        process.send_signal(signal.SIGINT)
        self.assertEqual(self.finish(process)[0], -signal.SIGINT)

    def test_a_closed_log_stops_a_run_that_ignores_interrupts(self):
        self.command = ["env", "--ignore-signal=INT", TRIFLE]
        for flag in ["--trace-compilation", "--log-format=json"]:
            reader, writer = os.pipe()
            os.close(reader)
            process = self.start(ENDLESS, flag, "--log=-", stdout=writer)
            os.close(writer)
            self.assertEqual(self.finish(process), (128 + signal.SIGPIPE, "", ""))

    def test_a_killed_study_leaves_no_run_behind(self):
        process = self.start_endless("compare")
        if HAS_GCC:
            wait_until(self.helpers)
        [job] = children_of(process)
        process.kill()
        process.wait(TIMEOUT_SECONDS)
        wait_until(lambda: not is_running(job))
        self.assert_nothing_left()


if __name__ == "__main__":
    unittest.main()
