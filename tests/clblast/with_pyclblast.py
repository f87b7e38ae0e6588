"""A user of pyclblast, who knows nothing of the layer. It fails if a product is wrong.

With the argument `time`, it prints the best milliseconds of larger products.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
import pyopencl as cl
from pyopencl.array import to_device

sys.path.append(str(Path(__file__).parents[2] / "build-pyclblast"))
import pyclblast  # noqa: E402

RANDOM = np.random.default_rng(1)


def open_queue():
    kind = getattr(cl.device_type, (os.environ.get("TILEWRIGHT_TEST_DEVICE") or "cpu").upper())
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    return cl.CommandQueue(cl.Context([next(one for one in devices if one.type & kind)]))


QUEUE = open_queue()


def draw(*shape):
    """Small whole numbers, whose products are exact."""
    return RANDOM.integers(-3, 4, shape).astype(np.float32)


def gemm(m, n, k):
    a, b = draw(m, k), draw(k, n)
    arrays = [to_device(QUEUE, host) for host in (a, b, draw(m, n))]
    return lambda: pyclblast.gemm(QUEUE, m, n, k, *arrays, k, n, n), arrays[2], a @ b


def gemv(m, n):
    a, x = draw(m, n), draw(n)
    arrays = [to_device(QUEUE, host) for host in (a, x, draw(m))]
    return lambda: pyclblast.gemv(QUEUE, m, n, *arrays, n), arrays[2], a @ x


def stacked(*hosts):
    return [to_device(QUEUE, host.reshape(-1, host.shape[-1])) for host in hosts]


def strided_batch(count, m, n, k):
    a, b = draw(count, m, k), draw(count, k, n)
    arrays = stacked(a, b, draw(count, m, n))
    arguments = QUEUE, m, n, k, count, *arrays, k, n, n, m * k, k * n, m * n
    return lambda: pyclblast.gemmStridedBatched(*arguments), arrays[2], a @ b


def shuffled_batch(count, m, n, k):
    a, b, alphas = draw(count, m, k), draw(count, k, n), draw(count)
    of_a, of_b, of_c = (RANDOM.permutation(count) for _ in range(3))
    expected = np.empty((count, m, n), np.float32)
    expected[of_c] = alphas[:, None, None] * a[of_a] @ b[of_b]
    arrays = stacked(a, b, draw(count, m, n))
    offsets = (of_a * m * k).tolist(), (of_b * k * n).tolist(), (of_c * m * n).tolist()
    arguments = QUEUE, m, n, k, *arrays, alphas.tolist(), [0.0] * count, k, n, n, *offsets
    return lambda: pyclblast.gemmBatched(*arguments), arrays[2], expected


def milliseconds_of(call):
    start = time.perf_counter()
    call().wait()
    return (time.perf_counter() - start) * 1e3


SMALL = {gemm: (16, 32, 48), gemv: (32, 48), strided_batch: (3, 16, 32, 48)}
SMALL[shuffled_batch] = SMALL[strided_batch]
LARGE = {gemm: (1024, 1024, 1024), gemv: (4096, 4096), strided_batch: (64, 128, 128, 128)}
LARGE[shuffled_batch] = LARGE[strided_batch]

is_timed = sys.argv[1:] == ["time"]
for product, sizes in (LARGE if is_timed else SMALL).items():
    call, result, expected = product(*sizes)
    call().wait()
    np.testing.assert_array_equal(result.get().ravel(), expected.ravel(), product.__name__)
    if is_timed:
        print(product.__name__, sizes, f"{min(milliseconds_of(call) for _ in range(5)):.2f} ms")
