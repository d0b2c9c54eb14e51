"""--jobs and --launcher, with launchers that behave like ssh, and that lose runs.

slurm_check.py is the long check against a real scheduler.
"""

import json
import os
import shutil
import signal
import subprocess
import unittest

from harness import ROOT, TIMEOUT_SECONDS, TRIFLE
from test_policies import PINNED, PROGRAM
from test_signals import is_running, wait_until
from test_study import TWO, StudyTest

# It joins its words for a shell, in another folder and environment, with only the standard streams.
LIKE_SSH = """
import subprocess, sys
print("Welcome! {", end="", flush=True)
reply = subprocess.run(" ".join(sys.argv[1:]), shell=True, cwd="/", input=sys.stdin.buffer.read(),
                       env={"PATH": "/usr/bin:/bin"}, stdout=subprocess.PIPE).stdout
sys.stdout.buffer.write(reply + b"Bye")
"""
ENDLESS = "function main() { while (true) {} }"


class LauncherTest(StudyTest):
    def setUp(self):
        super().setUp()
        self.write("ssh.py", LIKE_SSH)

    def losing(self, *numbers, how="echo node down >&2; exit 9"):
        """A launcher that goes wrong on these of its calls, which must come one at a time."""
        self.write("calls", "")
        self.write("lossy", f'echo >>calls; case $(wc -l <calls) in {"|".join(map(str, numbers))})'
                            f'\n{how};; *) exec "$@";; esac')
        return ["--launcher=sh lossy", "--jobs=1"]

    def test_a_launched_study_is_the_same_as_a_local_one(self):
        name, policy = "it's $HOME; `x` \udcff.sl", "my \"policy\" *.sl"
        self.write(name, PROGRAM.replace("i < 300", "i < 300 + length(arguments()[0] + readln())")
                   + "/*\nEND\n*/")
        self.write(policy, (ROOT / "examples/policies/greedy.sl").read_text())
        self.write("d.txt", "trifle decisions 1\nfunction work\n  refuse small 3:27\n")
        for command in [
            ["compare", f"--inline={policy}:budget=9", "--variant=--decisions=d.txt", "--repeat=3",
             "--variant=--never-inline=work:large -G:+TruffleSplitting --call-cost=7.5"],
            ["sweep", "--vary=budget=0,99", "--vary=split-budget=0,5"],
            ["tune", "--inline=none", "--confirm=0", "--save-decisions=saved.txt"],
            ["dataset", "--inline=truffle"],
        ]:
            with self.subTest(command):
                local, launched = (
                    self.run_here(*command, name, "--jit=sim", *PINNED, *more,
                                  *["--format=json"] * (command[0] != "dataset"),
                                  "--", "a  'b' $c\n", "", stdin=b"x\0\xff\n")
                    for more in ([], ["--launcher=python3 ssh.py", "--jobs=3"]))
                self.assertEqual((local.returncode, launched.returncode), (0, 0), launched.stderr)
                self.assertEqual(launched.stdout, local.stdout)

    def test_the_executable_may_have_any_path(self):
        (self.folder / "a b'c").mkdir()
        command = [shutil.copy(TRIFLE, self.folder / "a b'c"), "compare", "program.sl", *TWO,
                   "--jit=quick", "--runs=1", "--launcher=python3 ssh.py"]
        result = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def test_jobs_run_at_the_same_time(self):
        self.write("meet", 'touch here.$$; until [ $(ls here.* | wc -l) -ge 4 ]; '
                           'do sleep 0.02; done; exec "$@"')
        self.data("compare", "program.sl", "--runs=1", "--jobs=4", "--launcher=sh meet", *TWO)

    def test_a_lost_run_is_reported_and_the_others_are_kept(self):
        for how, reason in [("echo node down >&2; exit 9", "status 9 and no reply: node down"),
                            ('"$@" | head -c 60', "status 0 and no reply")]:
            result = self.run_here("compare", "program.sl", "--runs=3", "--format=json", *TWO,
                                   *self.losing(1, how=how))
            self.assertEqual(result.returncode, 1)
            self.assertIn("lost a run of program.sl under --inline=none", result.stderr)
            data = json.loads(result.stdout)
            self.assertEqual([each["runs"] for each in data["programs"][0]["results"]], [2, 3])
            self.assertEqual([run["flags"] for run in data["lost"]], ["--inline=none"])
            self.assertIn(reason, data["lost"][0]["reason"])

    def test_tune_and_dataset_go_on_after_a_loss(self):
        flags = ["program.sl", "--jit=sim", "--inline=none", *PINNED]
        whole = self.data("tune", *flags, "--confirm=0")
        lossy = self.data("tune", *flags, "--confirm=0", *self.losing(1, 4), status=1)
        self.assertEqual((lossy["tuned"], len(lossy["lost"])), (whole["tuned"], 2))
        whole, lossy = (self.run_here("dataset", *flags, *more).stdout.splitlines()
                        for more in ([], self.losing(3)))
        self.assertEqual((lossy[0], lossy[2:]), (whole[0], whole[2:]))
        self.assertTrue(lossy[1].endswith(",,,,,,"), lossy[1])

    def test_a_launcher_that_never_works_is_given_up(self):
        result = self.run_here("compare", "program.sl", "--launcher=./missing")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertEqual(result.stderr.count("not found"), 4)

    def test_a_failing_program_is_not_a_lost_run(self):
        self.write("bad.sl", "function main() { f(); }")
        self.assert_refused(["compare", "bad.sl", "--launcher=python3 ssh.py"],
                            "bad.sl failed under --inline=default", "Undefined function", status=1)

    def test_an_interrupt_stops_a_run_that_no_signal_reaches(self):
        self.write("endless.sl", ENDLESS)
        self.write("far", "setsid sh -c 'echo $$ >pid.new; mv pid.new pid; exec sh' | cat")
        command = [TRIFLE, "compare", "endless.sl", "--launcher=sh far"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL) as process:
            wait_until((self.folder / "pid").exists)
            remote = int((self.folder / "pid").read_text())
            self.addCleanup(lambda: is_running(remote) and os.kill(remote, signal.SIGKILL))
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(TIMEOUT_SECONDS), -signal.SIGINT)
        wait_until(lambda: not is_running(remote))


if __name__ == "__main__":
    unittest.main()
