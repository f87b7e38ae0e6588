"""A dump holds only what its kernel uses, and says how to build and launch it.

usage: dumps_test.py COMMAND PRINT-KERNEL
"""

import json
import os
import re
import subprocess
import sys
import unittest

import syntax

COMMAND, PRINT_KERNEL = (sys.argv.pop(1) for _ in range(2))
IS_FULL = os.environ.get("TILEWRIGHT_TEST_FULL") == "1"
LARGE = "--shape 4096x4096x4096"
SHAPE = "--shape 1024x512x2048"  # print-kernel's

NVIDIA = "nvidia", "-target nvptx64-unknown-nvidiacl"
AMD = "-target amdgcn-amd-amdhsa -nogpulib -mcpu="
SPIR = "-target spir64"
# Each has its vendor, and clang's flags.
TARGETS = {
    "cpu": ("cpu", "-target x86_64-linux-gnu"),
    "cpu-neon": ("cpu", "-target aarch64-linux-gnu"),
    "portable-gpu": (None, SPIR),
    "mali": (None, SPIR),
    "h100": NVIDIA,
    "a100": NVIDIA,
    "ada": NVIDIA,
    "turing": NVIDIA,
    "gcn": ("amd", AMD + "gfx906"),
    "mi300": ("amd", AMD + "gfx942"),
    "rdna3": ("amd", AMD + "gfx1100"),
    "rdna4": ("amd", AMD + "gfx1200"),
    "intel-arc": ("intel", SPIR),
    "intel-pvc": ("intel", SPIR),
}
VENDORS_CODE = {
    "cpu": r"__x86_64__|__aarch64__|__builtin_prefetch",
    "nvidia": r"__asm__|sm_90|// ---- ptx/",
    "amd": r"amdgcn|__gfx",
    "intel": r"intel_",
}
PROBLEMS = [
    LARGE,
    f"{LARGE} --dtype f16",
    f"{LARGE} --dtype bf16 --layout tt --bias col --activation gelu",
    f"{LARGE} --dtype i8 --layout nt",
    f"{LARGE} --dtype e4m3 --layout nt --out-dtype e5m2",
    f"{LARGE} --precision tf32x3 --activation relu",
    "--shape 333x555x777 --dtype f16 --layout tn --batch 3 --bias row --activation gelu-tanh",
    "--shape 1x4096x4096 --layout nt --rhs-format q4_0 --activation silu",
    "--shape 16x4096x4096 --layout nt --dtype f16 --rhs-format q4_k",
    "--shape 512x4096x4096 --layout nt --dtype bf16 --rhs-format mxfp4",
    "--shape 4x4096x4096 --layout nt --dtype f16 --rhs-format q6_k",
    "--shape 512x5120x13824 --layout nt --dtype f16 --rhs-format q6_k",
    "--shape 64x4096x4096 --layout nt --dtype f16 --rhs-format i4 --scale-block 128",
    "--shape 512x14336x4096 --layout nt --dtype f16 --rhs-format u4 --scale-block 128"
    " --zero-points u8",
    "--shape 1x4096x4096 --layout nt --dtype f16 --rhs-format u4 --zero-points f16",
    "--shape 64x64x65536 --config split_k=8,swap=on",
    f"{SHAPE} --config pipeline=naive",
    f"{SHAPE} --config pipeline=double,persistent=on,schedule=col,writer=staged",
    f"{SHAPE} --config pipeline=specialized,writer=direct",
    f"{SHAPE} --config lhs.loader=sync-full-ordered",
    f"{SHAPE} --config loader=sync-full-tilewise,tiling=row-major",
    f"{SHAPE} --config loader=async-full-cooperative",
    f"{SHAPE} --dtype f16 --rhs-format i8 --config pack=on",
    f"{SHAPE} --config lhs.pack=on,tile=vecmat,partitions_k=2",
    f"{LARGE} --dtype i8 --lhs-scales 1x128 --rhs-scales 128x128",
    f"{LARGE} --dtype e4m3 --layout nt --lhs-scales row --rhs-scales col",
    "--shape 8x4096x4096 --layout nt --dtype f16 --rhs-format q5_1",
    "--shape 1x4096x4096 --layout nt --rhs-format iq4_xs",
]
# The types of A and B, B's layout, and keys.
WITH_EPILOGUES = [
    ("f16", "i8", "t", ""),
    ("f16", "f16", "n", "split_k=2"),
    ("f32", "q8_0", "t", ""),
    ("f32", "f16", "n", "pack=on"),
]
EPILOGUE = "float epilogue(float value, uint row, uint col) { return value; }\n"


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def dump(target, words):
    return output_of(COMMAND, "dump", "--target", target, *words.split())


def sample(cases, every):
    """Pairs of a target and a case. A quick run has each case on every nth target."""
    return [
        (target, case)
        for row, target in enumerate(TARGETS)
        for column, case in enumerate(cases)
        if IS_FULL or (row + column) % every == 0
    ]


