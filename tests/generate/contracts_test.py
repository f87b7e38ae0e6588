"""Compiles every fragment against the contracts alone, through each of its conditionals.

A fragment sees its own slot's contract, the common ones, and those that its contract says it uses.
What it defines takes the place of the contract's sample, and must then agree with any prototype.
"""

import itertools
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]
TEMPLATES = ROOT / "templates"
EVERYWHERE = ["common", "target"]
NAME = re.compile(r"\b[A-Za-z_]\w*")
PRELUDE = "#define TW_WILL_RETARGET\n#define WIDTH_1\n" + "".join(
    f"#define WIDTH_{width} {width}\n" for width in (2, 4, 8, 16)
)

ONE_WIDE = dict(CODEC_WIDTH=1, OPERAND_LINE=1, OPERAND_RUN=1, OPERAND_READ=1)
BLOCK = dict(SAMPLE_IS_BLOCK=1, CODEC_STORAGE="uchar")
AMD = dict(SUM_RUN=1, TARGET="-target amdgcn-amd-amdhsa -nogpulib")
# What descriptors guarantee their fragments, where the contracts' samples do not.
DEMANDS = {
    "dtype/(f16|bf16)": dict(CODEC_STORAGE="ushort"),
    "dtype/(fp8|e4m3|e5m2)": dict(CODEC_STORAGE="uchar"),
    "dtype/i8": dict(CODEC_STORAGE="char"),
    r"dtype/(block.*|q\d_.|mxfp4)": BLOCK,
    "dtype/(sub_byte|signed|unsigned|e2m1)": dict(SAMPLE_IS_SUB_BYTE=1),
    "view/sub_byte": ONE_WIDE | dict(CODEC_STORAGE="uint"),
    "view/scaled": ONE_WIDE,
    "reader/packed": dict(CODEC_SPACE="local"),
    "tile/dpas_holders": dict(PLANE_DIM=16),
    "ptx/mma|tile/wgmma": dict(SUM_RUN=2),
    "tile/matrix_(words|emulated)": ONE_WIDE,
    "tile/dpas": dict(SUM_RUN=1, LHS_WORD="ushort", RHS_WORD="uint4", TARGET="-target spir64"),
    "tile/mfma": AMD | dict(OPERAND_WORD="uint2", CPU="gfx942"),
    "tile/wmma_rdna3": AMD | dict(OPERAND_WORD="uint4", CPU="gfx1100"),
    "tile/wmma_rdna4": AMD | dict(OPERAND_WORD="uint4", CPU="gfx1200"),
    "writer/scratch": dict(CODEC_STORAGE="ushort", CODEC_WIDTH=2, SUM_RUN=2),
    "plane/sum_sub_group": dict(TARGET="-target spir64"),
}


def for_side(text, side):
    return re.sub("(?<!-)operand", side, text).replace("OPERAND", side.upper())


def code_of(text):
    return re.sub(r'"(?:\\.|[^"\\])*"|//.*', lambda found: '""' * (found[0][0] == '"'), text)


def settle(text, values, taken):
    """Resolves the conditionals on constants, and adds the line of each branch to `taken`."""
    kept, stack = [], []
    for number, line in enumerate(text.split("\n")):
        directive, condition = (re.findall(r"^#(\w+) ?(.*)", line) or [("", "")])[0]
        if directive in ("if", "ifdef", "ifndef"):
            stack.append({"ours": directive == "if" and "defined" not in condition, "done": False})
        ours = stack and stack[-1]["ours"] and directive in ("if", "elif", "else", "endif")
        if ours and directive != "endif":
            python = re.sub(r"!(?!=)", " not ", condition).replace("&&", "and").replace("||", "or")
            holds = not stack[-1]["done"] and (directive == "else" or eval(python, {}, values))
            stack[-1].update(off=not holds, done=stack[-1]["done"] or holds)
        is_on = not any(level.get("off") for level in stack)
        if ours and directive != "endif" and is_on:
            taken.add(number)
        if is_on and not ours:
            kept.append(line)
        if directive == "endif":
            stack.pop()
    return "\n".join(kept)


