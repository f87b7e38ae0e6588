"""Runs the gated protocol without a GPU: the generator's own text, as host C, in a model.

usage: gates_test.py PRINT-KERNEL GATE-MODEL COMPILER
"""

import itertools
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PRINT_KERNEL, MODEL, COMPILER = (sys.argv.pop(1) for _ in range(3))
HERE = Path(__file__).parent
IS_FULL = os.environ.get("TILEWRIGHT_TEST_FULL") == "1"
RUNS = 20 if IS_FULL else 5

# Each has the operands' type, and keys.
SMALL = "pipeline=specialized,stage_m=64,stage_n=64"
TILES = {
    "asynchronous": ("f16", f"tile=wgmma,{SMALL}"),
    "promoting": ("e4m3", f"tile=wgmma,{SMALL}"),
    "synchronous": ("f16", f"tile=mma,{SMALL}"),
}
# The same for weights whose blocks last for a round of four stages.
DECODING = "q6_k", f"tile=wgmma,{SMALL},stage_k=64,swap=on"
# And for planes that share k.
SHARING = "f16", f"tile=mma,{SMALL},partitions_k=2"
LOADERS = {
    "engine": "async-partial-tma",
    "registers": "sync-partial-cyclic",
    "cp_async": "async-partial-cyclic",
    "direct": "direct",
}
LOADER_PAIRS = [pair for pair in itertools.product(LOADERS, repeat=2) if set(pair) != {"direct"}]


def for_side(text, side):
    return text.replace("operand", side).replace("OPERAND", side.upper())


def without_maps(text):
    """The copy engine's loader, with the model's addresses and extents."""
    text = re.sub(r"INLINE void (prepare|copy)_boxes\(.*?\n}\n", "", text, flags=re.S)
    text = re.sub(r"self->[lr]hs\b", "0", text)
    return text.replace("local uchar *", "uint ").replace("self->sizes->", "EXTENTS.")


def loader_of(sections, side):
    """The real loader where units move nothing, and else a stand-in."""
    if engine := sections.get(f"loader/tma, for {side}"):
        return for_side("#define OPERAND_PARTS OPERAND_TASKS\n", side) + without_maps(engine)
    if direct := sections.get(f"loader/none, for {side}"):
        return for_side("#define OPERAND_PARTS 0\n", side) + direct
    uses_cp_async = int(f"transfer/cp_async, for {side}" in sections)
    stand_in = (HERE / "lines.cl").read_text()
    return for_side(f"#define OPERAND_USES_CP_ASYNC {uses_cp_async}\n{stand_in}", side)


def includes_of(composed):
    """The text of each file that kernel.cl may include."""
    pieces = re.split(r"^// ---- (.*)\n", composed, flags=re.M)
    sections = dict(zip(pieces[1::2], pieces[2::2], strict=True))
    constants = [text for heading, text in sections.items() if ": " in heading]
    constants += f"#define TILE_READS_BOXES {int('tile/wgmma' in sections)}\n"
    return sections | {
        "constants": "".join(constants),
        "box_shape": re.search(r"typedef struct {[^}]*} box_shape;\n", composed)[0],
        "boxes": without_maps(
            sections.get("loader/boxes", "typedef struct { uint count; } boxed_array;")
        ),
        "loaders": loader_of(sections, "lhs") + loader_of(sections, "rhs"),
    }


def compose(tile, lhs, rhs, load_planes=4, stages=2, persistent="on", consumers=1, writer="direct"):
    dtype, keys = (TILES | {"decoding": DECODING, "sharing": SHARING})[tile]
    rhs_loader, layout = ("async-partial-strided", "t+") if rhs == "ragged" else (LOADERS[rhs], "t")
    keys += f",lhs.loader={LOADERS[lhs]},rhs.loader={rhs_loader},load_planes={load_planes}"
    keys += f",writer={writer}"
    keys += f",stages={stages},persistent={persistent},consumers={consumers},planes={4 * consumers}"
    lhs_dtype = "f16" if tile == "decoding" else dtype
    command = [PRINT_KERNEL, "composed", "h100", lhs_dtype, dtype, layout, keys]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def fault_in(composed, runs):
    """What the model says of the first run that goes wrong, or nothing."""
    includes = includes_of(composed)
    kernel = (HERE / "kernel.cl").read_text()
    kernel = re.sub(r"^#include <(.*)\.cl>", lambda found: includes[found[1]], kernel, flags=re.M)
    with tempfile.TemporaryDirectory() as folder:
        library = Path(folder, "kernel.so")
        flags = "-x c -shared -fPIC -Werror=implicit-function-declaration -".split()
        command = [COMPILER, *flags, "-I", HERE, "-o", library]
        subprocess.run(command, input=kernel, text=True, check=True)
        result = subprocess.run([MODEL, library, str(runs)], stdout=subprocess.PIPE, text=True)
    return result.returncode and (result.stdout or f"exit status {result.returncode}")


