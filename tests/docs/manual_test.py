"""Holds the README, docs/ and the man page to the code.

The arguments are the build's folder of src/, and then the C compiler's command.
"""

import re
import subprocess
import sys
import unittest
from pathlib import Path

GENERATED, *COMPILER = sys.argv[1:]
PAGES = [Path("README.md"), *sorted(Path("docs").glob("*.md"))]

# A block of C that includes nothing is the body of a function that has these at hand.
SURROUNDINGS = """
#include <stdio.h>
#include <tilewright/cache.h>
#include <tilewright/tilewright.h>
#include <tilewright/tune.h>
extern cl_context opencl;
extern cl_device_id device;
extern cl_command_queue queue;
extern cl_mem a, b, c, d, bias, scales, ends, experts, up;
extern size_t m, n, k;
extern tw_context *context;
extern tw_problem problem;
extern tw_error error;
extern tw_recipe *recipe;
extern cl_program program;
void block(void) {{
#line {line} "{page}"
{code}
}}
"""

# C or OpenCL C after "`path`:" is a whole file, which the reader is to add to the tree.
NEW_FILE = re.compile(r"`(\S+)`:\n\n```(?:c|opencl)\n")
TREE_PATH = re.compile(
    r"(?<![\w/.-])(?:src|templates|tests|tools|include|examples|docs|\.ci)/[\w/.-]*(?<!\.)"
)


def missing_paths(text):
    """A path with NAME in it stands for several."""
    named = set(TREE_PATH.findall(text)) - set(NEW_FILE.findall(text))
    return sorted(path for path in named if not any(Path().glob(path.replace("NAME", "*"))))


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def compile_block(page, line, code):
    flags = ["-std=c11", "-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-Iinclude", "-xc", "-"]
    if "#include" in code:
        flags += ["-I.", "-Isrc", f"-I{GENERATED}", "-Wno-missing-field-initializers"]
        source = f'#line {line} "{page}"\n{code}'
    else:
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

    def test_links_lead_to_headings(self):
        for page in PAGES:
            for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", page.read_text()):
                self.assertIn(anchor, anchors_of(page.parent / target if target else page), page)

    def test_every_path_of_the_tree_exists(self):
        for page in [*PAGES, Path("tools/cli/tilewright.1")]:
            self.assertEqual(missing_paths(page.read_text()), [], page)

    def test_a_path_that_is_gone_is_found(self):
        text = "See `src/gone`, tools/dev and build/tests/try-case. Then tests/gone.c."
        self.assertEqual(missing_paths(text), ["src/gone", "tests/gone.c"])

    def test_readme_lists_every_page_once(self):
        listed = re.findall(r"(?m)^\| \[.*?\]\((docs/.*?)\)", PAGES[0].read_text())
        self.assertCountEqual(listed, [str(page) for page in PAGES[1:]])


unittest.main(argv=sys.argv[:1])
