"""Runs the ```console blocks of a Markdown page, and compares or updates their output.

A block holds `$ command` lines, each followed by what it prints on both streams. A line of `...`
stands for any number of lines. Times, graph sizes and code sizes may differ. Commands run in bash,
with `trifle` on the path, in a scratch folder that mirrors the repository's root and lasts for
the page. Those of the manual write to a terminal of 80 columns, as a reader's would, and those of
tests/golden/ to a pipe.

    python3 tests/transcripts.py [PAGE...]

rewrites the output that no longer matches, in the given pages or in all of them.
"""

import difflib
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness import HAS_GCC, ROOT, TIMEOUT_SECONDS, TRIFLE
from terminal import run_command_in_terminal

MANUAL = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
GOLDEN = sorted(ROOT.glob("tests/golden/*.md"))
ELISION = "..."

# Each keeps its first group and hides the rest.
VARYING = [
    re.compile(pattern)
    for pattern in [
        r"(\|(?:Time|GraalNodes|CodeSize) )[^|]*",
        r'("(?:\w+_ms|\w+_ns|ts|dur|built_size|graph_size|code_size)": ?)[-+.e\d]+',
        r"^( +(?:.*\(us\)|Graph nodes.*|Guards|Code size.*|Compilation Utilization) +: ).*",
        r"() *\b\d+(?:\.\d+)? ?(?:ns|us|ms|s)\b",
    ]
]
# The compact layout shows as much of this as there is room for.
COST_OF_CODE = re.compile(r", [\d.]+ ms(?:, [\d,]+ bytes)?$")


def mask(text):
    lines = [COST_OF_CODE.sub("", line.rstrip()) for line in text.split("\n")]
    for pattern in VARYING:
        lines = [pattern.sub(r"\1#", line) for line in lines]
    return "\n".join(lines)


@dataclass
class Example:
    command: str
    start: int  # The index in the page of the first line of output.
    expected: list
    actual: list = None

    def chunks(self):
        """The runs of expected lines between elisions."""
        chunks = [[]]
        for line in self.expected:
            if line.strip() == ELISION:
                chunks.append([])
            else:
                chunks[-1].append(line)
        return chunks

    def matches(self):
        texts = ["".join(mask(line) + "\n" for line in chunk) for chunk in self.chunks()]
        actual = "".join(mask(line) + "\n" for line in self.actual)
        return re.fullmatch(r"(?:.*\n)*?".join(map(re.escape, texts)), actual) is not None

    def updated(self):
        """The actual output, with each run of lines taken from where it is most like the old."""
        if len(self.chunks()) == 1:
            return self.actual
        first, *middle, last = self.chunks()
        lines, position = self.actual[: len(first)], len(first)
        for chunk in middle:
            position = most_alike(chunk, self.actual, position) + len(chunk)
            lines += [ELISION, *self.actual[position - len(chunk):position]]
        return lines + [ELISION, *self.actual[max(position, len(self.actual) - len(last)):]]

    def difference(self):
        lines = difflib.unified_diff(self.expected, self.updated(), "page", "actual", lineterm="")
        return "\n".join([f"$ {self.command}", *lines])


def most_alike(chunk, lines, start):
    def likeness(index):
        pairs = zip(chunk, lines[index:index + len(chunk)])
        return sum(difflib.SequenceMatcher(None, a.split(), b.split()).ratio() for a, b in pairs)

    return max(range(start, len(lines)), key=likeness, default=start)


def find_examples(lines):
    examples, in_block = [], False
    for index, line in enumerate(lines):
        if line.startswith("```"):
            in_block = line == "```console"
            if in_block and not lines[index + 1].startswith("$ "):
                raise ValueError(f"line {index + 2}: a console block starts with `$ command`")
        elif not in_block:
            continue
        elif line.startswith("$ "):
            examples.append(Example(line[2:], index + 1, []))
        elif examples[-1].command.endswith("\\"):
            examples[-1].command += "\n" + line
            examples[-1].start += 1
        else:
            examples[-1].expected.append(line)
    return examples


def output_in_pipe(command, cwd, env):
    return subprocess.run(command, cwd=cwd, env={**os.environ, **env}, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          timeout=TIMEOUT_SECONDS).stdout.decode(errors="backslashreplace")


def output_on_terminal(command, cwd, env):
    return run_command_in_terminal(command, cwd=cwd, env=env).text


def shows_gcc(example):
    return "--jit=sim" not in example.command and re.search("--sync|--gcc-", example.command)


def run_page(page):
    """The page's examples that this build can run, each with its actual output."""
    examples = find_examples(page.read_text().split("\n"))
    examples = [example for example in examples if HAS_GCC or not shows_gcc(example)]
    env = {"PATH": f"{TRIFLE.parent}{os.pathsep}{os.environ['PATH']}", "LC_ALL": "C.UTF-8",
           "COLUMNS": ""}
    run = output_in_pipe if page.resolve() in GOLDEN else output_on_terminal
    with tempfile.TemporaryDirectory() as folder:
        for entry in ROOT.iterdir():
            Path(folder, entry.name).symlink_to(entry)
        for example in examples:
            output = run(["bash", "-c", example.command], cwd=folder, env=env)
            example.actual = output.splitlines()
    return examples


def check_pages(test, pages):
    """Makes each example of the pages a subtest."""
    for page in pages:
        for example in run_page(page):
            with test.subTest(f"{page.relative_to(ROOT)}:{example.start}"):
                if not example.matches():
                    test.fail(f"{example.difference()}\nTo accept: python3 tests/transcripts.py")


def update_page(page):
    lines = page.read_text().split("\n")
    stale = [example for example in run_page(page) if not example.matches()]
    for example in reversed(stale):
        # The manual shows real figures; a test has no use for them.
        output = [mask(line) if page.resolve() in GOLDEN else line for line in example.updated()]
        lines[example.start:example.start + len(example.expected)] = output
    if stale:
        page.write_text("\n".join(lines))
        print(f"{page}: updated {len(stale)}")


if __name__ == "__main__":
    if not TRIFLE.exists():
        sys.exit(f"{TRIFLE} is not built")
    for name in sys.argv[1:] or MANUAL + GOLDEN:
        update_page(Path(name))
