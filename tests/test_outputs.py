"""Output files: nothing is replaced until there is something to put in its place."""

import json
import os
import resource
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import TIMEOUT_SECONDS, TRIFLE, if_gcc

HOT = """function one(n) { return n + 1; }
function work(n) { return one(n); }
function main() { for (i = 0; i < 3000; i = i + 1) { work(i); } println("done"); }
"""
COLD = HOT.replace("3000", "3")
EARLIER = "earlier\n" * 5000
# Each way to write a file, with {} for its name, and a text that the file then holds.
WRITERS = {
    "--jit=sim hot.sl --profile-calls --log={}": "Total Calls",
    "--jit=sim hot.sl --log-format=json --log={}": '"opt done"',
    "--jit=sim hot.sl --log-format=timeline --log={}": "traceEvents",
    "--jit=sim hot.sl --dump=dot --log={}": "digraph",
    "--jit=sim hot.sl --save-decisions={}": "inline one",
    "explain --jit=sim hot.sl --save-decisions={}": "inline one",
    "tune --jit=sim --confirm=0 hot.sl --save-decisions={}": " one 2:",
    "report --jit=sim hot.sl -o {}": "</html>",
    "compare --jit=sim --inline=none hot.sl -o {}": "</html>",
    "sweep --jit=sim --vary=budget=1,2 hot.sl -o {}": "</html>",
    "dataset --jit=sim hot.sl -o {}": "hot.sl,one,",
    **dict(if_gcc(("calibrate hot.sl -o {}", "trifle costs 2"))),
}


