"""Threads, forks and machines with no driver; and the examples that need no download."""

import os
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyopencl as cl
from support import PLAIN, assert_same, integers, matmul, run_python

import tilewright

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_threads_share_shapes_but_not_values():
    def work(alpha):
        a, b = operands[alpha]
        on_device = tilewright.to_device(a)
        for _ in range(50):
            assert_same(matmul(a, b, alpha=alpha), alpha * a @ b)
            assert_same(matmul(on_device[::-1], b, alpha=alpha), alpha * a[::-1] @ b)

    operands = [(integers(5, 6), integers(6, 7)) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))


def test_other_threads_run_while_a_call_waits():
    a = integers(4, 4)
    late, gate = tilewright.to_device(a), cl.UserEvent(tilewright.queue_of().context)
    matmul(late, a)
    late.add_event(gate)
    threading.Timer(0.2, gate.set_status, [cl.command_execution_status.COMPLETE]).start()
    assert_same(matmul(late, a, out=a.copy()), a @ a)


def test_other_threads_run_while_a_kernel_compiles():
    a = integers(4, 4)
    never_cached = f"float epilogue(float x, uint r, uint c) {{ return x + {time.time_ns()}L; }}"
    with ThreadPoolExecutor(1) as pool:
        ticks = [time.monotonic()]
        compiling = pool.submit(tilewright.explain, a, a, epilogue=never_cached, config=PLAIN)
        while not compiling.done():
            time.sleep(0.001)
            ticks.append(time.monotonic())
    compiling.result()
    assert len(ticks) > 30


FORKS = f"""
import os, sys, numpy as np, tilewright

def multiply():
    print(tilewright.matmul(a, a, config="{PLAIN}")[0, 0], flush=True)

def in_a_child():
    if os.fork() == 0:
        try:
            multiply()
        except tilewright.Error as error:
            print(error)
        sys.exit()
    assert os.wait()[1] == 0

a = np.ones((2, 2), "float32")
in_a_child()
multiply()
a = tilewright.to_device(a)
in_a_child()
multiply()
"""


def test_a_fork_works_before_the_first_call_and_raises_after_it():
    before, parent, after, parent_again = run_python("-c", FORKS).splitlines()
    assert before == parent == parent_again == "2.0"
    assert re.search("forked.*spawn", after)


NO_DRIVER = """
import numpy as np, tilewright
a = np.ones((2, 2), "float32")
print("kernel" in tilewright.dump(a, a, target="cpu"))
try:
    tilewright.matmul(a, a)
except tilewright.Error as error:
    print(error)
"""


def test_with_no_driver_it_imports_and_says_what_to_install(tmp_path):
    printed = run_python("-c", NO_DRIVER, env=os.environ | {"OCL_ICD_VENDORS": str(tmp_path)})
    assert re.fullmatch("True\nno OpenCL device found.*pocl-opencl-icd.*\n", printed)


def test_the_example_with_pyopencl():
    assert "largest difference" in run_python(EXAMPLES / "with_pyopencl.py")
