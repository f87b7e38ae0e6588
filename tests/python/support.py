import functools
import subprocess
import sys

import numpy as np
from pyopencl.array import Array

import tilewright

# One small kernel serves every shape and alignment, so only types and layouts cost a compile.
PLAIN = "tile=register,pipeline=naive,tile_m=1,tile_n=1,planes=1,plane_dim=1,split_k=0,swap=off"
PLAIN += ",tile_k=1,stage_m=1,stage_n=1,stage_k=1,vector_size=1,pack=off,teams=1"
matmul = functools.partial(tilewright.matmul, config=PLAIN)

RANDOM = np.random.default_rng(1)


def integers(*shape, dtype=np.float32):
    """Small enough that every sum is exact, in any order."""
    return RANDOM.integers(0 if dtype == np.uint8 else -3, 4, shape).astype(dtype)


def on_host(array):
    return tilewright.to_host(array) if isinstance(array, Array) else array


def assert_same(result, expected):
    result = on_host(result)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(result.astype(np.complex128), expected.astype(np.complex128))


def run_python(*arguments, **options):
    done = subprocess.run(
        [sys.executable, *arguments], capture_output=True, text=True, timeout=500, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
