"""Has cffi write the C source of the module _tilewright, from the library's own headers.

usage: write_binding.py HEADER OUTPUT DEPFILE COMPILER...
"""

import re
import subprocess
import sys
from pathlib import Path

import cffi

HANDLES = ["context", "device_id", "command_queue", "event"]
OPENCL_TYPES = "typedef int32_t cl_int; typedef uint32_t cl_uint;" + "".join(
    f"typedef struct _cl_{name} *cl_{name};" for name in HANDLES
)


def declarations_in(preprocessed: str) -> str:
    """The project's part of the preprocessor's output, as plain C with no function bodies."""
    root = Path(__file__).resolve().parents[1]
    _, *parts = re.split(r'(?m)^# \d+ "(.*)".*\n', preprocessed)
    text = "".join(
        code
        for path, code in zip(parts[::2], parts[1::2], strict=True)
        if Path(path).resolve().is_relative_to(root)
    )
    text = text.replace('__attribute__((visibility("default")))', "")
    return re.sub(r"(?ms)^static inline ([^{]*)\{.*?^\}", r"\1;", text)


def main(header: str, output: str, depfile: str, *compiler: str) -> None:
    command = [*compiler, "-E", "-MMD", "-MF", depfile, "-MQ", output, header]
    builder = cffi.FFI()
    builder.cdef(OPENCL_TYPES + declarations_in(subprocess.check_output(command, text=True)))
    builder.set_source("_tilewright", f'#include "{Path(header).name}"')
    builder.emit_c_code(output)


if __name__ == "__main__":
    main(*sys.argv[1:])
