#!/usr/bin/env python3
"""Writes the rows of a C table of every SLOT/VARIANT.cl, and what the build must watch for changes.

Usage: embed.py FOLDER TABLE DEPFILE
"""

import re
import sys
from pathlib import Path


def literal(line: str) -> str:
    # A question mark might begin a trigraph.
    return '"' + re.sub(r'[\\"?]', r"\\\g<0>", line) + '\\n"\n'


def row(fragment: Path) -> str:
    lines = fragment.read_text(encoding="utf-8").splitlines()
    return f'{{"{fragment.parent.name}/{fragment.stem}",\n{"".join(map(literal, lines))}}},\n'


def as_make_reads(path: Path) -> str:
    return re.sub(r"[ #]", r"\\\g<0>", path.as_posix())


def main(folder: Path, table: Path, depfile: Path) -> None:
    files = sorted(folder.glob("*/*.cl"))
    rows = [row(path) for path in files if path.name != "contract.cl"]
    table.write_text("".join(rows), encoding="utf-8")
    watched = [folder, *sorted({path.parent for path in files}), *files]
    rule = f"{as_make_reads(table)}: {' '.join(map(as_make_reads, watched))}\n"
    depfile.write_text(rule, encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
