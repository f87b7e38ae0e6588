"""Programs that others wrote for CLBlast, with and without the preload.

usage: clients_test.py LAYER [TEST...]
A client that is not installed makes the run a skip, unless something else fails.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

LAYER = str(Path(sys.argv.pop(1)).resolve())
HERE = Path(__file__).resolve().parent
SKIPPED = 77


def run(*command, preload=True, log="1"):
    environment = os.environ | {"TILEWRIGHT_CLBLAST_LOG": log}
    if preload:
        environment["LD_PRELOAD"] = LAYER
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}")
    return done


def served(done):
    """The calls of each routine, from the log's last line."""
    parts = re.findall(r"(?m)^tilewright: the CLBlast layer served .* \((.*)\); ", done.stderr)[-1]
    return {name: int(count) for name, count in re.findall(r"(\w+) (\d+)", parts)}


class Log(unittest.TestCase):
    def test_it_says_that_the_layer_has_loaded_and_served_nothing(self):
        loaded, summary = run(sys.executable, "-c", "").stderr.splitlines()
        self.assertRegex(loaded, r"^tilewright: the CLBlast layer [\d.]+ is loaded in python3$")
        self.assertEqual(
            summary, "tilewright: the CLBlast layer served 0 calls in python3; 0 failed"
        )

    def test_it_gives_the_cause_of_a_failure_only_when_asked(self):
        bad_call = "import ctypes; ctypes.CDLL(None).CLBlastSgemv(*[None] * 17)"
        log = run(sys.executable, "-c", bad_call).stderr
        self.assertIn("tilewright: Gemv returns -36: the queue is not valid\n", log)
        self.assertIn("served 0 calls in python3; 1 failed\n", log)
        self.assertEqual(run(sys.executable, "-c", bad_call, log="0").stderr, "")


@unittest.skipUnless((HERE.parents[1] / "build-pyclblast").is_dir(), "pyclblast is not installed")
class Pyclblast(unittest.TestCase):
    COMMAND = sys.executable, "-B", HERE / "with_pyclblast.py"

    def test_preloaded(self):
        self.assertEqual(
            served(run(*self.COMMAND)),
            {"Gemm": 1, "GemmBatched": 1, "GemmStridedBatched": 1, "Gemv": 1},
        )

    def test_alone(self):
        self.assertNotIn("tilewright", run(*self.COMMAND, preload=False).stderr)


@unittest.skipUnless(shutil.which("clblast_tuner_routine_xgemm"), "clblast-utils is not installed")
class Tuner(unittest.TestCase):
    """It calls clblast::Gemm at 32 sizes, up to 2048 cubed. Alone, that takes many minutes."""

    def test_preloaded(self):
        done = run("clblast_tuner_routine_xgemm", "-runs", "1")
        self.assertIn("Completed tuning process", done.stdout)
        self.assertGreaterEqual(served(done)["Gemm"], 64)
        self.assertRegex(done.stderr, r"; 0 failed\n$")


if __name__ == "__main__":
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else SKIPPED if result.skipped else 0)
