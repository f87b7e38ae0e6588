"""Multiplies PyOpenCL arrays where they lie on the device, in the program's own queue."""

import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array

import tilewright


def main() -> int:
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    random = np.random.default_rng(1)
    inputs = random.standard_normal((300, 100), dtype=np.float32)
    weights = random.standard_normal((200, 100), dtype=np.float32)

    # The transpose is a view: Tilewright reads it as column-major.
    product = tilewright.matmul(
        cl_array.to_device(queue, inputs), cl_array.to_device(queue, weights).T
    )

    difference = np.abs(product.get() - inputs @ weights.T).max()
    print(f"{queue.device.name}: the largest difference from NumPy is {difference:.1e}")
    return 0 if difference < 1e-4 else 1


if __name__ == "__main__":
    sys.exit(main())
