"""Holds the README and docs/ to the code. The arguments are the C compiler's command."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

COMPILER = sys.argv[1:]
PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]

# A block of C is the body of a function that has these at hand.
SURROUNDINGS = """
#include <stdio.h>
#include <tilewright/tilewright.h>
#include <tilewright/tune.h>
extern cl_context opencl;
extern cl_device_id device;
extern cl_command_queue queue;
extern cl_mem a, b, c, d, bias, scales;
extern size_t m, n, k;
extern tw_context *context;
extern tw_problem problem;
extern tw_error error;
void block(void) {{
#line {line} "{page}"
{code}
}}
"""


def compile_block(page, line, code):
    flags = ["-std=c11", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-Iinclude", "-xc", "-"]
    source = SURROUNDINGS.format(page=page, line=line, code=code)
    return subprocess.run(COMPILER + flags, input=source, capture_output=True, text=True)


class Manual(unittest.TestCase):
    def test_every_block_of_c_compiles(self):
        count = 0
        for page in PAGES:
            text = page.read_text()
            for block in re.finditer(r"^```c\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
                result = compile_block(page, text.count("\n", 0, block.start(1)) + 1, block[1])
                self.assertEqual(result.returncode, 0, result.stderr)
                count += 1
        self.assertGreaterEqual(count, 8)

    def test_a_block_with_a_wrong_field_fails(self):
        self.assertIn("rows", compile_block("page", 1, "problem.rows = 1;").stderr)

    def test_links_lead_to_files(self):
        for page in PAGES:
            for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / target).exists(), f"{page} links to {target}")

    def test_readme_lists_every_page_once(self):
        listed = re.findall(r"(?m)^\| \[.*?\]\((docs/.*?)\)", PAGES[0].read_text())
        self.assertCountEqual(listed, [str(page) for page in PAGES[1:]])


unittest.main(argv=sys.argv[:1])
