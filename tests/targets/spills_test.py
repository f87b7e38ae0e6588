"""The default kernels for GPUs that we cannot run keep to registers, and mostly multiply."""

import tempfile
from pathlib import Path

import compilers
from dumps import CLANG, LARGE, TargetTest, dump, header, main

RAGGED = "--shape 1001x999x1003 --layout tn"
# These are bound by their multiplies, so their inner loops are counted too.
SQUARES = [LARGE, "--shape 8192x8192x8192 --layout nt", f"{LARGE} --dtype f16"]
OTHERS = [
    f"{LARGE} --dtype i8 --layout nt",
    "--shape 1500x1500x1500 --dtype bf16 --layout tt",
    "--shape 16x4096x4096 --layout nt",
    "--shape 64x64x65536",
    "--shape 1x4096x4096 --layout nt --dtype f16 --rhs-format q4_k",
    "--shape 512x4096x4096 --layout nt --dtype f16 --rhs-format q4_0",
    RAGGED,
    f"{RAGGED} --bias col --activation gelu",
    f"{LARGE} --dtype bf16 --layout nt --bias col --activation silu",
]
F64 = "--shape 2048x2048x2048 --dtype f64"
# As the first release saved it on a Radeon VII: modelled on an MI300.
FIRST_GCN_PROFILE = """tilewright_profile = 1
name = gfx906
is_cpu = 0
features = f64, sub-groups
compute_units = 60
clock_mhz = 1800
plane_dim = 64
max_units = 256
local_bytes = 65536
large_local_bytes = 65536
vector_bytes = 16
unit_registers = 256
flops_per_clock = 256
bandwidth_gb_per_s = 1046
cache_kib = 262144
"""


class Family(TargetTest):
    """A subclass says how its vendor's compiler is run, and how its listings are read."""

    def check(self, target, device, has_f64=True):
        for words in [*SQUARES, *OTHERS, *[F64] * has_f64]:
            if not self.takes_next_kernel():
                return
            with self.subTest(device=device, words=words):
                source = dump(target, words)
                folder = Path(tempfile.mkdtemp(dir=self.folder))
                listing, scratch_bytes = self.compile(source, device, folder)
                self.assertEqual(scratch_bytes, 0)
                if words in SQUARES:
                    is_matrix = not header(source, "Config").startswith("tile=register")
                    multiply, floor = self.MATRIX if is_matrix else self.PLAIN
                    multiplies, instructions = compilers.busiest_loop(listing, multiply)
                    self.assertGreaterEqual(multiplies / instructions, floor)


class Amd(Family):
    # A multiply, and the fewest of them for each instruction of the loop.
    PLAIN = r"v_(?:dual_|pk_)?(?:fma|fmac|mac|mul)_(?:mix_)?f32", 0.5
    MATRIX = r"v_mfma|v_wmma", 0.05

    def compile(self, source, device, folder):
        assembly = compilers.amd_assembly(source, device)
        return assembly, compilers.amd_scratch_bytes(assembly)

    def test_built_in_profiles(self):
        for target, devices in {
            "gcn": "gfx906 gfx803",
            "rdna2": "gfx1030",
            "rdna3": "gfx1100",
            "rdna4": "gfx1201",
            "mi300": "gfx942",
        }.items():
            for device in devices.split():
                self.check(target, device)

    def test_a_profile_of_the_first_release(self):
        (self.folder / "saved.profile").write_text(FIRST_GCN_PROFILE)
        self.check(self.folder / "saved.profile", "gfx906")


class Intel(Family):
    PLAIN = r"\bmad \(.*:f\b", 0.25
    MATRIX = r"\bdpas", 0.008

    def compile(self, source, device, folder):
        assembly = compilers.intel_assembly(source, device, folder)[1]
        return assembly, compilers.intel_scratch_bytes(assembly)

    def test_built_in_profiles(self):
        self.check("intel-gen9", "skl")
        self.check("intel-xe-lp", "tgllp", has_f64=False)
        self.check("intel-arc", "acm-g10", has_f64=False)
        self.check("intel-pvc", "pvc")


class Nvidia(Family):
    PLAIN = r"fma\.rn\.f32", 0.6
    MATRIX = r"mma\.sync", 0.1

    def compile(self, source, device, folder):
        ptx = compilers.to_ptx(source, device)
        return ptx, compilers.nvidia_scratch_bytes(compilers.ptxas_log(source, ptx, device, folder))

    def test_built_in_profiles(self):
        for target in ("turing", "ada", "blackwell", "blackwell-rtx"):
            self.check(target, compilers.NVIDIA_DEVICES[target])


main(CLANG, compilers.AMD_BITCODE, compilers.NVIDIA_BUILTINS, "ocloc")
