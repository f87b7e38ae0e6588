"""Compiles the default kernels for Intel's GPUs, with Intel's offline compiler."""

import os
import re
import tempfile
from pathlib import Path

from dumps import LARGE, TargetTest, dump, header, main, run


def assemble(source, device, folder):
    (folder / "kernel.cl").write_text(source)
    listings = {"IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(folder)}
    command = ["ocloc", "-file", "kernel.cl", "-device", device]
    options = header(source, "Build options")
    log = run(*command, "-options", options, cwd=folder, env=os.environ | listings)
    return log, "".join(path.read_text() for path in folder.glob("*.asm"))


class Intel(TargetTest):
    def check(self, target, device, words, instruction):
        with self.subTest(device=device, words=words):
            folder = Path(tempfile.mkdtemp(dir=self.folder))
            log, assembly = assemble(dump(target, words), device, folder)
            self.assertNotIn("warning", log)
            self.assertTrue(re.search(instruction, assembly), f"no {instruction}")
            self.assertEqual(re.findall(r"//\.(?:spill|private memory) size.*", assembly), [])

    def test_arc_uses_dpas_on_planes_of_8(self):
        self.check("intel-arc", "acm-g10", f"{LARGE} --dtype f16", r"dpas\.8x8 \(8\|.*:hf")

    def test_pvc_uses_dpas_on_planes_of_16(self):
        self.check("intel-pvc", "pvc", f"{LARGE} --dtype f16", r"dpas\.8x8 \(16\|.*:hf")

    def test_other_types_have_their_own_dpas(self):
        small = "--shape 128x128x128 --layout nt --config tile=dpas,split_k=0"
        self.check("intel-pvc", "pvc", f"{small} --dtype bf16", r"dpas\.8x8 .*:bf")
        self.check("intel-arc", "acm-g10", f"{small} --dtype i8", r"dpas\.8x8 .*:b ")
        scaled = f"{small} --dtype i8 --lhs-scales 1x128 --rhs-scales 128x128"
        self.check("intel-pvc", "pvc", scaled, r"dpas\.8x8 .*:b ")


main("ocloc")
