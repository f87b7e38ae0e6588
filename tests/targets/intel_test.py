"""Compiles the default kernels for Intel's GPUs, with Intel's offline compiler."""

import re
import tempfile
from pathlib import Path

from compilers import intel_assembly, intel_scratch_bytes
from dumps import LARGE, TargetTest, dump, main


class Intel(TargetTest):
    def check(self, target, device, words, instruction):
        with self.subTest(device=device, words=words):
            folder = Path(tempfile.mkdtemp(dir=self.folder))
            log, assembly = intel_assembly(dump(target, words), device, folder)
            self.assertNotIn("warning", log)
            self.assertTrue(re.search(instruction, assembly), f"no {instruction}")
            self.assertEqual(intel_scratch_bytes(assembly), 0)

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
