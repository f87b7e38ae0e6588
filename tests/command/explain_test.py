"""What explain says and draws with no device, and that the manual shows the same."""

import re
import shlex
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from command_case import COMMAND, EMULATOR, CommandCase

SHAPE = "--shape", "64x64x64"
MANUAL = Path("docs/model.md").read_text()
SMALL = (
    "tile=register,plane_dim=4,planes=2,tile_m=2,tile_k=4,stage_m=8,stage_k=8,rhs.loader=direct,"
    "lhs.vector_size=1,lhs.stage_layout=row-major"
)


class ExplainTest(CommandCase):
    def setUp(self):
        super().setUp()
        self.hide_drivers()

    def explain(self, config, *more):
        return self.call("explain", *SHAPE, "--config", config, *more)

    def grid(self, text, title):
        picture = next(part for part in text.split("\n\n") if part.startswith(title))
        return [row.split() for row in picture.splitlines()[2:]]

    def test_the_config_is_the_one_that_dump_writes(self):
        config = re.search(r"(?m)^Config +(\S+)$", self.explain("planes=4", "-v"))[1]
        dumped = [self.call("dump", *SHAPE, "--config", keys) for keys in (config, "planes=4")]
        self.assertEqual(dumped[0], dumped[1])

    def test_the_first_line_describes_the_kernel_as_it_was_pinned(self):
        for keys, words in [
            ("stage_m=16,stage_n=32,stage_k=8,pipeline=double", "16 x 32 x 8, double pipeline"),
            ("tile=vecmat,swap=on,split_k=3", "vecmat tiles .* k split in 3, operands swapped"),
        ]:
            text = self.explain(keys)
            self.assertRegex(text.splitlines()[0], f"^Kernel .*{words}")
            self.assertRegex(text, rf"(?m)^\* .* us .*{words}")
            self.assertLess(max(map(len, text.splitlines())), 130)

    def test_it_says_when_a_lower_estimate_was_passed_over_to_save_compiles(self):
        seen = set()
        for m in range(100, 1500, 100):
            text = self.call("explain", "--target", "h100", "--shape", f"{m}x2176x640")
            estimates = [float(us) for us in re.findall(r"(?m)^[* ] +([\d.]+) us ", text)]
            says_so = "kept to save compiles" in text
            if estimates[0] != min(estimates[1:]):
                self.assertEqual(says_so, estimates[0] > min(estimates[1:]), text)
                seen.add(says_so)
        self.assertEqual(seen, {False, True})

    def test_a_pack_is_told_in_the_callers_terms(self):
        for swap in "on", "off":
            text = self.explain(f"lhs.pack=off,rhs.pack=on,rhs.stage_layout=col-major,swap={swap}")
            self.assertIn("B packed", text.splitlines()[0])
            told = "B is first copied, as col-major f32, into 16384 bytes of the workspace"
            self.assertEqual(re.findall("(?m)^Pack +(.*)", text), [told])
        text = self.call("explain", "--shape", "20000x20000x20000", "--config", "lhs.pack=on")
        self.assertRegex(text, r"Pack       A .* for each of \d+ panels")

    def test_the_transfer_follows_the_target(self):
        for target, transfer in ("a100", "cp.async"), ("portable-gpu", "registers"):
            text = self.explain("loader=async-partial-cyclic", "--target", target)
            self.assertEqual(text.count(f"async-partial-cyclic, transfer: {transfer},"), 2)

    def test_the_tile_order_is_of_the_caller_s_operand(self):
        for tiling, swap, order in [
            ("ordered", "off", "02134657"),
            ("row-major", "off", "01234567"),
            ("row-major", "on", "01234567"),
            ("col-major", "on", "04152637"),
        ]:
            text = self.explain(f"{SMALL},lhs.tiling={tiling},swap={swap}")
            rows = self.grid(text, f"lhs.tiling={tiling}: 4 x 2 tiles of 2 x 4")
            self.assertEqual("".join(sum(rows, [])), order)

    def test_the_manual_shows_the_real_walks(self):
        walks = []
        for walk in "cyclic", "strided", "tilewise", "ordered":
            text = self.explain(f"{SMALL},lhs.tiling=ordered,lhs.loader=sync-full-{walk}")
            rows = self.grid(text, "lhs.loader")
            walks.append(["".join(cell[0] for cell in row) for row in rows])
        self.assertIn("\n".join("   ".join(row) for row in zip(*walks, strict=True)), MANUAL)

    def test_padding_and_a_swizzle_each_end_a_bank_conflict(self):
        keys = re.search(r"^keys=(\S+),lhs.padding=0", MANUAL, re.MULTILINE)[1]
        for cure, verdict in [
            ("lhs.padding=0,lhs.swizzle=none", "bank conflicts, 16 passes for 4"),
            ("lhs.padding=0,lhs.swizzle=32", "bank conflicts, 8 passes for 4"),
            ("lhs.padding=0,lhs.swizzle=64", "no bank conflict"),
            ("lhs.padding=8,lhs.swizzle=none", "no bank conflict"),
        ]:
            text = self.explain(f"{keys},{cure}", "--dtype", "f16", "--target", "a100")
            self.assertIn(f"first ldmatrix of 16 bytes a unit: {verdict}", text)

    def test_the_manual_s_pictures_are_what_its_commands_draw(self):
        script = re.search(r"^keys=[^`]*", MANUAL, re.MULTILINE)[0]
        script = f'tilewright() {{ {shlex.join([*EMULATOR, str(COMMAND)])} "$@"; }}\n{script}'
        where = {"cwd": self.directory, "env": self.environment, "stdout": subprocess.DEVNULL}
        subprocess.run(["sh", "-ec", script], check=True, **where)
        for name in "plain.svg", "swizzled.svg":
            ElementTree.parse(self.directory / name)
            drawn = (self.directory / name).read_text()
            self.assertEqual(drawn, Path("docs/pictures", name).read_text())

    def test_every_target_and_a_kernel_with_no_stage_can_be_drawn(self):
        for target in "cpu", "h100", "mi300", "intel-arc", "mali":
            for keys in "", "pipeline=naive", "tile=vecmat,pipeline=double", "swap=on,plane_dim=64":
                self.explain(keys, "--target", target, "--dtype", "f16", "--svg", "out.svg")
                ElementTree.parse(self.directory / "out.svg")

    def test_a_refusal_gives_its_reason_and_keeps_the_old_picture(self):
        (self.directory / "out.svg").write_text("precious")
        call = "explain", *SHAPE, "--config", "rhs.tiling=ordered", "--svg", "out.svg"
        self.assertEqual(self.call(*call, status=1, says="only Lhs"), "")
        self.assertEqual((self.directory / "out.svg").read_text(), "precious")
        self.call("explain", status=2, says="--shape")
        self.call("explain", *SHAPE, "--device", "cpu", "--target", "cpu", status=2, says="either")

    def test_the_list_has_every_key_and_value_of_the_manual(self):
        listed = " ".join(self.call("explain", "--list").split())
        rows = re.findall(
            r"^\| `(\w+)` \| (.+) \| (.+) \|$", Path("docs/config.md").read_text(), re.M
        )
        self.assertGreaterEqual(len(rows), 33)
        for key, values, meaning in rows:
            self.assertIn(f"{key} {meaning} {values}", listed)


if __name__ == "__main__":
    unittest.main()
