"""Holds the portable kernels to standard OpenCL C."""

import re
import subprocess
from pathlib import Path

from dumps import CLANG, COMMAND, TargetTest, dump, main, run

VENDORS_OWN = r"""ptx/.*|sync/(gate.*|copy_groups)|plane/(nvidia|sum_shuffles)|(loader|writer)/tma
    |scaling/prefetch|loader/boxes|transfer/cp_async|view/.*coordinates|common/prepare|dtype/block_halves
    |reader/\w+_pairs|writer/array_stage|tile/(matrix_quarters|wgmma.*|mfma|wmma_rdna.|dpas)"""
# The command cannot ask for an epilogue's arguments, or a complex alpha.
FOR_ARGUMENTS = r"epilogue/(array|scalars|finish_pairs)"
# These have only aliases and functions that do nothing, or no code at all.
NOT_IN_DUMPS = r"tile/synchronous|sync/barriers|scaling/elements|.*/contract"
SMALL = "planes=2,stage_m=32,stage_n=32"
QUANTISED = {
    "vecmat": "q4_0 q5_0 q2_k q4_k iq4_xs mxfp4 i4 u2",
    "register": "q8_0 q4_1 q5_1 q3_k q5_k q6_k iq4_nl e2m1",
}

KERNELS = [
    ("cpu", "--bias row --activation relu"),
    ("cpu", "--dtype f64 --layout tt --activation gelu"),
    ("cpu", "--dtype bf16 --layout nt --activation silu --config tile=vecmat"),
    ("portable-gpu", "--dtype f64 --config tile=mma,pipeline=simple,schedule=col"),
    ("mali", "--bias col --activation gelu-tanh --config pipeline=naive"),
    ("mali", f"--activation gelu --config pipeline=ordered,writer=staged,{SMALL}"),
    ("mali", f"--activation silu --config loader=async-full-cooperative,{SMALL}"),
    ("adreno", f"--config loader=sync-partial-tilewise,pipeline=specialized,{SMALL}"),
    ("adreno", f"--dtype i8 --config loader=async-partial-cyclic,stages=3,tiling=tma,{SMALL}"),
    ("apple", "--precision tf32x3 --config tile=mma"),
    ("apple", "--dtype e4m3 --out-dtype e5m2 --config tile=mma"),
    *(("apple", f"--dtype f16 --config tile={tile}") for tile in "mfma wmma wmma-rdna4".split()),
    ("apple", "--dtype i8 --config tile=dpas"),
    ("apple", "--dtype f16 --rhs-format mxfp4 --config tile=mma"),
    ("apple", "--dtype f16 --rhs-format i8 --config tile=mma"),
    ("mali", "--dtype i8 --out-dtype i32 --zero-points i8"),
    ("apple", "--dtype f16 --rhs-format u4 --zero-points f16 --config tile=mma"),
    ("apple", "--dtype f16 --rhs-format i4 --scale-block 8 --config tile=mma"),
    ("apple", "--rhs-format q4_0 --config tile=vecmat,rhs.loader=async-partial-strided"),
    ("apple", "--dtype f16 --rhs-format i8 --config tile=mma,rhs.loader=async-partial-strided"),
    ("apple", "--dtype f16 --rhs-format u4 --config tile=mma,rhs.loader=async-partial-strided"),
    ("apple", "--dtype i8 --layout nt --lhs-scales 1x128 --rhs-scales 128x128 --config tile=mma"),
    ("mali", "--dtype f16 --layout tn --config pack=on,stage_dtype=f32,partitions_k=2"),
    ("cpu", "--dtype f64 --config rhs.pack=on"),
    ("mali", "--groups 4 --bias col"),
    ("mali", "--experts 8"),
    ("mali", "--rhs-format q5_k --precision i8 --config tile=dot"),
    ("cpu", "--rhs-format mxfp4 --precision i8 --config tile=dot"),
    ("mali", "--dtype c64 --layout nt"),
    ("intel-arc", "--layout nt --config tile=vecmat,plane=sub-group,lanes_n=1"),
    *(
        ("mali", f"--dtype f16 --rhs-format {name} --config tile={tile}")
        for tile, names in QUANTISED.items()
        for name in names.split()
    ),
]


def complaints(source, version, has_f64):
    extensions = "-all,+cl_khr_byte_addressable_store"
    if has_f64:
        extensions += ",+cl_khr_fp64,+__opencl_c_fp64"
    flags = f"-x cl -cl-std=CL{version} -target spir64 -fsyntax-only -Wall -Xclang"
    command = [CLANG, *flags.split(), f"-cl-ext={extensions}", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True).stderr[:4000]


class Portable(TargetTest):
    @classmethod
    def setUpClass(cls):
        cls.sources = {
            (target, words): dump(target, f"--shape 256x256x256 {words}")
            for target, words in KERNELS
        }

    def test_the_kernels_cover_every_portable_fragment(self):
        paths = Path("templates").glob("*/*.cl")
        names = {f"{path.parent.name}/{path.stem}" for path in paths}
        left_out = f"{VENDORS_OWN}|{NOT_IN_DUMPS}|{FOR_ARGUMENTS}"
        portable = {name for name in names if not re.fullmatch(left_out, name, re.VERBOSE)}
        used = set(re.findall(r"(?m)^// ---- (\w+/\w+)", "".join(self.sources.values())))
        self.assertEqual(used, portable)

    def test_none_has_a_warning_or_a_needless_double(self):
        for (target, words), source in self.sources.items():
            for version in ("1.2", "3.0"):
                with self.subTest(target=target, words=words, version=version):
                    self.assertEqual(complaints(source, version, "f64" in words), "")

    def test_a_double_is_seen_where_there_is_no_f64(self):
        for code in ("double twice(double x);", "float tenth(float x) { return x * 0.1; }"):
            for version in ("1.2", "3.0"):
                self.assertIn("double", complaints(code, version, has_f64=False))
                self.assertEqual(complaints(code, version, has_f64=True), "")

    def test_a_device_without_f64_says_so(self):
        for target in ("intel-arc", "mali", "adreno", "apple"):
            for types in ("--dtype", "--out-dtype"):
                with self.assertRaisesRegex(AssertionError, f"{target} has no f64"):
                    run(COMMAND, "dump", "--target", target, "--shape", "8x8x8", types, "f64")


main(CLANG)
