"""What trifle inherits from its parent: search paths, and signals that are ignored."""

import re
import shutil
import subprocess
import unittest

import test_faults
from harness import TRIFLE, needs_gcc
from test_faults import WORKER, hot_functions


def library_of(executable, name):
    libraries = subprocess.check_output(["ldd", executable], text=True)
    return re.search(rf"{name}\S* => (\S+)", libraries)[1]


@needs_gcc
class SearchPaths(test_faults.Sandbox):
    def test_libgccjit_in_a_folder_of_the_users(self):
        self.command = [shutil.copy(TRIFLE, self.tools)]
        worker = self.tools / WORKER.name
        worker.write_bytes(WORKER.read_bytes().replace(b"libgccjit.so.0", b"libgccjit.so.X"))
        worker.chmod(0o755)
        (self.root / "lib").mkdir()
        (self.root / "lib/libgccjit.so.X").symlink_to(library_of(WORKER, "libgccjit"))
        for folder in [str(self.root / "lib"), "/nowhere:lib"]:
            with self.subTest(folder):
                self.env["LD_LIBRARY_PATH"] = folder
                self.assertEqual(self.run_hot(), ([], ["hot0", "hot1"]))

    def test_the_tools_get_search_paths_and_nothing_else(self):
        self.assembler_that_first(f'echo "$LIBRARY_PATH,$PRIVATE" > {self.root}/seen')
        self.env.update(LIBRARY_PATH="bin", PRIVATE="mine")
        self.run_hot()
        library_path, private = (self.root / "seen").read_text().strip().split(",")
        self.assertIn(str(self.tools), [entry.rstrip("/") for entry in library_path.split(":")])
        self.assertEqual(private, "")


class IgnoredChildren(test_faults.Sandbox):
    def setUp(self):
        super().setUp()
        self.command = ["env", "--ignore-signal=CHLD", TRIFLE]

    @needs_gcc
    def test_the_compiler_works(self):
        self.assertEqual(self.run_hot(), ([], ["hot0", "hot1"]))

    @needs_gcc
    def test_a_dead_worker_is_replaced(self):
        self.assembler_that_first("kill -KILL $PPID; exec sleep 1000")
        self.assertEqual(self.run_hot(), ([("hot0", "the worker died: Killed")], ["hot1"]))

    def test_studies_end(self):
        for command in [["compare"], ["sweep", "--vary=compile-threshold=10,20"],
                        ["tune", "--confirm=0"]]:
            with self.subTest(command):
                status, output, errors = self.finish(
                    self.start(hot_functions(1), *command, "--jit=sim"))
                self.assertEqual((status, errors), (0, ""))
                self.assertIn("time ms", output)


if __name__ == "__main__":
    unittest.main()
