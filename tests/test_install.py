"""Trifle works where it is installed, from a clone and from the package, with no build left."""

import gzip
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import HAS_GCC, ROOT, TIMEOUT_SECONDS, needs_gcc
from test_libraries import TREES, TREES_OUTPUT

BUILD_SECONDS = 1200
PRICES = "2400000\n12.0\n"


def call(*command, timeout=TIMEOUT_SECONDS, **options):
    result = subprocess.run([*map(str, command)], capture_output=True, text=True, timeout=timeout,
                            **options)
    if result.returncode:
        raise AssertionError(f"{command} failed:\n{result.stdout}{result.stderr}")
    return result


def clone_working_tree(folder):
    """Goes through a repository of its own, so that changes not yet committed count."""
    origin = folder / "origin.git"
    call("git", "init", "--bare", origin)
    git = ["git", f"--git-dir={origin}", f"--work-tree={ROOT}", "-c", "user.name=test",
           "-c", "user.email=test@example.invalid"]
    call(*git, "add", "--all", cwd=ROOT)
    call(*git, "commit", "--no-gpg-sign", "--no-verify", "--message=Test", cwd=ROOT)
    call("git", "clone", origin.as_uri(), folder / "clone")
    return folder / "clone"


def install(source, folder, *options):
    """Builds, and fills `folder` with a prefix, a package, and that package unpacked."""
    build = source / "build"
    call("cmake", "-S", source, "-B", build, "-DBUILD_TESTING=OFF", *options)
    call("cmake", "--build", build, "--parallel", os.cpu_count(), timeout=BUILD_SECONDS)
    call("cmake", "--install", build, "--prefix", folder / "first")
    call("cpack", "--config", build / "CPackConfig.cmake", "-B", folder / "package")
    [package] = folder.glob("package/*.deb")
    call("dpkg-deb", "--extract", package, folder / "unpacked")
    return (folder / "first").rename(folder / "moved prefix"), package


def field_of(package, name):
    return call("dpkg-deb", "--field", package, name).stdout.strip()


def dependencies_of(package):
    return {re.match("[a-z]+", entry)[0] for entry in field_of(package, "Depends").split(", ")}


class InstallTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        clone = clone_working_tree(cls.folder)
        cls.prefix, cls.package = install(clone, cls.folder, f"-DTRIFLE_GCC={HAS_GCC}")
        cls.trifle = cls.prefix / "bin/trifle"
        # The bare build has no libgccjit, and a shared bdwgc.
        shared = call("cc", "-print-file-name=libgc.so").stdout.strip()
        cls.bare_prefix, cls.bare_package = install(
            clone, cls.folder / "bare", "-DTRIFLE_GCC=OFF", f"-DBDWGC_LIBRARY={shared}")
        cls.bare = cls.bare_prefix / "bin/trifle"
        shutil.rmtree(clone)

    def run_sample(self, trifle):
        sample = self.prefix / "share/doc/trifle/examples/fib.sl"
        result = call(trifle, "--sync", "--gcc-threshold=1", "--trace-compilation", sample, cwd="/")
        self.assertEqual(result.stdout, call(trifle, "--jit=off", sample).stdout)
        return result.stderr

    @needs_gcc
    def test_it_compiles_and_runs_a_sample(self):
        (self.folder / "link").symlink_to(self.trifle)
        for trifle in (self.trifle, self.folder / "link", self.folder / "unpacked/usr/bin/trifle"):
            with self.subTest(trifle):
                trace = self.run_sample(trifle)
                self.assertRegex(trace, "opt promoted +fib")
                self.assertNotIn("opt fail", trace)

    def test_it_writes_a_page(self):
        page = self.folder / "page.html"
        call(self.trifle, "report", "-", "-o", page, input="function main() {}")
        self.assertIn((ROOT / "cli/report/web/main.js").read_text(), page.read_text())

    @needs_gcc
    def test_a_machine_without_libgccjit_is_told(self):
        prefix = shutil.copytree(self.prefix, self.folder / "without")
        worker = prefix / "libexec/trifle/trifle-worker"
        worker.write_bytes(worker.read_bytes().replace(b"libgccjit.so.0", b"libgccjit.so.X"))
        [done, line] = self.run_sample(prefix / "bin/trifle").splitlines()
        self.assertRegex(done, "opt done +fib")
        self.assertRegex(line, "opt fail.*libgccjit.so.X: cannot open shared object file")

    def test_the_package_has_its_dependencies_and_its_files(self):
        common = {"binutils", "libc", "libgmp", "libjansson", "libunistring"}
        top_tier = {"libgccjit"} if HAS_GCC else set()
        self.assertEqual(dependencies_of(self.package), common | top_tier)
        self.assertEqual(dependencies_of(self.bare_package), common | {"libgc"})
        version = field_of(self.package, "Version")
        self.assertEqual(call(self.trifle, "--version").stdout.splitlines()[0], f"trifle {version}")
        self.assertIn(f"\n## {version}\n", (ROOT / "CHANGELOG.md").read_text())
        share = self.folder / "unpacked/usr/share"
        for path in ("bash-completion/completions/trifle", "zsh/vendor-completions/_trifle",
                     "doc/trifle/changelog.gz", "doc/trifle/examples/policies/greedy.sl"):
            self.assertTrue((share / path).is_file(), path)
        [page] = (share / "man/man1").iterdir()
        self.assertEqual((page.name, gzip.decompress(page.read_bytes())),
                         ("trifle.1.gz", (self.prefix / "share/man/man1/trifle.1").read_bytes()))

    def test_the_notices_name_every_library_of_the_build(self):
        notices = (self.folder / "unpacked/usr/share/doc/trifle/copyright").read_text()
        titles = set(re.findall(r"TITLE (\w+)", (ROOT / "scripts/libraries.cmake").read_text()))
        self.assertEqual({title for title in titles if title not in notices}, {"cmocka"})

    def run_bare(self, *arguments):
        result = subprocess.run([self.bare, *arguments, ROOT / "examples/prices.sl"], text=True,
                                capture_output=True, cwd=self.folder, timeout=TIMEOUT_SECONDS)
        return result.returncode, result.stdout, result.stderr

    def test_a_bare_build_runs_quick_code_in_silence(self):
        self.assertFalse((self.bare_prefix / "libexec").exists())
        self.assertIn("without libgccjit", call(self.bare, "--version").stdout)
        for flags in [[], ["--sync"], ["--stress=gc"], ["--jit=sim", "--gcc-threshold=1"]]:
            self.assertEqual(self.run_bare(*flags), (0, PRICES, ""), flags)
        trace = self.run_bare("--sync", "--trace-compilation-details")[2]
        self.assertEqual(set(re.findall(r"opt (\w+)", trace)), {"start", "done", "invalidated"})

    def test_a_bare_build_says_what_needs_gcc(self):
        why = "this trifle was built without libgccjit\n"
        for flag, name in [("--gcc-threshold=1", "--gcc-threshold"), ("--dump=c", "--dump=c"),
                           ("--queue-order=first-come", "--queue-order"),
                           ("--compile-timeout=1", "--compile-timeout")]:
            self.assertEqual(self.run_bare(flag),
                             (0, PRICES, f"trifle: {name} has no effect: {why}"))
        self.assertIn("no effect with --jit=quick", self.run_bare("--sim-summary")[2])
        for words in [["--jit=gcc"], ["compare", "--variant=--jit=gcc"], ["calibrate", "-o", "x"]]:
            status, output, errors = self.run_bare(*words)
            self.assertEqual((status, output, errors[-len(why):]), (2, "", why), words)

    def test_a_shared_bdwgc_keeps_what_is_live_and_frees_the_rest(self):
        result = call(self.bare, "--max-heap=12M", "-", input=TREES)
        self.assertEqual(result.stdout, TREES_OUTPUT)

    def options_in_help(self, *command):
        text = call(self.trifle, *command, "--help").stdout
        return set(re.findall(r"^  (?:-\w,|   ) (--[\w-]+=?)", text, re.MULTILINE))

    def test_the_manual_page_has_every_option(self):
        page = call("groff", "-man", "-ww", "-Tascii", "-P-cbou",
                    self.prefix / "share/man/man1/trifle.1")
        self.assertEqual(page.stderr, "")
        for word in self.options_in_help("tune") | {"trifle report", "-G:+TraceTruffleInlining"}:
            self.assertIn(word, page.stdout)

    def complete_in_bash(self, *words):
        script = """source "$0"; COMP_WORDS=(trifle "$@"); COMP_CWORD=$#
                    _trifle trifle "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
                    printf '%s\\n' "${COMPREPLY[@]}" """
        return set(call("bash", "-c", script,
                        self.prefix / "share/bash-completion/completions/trifle", *words,
                        cwd=ROOT / "examples").stdout.split())

    def test_bash_completes(self):
        for command in ([], ["sweep"], ["report"]):
            self.assertEqual(self.complete_in_bash(*command, "--"), self.options_in_help(*command))
        for words, expected in [
            (["rep"], {"report", "replacement.sl"}),
            (["report", "fi"], {"fib.sl"}),
            (["--jit", "="], {"gcc", "quick", "sim", "off"}),
            (["--inline", "=", "tr"], {"truffle"}),
            (["--histogram", "=", "r"], {"reasons"}),
            (["explain", "--format", "="], {"table", "json"}),
            (["--max-depth", "="], set()),
        ]:
            with self.subTest(words):
                self.assertEqual(self.complete_in_bash(*words), expected)

    def test_zsh_completes(self):
        # Completion needs a terminal. Each line is typed into one, and then echoed.
        script = """
            zmodload zsh/zpty
            zpty shell zsh -fi
            zpty -w shell "fpath+=(${(q)1}); autoload compinit; compinit -uD"
            zpty -w shell 'trifle() { print -r "ran:$*:" }'
            for line in "${@:2}"; do
              zpty -w shell "trifle $line"$'\\t'
              zpty -r shell seen $'*\\nran:[^$]*:\\r*'
              print -r -- "${${seen##*ran:}%%:*}"
            done
            zpty -d shell"""
        lines = {"repo": "report", "report fi": "report fib.sl", "--jit=s": "--jit=sim",
                 "--trace-inl": "--trace-inlining", "sweep --ste": "sweep --steps=",
                 "compare --format=c": "compare --format=csv"}
        result = call("zsh", "-fc", script, "zsh", self.prefix / "share/zsh/site-functions", *lines,
                      cwd=ROOT / "examples", env={**os.environ, "TERM": "dumb"})
        self.assertEqual([line.rstrip("=") for line in result.stdout.splitlines()],
                         [line.rstrip("=") for line in lines.values()])


if __name__ == "__main__":
    unittest.main()