def kernels():
    """Every way to load for each tile. The other keys take turns, unless the run is full."""
    for tile in TILES:
        # Matrix tiles that read boxes need both operands in stages.
        pairs = [pair for pair in LOADER_PAIRS if tile == "synchronous" or "direct" not in pair]
        if tile == "promoting" and not IS_FULL:
            pairs = [("cp_async", "registers"), ("engine", "engine")]
        for nth, pair in enumerate(pairs):
            if IS_FULL:
                rings = itertools.product(enumerate(range(2, 6), nth), ("on", "off"))
            else:
                rings = [((nth, 2 + nth % 4), "off" if nth % 5 == 4 else "on")]
            for (turn, stages), persistent in rings:
                kernel = tile, *pair, (1, 2, 4)[turn % 3], stages, persistent
                yield *kernel, 1, ("tma", "direct")[turn % 2]
                if persistent == "on" and (IS_FULL or nth % 3 == 0):
                    yield *kernel, 2
    yield from (IN_ROUNDS, (*IN_ROUNDS, "off"), (*IN_ROUNDS, "on", 2))
    yield "decoding", "engine", "ragged", 4, 4
    yield ALONG_K


ENGINE_ONLY = "asynchronous", "engine", "engine"
ENGINE_WRITES = *ENGINE_ONLY, 4, 2, "on", 1, "tma"
IN_ROUNDS = "decoding", "engine", "engine", 4, 4
ALONG_K = "sharing", "cp_async", "engine", 4, 2, "off"
IN_TURNS = *ENGINE_ONLY, 4, 2, "on", 2
# Each has a kernel, the text to change in it, the change, and what the model must then say.
BREAKAGES = [
    (ENGINE_ONLY, "  sync_acquire(self, slot);", "", "written|arrivals"),
    (ENGINE_ONLY, "slot.phase ^ 1)", "slot.phase)", "deadlock|written"),
    (ENGINE_ONLY, "tile_wait_for_earlier();", "", "written while it is read"),
    (ENGINE_ONLY, "if (count > 0) sync_release", "sync_release", "written|arrivals|deadlock"),
    (ENGINE_ONLY, "inside * box.slices", "inside * of.box.slices", "deadlock"),
    (
        ENGINE_ONLY,
        "FILL_ARRIVALS 2",
        "FILL_ARRIVALS 1",
        "before it is whole|more arrivals|deadlock",
    ),
    (ENGINE_ONLY, "turn < count + SYNC_LEAD", "turn < count - 1", "before all its stages"),
    (ENGINE_ONLY, "  await_copies();\n  fence_stores();", "  fence_stores();", "whole|no fence"),
    (ENGINE_ONLY, "  await_copies();\n  fence_stores();", "  await_copies();", "no fence"),
    (ENGINE_WRITES, "sync_begin_writing(self);", "", "before the writer is ready"),
    (ENGINE_ONLY, " && stages_left(&at) > 0", "", "written|before it is"),
    (ENGINE_ONLY, 'MEET("sync", 1, GROUP_UNITS - FIRST_LOAD_UNIT);', "", "no gate was set up"),
    (("synchronous", "engine", "engine", 1), "  plane_barrier();\n#endif", "#endif", "written"),
    (("synchronous", "cp_async", "engine"), "  gate_expect_copies(", "  (", "before it is whole"),
    (("synchronous", "cp_async", "engine"), "if (loads) sync_drain();", "", "copies are under way"),
    (("asynchronous", "engine", "registers"), "#else\n  tile_see_stores();", "", "no fence"),
    (IN_ROUNDS, "  if (slot.buffer) return;", "", "written|arrivals|deadlock"),
    (IN_ROUNDS, "ISSUER && slot.buffer) gate", "ISSUER && 0) gate", "deadlock"),
    (ALONG_K, "PLANES / CONSUMERS);", "BLOCK_PLANES);", "written|arrivals|deadlock"),
    (IN_TURNS, "if (multiplies) sync_take_turn(self, round);", "", "before it is (whole|read)"),
    (IN_TURNS, "if (multiplies) sync_pass_turn(self, round);", "", "deadlock"),
    (IN_TURNS, "(round + 3) / 2 % 2", "round / 2 % 2", "deadlock"),
    (IN_TURNS, "draining = later_slot(draining, count);", "", "before it is|deadlock"),
]


class Gates(unittest.TestCase):
    def test_no_order_of_turns_breaks_the_protocol(self):
        tried = list(kernels())
        self.assertGreaterEqual(len(tried), 300 if IS_FULL else 33)
        for kernel in tried:
            with self.subTest(kernel):
                self.assertFalse(fault_in(compose(*kernel), RUNS))

    def test_the_model_finds_a_broken_protocol(self):
        for kernel, right, wrong, complaint in BREAKAGES:
            with self.subTest(right):
                composed = compose(*kernel)
                self.assertIn(right, composed)
                self.assertRegex(fault_in(composed.replace(right, wrong), 40) or "", complaint)


if __name__ == "__main__":
    unittest.main()
