"""An installed wheel, and the examples that take long. wheel.sh runs this."""

import importlib.metadata
import os
import re
import subprocess
import sys
from pathlib import Path

import _tilewright
from support import run_python

import tilewright

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = Path(sys.prefix) / "bin/tilewright"


def output_of(*command):
    return subprocess.check_output(command, text=True)


def test_the_package_is_typed_and_has_the_librarys_version():
    assert Path(tilewright.__file__).is_relative_to(sys.prefix)
    assert Path(tilewright.__file__).with_name("py.typed").exists()
    assert importlib.metadata.version("tilewright") == tilewright.__version__
    assert output_of(COMMAND, "--version") == f"tilewright {tilewright.__version__}\n"


def test_the_command_sees_the_same_devices():
    listed = output_of(COMMAND, "devices")
    assert all(device.name in listed for device in tilewright.devices())


def test_it_needs_only_opencl_and_the_c_library():
    for binary in (COMMAND, _tilewright.__file__):
        needed = set(re.findall(r"NEEDED.*\[lib(\w+)\.so", output_of("readelf", "-d", binary)))
        assert needed - {"c", "m", "dl", "pthread"} == {"OpenCL"}


def test_gpt2_agrees_with_numpy_in_f32_and_nearly_when_quantised():
    printed = run_python(EXAMPLES / "gpt2.py", "--tokens", "4", "--prompt", "One, two, three,")
    print(printed)
    texts = dict(re.findall(r"(?m)^(\w+): [\d.]+ tokens a second: '(.*)'$", printed))
    assert texts == dict.fromkeys(["NumPy", "f32", "q8_0"], "One, two, three, four, five,")


def test_dask_workers_keep_their_contexts_and_share_the_disk_cache(tmp_path):
    arguments = EXAMPLES / "with_dask.py", "--size", "512", "--block", "128"
    printed = run_python(*arguments, env=os.environ | {"TILEWRIGHT_CACHE_DIR": str(tmp_path)})
    print(printed)
    found = re.findall(r"process (\d+) .*: (\d+) compiled, (\d+) from the disk.*, (\d+)", printed)
    processes, compiled, loaded, reused = zip(*(map(int, each) for each in found), strict=True)
    assert len(set(processes)) == 2 and min(reused) > 0
    # One worker compiles each kernel once, and the other loads each once.
    assert sorted(compiled) == sorted(loaded) and min(compiled) == 0 < max(compiled)
