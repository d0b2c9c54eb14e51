"""What ./run installs, on a made-up Debian whose tools only write down what they are asked."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TIMEOUT_SECONDS


class SetupTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copy(ROOT / "run", self.root)
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        (self.root / "bin").mkdir()
        (self.root / "build").mkdir()
        for tool in ["bash", "cp", "dirname", "env", "grep", "nproc", "realpath"]:
            (self.root / "bin" / tool).symlink_to(shutil.which(tool))
        for name in ["bin/cmake", "bin/dpkg-query", "build/trifle"]:
            self.script(name, ":")
        self.script("bin/sudo", 'exec "$@"')
        self.script("bin/apt-get", 'echo "$@" >> asked; case " $* " in *" gcc "*) cp gcc bin; esac')
        self.script("gcc", "echo 14")

    def script(self, name, text):
        (self.root / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.root / name).chmod(0o755)

    def installed_libgccjit(self, **env):
        subprocess.run(["./run"], cwd=self.root, env={"PATH": str(self.root / "bin"), **env},
                       check=True, capture_output=True, timeout=TIMEOUT_SECONDS)
        return [word for word in (self.root / "asked").read_text().split() if "gccjit" in word]

    def test_the_compiler_that_it_installs_chooses(self):
        self.assertEqual(self.installed_libgccjit(), ["libgccjit-14-dev"])

    def test_the_users_compiler_chooses(self):
        self.script("bin/other-gcc", "echo 13.2.0")
        self.assertEqual(self.installed_libgccjit(CC="env other-gcc"), ["libgccjit-13-dev"])


if __name__ == "__main__":
    unittest.main()
