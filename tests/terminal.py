"""Runs commands in a pseudo-terminal, and measures what they show there."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
import tty
import unicodedata
from dataclasses import dataclass

from harness import TIMEOUT_SECONDS, TRIFLE

COLOUR = re.compile(r"\x1b\[[\d;]*m")
ERASED = re.compile(r"[^\n]*\r(?:\x1b\[K)?")  # A line of progress, which the next one replaces.


def display_width(text):
    return sum(0 if unicodedata.category(c) in ("Mn", "Me", "Cf")
               else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


@dataclass
class Screen:
    returncode: int
    raw: str  # Both streams, as they were written.

    @property
    def text(self):
        """What stays on the screen, without its colours."""
        return COLOUR.sub("", ERASED.sub("", self.raw) if "\r" in self.raw else self.raw)

    @property
    def rows(self):
        return self.text.split("\n")[:-1]

    def wider_than(self, columns):
        return [row for row in self.rows if display_width(row) > columns]


def read_all(reader, deadline):
    chunks = []
    while select.select([reader], [], [], max(0, deadline - time.monotonic()))[0]:
        try:
            chunks.append(os.read(reader, 1 << 16))
        except OSError:  # The last writer has gone.
            return b"".join(chunks)
    raise TimeoutError("the command is still running")


def run_command_in_terminal(command, columns=80, cwd=None, env=None):
    """Both output streams go to the terminal. It has colour and UTF-8, unless `env` differs."""
    reader, writer = pty.openpty()
    tty.setraw(writer)
    fcntl.ioctl(writer, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    usual = {"TERM": "xterm", "LC_ALL": "C.UTF-8", "NO_COLOR": "", "COLUMNS": ""}
    with subprocess.Popen(command, cwd=cwd, env={**os.environ, **usual, **(env or {})},
                          stdin=subprocess.DEVNULL, stdout=writer, stderr=writer) as process:
        os.close(writer)
        try:
            output = read_all(reader, time.monotonic() + TIMEOUT_SECONDS)
            return Screen(process.wait(TIMEOUT_SECONDS), output.decode(errors="backslashreplace"))
        finally:
            process.kill()
            os.close(reader)


def run_in_terminal(*arguments, **options):
    """Runs trifle, and returns a Screen."""
    return run_command_in_terminal([str(TRIFLE), *map(str, arguments)], **options)
