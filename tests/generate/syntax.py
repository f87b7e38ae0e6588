"""Has clang check many texts of OpenCL C, and compile none."""

import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

CLANG = "clang-19"
needs_clang = unittest.skipUnless(shutil.which(CLANG), f"{CLANG} is missing")


def front_end(flags):
    """The command that the driver would run for each file. Its start takes most of the time."""
    driver = [CLANG, "-###", "-cl-std=CL1.2", "-fsyntax-only", *flags.split(), "-x", "cl", "-"]
    shown = subprocess.run(driver, capture_output=True, text=True, check=True).stderr
    return shlex.split(shown.splitlines()[-1])[:-1]


def complaints_about(texts, flags):
    """What clang says. Each text has a name, and comes with the flags for its target."""
    said, files_by_target = "", {}
    with tempfile.TemporaryDirectory() as folder:
        for name, (text, target) in texts.items():
            file = re.sub(r"\W+", "-", name) + ".cl"
            Path(folder, file).write_text(text)
            files_by_target.setdefault(target, []).append(file)
        for target, files in files_by_target.items():
            command = [*front_end(f"{flags} {target}"), *files]
            result = subprocess.run(command, cwd=folder, capture_output=True, text=True)
            said += result.stderr or ("clang fails in silence\n" if result.returncode else "")
    return said