def complaints_about(sources):
    """What clang says of some dumps, each with its target."""
    warnings = "-Wunused-macros -Wunused-function -Wunused-local-typedef -Wundef"
    # It never calls an inline function unused.
    texts = {
        name: (source.replace("INLINE static inline", "INLINE static"), TARGETS[target][1])
        for name, (target, source) in sources.items()
    }
    return syntax.complaints_about(texts, f"-DTW_WILL_RETARGET {warnings}")


def unused_types(source):
    code = re.sub("//.*", "", source)
    return [name for name in types_in(source) if len(re.findall(rf"\b{name}\b", code)) < 2]


def types_in(source):
    return re.findall(r"^(?:}|typedef .*) (\w+);", source, re.M)


def epilogue_with_the_names_of(source):
    """One that compiles only if each name of that kernel is free."""
    macros = set(re.findall(r"^#define (\w+)", source, re.M))
    others = {*re.findall(r"^INLINE [^(]*\b(\w+)\(", source, re.M), *types_in(source)} - macros
    lines = [f"#ifdef {name}\n#error {name}\n#endif\n" for name in sorted(macros)]
    return "".join(lines + [f"constant int {name} = 0;\n" for name in sorted(others)]) + EPILOGUE


class Dumps(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.sources = {
            f"{target} {words}": (target, dump(target, words))
            for target, words in sample(PROBLEMS, 4)
        }

    def test_the_plainest_are_short(self):
        self.assertLessEqual(dump("cpu", LARGE).count("\n"), 700)
        self.assertLessEqual(dump("h100", f"{LARGE} --dtype f16").count("\n"), 1150)

    @syntax.needs_clang
    def test_every_function_and_macro_is_used(self):
        self.assertGreaterEqual(len(self.sources), 50)
        said = complaints_about(self.sources)
        self.assertFalse(said, "\n" + said[:8000])

    def test_every_type_is_used(self):
        for name, (_, source) in self.sources.items():
            self.assertEqual(unused_types(source), [], name)

    @syntax.needs_clang
    def test_what_is_unused_would_be_found(self):
        whole = dump("cpu", LARGE)
        source = whole + "#define SPARE 1\n#if MISSPELT\n#endif\n"
        source += "INLINE void idle(void) {}\ntypedef int odd;\n"
        said = complaints_about({"whole": ("cpu", whole), "spare": ("cpu", source)})
        for complaint in "macro is not used", "'MISSPELT'", "unused function 'idle'":
            self.assertIn(complaint, said)
        self.assertEqual(unused_types(source), ["odd"])

    def test_none_has_another_vendors_code(self):
        met = set()
        for name, (target, source) in self.sources.items():
            vendors = {vendor for vendor, code in VENDORS_CODE.items() if re.search(code, source)}
            self.assertLessEqual(vendors, {TARGETS[target][0]}, name)
            met |= vendors
        self.assertEqual(met, set(VENDORS_CODE))

    @syntax.needs_clang
    def test_an_epilogue_may_have_every_name_of_its_kernel(self):
        sources = {}
        for target, case in sample(WITH_EPILOGUES, 3):
            command = PRINT_KERNEL, "source", target, *case
            epilogue = epilogue_with_the_names_of(output_of(*command, EPILOGUE))
            self.assertGreater(epilogue.count("constant int"), 40)
            sources[f"{target} {case}"] = target, output_of(*command, epilogue)
        said = complaints_about(sources)
        self.assertFalse(said, "\n" + said[:8000])

    def test_the_config_and_the_build_options_are_whole_on_a_line_each(self):
        for target, words in ("cpu", LARGE), ("h100", LARGE), ("h100", f"{LARGE} --dtype f16"):
            source, data = dump(target, words), json.loads(dump(target, f"{words} --json"))
            self.assertEqual(data["source"], source)
            for label, key in ("Config", "config"), ("Build options", "build_options"):
                self.assertEqual(re.findall(f"^// {label}: (.*)", source, re.M), [data[key]])
            self.assertEqual(dump(target, f"{words} --config {data['config']}"), source)

    def test_the_json_has_the_recipes_launches_and_arguments(self):
        kernels = ("cpu", "f32", "swap=on,lhs.pack=on"), ("h100", "f16", "split_k=4")
        for target, dtype, config in kernels:
            data = json.loads(dump(target, f"{SHAPE} --dtype {dtype} --config {config} --json"))
            lines = []
            for launch in data["launches"]:
                sizes = launch["global_size"] + launch["local_size"]
                lines.append(" ".join([launch["kernel"], *map(str, sizes)]))
                for given in launch["arguments"]:
                    value = given.get("buffer") or bytes(given["bytes"]).hex()
                    lines.append(f"{given['name']} {value}")
            self.assertGreaterEqual(len(lines), 8)
            recipe = output_of(PRINT_KERNEL, "arguments", target, dtype, dtype, "n", config)
            self.assertEqual(lines, recipe.splitlines())


if __name__ == "__main__":
    unittest.main()
