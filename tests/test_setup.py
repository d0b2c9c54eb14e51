"""What ./run and ./test install, on a made-up Debian whose tools only note their orders."""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TIMEOUT_SECONDS

LINTERS = {"clang-format", "clang-tidy", "flake8", "mypy", "shellcheck", "eslint", "lintian"}


class SetupTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for name in ["run", "test"]:
            shutil.copy(ROOT / name, self.root)
        for name in ["scripts", ".ci"]:
            shutil.copytree(ROOT / name, self.root / name)
        (self.root / "bin").mkdir()
        (self.root / "build").mkdir()
        for tool in "bash cp dirname env find grep nproc realpath rm sed sort xargs".split():
            (self.root / "bin" / tool).symlink_to(shutil.which(tool))
        for name in ["bin/cmake", "bin/ctest", "bin/dpkg-query", "build/trifle"]:
            self.script(name, ":")
        self.script("bin/sudo", 'exec "$@"')
        self.script("bin/apt-get", 'echo "$@" >> asked; case " $* " in *" gcc "*) cp gcc bin; esac')
        self.script("gcc", "echo 14")

    def script(self, name, text):
        (self.root / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.root / name).chmod(0o755)

    def run_script(self, *command, **env):
        """The result, with the words that apt-get was given in `asked`."""
        result = subprocess.run(command, cwd=self.root, env={"PATH": str(self.root / "bin"), **env},
                                capture_output=True, text=True, timeout=TIMEOUT_SECONDS)
        result.asked = (self.root / "asked").read_text().split()
        return result

    def installed_libgccjit(self, **env):
        result = self.run_script("./run", **env)
        self.assertEqual(result.returncode, 0, result.stderr)
        return [word for word in result.asked if "gccjit" in word]

    def test_the_compiler_that_it_installs_chooses(self):
        self.assertEqual(self.installed_libgccjit(), ["libgccjit-14-dev"])

    def test_the_users_compiler_chooses(self):
        self.script("bin/other-gcc", "echo 13.2.0")
        self.assertEqual(self.installed_libgccjit(CC="env other-gcc"), ["libgccjit-13-dev"])

    def test_a_build_without_the_top_tier_installs_no_libgccjit(self):
        (self.root / "build/CMakeCache.txt").write_text("TRIFLE_GCC:STRING=OFF\n")
        self.assertEqual(self.installed_libgccjit(), [])

    def test_a_debian_without_libgccjit_is_told_how_to_go_on(self):
        shutil.copy(self.root / "gcc", self.root / "bin")
        self.script("bin/apt-get", 'echo "$@" >> asked; case "$*" in *gccjit*) exit 100; esac')
        result = self.run_script("./run")
        self.assertEqual(result.returncode, 1)
        self.assertIn("-DTRIFLE_GCC=OFF", result.stderr)

    def test_the_tests_alone_need_no_linter(self):
        result = self.run_script("./test")
        self.assertEqual((result.returncode, result.stdout),
                         (0, "== tests\nAll stages passed: tests\n"))
        self.assertIn("libcmocka-dev", result.asked)
        self.assertEqual(LINTERS & set(result.asked), set())

    def test_a_linter_installs_only_itself(self):
        asked = self.run_script("./test", "shell").asked
        self.assertEqual([word for word in asked if not word.startswith("-")],
                         ["update", "install", "shellcheck"])

    def test_ci_runs_every_stage_even_after_a_failure(self):
        self.script("bin/ctest", "exit 1")
        result = self.run_script(".ci/run")
        self.assertEqual(result.returncode, 1)
        self.assertCountEqual(re.findall("== (.*)", result.stdout),
                              re.findall(r"(?m)^stage_(\w+)\(", (ROOT / "test").read_text()))
        self.assertLessEqual(LINTERS, set(result.asked))


if __name__ == "__main__":
    unittest.main()
