"""Compiles the default kernels for AMD's instruction sets, with AMD's own library of builtins."""

import glob
import re

from dumps import CLANG, LARGE, TargetTest, dump, header, link_flags, main, run

BITCODE = "/usr/lib/*/amdgcn/bitcode"
# Debian's library is older than these devices. It asks for the version only to tune its maths.
LIBRARIES = """opencl ocml ockl oclc_abi_version_500 oclc_isa_version_90a oclc_daz_opt_off
    oclc_correctly_rounded_sqrt_off oclc_finite_only_off oclc_unsafe_math_off""".split()


def assemble(source, device):
    wide = "on" if device.startswith("gfx9") else "off"
    names = [*LIBRARIES, f"oclc_wavefrontsize64_{wide}"]
    libraries = [glob.glob(f"{BITCODE}/{name}.bc")[0] for name in names]
    flags = f"-x cl -O3 -S -Werror -target amdgcn-amd-amdhsa -mcpu={device} -nogpulib -o - -"
    options = header(source, "Build options")
    return run(CLANG, *options.split(), *link_flags(libraries), *flags.split(), input=source)


def scratch_bytes(assembly):
    return max(map(int, re.findall(r"\.private_segment_fixed_size: (\d+)", assembly)))


class Amd(TargetTest):
    def check(self, target, device, words, instruction):
        if not self.takes_next_kernel():
            return
        with self.subTest(device=device, words=words):
            assembly = assemble(dump(target, words), device)
            self.assertTrue(instruction in assembly, f"no {instruction}")
            self.assertFalse("s_swappc" in assembly, "a function is left undefined")
            self.assertEqual(scratch_bytes(assembly), 0)

    def test_cdna_uses_mfma(self):
        self.check("mi300", "gfx942", f"{LARGE} --dtype f16", "v_mfma_f32_16x16x16_f16")
        small = "--shape 100x100x100 --dtype bf16 --layout nt"
        self.check("mi300", "gfx942", small, "v_mfma_f32_16x16x16_bf16")
        self.check("mi300", "gfx908", small, "v_mfma_f32_16x16x8bf16")

    def test_rdna_uses_wmma(self):
        for target, device in (("rdna3", "gfx1100"), ("rdna4", "gfx1200")):
            self.check(target, device, f"{LARGE} --dtype f16", "v_wmma_f32_16x16x16_f16")
            small = "--shape 100x100x100 --dtype bf16 --layout nt"
            self.check(target, device, small, "v_wmma_f32_16x16x16_bf16")

    def test_one_row_is_summed_across_a_sub_group(self):
        self.check("mi300", "gfx942", "--shape 1x4096x4096 --layout nt --config tile=vecmat", "dpp")

    def test_f32_fits_the_registers(self):
        self.check("rdna3", "gfx1100", LARGE, "fmac_f32")

    def test_too_many_sums_are_seen_to_spill(self):
        config = "planes=1,stage_m=128,stage_n=64,stage_k=16,pipeline=simple,split_k=0"
        source = dump("rdna3", f"{LARGE} --dtype f16 --config {config}")
        self.assertGreater(scratch_bytes(assemble(source, "gfx1100")), 0)


main(CLANG, BITCODE)
