"""Assembles the NVIDIA kernels with clang and ptxas, in place of the driver's own compiler.

The second argument is the program that retargets PTX with the library's code.
"""

import itertools
import re
import shutil
import sys
from pathlib import Path

import compilers
from dumps import CLANG, LARGE, TargetTest, dump, main, run

RETARGET = sys.argv[2]


class Nvidia(TargetTest):
    def setUp(self):
        super().setUp()
        self.assertTrue(shutil.which("ptxas"), "ptxas is missing; `tools/dev test` installs it")

    def check(self, target, words, *instructions):
        if not self.takes_next_kernel():
            return
        with self.subTest(target=target, words=words):
            source = dump(target, words)
            device = compilers.NVIDIA_DEVICES[target]
            ptx = compilers.to_ptx(source, device)
            if "Retarget before use" in source:
                ptx, device = run(RETARGET, input=ptx), "sm_90a"
            for instruction in instructions:
                self.assertTrue(re.search(rf"(?m)^[^/]*{instruction}", ptx), f"no {instruction}")
            log = compilers.ptxas_log(source, ptx, device, self.folder)
            self.assertNotRegex(log, "serialized|ignored")
            # Blocks in halves fill the registers on purpose, and a job's addresses wait in memory.
            parked = 48 if "MULTIPLY_REGISTERS 240" in source else 0
            most = compilers.STRAY_BYTES + parked
            self.assertLessEqual(compilers.nvidia_scratch_bytes(log), most, log)

    def test_hopper_uses_wgmma_and_tma(self):
        copy = "cp.async.bulk.tensor"
        self.check("h100", f"{LARGE} --dtype f16", r"wgmma.mma_async\S*f32.f16.f16", copy)
        self.check("h100", f"{LARGE} --dtype e4m3 --layout nt", r"wgmma.mma_async\S*e4m3", copy)
        self.check("h100", f"{LARGE} --precision tf32 --layout nt", r"wgmma.mma_async\S*tf32", copy)

    def test_ampere_uses_mma(self):
        self.check("a100", f"{LARGE} --dtype f16", r"mma.sync\S*f16", "ldmatrix", r"cp.async\.c")
        self.check("a100", f"{LARGE} --dtype f64", r"mma.sync\S*m8n8k4\S*f64")

    def test_turing_uses_mma_of_half_the_depth(self):
        self.check("turing", f"{LARGE} --dtype f16", r"mma.sync\S*m16n8k8\S*f16", "ldmatrix")
        self.check("turing", f"{LARGE} --dtype i8 --layout nt", r"mma.sync\S*m8n8k16\S*s8")
        weights = "--shape 64x4096x4096 --dtype f16 --layout nt --rhs-format q4_k --activation gelu"
        self.check("turing", weights, r"mma.sync\S*f16")

    def test_blackwell_uses_mma(self):
        self.check("blackwell-rtx", f"{LARGE} --dtype f16", r"mma.sync\S*f16", r"cp.async\.c")
        self.check("blackwell", f"{LARGE} --dtype e4m3 --layout nt", r"mma.sync\S*e4m3")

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

    def test_few_rows_against_packed_weights_multiply_by_planes(self):
        problem = "--shape 1x14336x4096 --layout nt --dtype f16 --rhs-format"
        for weights in ("q4_k", "e2m1 --scale-block 32", "i2 --scale-block 128"):
            self.check("h100", f"{problem} {weights}", "mma.sync", "L2::cache_hint")
        self.check("h100", f"{problem} i4 --scale-block 128", "prefetch.global.L2")

    def test_one_row_reads_plain_weights_past_the_first_cache(self):
        for target in "a100", "h100":
            self.check(target, "--shape 1x4096x4096 --layout nt", "L1::no_allocate.L2::256B")

    def test_wgmma_takes_from_registers_what_it_cannot_read(self):
        fetched = r"wgmma.mma_async.*\}, \{"
        self.check("h100", f"{LARGE} --precision tf32", fetched)
        self.check("h100", f"{LARGE} --dtype i8 --config tile=wgmma,pack=off", fetched)
        formats = "q4_k", "q6_k", "q8_0", "iq4_xs", "mxfp4", "i4 --scale-block 128"
        for rows, name in itertools.product((32, 512), formats):
            words = f"--shape {rows}x14336x4096 --dtype f16 --layout nt --rhs-format {name}"
            self.check("h100", words, "mma.sync" if (rows, name) == (32, "mxfp4") else fetched)

    def test_rows_of_blocks_between_lines_keep_the_fast_path(self):
        for rows, multiply in (1, "mma.sync"), (512, r"wgmma.mma_async.*\}, \{"):
            words = f"--shape {rows}x5120x13824 --dtype f16 --layout nt --rhs-format q6_k"
            self.check("h100", words, multiply, "cp.async.cg")

    def test_zero_points_keep_the_fast_path(self):
        weights = "x14336x4096 --layout nt --rhs-format u4 --scale-block 128 --zero-points"
        for dtype, zero_points in ("f16", "u8"), ("bf16", "u8"), ("f16", "f16"):
            for rows, multiply in (1, "mma.sync"), (512, r"wgmma.mma_async.*\}, \{"):
                words = f"--shape {rows}{weights} {zero_points} --dtype {dtype}"
                self.check("h100", words, multiply, "cp.async.bulk.tensor")

    def test_few_columns_of_weights_share_k_among_planes(self):
        for name in "q4_k", "q6_k":
            words = f"--shape 1x4096x4096 --dtype f16 --layout nt --rhs-format {name}"
            self.check("h100", words, "mma.sync", "bar.sync 3")

    def test_only_cp_async_realigns_such_rows(self):
        words = "--shape 8x5120x13824 --dtype f16 --layout nt --rhs-format q6_k"
        profile = (Path(__file__).parents[2] / "profiles/h100.profile").read_text()
        for feature, realigns in ("cp-async, ", True), ("", False):
            (self.folder / "made.profile").write_text(profile.replace("cp-async, ", feature))
            source = dump(self.folder / "made.profile", words)
            self.assertEqual("shift_of" in source, realigns)

    def test_f32_activations_reach_the_instructions_that_their_precision_allows(self):
        weights = "x14336x4096 --layout nt --rhs-format q4_k --precision"
        self.check("h100", f"--shape 512{weights} f16", r"wgmma.mma_async\S*f32.f16.f16")
        self.check("a100", f"--shape 16{weights} bf16", r"mma.sync\S*bf16")
        self.check("h100", f"--shape 4{weights} i8 --config tile=dot", "dp4a.u32.s32")

    def test_groups_and_experts_keep_their_fast_paths(self):
        for shape in "16384x1536x2048 --groups 128", "4096x14336x4096 --groups 8":
            self.check("h100", f"--shape {shape} --dtype bf16 --layout nt", "wgmma", "bulk.tensor")
        self.check("h100", "--shape 256x1536x2048 --groups 128 --dtype bf16 --layout nt", "mma")
        words = "--shape 1x1536x2048 --batch 8 --experts 128 --dtype f16 --rhs-format q4_k"
        self.check("h100", words, "prmt")

    def test_a_gate_waits_in_local_memory(self):
        words = "--shape 8192x3072x768 --dtype bf16 --layout nt --activation silu --gate on"
        self.assertIn("// ---- writer/array_stage", dump("h100", words))
        self.check("h100", words, "wgmma")

    def test_complex_products_take_the_real_instructions(self):
        for layout in "nn", "tt":
            self.check("h100", f"{LARGE} --dtype c128 --layout {layout}", r"mma.sync\S*f64")
            self.check("h100", f"{LARGE} --dtype c64 --layout {layout} --bias row", "fma.rn.f32")

    def test_one_row_is_summed_by_shuffles(self):
        words = "--shape 1x14336x4096 --dtype f16 --layout nt --config tile=vecmat"
        self.check("h100", words, "shfl.sync.bfly")


main(CLANG, compilers.NVIDIA_BUILTINS, arguments=2)