def definitions_in(text):
    """Each piece of the top level, with the name that it defines or declares, if any."""
    piece, braces, conditionals = "", 0, 0
    for line in text.replace("\\\n", "").split("\n"):
        code = code_of(line).strip()
        piece += line + "\n" if code else ""
        braces += code.count("{") - code.count("}")
        conditionals += code.startswith("#if") - code.startswith("#endif")
        if not code or braces or conditionals or not (code[0] == "#" or code[-1] in ";}"):
            continue
        head = re.sub(r"\b[A-Z_]+\([\w, ]*\)", "", code_of(piece))
        found = (
            re.search(r"^#define (\w+)", piece, re.M)
            or re.match(r"INLINE[^(]*\b(\w+)\(", head)
            or re.match(r"typedef.*\b(\w+);", head, re.S)
        )
        yield found and found[1], piece
        piece = ""


def contract_text(slot):
    text = (TEMPLATES / slot / "contract.cl").read_text()
    text = re.sub(r'#include "(.*)"', lambda found: (TEMPLATES / slot / found[1]).read_text(), text)
    return for_side(text, "lhs") + for_side(text, "rhs")


SLOTS = sorted(folder.name for folder in TEMPLATES.iterdir() if folder.is_dir())
CONTRACTS = {slot: contract_text(slot) for slot in SLOTS}


def visible_to(slot):
    head = re.match(r"(//.*\n)+", CONTRACTS[slot])[0].replace("//", "")
    return [slot, *EVERYWHERE, *head.partition("Uses:")[2].split()]


def samples():
    """The values with which each numeric constant is tried."""
    found = {"SAMPLE_IS_BLOCK": [0], "SAMPLE_IS_SUB_BYTE": [0]}
    for name, value, note in re.findall(r"^#define (\w+) (\d+)(.*)", "".join(CONTRACTS.values()), re.M):
        others = [int(other) for other in re.findall(r"\bor (\d+)", note)]
        found[name] = [int(value), *(others or [1 - int(value)] * (value in "01"))]
    return found


SAMPLES = samples()


def link(slot, fragment, values):
    """The fragment, with each thing that it needs of the contracts before the first use."""
    table, visible = {}, set()
    for other in SLOTS:
        for name, piece in definitions_in(settle(CONTRACTS[other], values, set())):
            is_constant = name in values and re.match(rf"#define {name} ", piece)
            table[name] = f"#define {name} {values[name]}\n" if is_constant else piece
            visible |= {name} if other in visible_to(slot) else set()
    own = list(definitions_in(fragment))
    prototypes = [table[name] for name, piece in own if name in table and piece[0] == "I"]
    hidden = set(NAME.findall(code_of(fragment))) & table.keys() - visible - dict(own).keys()
    hidden = {name for name in hidden if name.isupper() or re.search(rf"\b{name}\(", fragment)}
    table |= {name: piece for name, piece in own if name}
    lines, added = [PRELUDE], set()

    def add(name, piece):
        if name and name in added:
            return
        added.add(name)
        pasted = re.findall(r"\b(?:[A-Z_]+)\((\w+)\)", piece)
        stems = [f"{stem}_{word}" for stem in ("codec", "sample") for word in pasted]
        stems += ["vload", "WGMMA_SUMS_16"] * ("VECTOR" in piece or "JOIN" in piece) + ["vstore"]
        for used in NAME.findall(code_of(piece)) + stems:
            if used in table:
                add(used, table[used])
        lines.append(piece)

    for name, piece in own:
        add(name, piece)
    for piece in prototypes:
        if piece.rstrip().split("//")[0].rstrip().endswith(";") and "decode_to_f16" not in piece:
            add(None, piece)
    return "".join(lines) + "".join(f"#error {slot} may not use {name}\n" for name in hidden)


