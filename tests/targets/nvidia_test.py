"""Assembles the NVIDIA kernels with clang and ptxas, in place of the driver's own compiler.

The second argument is the program that retargets PTX with the library's code.
"""

import os
import re
import shutil
import sys

from dumps import CLANG, LARGE, TargetTest, dump, header, link_flags, main, run

RETARGET = sys.argv[2]
BUILTINS = "/usr/lib/clc/nvptx64--nvidiacl.bc"
# The driver optimises otherwise than clang, which may leave ptxas a few words to spill.
STRAY_BYTES = 64
os.environ["PATH"] += f":/usr/local/cuda/bin:{os.getcwd()}/build-ptxas/bin"


def to_ptx(source, device):
    flags = f"-x cl -O3 -S -Werror -target nvptx64-unknown-nvidiacl -march={device} -o - -"
    options = [word for word in header(source, "Build options").split() if "-nv-" not in word]
    flags += " -Xclang -target-feature -Xclang +ptx85"
    ptx = run(CLANG, *options, *link_flags([BUILTINS]), *flags.split(), input=source)
    # The driver states the work-group's size, which bounds the registers; clang does not.
    units = re.search(r"Launch: matmul.*local size (\d+)", source)[1]
    return re.sub(r"(\.entry matmul\([^)]*\))", rf"\1\n.reqntid {units}, 1, 1", ptx)


