"""Runs the built command, whose path is a test's first argument, in a directory of its own."""

import os
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMAND = Path(sys.argv.pop(1)).resolve()
# Wine or QEMU, for a command that is built for another system.
EMULATOR = shlex.split(os.environ.get("MESON_EXE_WRAPPER", ""))
IS_FOR_WINDOWS = COMMAND.suffix == ".exe"
posix_only = unittest.skipIf(IS_FOR_WINDOWS, "it needs a limit, a signal or a file of POSIX")
DEVICE = ("--device", os.environ.get("TILEWRIGHT_TEST_DEVICE", "cpu"))
# Tests of the command's own logic pin a kernel that a CPU compiles quickly.
QUICK = "tile_m=1,tile_n=4" if DEVICE[1] == "cpu" else "pipeline=naive"


class CommandCase(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)
        self.environment = dict(os.environ, TILEWRIGHT_TUNING_FILE=str(self.directory / "tuning"))
        (self.directory / "tuning").touch()

    def hide_drivers(self):
        (self.directory / "vendors").mkdir()
        self.environment["OCL_ICD_VENDORS"] = str(self.directory / "vendors")
        self.environment.pop("OCL_ICD_FILENAMES", None)

    def start(self, *arguments, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        return subprocess.Popen(
            [*EMULATOR, COMMAND, *arguments],
            cwd=self.directory,
            env=self.environment,
            text=True,
            errors="replace",
            **streams,
        )

    def call(self, *arguments, status=0, says="", **streams):
        """Checks the exit status and stderr, and returns stdout."""
        process = self.start(*arguments, **streams)
        output, errors = process.communicate()
        self.assertEqual(process.returncode, status, f"{arguments}\n{output}\n{errors}")
        self.assertIn(says, errors or "")
        return output
