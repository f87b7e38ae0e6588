"""Times a warm `tilewright.matmul` on device arrays, in turns with the same call from C.

usage: python_overhead.py

It needs the package and a C compiler. Only the host's part counts: the clock is this thread's CPU
time, and the queue is held shut during a turn. Every call asks for an event.
"""

import ctypes
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyopencl as cl

import tilewright
from tilewright._arguments import read_arguments
from tilewright._devices import handles_of
from tilewright._library import ffi, lib

EXTENT, TURNS, CALLS_PER_TURN = 64, 101, 64

LOOP = """
#include <tilewright/tilewright.h>
int loop(__typeof__(tw_matmul) *matmul, tw_context *context, cl_command_queue queue,
         const tw_problem *problem, int calls) {
  cl_event done;
  for (; calls > 0; calls--) {
    if (matmul(context, queue, problem, 0, NULL, &done, NULL)) return 1;
    clReleaseEvent(done);
  }
  return 0;
}
"""


def compile_loop() -> ctypes.CDLL:
    include = Path(__file__).parents[1] / "include"
    with tempfile.TemporaryDirectory() as folder:
        command = ["cc", "-O2", "-shared", "-fPIC", f"-I{include}", "-xc", "-", "-lOpenCL"]
        subprocess.run([*command, "-o", f"{folder}/loop.so"], input=LOOP, text=True, check=True)
        return ctypes.CDLL(f"{folder}/loop.so")


def main() -> None:
    queue = tilewright.queue_of()
    a, b, out = (tilewright.to_device(np.ones((EXTENT, EXTENT), np.float32)) for _ in range(3))
    bias = tilewright.to_device(np.ones(EXTENT, np.float32))

    # The C loop takes the very struct that this call fills.
    tilewright.matmul(a, b, out)
    problem, _ = read_arguments(a, b, out, {})
    pointers = [ffi.addressof(lib, "tw_matmul"), *handles_of(queue), problem.struct]
    arguments = [ctypes.c_void_p(int(ffi.cast("uintptr_t", each))) for each in pointers]
    loop = compile_loop().loop

    def from_c() -> None:
        if loop(*arguments, CALLS_PER_TURN):
            raise RuntimeError("tw_matmul failed")

    def repeated(call: Callable[[], object]) -> Callable[[], object]:
        return lambda: [call() for _ in range(CALLS_PER_TURN)]

    contestants = {
        "tw_matmul, from C": from_c,
        "matmul(a, b, out)": repeated(lambda: tilewright.matmul(a, b, out)),
        "matmul(a, b)": repeated(lambda: tilewright.matmul(a, b)),
        "matmul(a, b, out, bias=, activation=)": repeated(
            lambda: tilewright.matmul(a, b, out, bias=bias, activation="relu")
        ),
    }
    turns: dict[str, list[float]] = {name: [] for name in contestants}
    for _ in range(TURNS):
        for name, turn in contestants.items():
            gate = cl.UserEvent(queue.context)
            cl.enqueue_barrier(queue, wait_for=[gate])
            start = time.thread_time()
            turn()
            turns[name].append(1e6 * (time.thread_time() - start) / CALLS_PER_TURN)
            gate.set_status(cl.command_execution_status.COMPLETE)
            queue.finish()
            out.finish()

    print(f"{queue.device.name}; the median of {TURNS} turns, in microseconds a call")
    base = statistics.median(turns["tw_matmul, from C"])
    for name, times in turns.items():
        print(f"{name:40}{statistics.median(times):7.1f}{statistics.median(times) - base:+8.1f}")


if __name__ == "__main__":
    main()
