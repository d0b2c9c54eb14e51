"""The benchmark programs: which there are, how to run them at any size, and their results."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from . import generated

BENCH = Path(__file__).resolve().parent.parent
LANGUAGES = ("sl", "js", "lua")

# These use none of the additions, except to read their words.
PLAIN = {
    "avl", "collatz", "evaluator", "fib", "pipeline", "primes",
    "scheduler", "shapes", "tak", "trees", "vectors", "wordcount",
}

USUAL_SIZE = re.compile(r"\bsize = wordOr\(0, (\d+)\);")
ROUND_LINE = re.compile(r"^round (\d+)\n", re.MULTILINE)
LONGEST_KEPT_OUTPUT = 1000


@dataclass(frozen=True)
class Cut:
    """How to make a program shorter: fewer rounds, and a fraction of the work in each."""

    rounds: int = 20
    divisor: int = 1

    def scale(self, size: int) -> int:
        return max(1, size // self.divisor)


WHOLE = Cut()
TWO_ROUNDS = Cut(rounds=2)


@dataclass(frozen=True)
class Program:
    name: str
    group: str
    folder: Path

    def path(self, suffix: str) -> Path:
        return self.folder / f"{self.name}.{suffix}"

    def is_written_in(self, language: str) -> bool:
        return self.name in generated.SOURCES or self.path(language).exists()

    def source(self, language: str, cut: Cut) -> str:
        if self.name in generated.SOURCES:
            write, size = generated.SOURCES[self.name]
            return write(generated.SYNTAX[language], cut.scale(size))
        return self.path(language).read_text()

    def words(self, cut: Cut) -> list[str]:
        """The command line's size and rounds. What is generated has its size already."""
        if cut == WHOLE or self.name in generated.SOURCES or self.name in generated.INPUTS:
            return []
        (usual_size,) = USUAL_SIZE.findall(self.path("sl").read_text())
        size = str(cut.scale(int(usual_size)))
        return [size] if self.group == "wide" else [size, str(cut.rounds)]

    def input(self, cut: Cut) -> str:
        if self.name not in generated.INPUTS:
            return ""
        write, size = generated.INPUTS[self.name]
        return write(cut.scale(size))

    def expected(self, cut: Cut) -> str:
        """The recorded result, for the two lengths that are timed."""
        lines = self.path("out").read_text().splitlines(keepends=True)
        if cut != WHOLE:
            assert cut == TWO_ROUNDS
            table = (BENCH / "two-rounds.txt").read_text().splitlines(keepends=True)
            lines[-1] = dict(entry.split(": ") for entry in table)[self.name]
        return "".join(lines)


def in_folder(folder: Path) -> list[str]:
    return sorted(path.stem for path in folder.glob("*.out"))


def small() -> list[Program]:
    names = sorted(in_folder(BENCH), key=lambda name: name not in PLAIN)
    return [Program(name, "plain" if name in PLAIN else "additions", BENCH) for name in names]


def in_group(group: str) -> list[Program]:
    return [Program(name, group, BENCH / group) for name in in_folder(BENCH / group)]


def round_times(output: str) -> list[float]:
    """In milliseconds."""
    return [int(microseconds) / 1000 for microseconds in ROUND_LINE.findall(output)]


def result(output: str) -> str:
    """What must be the same in every run: the output without its times, or a digest of it."""
    text = ROUND_LINE.sub("", output)
    if len(text) <= LONGEST_KEPT_OUTPUT:
        return text
    return f"sha256 {hashlib.sha256(text.encode()).hexdigest()}\n"
