"""The guide and the architecture page name things that exist, and the guide's solutions apply.

recipes_check.py builds the solutions.
"""

import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import ROOT

GUIDE = (ROOT / "docs/guide.md").read_text()
# A row of a step's table: a file, and what to read it for.
READINGS = re.findall(r"(?m)^\| `(\S+\.[ch])` \| (.*) \|$", GUIDE)
SOLUTIONS = sorted(ROOT.glob("docs/exercises/*.patch"))


def copy_with_solutions(folder):
    copy = Path(folder, "trifle")
    unwanted = [".git", *(path.name for path in ROOT.glob("build*"))]
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(*unwanted))
    for solution in SOLUTIONS:
        subprocess.run(["git", "apply", solution], cwd=copy, check=True)
    return copy


class GuideTest(unittest.TestCase):
    def test_each_file_has_what_it_is_read_for(self):
        self.assertTrue(READINGS)
        for path, purpose in READINGS:
            source = (ROOT / path).read_text()
            for name in re.findall(r"`(\w+)`", purpose):
                with self.subTest(path=path, name=name):
                    self.assertRegex(source, rf"\b{name}\b")

    def test_the_path_is_about_as_long_as_it_says(self):
        lines = sum((ROOT / path).read_text().count("\n") for path, _ in READINGS)
        self.assertIn(f"about {round(lines, -3):,} lines", GUIDE)

    def test_the_architecture_page_names_real_files(self):
        sources = [f"/{path.relative_to(ROOT)}" for layer in ["interp", "profile", "jit", "cli"]
                   for path in (ROOT / layer).rglob("*.[ch]")]
        names = re.findall(r"`(\S+\.[ch])`", (ROOT / "docs/architecture.md").read_text())
        self.assertTrue(names)
        self.assertEqual([name for name in names
                          if not any(source.endswith(f"/{name}") for source in sources)], [])

    def test_the_solutions_apply(self):
        self.assertEqual(len(SOLUTIONS), len(re.findall(r"(?m)^\| \d \| ", GUIDE)))
        with tempfile.TemporaryDirectory() as folder:
            self.assertTrue((copy_with_solutions(folder) / "profile/policies/leaves.c").exists())


if __name__ == "__main__":
    unittest.main()
