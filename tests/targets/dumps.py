"""What the tests of compiled kernels share. The path of the command is their first argument."""

import glob
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

COMMAND = sys.argv[1]
CLANG = "clang-19"
LARGE = "--shape 4096x4096x4096"
SKIP = 77


def run(*command, **options):
    """Gives all that the command prints, and fails the test if the command does."""
    result = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    if result.returncode:
        raise AssertionError(f"{command[0]} failed:\n{result.stdout[:4000]}")
    return result.stdout


def dump(target, words):
    return run(COMMAND, "dump", "--target", target, *words.split())


def header(source, name):
    return re.search(f"^// {name}: (.*)", source, re.MULTILINE)[1]


class TargetTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.kernels = 0

    def takes_next_kernel(self):
        """A quick run compiles only the first kernel of each test."""
        self.kernels += 1
        return self.kernels == 1 or os.environ.get("TILEWRIGHT_TEST_FULL") == "1"


def main(*needs, arguments=1):
    """Runs the tests, or reports a skip if a program or a pattern of files is missing.

    What follows the script's own `arguments` goes to unittest.
    """
    for need in needs:
        if not (shutil.which(need) or glob.glob(need)):
            print(f"skipped: {need} is missing")
            sys.exit(SKIP)
    unittest.main(argv=sys.argv[:1] + sys.argv[1 + arguments :])
