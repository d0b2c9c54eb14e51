"""Trifle works where it is installed, from a clone and from the package, with no build left."""

import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT, TIMEOUT_SECONDS

BUILD_SECONDS = 1200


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


class InstallTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        clone = clone_working_tree(cls.folder)
        build = clone / "build"
        call("cmake", "-S", clone, "-B", build, "-G", "Ninja", "-DBUILD_TESTING=OFF")
        call("cmake", "--build", build, "--parallel", os.cpu_count(), timeout=BUILD_SECONDS)
        call("cmake", "--install", build, "--prefix", cls.folder / "first")
        call("cpack", "--config", build / "CPackConfig.cmake", "-B", cls.folder / "package")
        shutil.rmtree(clone)
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved prefix")
        [cls.package] = cls.folder.glob("package/*.deb")
        call("dpkg-deb", "--extract", cls.package, cls.folder / "unpacked")
        cls.trifle = cls.prefix / "bin/trifle"

    def run_sample(self, trifle):
        sample = self.prefix / "share/doc/trifle/examples/fib.sl"
        result = call(trifle, "--sync", "--gcc-threshold=1", "--trace-compilation", sample, cwd="/")
        self.assertEqual(result.stdout, call(trifle, "--jit=off", sample).stdout)
        return result.stderr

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

    def test_a_machine_without_libgccjit_is_told(self):
        prefix = shutil.copytree(self.prefix, self.folder / "without")
        worker = prefix / "libexec/trifle/trifle-worker"
        worker.write_bytes(worker.read_bytes().replace(b"libgccjit.so.0", b"libgccjit.so.X"))
        [done, line] = self.run_sample(prefix / "bin/trifle").splitlines()
        self.assertRegex(done, "opt done +fib")
        self.assertRegex(line, "opt fail.*libgccjit.so.X: cannot open shared object file")

    def test_the_package_has_its_dependencies_and_its_files(self):
        def field(name):
            return call("dpkg-deb", "--field", self.package, name).stdout.strip()

        names = [re.match("[a-z]+", entry)[0] for entry in field("Depends").split(", ")]
        self.assertCountEqual(
            names, ["binutils", "libc", "libgccjit", "libgmp", "libjansson", "libunistring"])
        self.assertEqual(call(self.trifle, "--version").stdout, f"trifle {field('Version')}\n")
        self.assertIn(f"\n## {field('Version')}\n", (ROOT / "CHANGELOG.md").read_text())
        for path in ("man/man1/trifle.1", "bash-completion/completions/trifle",
                     "zsh/vendor-completions/_trifle", "doc/trifle/copyright",
                     "doc/trifle/examples/policies/greedy.sl"):
            self.assertTrue((self.folder / "unpacked/usr/share" / path).is_file(), path)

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