class Nvidia(TargetTest):
    def setUp(self):
        super().setUp()
        self.assertTrue(shutil.which("ptxas"), "ptxas is missing; `tools/dev test` installs it")

    def check(self, target, words, *instructions):
        if not self.takes_next_kernel():
            return
        with self.subTest(target=target, words=words):
            source = dump(target, words)
            device = {"a100": "sm_80", "ada": "sm_89", "h100": "sm_90"}[target]
            ptx = to_ptx(source, device)
            if "Retarget before use" in source:
                ptx, device = run(RETARGET, input=ptx), "sm_90a"
            else:
                # ptxas holds other targets to 48 KiB; whether a driver does is the guard's to find.
                ptx = re.sub(r"(\.shared .*_memory)\[\d+\]", r"\1[49152]", ptx)
            for instruction in instructions:
                self.assertTrue(re.search(rf"(?m)^[^/]*{instruction}", ptx), f"no {instruction}")
            (self.folder / "kernel.ptx").write_text(ptx)
            cap = re.findall(r"-cl-nv(-maxrregcount=\d+)", source)
            log = run("ptxas", "-v", f"-arch={device}", *cap, "kernel.ptx", cwd=self.folder)
            self.assertNotRegex(log, "serialized|ignored")
            spilled = re.findall(r"(\d+) bytes stack frame", log)
            self.assertLessEqual(max(map(int, spilled)), STRAY_BYTES, log)

    def test_hopper_uses_wgmma_and_tma(self):
        copy = "cp.async.bulk.tensor"
        self.check("h100", f"{LARGE} --dtype f16", r"wgmma.mma_async\S*f32.f16.f16", copy)
        self.check("h100", f"{LARGE} --dtype e4m3 --layout nt", r"wgmma.mma_async\S*e4m3", copy)
        self.check("h100", f"{LARGE} --precision tf32 --layout nt", r"wgmma.mma_async\S*tf32", copy)

    def test_ampere_uses_mma(self):
        self.check("a100", f"{LARGE} --dtype f16", r"mma.sync\S*f16", "ldmatrix", r"cp.async\.c")
        self.check("a100", f"{LARGE} --dtype f64", r"mma.sync\S*m8n8k4\S*f64")

    def test_ada_has_mma_for_fp8(self):
        self.check("ada", "--shape 2048x2048x2048 --dtype e4m3 --layout nt", r"mma.sync\S*e4m3")

    def test_hopper_has_mma_too(self):
        self.check("h100", f"{LARGE} --dtype f16 --config tile=mma", r"mma.sync\S*f16", "ldmatrix")
        self.check("h100", f"{LARGE} --dtype f64", r"mma.sync\S*m16n8k8\S*f64")

    def test_the_widest_instruction_gets_the_registers_that_it_needs(self):
        keys = "stage_m=64,stage_n=256,consumers=2,swap=off,split_k=1"
        problem = "--shape 8192x3072x768 --layout nt --dtype bf16 --bias col --activation silu"
        self.check("h100", f"{problem} --config {keys}", r"wgmma\S*n256", r"tanh\.approx")

    def test_a_pack_feeds_the_copy_engine(self):
        copy = "cp.async.bulk.tensor"
        self.check("h100", f"{LARGE} --dtype i8 --config rhs.pack=on", r"wgmma\S*s8", copy)
        self.check("h100", "--shape 4097x4099x4101 --dtype f16 --config pack=on", "wgmma", copy)
        self.check("a100", "--shape 4097x4099x4101 --dtype f64 --config pack=on", r"cp.async\.c")

    def test_scaled_bytes_are_multiplied_as_they_are(self):
        for lhs, rhs in ("1x128", "128x128"), ("row", "col"), ("128x128", "tensor"):
            for dtype, name in ("e4m3", "e4m3"), ("i8", "s8"):
                words = f"{LARGE} --dtype {dtype} --layout nt --lhs-scales {lhs} --rhs-scales {rhs}"
                self.check("h100", words, rf"mma\S*{name}")
                self.check("ada", words, rf"mma.sync\S*{name}")

    def test_two_consumers_have_a_cheap_activation(self):
        for name, *instructions in ("gelu", "ex2.approx"), ("silu", "tanh.approx"):
            words = f"{LARGE} --dtype f16 --bias col --activation {name}"
            words += " --config consumers=2,planes=8"
            self.check("h100", words, "wgmma", "setmaxnreg", *instructions)

    def test_planes_share_k(self):
        deep = "--shape 32x32x65536 --config partitions_k=4"
        self.check("h100", f"{deep},tile=mma --dtype f16", r"mma.sync\S*f16")
        self.check("h100", f"{deep},tile=mma --dtype f64", r"mma.sync\S*f64")
        self.check("h100", f"{deep},tile=register", "fma.rn.f32")

    def test_bytes_are_widened_as_they_are_read(self):
        words = "--shape 16x14336x4096 --dtype f16 --layout nt --rhs-format e4m3"
        keys = "tile=mma,rhs.loader=async-partial-strided,pack=off"
        self.check("h100", f"{words} --config {keys}", "cvt.rn.f16x2.e4m3x2", r"cp.async\.c")

    def test_ggmls_blocks_are_decoded_by_picking_bytes(self):
        words = "--shape 16x14336x4096 --dtype f16 --layout nt --rhs-format"
        for name in "q5_0", "q5_1", "iq4_nl":
            self.check("h100", f"{words} {name}", "prmt", "fma.rn.f16x2")
        for name in "q2_k", "q3_k", "q5_k", "iq4_xs":
            keys = "rhs.loader=sync-partial-cyclic,stage_k=64"
            self.check("h100", f"{words} {name} --config {keys}", "prmt")

    def test_groups_and_experts_keep_their_fast_paths(self):
        for shape in "16384x1536x2048 --groups 128", "4096x14336x4096 --groups 8":
            self.check("h100", f"--shape {shape} --dtype bf16 --layout nt", "wgmma", "bulk.tensor")
        self.check("h100", "--shape 256x1536x2048 --groups 128 --dtype bf16 --layout nt", "mma")
        words = "--shape 1x1536x2048 --batch 8 --experts 128 --dtype f16 --rhs-format q4_k"
        self.check("h100", words, "prmt")

    def test_complex_products_take_the_real_instructions(self):
        for layout in "nn", "tt":
            self.check("h100", f"{LARGE} --dtype c128 --layout {layout}", r"mma.sync\S*f64")
            self.check("h100", f"{LARGE} --dtype c64 --layout {layout} --bias row", "fma.rn.f32")

    def test_one_row_is_summed_by_shuffles(self):
        words = "--shape 1x14336x4096 --dtype f16 --layout nt --config tile=vecmat"
        self.check("h100", words, "shfl.sync.bfly")


main(CLANG, BUILTINS, arguments=2)