class Folder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "file"
        self.write("hot.sl", HOT)
        self.write("cold.sl", COLD)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())

    def trifle(self, line, status=0, before=(), **options):
        """`line` is for a shell, so it may redirect."""
        result = subprocess.run(
            [*before, "sh", "-c", f"exec {shlex.quote(str(TRIFLE))} {line}"], cwd=self.folder,
            stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=TIMEOUT_SECONDS,
            **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def assert_kept(self, line, message, status=0, name="file", **options):
        with self.subTest(line):
            self.write(name, EARLIER)
            names = self.names()
            result = self.trifle(line, status, **options)
            self.assertTrue((self.folder / name).read_text() == EARLIER, "the file was changed")
            self.assertIn(message, result.stderr)
            self.assertEqual(self.names(), names)


class NothingToWrite(Folder):
    def test_no_listener(self):
        self.assert_kept("hot.sl --log=file", "no effect")

    def test_a_listener_with_nothing_to_say(self):
        self.assert_kept("cold.sl --trace-deopt --log=file", "the earlier 'file' was kept")
        self.trifle("cold.sl --trace-deopt --log=new")
        self.assertEqual((self.folder / "new").read_text(), "")

    def test_a_program_that_cannot_start(self):
        for source in ["function main( {", "function other() {}"]:
            self.write("bad.sl", source)
            for flag in ["--trace-deopt", "--profile-calls", "--log-format=json",
                         "--log-format=timeline"]:
                self.assert_kept(f"bad.sl {flag} --log=file", "was kept", status=1)

    def test_no_decision(self):
        self.assert_kept("hot.sl --jit=off --save-decisions=file", "no effect")
        for command in ["", "explain", "report -o /dev/null", "tune", "tune --jit=sim"]:
            self.assert_kept(f"{command} cold.sl --save-decisions=file", "was kept")


class Refusals(Folder):
    def test_a_program_that_is_not_an_input(self):
        (self.folder / "link").symlink_to("a.sl")
        for writer in WRITERS:
            for name in ["a.sl", "link"]:
                self.assert_kept(writer.format(name), "overwrite the program", 2, name="a.sl")

    def test_standard_input(self):
        for writer in WRITERS:
            for name in ["file", "/dev/stdin"]:
                self.assert_kept(writer.format(name) + " < file", "standard input", status=2)

    def test_other_inputs_under_any_name(self):
        self.file.touch()
        os.link(self.file, self.folder / "hard")
        (self.folder / "a:b.sl").symlink_to("file")
        for flag in ["--decisions=file", "--costs=file", "--inline=a:b.sl", "--inline=a:b.sl:n=1"]:
            self.assert_kept(f"report --jit=sim hot.sl {flag} -o hard", "would overwrite", status=2)

    def test_two_outputs_in_one_new_file(self):
        (self.folder / "link").symlink_to("new")
        (self.folder / "here").symlink_to(".")
        for name in ["./new", "link", "here/new", self.folder / "new"]:
            for line in [f"hot.sl --profile-calls --log=new --save-decisions={name}",
                         f"report hot.sl -o new --save-decisions={name}"]:
                self.assert_kept(line, "both name", status=2)

    def test_a_loop_of_links(self):
        (self.folder / "loop").symlink_to("loop")
        self.assert_kept("hot.sl --save-decisions=loop", "Too many levels", status=2)


class Replacing(Folder):
    def test_a_link_and_the_mode_stay(self):
        (self.folder / "link").symlink_to("file")
        for writer, text in WRITERS.items():
            with self.subTest(writer):
                self.file.write_text(EARLIER)
                self.file.chmod(0o640)
                self.trifle(writer.format("link"))
                self.assertIn(text, self.file.read_text())
                self.assertNotIn("earlier\nearlier", self.file.read_text())
                self.assertEqual(self.file.stat().st_mode & 0o777, 0o640)
                self.assertEqual(self.names(), ["cold.sl", "file", "hot.sl", "link"])

    def test_a_link_to_a_file_that_is_yet_to_be_made(self):
        (self.folder / "link").symlink_to("file")
        self.trifle("hot.sl --save-decisions=link", umask=0o027)
        self.assertIn("inline one", self.file.read_text())
        self.assertEqual(self.file.stat().st_mode & 0o777, 0o640)

    def test_a_program_survives_its_hard_link(self):
        os.link(self.folder / "cold.sl", self.file)
        self.trifle("hot.sl --profile-calls --log=file")
        self.assertEqual((self.folder / "cold.sl").read_text(), COLD)
        self.assertIn("Total Calls", self.file.read_text())

    def test_an_empty_file_that_its_reader_has_open(self):
        with self.file.open("w+") as reader:
            self.trifle("hot.sl --profile-calls --log=file")
            self.assertIn("Total Calls", reader.read())

    def test_the_longest_name(self):
        self.trifle(f"hot.sl --save-decisions={'d' * 255}")
        self.assertIn("inline one", (self.folder / ("d" * 255)).read_text())

    def test_inside_the_folder_for_code(self):
        self.trifle("cold.sl --keep-code=kept --profile-calls --log=kept/log")
        self.assertIn("Total Calls", (self.folder / "kept/log").read_text())


class Streams(Folder):
    def test_an_open_file_is_added_to(self):
        for writer, text in WRITERS.items():
            for name in ["/dev/stdout >> file", "file 2>> file", "/dev/fd/3 3>> file"]:
                with self.subTest(writer=writer, name=name):
                    self.file.write_text("earlier\n")
                    self.trifle(writer.format(name))
                    self.assertTrue(self.file.read_text().startswith("earlier\n"))
                    self.assertIn(text, self.file.read_text())

    def test_the_programs_output_stays(self):
        self.trifle("hot.sl --save-decisions=file > file")
        self.assertRegex(self.file.read_text(), r"\Adone\ntrifle decisions 1\n")

    def test_a_named_pipe(self):
        os.mkfifo(self.file)
        for writer, text in WRITERS.items():
            with self.subTest(writer), tempfile.TemporaryFile("w+") as copy:
                with subprocess.Popen(["cat", self.file], stdout=copy) as reader:
                    try:
                        self.trifle(writer.format("file"))
                        reader.wait(TIMEOUT_SECONDS)
                    finally:
                        reader.kill()
                copy.seek(0)
                self.assertIn(text, copy.read())


class NoRoom(Folder):
    def in_namespace(self, setup, then="true"):
        private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
        if not shutil.which("unshare") or subprocess.run([*private, setup]).returncode:
            self.skipTest("this user cannot mount a file system")
        return [*private, f'{setup} && "$@"; status=$?; {then}; exit $status', "sh"]

    def test_a_limit_on_the_size_of_files(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))

        for line in ["--save-decisions=file", "--profile-calls --log=file",
                     "--log-format=json --log=file", "report -o file"]:
            self.assert_kept(f"--jit=sim {line} hot.sl", "File too large", 1, preexec_fn=limit)

    def test_a_full_disk(self):
        disk = self.folder / "disk"
        disk.mkdir()
        before = self.in_namespace(
            f"mount -t tmpfs -o size=4k none {disk} && echo earlier > {disk}/file",
            then=f"ls -A {disk}; cat {disk}/file")
        for writer in WRITERS:
            with self.subTest(writer):
                result = self.trifle(writer.format("disk/file") + " > /dev/null", 1, before)
                self.assertEqual(result.stdout, "file\nearlier\n")
                self.assertEqual(result.stderr.count("No space left"), 1, result.stderr)

    def test_a_file_that_is_mounted_by_itself(self):
        self.write("mounted", "")
        self.file.write_text(EARLIER)
        before = self.in_namespace(f"mount --bind {self.file} {self.folder}/mounted")
        self.trifle("--jit=sim hot.sl --save-decisions=mounted", before=before)
        self.assertRegex(self.file.read_text(), r"(?s)\Atrifle decisions 1\n(?!.*earlier)")
        self.assertEqual(self.names(), ["cold.sl", "file", "hot.sl", "mounted"])


