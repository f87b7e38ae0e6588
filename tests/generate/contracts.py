"""Links a fragment to the contracts, so that it compiles with no other fragment.

A fragment sees its own slot's contract, the common ones, and those that its contract says it uses.
What it defines takes the place of the contract's sample, and must then agree with any prototype.
"""

import re
from pathlib import Path

from fragment_text import NAME, code_of, definitions_in, for_side, settle

TEMPLATES = Path(__file__).parents[2] / "templates"
SLOTS = sorted(folder.name for folder in TEMPLATES.iterdir() if folder.is_dir())
EVERYWHERE = ["common", "target"]
PRELUDE = "#define TW_WILL_RETARGET\n#define WIDTH_1\n" + "".join(
    f"#define WIDTH_{width} {width}\n" for width in (2, 4, 8, 16)
)


def path_of(slot):
    return TEMPLATES / slot / "contract.cl"


def text_for_both_sides(slot):
    text = path_of(slot).read_text()
    text = re.sub(r'#include "(.*)"', lambda found: (TEMPLATES / slot / found[1]).read_text(), text)
    return for_side(text, "lhs") + for_side(text, "rhs")


TEXTS = {slot: text_for_both_sides(slot) for slot in SLOTS}


def read_samples():
    """The values to try for each numeric constant: its own, and "or N" or the other of 0 and 1."""
    found = {"SAMPLE_IS_BLOCK": [0], "SAMPLE_IS_SUB_BYTE": [0]}
    for name, value, note in re.findall(r"^#define (\w+) (\d+)(.*)", "".join(TEXTS.values()), re.M):
        others = [int(other) for other in re.findall(r"\bor (\d+)", note)]
        found[name] = [int(value), *(others or [1 - int(value)] * (value in "01"))]
    return found


SAMPLES = read_samples()


def visible_to(slot):
    head = re.match(r"(//.*\n)+", TEXTS[slot])[0].replace("//", "")
    return [slot, *EVERYWHERE, *head.partition("Uses:")[2].split()]


def offered_by(slot, values):
    """Each piece of a contract by its name, with those values for its constants."""
    text = settle(TEXTS[slot], values)[0] if "\n#if" in TEXTS[slot] else TEXTS[slot]
    pieces = dict(definitions_in(text))
    for name in pieces.keys() & values.keys():
        if pieces[name].startswith(f"#define {name} "):
            pieces[name] = f"#define {name} {values[name]}\n"
    return pieces


def names_needed_by(piece):
    """Those that it spells, and those that it may paste together."""
    names = NAME.findall(code_of(piece))
    arguments = re.findall(r"\b[A-Z_]+\((\w+)\)", piece)
    names += [f"{stem}_{word}" for stem in ("codec", "sample") for word in arguments]
    if "VECTOR" in piece or "JOIN" in piece:
        names += ["vload1", "WGMMA_SUMS_16"]
    return [*names, "vstore1"]


def is_prototype(piece):
    # A type may define these two for other arguments than the sample's.
    is_exempt = "decode_to_f16" in piece or "decode_to_bf16" in piece
    return code_of(piece).rstrip().endswith(";") and not is_exempt


def trespasses(fragment, out_of_bounds):
    """The constants and functions among those names that the fragment uses."""
    used = set(NAME.findall(code_of(fragment))) & out_of_bounds
    return sorted(name for name in used if name.isupper() or re.search(rf"\b{name}\(", fragment))


def link(slot, fragment, values):
    """The fragment, with each thing that it needs of the contracts before the first use."""
    contracts = {other: offered_by(other, values) for other in SLOTS}
    offered = {name: piece for pieces in contracts.values() for name, piece in pieces.items()}
    visible = {name for other in visible_to(slot) for name in contracts.get(other, ())}
    own = definitions_in(fragment)
    table = offered | {name: piece for name, piece in own if name}
    lines, added = [PRELUDE], set()

    def add(name, piece):
        if name and name in added:
            return
        added.add(name)
        for needed in names_needed_by(piece):
            if needed in table:
                add(needed, table[needed])
        lines.append(piece)

    for name, piece in own:
        add(name, piece)
    for name, piece in own:
        if piece.startswith("INLINE") and name in offered and is_prototype(offered[name]):
            add(None, offered[name])
    forbidden = trespasses(fragment, offered.keys() - visible - dict(own).keys())
    return "".join(lines) + "".join(f"#error {slot} may not use {name}\n" for name in forbidden)
