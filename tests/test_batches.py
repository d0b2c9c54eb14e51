"""Compilations that go to GCC together share its time."""

import tempfile
import unittest
from pathlib import Path

from harness import if_gcc, run_with_events

NAMES = [f"small{index}" for index in range(12)]
# All get hot at once. The program ends when it has had time to compile them.
PROGRAM = "".join(f"function {name}(n) {{ return n + 1; }}\n" for name in NAMES) + f"""
function main() {{
  end = nanoTime() + SECONDS * 1000000000;
  while (nanoTime() < end) {{ {" ".join(f"{name}(1);" for name in NAMES)} }}
}}"""


class BatchTest(unittest.TestCase):
    def test_one_compiler_is_never_busy_for_longer_than_the_batches_took(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        # Costly calls bring the virtual clock to its second in few iterations.
        for flags in [*if_gcc(["--jit=gcc"]), ["--jit=sim", "--call-cost=1000"]]:
            with self.subTest(flags[0]):
                for seconds in [1, 8, 64]:  # On a busy machine, GCC needs longer.
                    Path(folder, "p.sl").write_text(PROGRAM.replace("SECONDS", str(seconds)))
                    events = run_with_events(*flags, "--inline=none", "--compilation-stats",
                                             "--gcc-threshold=1000", "--trace-compilation-details",
                                             "p.sl", cwd=folder).events
                    done = [event for event in events if event["event"] == "opt promoted"]
                    if len(done) > 1:
                        break
                self.assertGreater(len(done), 1)
                first = next(event for event in events if event["event"] == "opt queued")
                elapsed_ms = (done[-1]["time_ns"] - first["time_ns"]) / 1e6
                claimed_ms = sum(event["backend_ms"] for event in done)
                self.assertTrue(0 < claimed_ms <= elapsed_ms, (claimed_ms, elapsed_ms))
                statistics = {event["name"]: event for event in events if "name" in event}
                self.assertAlmostEqual(statistics["Time in GCC (us)"]["sum"] / 1000,
                                       claimed_ms, delta=0.1)
                self.assertLessEqual(statistics["Compilation Utilization"]["value"], 1)


if __name__ == "__main__":
    unittest.main()
