"""Compiles every fragment against the contracts alone, through each of its conditionals."""

import itertools
import re
import unittest

import contracts
import syntax
from fragment_text import NAME, code_of, conditions_in, definitions_in, for_side, settle

SOURCES = contracts.TEMPLATES.parent / "src"
FRAGMENTS = [path for path in sorted(contracts.TEMPLATES.glob("*/*.cl")) if path.stem != "contract"]
FIRST_SAMPLES = {name: values[0] for name, values in contracts.SAMPLES.items()}

ONE_WIDE = dict(CODEC_WIDTH=1, OPERAND_LINE=1, OPERAND_RUN=1, OPERAND_READ=1)
BLOCK = dict(SAMPLE_IS_BLOCK=1, CODEC_STORAGE="uchar")
AMD = dict(SUM_RUN=1, TARGET="-target amdgcn-amd-amdhsa -nogpulib")
# What descriptors guarantee their fragments, where the contracts' samples do not.
DEMANDS = {
    "dtype/(f16|bf16)": dict(CODEC_STORAGE="ushort"),
    "dtype/(fp8|e4m3|e5m2)": dict(CODEC_STORAGE="uchar"),
    "dtype/i8": dict(CODEC_STORAGE="char"),
    r"dtype/(.*block.*|i?q\d_.+|mxfp4|k_head|levels)": BLOCK,
    "dtype/(sub_byte|signed|unsigned|e2m1)": dict(SAMPLE_IS_SUB_BYTE=1),
    "view/sub_byte": ONE_WIDE | dict(CODEC_STORAGE="uint"),
    "view/(scaled|lookup)|pack/square": ONE_WIDE,
    "reader/packed|scaling/factors": dict(CODEC_SPACE="local"),
    "reader/sub_byte": ONE_WIDE | dict(CODEC_STORAGE="uint"),
    r"reader/\w+_pairs": dict(CODEC_STORAGE="ushort", CODEC_WIDTH=2),
    "tile/dot": BLOCK,
    "tile/wgmma_fetched": dict(FETCHES_LHS=1),
    "tile/dpas_holders": dict(PLANE_DIM=16),
    "tile/wgmma_fragment": dict(CODEC_STORAGE="ushort", CODEC_WIDTH=2, SUM_RUN=2),
    "ptx/mma.*|tile/wgmma": dict(SUM_RUN=2),
    "tile/matrix_(words|emulated)": ONE_WIDE,
    "tile/dpas": dict(SUM_RUN=1, LHS_WORD="ushort", RHS_WORD="uint4", TARGET="-target spir64"),
    "tile/mfma": AMD | dict(OPERAND_WORD="uint2", CPU="gfx942"),
    "tile/wmma_rdna3": AMD | dict(OPERAND_WORD="uint4", CPU="gfx1100"),
    "tile/wmma_rdna4": AMD | dict(OPERAND_WORD="uint4", CPU="gfx1200"),
    "writer/scratch": dict(CODEC_STORAGE="ushort", CODEC_WIDTH=2, SUM_RUN=2),
    "plane/sum_sub_group": dict(TARGET="-target spir64"),
}


def demands_of(fragment, side):
    found = {}
    for pattern, demands in DEMANDS.items():
        if re.fullmatch(pattern, fragment):
            for name, value in demands.items():
                found |= {for_side(name, each): value for each in (side, "lhs", "rhs")}
    return found


def target_of(values):
    target = values.get("TARGET", "-target nvptx64-unknown-nvidiacl")
    return f"{target} -mcpu={values['CPU']}" if "CPU" in values else target


def settings_for(conditions, values):
    """The values, with each combination of samples for the constants that the conditions name."""
    names = sorted(set(NAME.findall(" ".join(conditions))))
    for choice in itertools.product(*(contracts.SAMPLES[name] for name in names)):
        setting = values | dict(zip(names, choice, strict=True))
        width = setting["CODEC_WIDTH"]
        yield setting | dict(CODEC_PAIRS=max(width // 2, 1), CODEC_WORDS=max(width // 4, 1))


def forms_of(path):
    """A text to compile, and its target, for each setting that reaches a new branch."""
    slot, fragment = path.parent.name, f"{path.parent.name}/{path.stem}"
    side = "c" if slot == "epilogue" and path.stem != "reach" else "lhs"
    text = for_side(path.read_text(), side)
    values = FIRST_SAMPLES | demands_of(fragment, side)
    conditions = conditions_in(text)
    reached = set()
    for nth, setting in enumerate(settings_for(conditions.values(), values)):
        settled, taken = settle(text, setting)
        if nth == 0 or taken - reached:
            yield contracts.link(slot, settled, setting), target_of(values)
        reached |= taken
    missed = [condition for line, condition in conditions.items() if line not in reached]
    assert not missed, f"{fragment}: no sample reaches {missed}"


def complaints_about(forms):
    return syntax.complaints_about(forms, "-Werror -Wno-undefined-internal")


def spellings_of(name):
    """How a fragment or the generator may spell a name of a contract."""
    bare = re.sub("^(OPERAND|C|c|bias)_", "", name)
    return {name, bare, f"operand_{bare}", f"LHS_{bare}", for_side(name, "lhs")}


class Contracts(unittest.TestCase):
    @syntax.needs_clang
    def test_every_fragment_compiles_against_them(self):
        forms = {
            f"{path.parent.name} {path.stem} {nth}": form
            for path in FRAGMENTS
            for nth, form in enumerate(forms_of(path))
        }
        self.assertGreater(len(forms), 180)
        said = complaints_about(forms)
        self.assertFalse(said, "\n" + said[:6000])

    @syntax.needs_clang
    def test_a_fragment_that_breaks_one_is_found(self):
        def form_of(fragment):
            return contracts.link("sync", fragment, FIRST_SAMPLES), "-target spir64"

        sound = form_of("INLINE void sync_drain(void) {}")
        for fragment, complaint in {
            "INLINE void sync_acquire(const worker *self) {}": "conflicting types",
            "INLINE uint sync_rows(void) { return REDUCE_UNITS; }": "sync may not use REDUCE_UNITS",
            "INLINE void sync_drain(void) { ring_turn(); }": "ring_turn",
        }.items():
            said = complaints_about({"before": sound, "broken": form_of(fragment), "after": sound})
            self.assertIn(complaint, said)

    def test_they_name_nothing_that_is_gone(self):
        made = "".join(path.read_text() for path in [*FRAGMENTS, *SOURCES.rglob("*.c")])
        known = set(NAME.findall(made))
        for slot in contracts.SLOTS:
            for name, _ in definitions_in(contracts.path_of(slot).read_text()):
                if name and not re.match("sample_|JOIN_NOW", name):
                    self.assertTrue(spellings_of(name) & known, f"{slot}: {name}")

    def test_only_one_folder_has_assembly(self):
        folders = {path.parent.name for path in FRAGMENTS if "__asm__" in path.read_text()}
        self.assertEqual(folders, {"ptx"})

    def test_pipelines_know_nothing_of_batches_or_parts(self):
        for path in contracts.TEMPLATES.glob("pipeline/*.cl"):
            code = code_of(path.read_text())
            self.assertNotRegex(code, r"batch|\.matrix|partial|SPLITS_K|get_group_id", path)
        self.assertNotIn("ptx", contracts.visible_to("pipeline"))


if __name__ == "__main__":
    unittest.main()
