"""What the command does with no device: help, wrong calls, dump, and saved reports."""

import json
import re
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from command_case import CommandCase

SHAPE = "--shape", "64x64x64"


def record(problem, gflops, **more):
    peers = {"peers": {"cublas": 100}, "peer_details": {"cublas": {"version": "13"}}}
    return json.dumps({"problem": problem, "gflops": gflops, **peers, **more})


class UsageTest(CommandCase):
    def setUp(self):
        super().setUp()
        self.hide_drivers()

    def test_the_man_page_covers_every_command_and_option(self):
        manual = Path("tools/cli/tilewright.1").read_text().replace("\\-", "-")
        commands = re.findall(r"^  (\w+)  +[A-Z]", self.call("--help"), re.MULTILINE)
        self.assertGreaterEqual(len(commands), 7)
        for command in commands:
            text = self.call(command, "--help")
            self.assertIn(f"Examples:\n  tilewright {command}", text)
            self.assertIn(f".B {command}", manual)
            for option in re.findall(r"--[a-z-]+", text):
                self.assertIn(option, manual)

    def test_the_command_includes_nothing_of_the_library_but_its_api_and_inspect_h(self):
        root = Path("tools/cli")
        files = [*root.rglob("*.[ch]"), Path("src/inspect/inspect.h")]
        own = {str(path.relative_to(root)) for path in root.rglob("*.h")}
        included = set()
        for path in files:
            included |= set(re.findall(r'#include "(.*)"', path.read_text()))
        own |= {str(path) for path in Path("platform").glob("*.h")}
        self.assertEqual(included - own, {"embedded.h", "inspect.h"})

    def test_a_wrong_call_exits_with_2_and_says_why(self):
        for call, cause in [
            ("", "Usage"),
            ("multiply", '"multiply"'),
            ("dump", "--shape"),
            ("dump --shape", "needs a value"),
            ("dump --shape 8x8", "MxNxK"),
            ("dump --shape 8x8x-8", "MxNxK"),
            ("dump --shape 8x8x8 --layout xy", "nn, nt, tn, tt"),
            ("dump --shape 8x8x8 --config plains=4", "plains"),
            ("dump --shape 8x8x8 --config planes=4 --config stages=2", "one --config"),
            ("explain --shape 8x8x8 --json", "no option --json"),
            ("dump --shape 8x8x8 -x", "no option -x"),
            ("dump --shape 8x8x8 kernel.cl", '"kernel.cl"'),
            ("dump --shape 8x8x8 --device cpu --target cpu", "either"),
            ("run a.npy b.npy", "-o C.npy"),
            ("bench", "--suite"),
            ("bench --shape 8x8x8 --suite s", "either"),
            ("bench --shape 8x8x8 --peers mkl", '"mkl"'),
            ("bench --shape 8x8x8 --seconds nan", "--seconds"),
            ("bench --random 0", "--random"),
            ("bench --random 10001", "1 to 10000"),
            ("bench --random 5 --shape 8x8x8", "either"),
            ("bench --random 5 --seed -1", "--seed"),
            ("bench --random 5 --seed 4294967296", "0 to 4294967295"),
            ("bench --shape 8x8x8 --seed 0", "goes with --random"),
            ("bench --random 5 --from saved", "no problem"),
            ("bench --random 5 --overhead", "--overhead"),
            ("cache clear --random 5", "whole cache"),
            ("tune", "--shape"),
            ("cache", "info, clear or warm"),
            ("cache clear --shape 8x8x8", "whole cache"),
            ("cache warm --shape 8x8x8 --jobs 0", "--jobs"),
        ]:
            self.assertEqual(self.call(*call.split(), status=2, says=cause), "")

    def test_a_command_that_needs_a_device_says_that_there_is_none(self):
        warm = "cache", "warm", *SHAPE, "--dir", "cache"
        for call in ("devices",), ("bench", *SHAPE), ("tune", *SHAPE), ("selftest",), warm:
            self.call(*call, status=1, says="no OpenCL device")
        for call in ("bench",), ("cache", "warm", "--dir", "cache"):
            self.call(*call, "--random", "3", status=1, says="no OpenCL device")

    def test_dump_needs_no_driver_and_keeps_pinned_keys(self):
        text = self.call("dump", *SHAPE, "--config", "planes=2")
        self.assertIn("kernel", text)
        self.assertRegex(text, r"\bplanes=2\b")
        self.call("dump", *SHAPE, "--config", "planes=2", "-o", "kernel.cl")
        self.assertEqual((self.directory / "kernel.cl").read_text(), text)

    def test_a_shape_may_be_typed_as_in_a_suite(self):
        plain = self.call("dump", "--shape", "512x256x64")
        for shape in "512×256×64", "512 × 256\u00a0×\u00a064 ", "512X256 x 64":
            self.assertEqual(self.call("dump", "--shape", shape), plain)
        for shape in "5 12x256x64", "512x256x64x", "+512x256x64", "512×256×64 nt":
            self.call("dump", "--shape", shape, status=2, says="MxNxK")

    def test_a_refusal_names_options_and_no_field_of_the_api(self):
        for options, cause in [
            ("--rhs-format q4_0 --layout nn", "the second letter of --layout must be t"),
            ("--dtype q4_0 --layout tt", "the first letter of --layout must be n"),
            ("--rhs-format q4_k", "B (--rhs-format) is q4_k"),
            ("--dtype i32", "A (--dtype) cannot be i32"),
            ("--out-dtype i4", "the result (--out-dtype) cannot be i4"),
            ("--dtype f64 --out-dtype f16", "the result (--out-dtype) is f16"),
            ("--rhs-format q4_0 --scale-block 32", "--scale-block is set"),
            ("--rhs-format q4_0 --zero-points u8", "--zero-points is set"),
            ("--rhs-format u4 --zero-points u4", "--zero-points cannot be u4"),
            ("--rhs-format i4 --scale-block 48", "but --scale-block"),
            ("--lhs-scales 1x48", "but --lhs-scales"),
            ("--rhs-scales 48x8", "but --rhs-scales"),
            ("--dtype f64 --rhs-format i8", "--rhs-format is set, but a product"),
        ]:
            for command in "dump", "explain":
                self.call(command, *SHAPE, *options.split(), status=1, says=cause)

    def test_portable_turns_a_target_s_vendor_paths_off(self):
        call = "dump", "--shape", "4096x4096x4096", "--dtype", "f16", "--target", "h100"
        self.assertIn("tile=wgmma", self.call(*call))
        self.assertIn("tile=register", self.call(*call, "--portable"))

    def test_a_failed_dump_keeps_the_old_file(self):
        (self.directory / "kernel.cl").write_text("precious")
        self.call("dump", *SHAPE, "--target", "h1000", "-o", "kernel.cl", status=1, says="h1000")
        self.call("dump", "--shape", "1x8x33", "--rhs-format", "q4_0", "-o", "kernel.cl", status=1)
        self.assertEqual((self.directory / "kernel.cl").read_text(), "precious")

    def test_output_that_cannot_be_written_is_a_failure(self):
        with open("/dev/full", "w") as full:
            self.call("--help", stdout=full, status=1, says="cannot write")
        self.call("dump", *SHAPE, "-o", "missing/kernel.cl", status=1, says="missing/kernel.cl")

    def test_a_saved_run_gives_the_geometric_mean_and_the_worst_row(self):
        lines = [record("1x1x1 nn", 200), "", '{"read_gb_per_s": 1}', record("2x2x2 nt", 32)]
        (self.directory / "saved").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
        summary = "over 2 rows: geometric mean 0.80x, worst 0.32x at 2x2x2 nt"
        self.assertIn(summary, self.call("bench", "--from", "saved").splitlines()[0])

    def test_a_saved_random_run_gives_its_slowest_tenth_and_its_distribution(self):
        speeds = [300, 40, 5000, 60, 1, *range(100, 111)]
        lines = [record(f"{speed}x1x1 <", speed, seed=0) for speed in speeds]
        (self.directory / "saved").write_text("\n".join(lines))
        text = self.call("bench", "--from", "saved", "--svg", "chart.svg").splitlines()
        self.assertIn("slowest tenth 0.50x", text[1])
        self.assertEqual([row.split()[0] for row in text[2:5]], ["0.01x", "0.40x", "0.60x"])
        chart = ElementTree.parse(self.directory / "chart.svg").getroot()
        self.assertIn("slowest tenth 0.50", "".join(chart.itertext()))
        heights = [float(dot.attrib["cy"]) for dot in chart.findall("{*}circle")]
        self.assertEqual(len(set(heights)), len(speeds))
        self.assertEqual(heights, sorted(heights, reverse=True))
        self.assertTrue(0 < heights[-1] < heights[0] < float(chart.attrib["height"]))

    def test_a_damaged_saved_run_is_refused(self):
        for text, cause in [
            ("", "no result"),
            (record("1x1x1 nn", 1) + '\n{"a', "record 2"),
            (record("1x1x1 nn", "12"), "gflops as a number"),
            (record(None, 12), "needs a problem"),
        ]:
            (self.directory / "saved").write_text(text)
            self.assertEqual(self.call("bench", "--from", "saved", status=1, says=cause), "")

    def test_text_stays_text_in_a_terminal(self):
        codes = "é\x1b[2J\x9b\x7f\r\n"
        peers = {"peers": {codes: 1}, "peer_details": {codes: {"version": codes, "note": codes}}}
        good = record(codes, 1, device=codes, pinned=codes, config=codes, **peers)
        bad = record(codes, None, failure=codes)
        both = {"stderr": subprocess.STDOUT}
        for lines in [good], [bad], [good, good, bad]:
            (self.directory / "saved").write_text("\n".join(lines))
            for form in (), ("-v",), ("--json",):
                text = self.call("bench", "--from", "saved", *form, status=bad in lines, **both)
                self.assertNotRegex(text, "[\x1b\x9b]")
                if "--json" in form:
                    self.assertEqual(json.loads(text.splitlines()[0])["problem"], codes)
                else:
                    self.assertIn(r"é\x1b[2J\x9b\x7f\x0d ", text)
        (self.directory / "suite").write_text("1x1x1 \x1bc")
        self.call("bench", "--suite", "suite", status=1, says=r'"\x1bc"')
        self.call("dump", *SHAPE, "--target", "\x1bc", status=1, says=r'"\x1bc"')

    def test_a_suite_that_is_no_text_is_refused(self):
        (self.directory / "suite").write_text("1x1x1 nn", encoding="utf-16")
        self.call("bench", "--suite", "suite", status=1, says="save it as UTF-8")
        self.call("bench", "--suite", "/dev/zero", status=1, says="limit")

    def test_text_stays_text_in_the_chart(self):
        hostile = "</text><script>'&\" # é"
        lines = [
            record("1x1x1 nn", 50, device=hostile + "\x01\uffff", pinned=hostile),
            record("2x2x2 nn", None, failure="no"),
        ]
        (self.directory / "saved").write_text("\n".join(lines))
        self.call("bench", "--from", "saved", "--svg", "chart.svg", status=1, says="1 of 2 rows")
        chart = ElementTree.parse(self.directory / "chart.svg").getroot()
        texts = [element.text for element in chart]
        for expected in f"1x1x1 nn {hostile}", f"Tilewright on {hostile}  ", "0.50", "failed":
            self.assertIn(expected, texts)


if __name__ == "__main__":
    unittest.main()
