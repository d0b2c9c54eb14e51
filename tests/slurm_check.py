#!/usr/bin/env python3
"""The long check of --launcher: studies through a Slurm cluster that is only this machine.

    sudo apt-get install --no-install-recommends slurmctld slurmd slurm-client munge
    sudo tests/slurm_check.py

The daemons have a folder, a key and ports of their own, are reached at 127.0.0.1, and are stopped
at the end. No installed configuration is read or changed.
"""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from harness import ROOT, TIMEOUT_SECONDS, TRIFLE, run

CONFIGURATION = """\
ClusterName=trifle
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
PlugStackConfig={folder}/plugstack.conf
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=localhost Default=YES State=UP
"""
SRUN = ["--launcher=srun --chdir=/", "--jobs=3"]
ORDERS = "examples/orders.sl"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def ask(*command):
    return subprocess.run(command, capture_output=True, text=True).stdout.split()


def wait_for(find):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (found := find()):
        if time.monotonic() > deadline:
            raise TimeoutError("Slurm did not get there")
        time.sleep(0.1)
    return found


def running_jobs():
    return ask("squeue", "--noheader", "--states=RUNNING", "--format=%i")


class SlurmCheck(unittest.TestCase):
    @classmethod
    def start_daemon(cls, *command):
        log = cls.enterClassContext(open(cls.folder / f"{command[0]}.log", "w"))
        daemon = cls.enterClassContext(subprocess.Popen(command, stdout=log, stderr=log))
        cls.addClassCleanup(daemon.terminate)

    @classmethod
    def setUpClass(cls):
        folder = cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        folder.chmod(0o755)
        for name in "state", "spool":
            (folder / name).mkdir()
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(folder=folder, ports=[free_port(), free_port()]))
        os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
        cls.start_daemon("munged", "--foreground", f"--key-file={folder}/munge.key",
                         f"--socket={folder}/munge.socket", f"--pid-file={folder}/munge.pid",
                         f"--seed-file={folder}/munge.seed")
        wait_for((folder / "munge.socket").exists)
        cls.start_daemon("slurmctld", "-D")
        cls.start_daemon("slurmd", "-D", "-N", "localhost")
        wait_for(lambda: ask("sinfo", "--noheader", "--format=%T") == ["idle"])

    def start(self, *arguments):
        process = self.enterContext(subprocess.Popen(
            [TRIFLE, *arguments, "--format=json"], cwd=ROOT, text=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE))
        self.addCleanup(process.kill)
        return process

    def test_simulated_studies_equal_local_ones(self):
        for command in [
            ["sweep", ORDERS, "examples/fib.sl", "--inline=examples/policies/greedy.sl",
             "--vary=budget=0,200", "--variant=--no-split", "--repeat=2", "--format=json"],
            ["tune", "examples/distances.sl", "--budget=5", "--confirm=0", "--format=json"],
            ["dataset", ORDERS],
        ]:
            local, launched = (run(*command, "--jit=sim", *more, cwd=ROOT) for more in ([], SRUN))
            self.assertEqual((launched.returncode, launched.stderr), (0, ""))
            self.assertEqual(launched.stdout, local.stdout)

    def test_a_cancelled_job_loses_one_real_run(self):
        program = self.folder / "slow.sl"
        program.write_text(
            "function main() { t = nanoTime(); while (nanoTime() < t + 2000000000) {} }")
        study = self.start("compare", program, "--inline=none", "--runs=3", *SRUN)
        job = wait_for(running_jobs)[0]
        ask("scancel", job)
        data = json.loads(study.communicate(timeout=TIMEOUT_SECONDS)[0])
        self.assertEqual((study.returncode, len(data["lost"])), (1, 1))
        self.assertCountEqual([each["runs"] for each in data["programs"][0]["results"]], [2, 3])

    def test_an_interrupt_leaves_no_job(self):
        program = self.folder / "endless.sl"
        program.write_text("function main() { while (true) {} }")
        study = self.start("compare", program, *SRUN)
        wait_for(lambda: len(running_jobs()) == 2)
        study.send_signal(signal.SIGINT)
        self.assertEqual(study.wait(TIMEOUT_SECONDS), -signal.SIGINT)
        wait_for(lambda: not ask("squeue", "--noheader"))


if __name__ == "__main__":
    unittest.main()
