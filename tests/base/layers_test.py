"""Includes and calls in src/ point one way: down the layers, and round no circle within one.

A module is a .c file with the header of the same name. It uses another if it includes that header,
or names a function that the other defines, which also sees calls through the public headers.
"""

import graphlib
import re
import unittest
from pathlib import Path

LAYERS = "base problem device slots reference select generate cache runtime api fit clblast".split()

SOURCES = Path(__file__).parents[2] / "src"
INCLUDE = re.compile(r'^#include "(\w+/\w+)\.h"', re.MULTILINE)
DEFINITION = re.compile(r"^(?!static)\w[\w *]*\b(tw_\w+)\([^;{]*\) \{", re.MULTILINE)
CALL = re.compile(r"\b(tw_\w+)\(")


def read_modules():
    """The code of each module, by a name such as 'runtime/build'."""
    modules = {}
    for layer in LAYERS:
        for path in (SOURCES / layer).rglob("*.[ch]"):
            name = f"{layer}/{path.stem}"
            modules[name] = modules.get(name, "") + re.sub(r"//.*", "", path.read_text())
    return modules


def uses_of(modules):
    homes = {name: module for module, code in modules.items() for name in DEFINITION.findall(code)}
    uses = {}
    for module, code in modules.items():
        called = {homes[name] for name in CALL.findall(code) if name in homes}
        uses[module] = (called | set(INCLUDE.findall(code))) & modules.keys() - {module}
    return uses


def layer_of(module):
    return module.split("/")[0]


def circle_in(uses, layer):
    within = {module: others for module, others in uses.items() if layer_of(module) == layer}
    try:
        graphlib.TopologicalSorter(within).prepare()
    except graphlib.CycleError as error:
        return " uses ".join(reversed(error.args[1]))
    return None


def upward_uses(uses, layer):
    above = LAYERS[LAYERS.index(layer) + 1 :]
    return [
        f"{module} uses {other}"
        for module, others in uses.items()
        for other in others
        if layer_of(module) == layer and layer_of(other) in above
    ]


class Layers(unittest.TestCase):
    def test_the_library_points_one_way(self):
        uses = uses_of(read_modules())
        self.assertIn("runtime/plan", uses["runtime/measure"])
        for layer in LAYERS:
            with self.subTest(layer):
                self.assertIsNone(circle_in(uses, layer))
                self.assertEqual(upward_uses(uses, layer), [])

    def test_a_circle_and_an_upward_call_are_found(self):
        uses = uses_of(
            {
                "base/a": '#include "base/b.h"\nvoid tw_a(void) {}',
                "base/b": "void tw_b(void) { tw_a(); tw_c(); }",
                "cache/c": "int *tw_c(int one,\n int two) {}",
            }
        )
        self.assertIn("base/b uses base/a", circle_in(uses, "base"))
        self.assertEqual(upward_uses(uses, "base"), ["base/b uses cache/c"])


if __name__ == "__main__":
    unittest.main()
