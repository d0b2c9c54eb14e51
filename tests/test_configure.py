"""What CMake finds and says, on machines that lack a library or have an old one."""

import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TIMEOUT_SECONDS, needs_gcc

# Each library's header, and its name in messages and the manual.
TITLES = {
    "spawn.h": "glibc",
    "gc/gc.h": "bdwgc",
    "gmp.h": "GMP",
    "jansson.h": "Jansson",
    "unistring/version.h": "libunistring",
    "uthash.h": "uthash",
    "libgccjit.h": "libgccjit",
}


def in_manual(title):
    """The minimum version, and patterns for the Debian and Fedora packages."""
    row = re.search(rf"(?m)^\| {title}[^|]*\| (\S+) \| `(.*?)`[^|]*\| `(.*?)`",
                    (ROOT / "docs/install.md").read_text())
    return row[1], row[2].replace("-N-", r"-\d+-"), row[3]


class ConfigureTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.build = self.folder / "build"

    def cmake(self, *arguments):
        return subprocess.run(["cmake", *arguments], capture_output=True, text=True,
                              timeout=TIMEOUT_SECONDS)

    def configure(self, *options):
        return self.cmake("-S", ROOT, "-B", self.build, *options)

    def cached(self, name):
        return re.search(rf"(?m)^{name}:\w+=(.*)", (self.build / "CMakeCache.txt").read_text())[1]

    def has_worker(self):
        return "trifle-worker" in self.cmake("--build", self.build, "--target", "help").stdout

    def empty_headers(self, *headers):
        """The option for a prefix with headers that lack what Trifle needs, as old ones do."""
        for header in headers:
            (self.folder / "include" / header).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / "include" / header).touch()
        return f"-DCMAKE_PREFIX_PATH={self.folder}"

    def only_within(self, kind):
        """The options that hide the machine's own headers or libraries."""
        return [f"-DCMAKE_FIND_ROOT_PATH={self.folder}", f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY"]

    def assert_advises(self, text, title, problem):
        version, debian, fedora = in_manual(title)
        self.assertRegex(text, rf"{title} {version} or later {problem}.*\n"
                               rf" +Install {debian} .*on Debian, or {fedora} on Fedora")

    def test_it_names_every_missing_library_at_once(self):
        result = self.configure("-DTRIFLE_GCC=ON", *self.only_within("INCLUDE"))
        self.assertEqual(result.returncode, 1)
        for title in TITLES.values():
            self.assert_advises(result.stderr, title, "was not found")

    def test_it_names_old_libraries_and_then_finds_newer_ones(self):
        old = TITLES.keys() - {"libgccjit.h"}
        result = self.configure(self.empty_headers(*old))
        self.assertEqual(result.returncode, 1)
        for header in old:
            self.assert_advises(result.stderr, TITLES[header], f"is needed, .*/{header} is older")
        self.assertEqual(self.configure("-DCMAKE_PREFIX_PATH=").returncode, 0)

    @needs_gcc
    def test_libgccjit_is_optional(self):
        result = self.configure(self.empty_headers("libgccjit.h"))
        self.assertEqual((result.returncode, self.has_worker()), (0, False))
        self.assertIn("no top tier", result.stderr)
        self.assert_advises(result.stderr, "libgccjit", "is needed")
        self.assertEqual(self.configure("-DTRIFLE_GCC=ON").returncode, 1)
        for choice, has_worker in [("AUTO", True), ("OFF", False)]:
            result = self.configure("-DCMAKE_PREFIX_PATH=", f"-DTRIFLE_GCC={choice}")
            self.assertEqual((result.stderr, self.has_worker()), ("", has_worker))

    def test_it_takes_a_shared_bdwgc_where_there_is_no_static_one(self):
        self.configure()
        shared = Path(self.cached("BDWGC_LIBRARY")).with_name("libgc.so")
        (self.folder / "lib").mkdir()
        (self.folder / "lib/libgc.so").symlink_to(shared)
        result = self.configure("-UBDWGC_LIBRARY", "-DCMAKE_PREFIX_PATH=/",
                                *self.only_within("LIBRARY"))
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(self.cached("BDWGC_LIBRARY"), f"{self.folder}/lib/libgc.so")

    def test_only_the_unit_tests_need_cmocka(self):
        self.assertEqual(self.configure(self.empty_headers("cmocka.h")).returncode, 0)
        result = self.cmake("--build", self.build, "--target", "unit-tests")
        self.assertNotEqual(result.returncode, 0)
        self.assert_advises(result.stdout, "cmocka", "is needed")


if __name__ == "__main__":
    unittest.main()