class Updating(Folder):
    ENTRIES = [
        "# Mine.",
        "function work",
        "  refuse one 2:27 # It is slower inlined.",
        "    inline gone 9:9",
        "function other",
        "  # Not in this version.",
        "  inline one 7:7 # Hot elsewhere.",
        "function bare",
        "# The end.",
    ]
    TEXT = "\n".join(["trifle decisions 1", *ENTRIES])
    COMPILE_WORK = "--jit=sim --osr-threshold=2000 hot.sl --decisions=file"

    def saved(self, name="file"):
        """Its lines, with each comment one space after its entry."""
        lines = (self.folder / name).read_text().splitlines()[2:]
        return [line[:len(line) - len(line.lstrip())] + " ".join(line.split())
                for line in lines if line]

    def test_a_run_that_compiles_nothing(self):
        self.file.write_text(self.TEXT)
        self.trifle("cold.sl --decisions=file --save-decisions=file")
        self.assertEqual(self.file.read_text(), self.TEXT)

    def test_entries_and_comments_stay(self):
        for command in ["", "explain", "tune --confirm=0 --never-inline=one"]:
            with self.subTest(command):
                self.file.write_text(self.TEXT)
                line = f"{command} {self.COMPILE_WORK} --save-decisions=./file"
                self.trifle(line)
                saved = self.saved()
                self.assertEqual([line for line in saved if line in self.ENTRIES], self.ENTRIES)
                self.assertIn("loop main 3:31", saved)
                self.trifle(line)
                self.assertEqual(self.saved(), saved)

    def test_a_changed_decision_is_saved(self):
        self.file.write_text(self.TEXT)
        self.trifle(f"{self.COMPILE_WORK} --force-inline=one --save-decisions=file")
        self.assertRegex(self.saved()[2], "^  inline one 2:27 # .*forced")
        self.assertIn("function other", self.saved())

    def test_another_file_gets_the_runs_own(self):
        self.file.write_text(self.TEXT)
        self.trifle(f"{self.COMPILE_WORK} --save-decisions=new")
        self.assertIn("function work", self.saved("new"))
        self.assertNotIn("function other", self.saved("new"))


class Tuning(Folder):
    def test_csv_has_a_header_without_rows(self):
        self.assertEqual(self.trifle("tune --jit=sim --format=csv cold.sl").stdout,
                         "line,column,call,calls,policy,tuned,gain\n")

    def test_a_file_that_was_not_written_is_not_reported_as_saved(self):
        result = self.trifle("tune --jit=sim --confirm=0 --format=json hot.sl "
                             "--save-decisions=/dev/full", status=1)
        self.assertNotIn("saved", json.loads(result.stdout))
        self.assertIn("No space left", result.stderr)


class HiddenCharacters(Folder):
    FILES = {"--decisions": "trifle decisions 1\nfunction{}work # \u200b\u00a0\n",
             "--costs": "trifle costs 1\ndeopt   {}7 # \u200b\u00a0\n"}

    def test_each_is_named_with_its_place(self):
        for flag, text in self.FILES.items():
            for hidden, name in [(" ", None), ("\u00a0", "U+00A0 (NO-BREAK SPACE)"),
                                 ("\u200b", "U+200B (ZERO WIDTH SPACE)"), ("\ufeff", "U+FEFF"),
                                 ("\u2028", "U+2028"), ("\u00ad", "U+00AD"), ("\ufe0f", "U+FE0F"),
                                 ("\x1a", "U+001A"), ("\f", "U+000C"), ("\udca0", "0xA0")]:
                with self.subTest(flag=flag, hidden=hidden):
                    self.file.write_bytes(text.format(hidden).encode(errors="surrogateescape"))
                    result = self.trifle(f"--jit=sim {flag}=file cold.sl", 2 if name else 0)
                    if name:
                        self.assertIn("file:2:9: ", result.stderr)
                        self.assertIn(name, result.stderr)


if __name__ == "__main__":
    unittest.main()