def forms_of(path):
    """A text to compile, and its target, for each setting that reaches a new branch."""
    slot, name = path.parent.name, f"{path.parent.name}/{path.stem}"
    demands = {k: v for key, row in DEMANDS.items() if re.fullmatch(key, name) for k, v in row.items()}
    side = "c" if slot == "epilogue" else "lhs"
    text = for_side(path.read_text(), side)
    values = {key: options[0] for key, options in SAMPLES.items()}
    values |= {for_side(key, side): v for key, v in demands.items() for side in ("lhs", "rhs")}
    conditions = "".join(re.findall(r"^#(?:if|elif) (?!defined)(.*\n)", text, re.M))
    names = sorted(set(NAME.findall(conditions)))
    target = values.get("TARGET", "-target nvptx64-unknown-nvidiacl")
    target += f" -mcpu={values['CPU']}" if "CPU" in values else ""
    reached, seen = set(), set()
    for choice in itertools.product(*(SAMPLES[key] for key in names)):
        setting, taken = values | dict(zip(names, choice, strict=True)), set()
        width = setting["CODEC_WIDTH"]
        setting |= dict(CODEC_PAIRS=max(width // 2, 1), CODEC_WORDS=max(width // 4, 1))
        fragment = settle(text, setting, taken)
        if not seen or taken - reached:
            yield link(slot, fragment, setting), target
        reached |= taken
        seen.add(fragment)
    lines = text.split("\n")
    ours = {n for n, line in enumerate(lines) if re.match(r"#(if|elif) (?!defined)", line)}
    assert ours <= reached, f"{name}: no sample reaches {[lines[n] for n in ours - reached]}"


def complaints_about(forms):
    """What clang says of some named texts."""
    said = ""
    with tempfile.TemporaryDirectory() as folder:
        for target in {target for _, target in forms.values()}:
            names = [name for name, (_, own) in forms.items() if own == target]
            for name in names:
                Path(folder, name).write_text(forms[name][0])
            flags = "-cl-std=CL1.2 -fsyntax-only -Werror -Wno-undefined-internal -ferror-limit=2"
            command = ["clang-19", *flags.split(), *target.split(), *names]
            said += subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr
    return said


FRAGMENTS = [path for path in sorted(TEMPLATES.glob("*/*.cl")) if path.stem != "contract"]


class Contracts(unittest.TestCase):
    def test_every_fragment_compiles_against_them(self):
        forms = {
            f"{path.parent.name}-{path.stem}-{nth}.cl": form
            for path in FRAGMENTS
            for nth, form in enumerate(forms_of(path))
        }
        self.assertGreater(len(forms), 180)
        said = complaints_about(forms)
        self.assertFalse(said, "\n" + said[:6000])

    def test_a_fragment_that_breaks_one_is_found(self):
        values = {key: options[0] for key, options in SAMPLES.items()}
        for fragment, complaint in {
            "INLINE void sync_acquire(const worker *self) {}": "conflicting types",
            "INLINE uint sync_drain_rows(void) { return BAND; }": "sync may not use BAND",
            "INLINE void sync_drain(void) { ring_turn(); }": "ring_turn",
        }.items():
            form = link("sync", fragment, values), "-target spir64"
            self.assertIn(complaint, complaints_about({"broken.cl": form}))

    def test_they_name_nothing_that_is_gone(self):
        made = "".join(path.read_text() for path in [*FRAGMENTS, *(ROOT / "src").rglob("*.c")])
        known = set(NAME.findall(made))
        for slot in SLOTS:
            for name, _ in definitions_in((TEMPLATES / slot / "contract.cl").read_text()):
                if name and not re.match("sample_|JOIN_NOW", name):
                    bare = re.sub("^(OPERAND|c|bias)_", "", name)
                    spellings = {name, bare, f"operand_{bare}", f"LHS_{bare}", for_side(name, "lhs")}
                    self.assertTrue(spellings & known, f"{slot}: {name}")

    def test_only_one_folder_has_assembly(self):
        folders = {path.parent.name for path in FRAGMENTS if "__asm__" in path.read_text()}
        self.assertEqual(folders, {"ptx"})

    def test_pipelines_know_nothing_of_batches_or_parts(self):
        for path in TEMPLATES.glob("pipeline/*.cl"):
            code = code_of(path.read_text())
            self.assertNotRegex(code, r"batch|\.matrix|partial|SPLITS_K|get_group_id", path)
        self.assertNotIn("ptx", visible_to("pipeline"))


if __name__ == "__main__":
    unittest.main()
