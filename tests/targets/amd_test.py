"""Compiles the default kernels for AMD's instruction sets, with AMD's own library of builtins."""

from compilers import AMD_BITCODE, amd_assembly, amd_scratch_bytes
from dumps import CLANG, LARGE, TargetTest, dump, main


class Amd(TargetTest):
    def check(self, target, device, words, instruction):
        if not self.takes_next_kernel():
            return
        with self.subTest(device=device, words=words):
            assembly = amd_assembly(dump(target, words), device)
            self.assertTrue(instruction in assembly, f"no {instruction}")
            self.assertFalse("s_swappc" in assembly, "a function is left undefined")
            self.assertEqual(amd_scratch_bytes(assembly), 0)

    def test_cdna_uses_mfma(self):
        self.check("mi300", "gfx942", f"{LARGE} --dtype f16", "v_mfma_f32_16x16x16_f16")
        small = "--shape 100x100x100 --dtype bf16 --layout nt --config tile=mfma"
        self.check("mi300", "gfx942", small, "v_mfma_f32_16x16x16_bf16")
        self.check("mi300", "gfx908", small, "v_mfma_f32_16x16x8bf16")

    def test_rdna_uses_wmma(self):
        for target, device in (("rdna3", "gfx1100"), ("rdna4", "gfx1200")):
            self.check(target, device, f"{LARGE} --dtype f16", "v_wmma_f32_16x16x16_f16")
            small = "--shape 100x100x100 --dtype bf16 --layout nt"
            self.check(target, device, small, "v_wmma_f32_16x16x16_bf16")

    def test_one_row_is_summed_across_a_sub_group(self):
        self.check("mi300", "gfx942", "--shape 1x4096x4096 --layout nt --config tile=vecmat", "dpp")

    def test_f32_is_fused(self):
        self.check("rdna3", "gfx1100", LARGE, "fmac_f32")

    def test_too_many_sums_are_seen_to_spill(self):
        config = "planes=1,stage_m=128,stage_n=64,stage_k=16,pipeline=simple,split_k=0"
        source = dump("rdna3", f"{LARGE} --dtype f16 --config {config}")
        self.assertGreater(amd_scratch_bytes(amd_assembly(source, "gfx1100")), 0)


main(CLANG, AMD_BITCODE)
