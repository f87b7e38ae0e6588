"""Every option that names an output writes it as `cp` would, and exits with 0 only if it did."""

import json
import os
import resource
import subprocess
import unittest

import numpy as np
from command_case import DEVICE, CommandCase, posix_only

SHAPE = "--shape", "64x64x64"
WRITERS = {
    "dump": ("dump", *SHAPE, "-o"),
    "explain": ("explain", *SHAPE, "--svg"),
    "bench": ("bench", "--from", "saved", "--svg"),
    "run": ("run", "empty.npy", "empty.npy", "-o"),
    "devices": ("devices", *DEVICE, "--save"),
}


def fill_the_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))


class OutputTest(CommandCase):
    def setUp(self):
        super().setUp()
        (self.directory / "saved").write_text(json.dumps({"problem": "1x1x1 nn", "gflops": 1}))
        np.save(self.directory / "empty.npy", np.zeros((0, 0), np.float32))

    def writers(self):
        """Yields each call, a path that does not exist yet, and the bytes that the call writes."""
        for name, call in WRITERS.items():
            self.call(*call, f"{name}.plain")
            yield call, self.directory / name, (self.directory / f"{name}.plain").read_bytes()

    @posix_only
    def test_the_standard_output_is_appended_to(self):
        for call, log, contents in self.writers():
            log.write_text("earlier\n")
            for name in "-", "/dev/stdout":
                with log.open("a") as stream:
                    self.call(*call, name, stdout=stream)
            with log.open("a") as stream:
                self.call(*call, f"/dev/fd/{stream.fileno()}", pass_fds=[stream.fileno()])
            self.assertEqual(log.read_bytes(), b"earlier\n" + 3 * contents, call)

    def test_links_and_modes_stay(self):
        for call, path, contents in self.writers():
            path.write_bytes(b"longer" + contents)
            path.chmod(0o604)
            os.link(path, path.with_suffix(".hard"))
            self.call(*call, path)
            self.assertEqual(path.with_suffix(".hard").read_bytes(), contents)
            self.assertEqual(path.stat().st_mode & 0o777, 0o604)
            dangling = path.with_suffix(".link")
            dangling.symlink_to(path.with_suffix(".target"))
            self.call(*call, dangling)
            self.assertTrue(dangling.is_symlink())
            self.assertEqual(path.with_suffix(".target").read_bytes(), contents)

    @posix_only
    def test_a_name_may_be_as_long_as_the_file_system_allows(self):
        for call, path, contents in self.writers():
            name = path.name.ljust(255, "x")
            self.call(*call, name)
            self.assertEqual((self.directory / name).read_bytes(), contents)
            self.call(*call, name + "x", status=1, says="too long")

    def test_a_read_only_file_is_refused_whenever_cp_is(self):
        for call, path, contents in self.writers():
            path.write_text("precious")
            path.chmod(0o444)
            copied = subprocess.run(["cp", "/dev/null", path], stderr=subprocess.DEVNULL)
            self.call(*call, path, status=copied.returncode)
            self.assertEqual(path.read_bytes(), b"precious" if copied.returncode else contents)

    @posix_only
    def test_a_full_disk_is_a_failure_that_loses_nothing(self):
        for call, path, contents in self.writers():
            self.call(*call, "/dev/full", status=1, says="/dev/full: No space")
            with open("/dev/full", "w") as full:
                self.call(*call, "-", stdout=full, status=1, says="standard output")
            self.call(*call, path, preexec_fn=fill_the_disk, status=1, says="cannot write")
            self.assertFalse(path.exists())
            for old in b"precious", b"precious" * len(contents):
                path.write_bytes(old)
                self.call(*call, path, preexec_fn=fill_the_disk, status=1, says="cannot write")
                self.assertEqual(path.read_bytes(), old)

    def test_a_hopeless_path_is_refused_before_the_work(self):
        self.hide_drivers()
        for path, cause in ("missing/chart.svg", "No such file"), (".", "Is a directory"):
            self.call("bench", *SHAPE, "--svg", path, status=1, says=f"{path}: {cause}")


if __name__ == "__main__":
    unittest.main()
