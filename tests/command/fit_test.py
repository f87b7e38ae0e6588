"""`tilewright fit`, from the recording to the library's use of the profile."""

import json
import re
import unittest

from command_case import DEVICE, IS_FOR_WINDOWS, QUICK, CommandCase

SHAPE = ("--shape", "48x64x512")
BRIEFLY = (*DEVICE, *SHAPE, "--candidates", "2", "--within", "100", "--jobs", "2")


class FitTest(CommandCase):
    def setUp(self):
        super().setUp()
        self.environment["XDG_CONFIG_HOME"] = str(self.directory / "config")
        self.environment.pop("TILEWRIGHT_PROFILE", None)

    def lines(self, start):
        text = (self.directory / "timings").read_text()
        return [line for line in text.splitlines() if line.startswith(start)]

    def own_profiles(self):
        return list(self.directory.glob("config/tilewright/*.profile"))

    def test_a_recording_grows_and_is_fitted_with_no_driver(self):
        self.call("fit", *BRIEFLY, "--kernels", "1", "--record", "timings")
        self.assertEqual(len(self.lines("kernel")), 1)
        self.call("fit", *BRIEFLY, "--record", "timings")
        self.assertEqual((len(self.lines("kernel")), len(self.lines("problem"))), (2, 2))
        self.hide_drivers()
        self.assertIn("Nothing is saved", self.call("fit", "--from", "timings", "-v"))
        self.assertEqual(self.own_profiles(), [])
        output = self.call("fit", "--from", "timings", "--from", "timings", "--json", "--save", "p")
        rows = [json.loads(line) for line in output.splitlines()]
        recorded = re.findall(r":\d+=(\S+)", self.lines("problem")[1])
        self.assertCountEqual([row["microseconds"] for row in rows], map(float, recorded))
        self.assertTrue(any(row["after"] != row["before"] for row in rows))
        self.assertIn("// Config:", self.call("dump", *SHAPE, "--target", "p"))

    def test_the_users_own_profile_steers_the_library(self):
        output = self.call("fit", *BRIEFLY)
        (profile,) = self.own_profiles()
        self.assertIn(str(profile), output)
        slowed = re.sub(r"(?m)^(family\.\w+ = )[^,]+", r"\g<1>0.00001", profile.read_text())
        profile.write_text(slowed)
        explain = ("explain", *DEVICE, *SHAPE, "--config", QUICK)
        built_in = self.call(*explain, "--untuned")
        self.assertNotEqual(self.call(*explain), built_in)
        profile.write_text(slowed + "cost.nothing = 1\n")
        self.assertEqual(self.call(*explain, says="the fitted profile is not used"), built_in)

    def test_pins_are_timed_beside_the_default(self):
        (self.directory / "suite").write_text(
            f"48x64x512 nn config={QUICK} config=split_k=2,emulate=on,tile=wgmma,planes=3\n"
        )
        output = self.call(
            "fit", *DEVICE, "--suite", "suite", "--record", "timings", says="config=split_k=2"
        )
        self.assertRegex(output, r"us, .*\(default\)")
        self.assertRegex(output, rf"us, .* {QUICK}\n")

    def test_another_devices_file_and_a_foreign_one_are_left_alone(self):
        profile = self.call("devices", *DEVICE, "--save", "-")
        other = "tilewright_timings = 1\n" + re.sub("name = .*", "name = Another", profile)
        for text, words in [(other, "holds timings of Another"), ("notes\n", "timings start with")]:
            (self.directory / "timings").write_text(text)
            self.call("fit", *BRIEFLY, "--record", "timings", status=1, says=words)
            self.assertEqual((self.directory / "timings").read_text(), text)

    def test_failures_are_reported(self):
        full = "cannot write" if IS_FOR_WINDOWS else "No space left"
        self.call("fit", *BRIEFLY, "--record", "/dev/full", status=1, says=full)
        self.call("fit", *BRIEFLY, "--seconds", "0.001", status=1, says="more --seconds")
        self.call("fit", "--from", "absent", status=1, says="cannot read absent")
        self.call("fit", "--from", "a", "--record", "b", status=2, says="--from")
        self.call("fit", "--within", "0.5", status=2, says="--within")
        self.call("fit", "--kernels", "0", status=2, says="--kernels")
        self.hide_drivers()
        self.call("fit", status=1, says="no OpenCL device")
        self.assertEqual(self.own_profiles(), [])


unittest.main()
