"""Cuts abidw's description, on stdin, down to what programs can depend on.

Given a baseline as the argument, it also drops the members that sized structs have gained since.
libabigail's own filters do not serve: they tell public headers from private ones by base name
alone, and in suppressing a struct's growth they overlook its other changes.
"""

import sys
from xml.etree import ElementTree


def sized_structs(root):
    for struct in root.iter("class-decl"):
        if struct.find("data-member/var-decl[@name='struct_size']") is not None:
            yield struct


def make_private_structs_opaque(root):
    for struct in root.findall(".//class-decl[@filepath]"):
        if "include/" not in struct.get("filepath"):
            del struct[:]
            struct.attrib.pop("size-in-bits", None)
            struct.set("is-declaration-only", "yes")


def drop_growth(root, baseline):
    old_bits = {old.get("name"): int(old.get("size-in-bits")) for old in sized_structs(baseline)}
    for struct in sized_structs(root):
        bits = old_bits.get(struct.get("name"))
        if bits and bits < int(struct.get("size-in-bits")):
            struct.set("size-in-bits", str(bits))
            for member in struct.findall("data-member"):
                if int(member.get("layout-offset-in-bits")) >= bits:
                    struct.remove(member)


description = ElementTree.parse(sys.stdin).getroot()
make_private_structs_opaque(description)
if len(sys.argv) > 1:
    drop_growth(description, ElementTree.parse(sys.argv[1]).getroot())
for element in description.iter():
    for place in ("filepath", "line", "column"):
        element.attrib.pop(place, None)
print(ElementTree.tostring(description, encoding="unicode"))
