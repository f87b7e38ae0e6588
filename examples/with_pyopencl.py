"""Multiplies PyOpenCL arrays where they lie on the device, through ctypes.

usage: with_pyopencl.py [PATH_OF_LIBTILEWRIGHT]
"""

import ctypes
import sys
from ctypes import byref, c_char, c_char_p, c_double, c_int, c_size_t, c_uint32, c_void_p

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array

# These mirror <tilewright/problem.h> and <tilewright/status.h>.
DTYPES = {"float32": 1, "float64": 2, "float16": 3}
ROW_MAJOR, COL_MAJOR = 0, 1


class Matrix(ctypes.Structure):
    _fields_ = [
        ("buffer", c_void_p),
        ("offset", c_size_t),
        ("ld", c_size_t),
        ("layout", c_int),
        ("dtype", c_int),
        ("batch_strides", c_size_t * 2),
    ]


class Array(ctypes.Structure):
    _fields_ = [
        ("buffer", c_void_p),
        ("offset", c_size_t),
        ("dtype", c_int),
        ("batch_strides", c_size_t * 2),
    ]


class Scaling(ctypes.Structure):
    _fields_ = [
        ("scales", Array),
        ("zero_points", Array),
        ("block_rows", c_uint32),
        ("block_cols", c_uint32),
    ]


class Problem(ctypes.Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("m", c_size_t),
        ("n", c_size_t),
        ("k", c_size_t),
        ("alpha", c_double),
        ("beta", c_double),
        ("dtype", c_int),
        ("precision", c_int),
        ("a", Matrix),
        ("b", Matrix),
        ("c", Matrix),
        ("d", Matrix),
        ("batch_rank", c_uint32),
        ("batch", c_size_t * 2),
        ("a_scaling", Scaling),
        ("b_scaling", Scaling),
        ("bias", Array),
        ("bias_axis", c_int),
        ("activation", c_int),
        ("epilogue_source", c_char_p),
        ("config", c_char_p),
        ("workspace", c_void_p),
    ]


class Error(ctypes.Structure):
    _fields_ = [("status", c_int), ("opencl_code", c_int), ("message", c_char * 2048)]


def matrix_of(array: cl_array.Array) -> Matrix:
    if array.ndim != 2 or not array.flags.forc:
        raise ValueError("expected a matrix with no gaps")
    return Matrix(
        buffer=array.base_data.int_ptr,
        offset=array.offset // array.dtype.itemsize,
        layout=ROW_MAJOR if array.flags.c_contiguous else COL_MAJOR,
        dtype=DTYPES[array.dtype.name],
    )


class Tilewright:
    def __init__(self, library_path: str, queue: cl.CommandQueue) -> None:
        self.library = ctypes.CDLL(library_path)
        self.queue = queue
        self.context = c_void_p()
        opencl, device = c_void_p(queue.context.int_ptr), c_void_p(queue.device.int_ptr)
        self.call("tw_context_create", opencl, device, None, byref(self.context))

    def close(self) -> None:
        self.library.tw_context_destroy(self.context)

    def call(self, name: str, *arguments: object) -> None:
        error = Error()
        if self.library[name](*arguments, byref(error)):
            raise RuntimeError(error.message.decode(errors="replace"))

    def matmul(self, a: cl_array.Array, b: cl_array.Array) -> cl_array.Array:
        (m, k), (b_rows, n) = a.shape, b.shape
        if k != b_rows:
            raise ValueError(f"cannot multiply {a.shape} by {b.shape}")
        c = cl_array.empty(self.queue, (m, n), a.dtype)
        problem = Problem(struct_size=ctypes.sizeof(Problem), m=m, n=n, k=k, alpha=1)
        problem.a, problem.b, problem.c = matrix_of(a), matrix_of(b), matrix_of(c)

        pending = [event.int_ptr for event in a.events + b.events]
        wait_list = (c_void_p * len(pending))(*pending) if pending else None
        queue, done = c_void_p(self.queue.int_ptr), c_void_p()
        self.call(
            "tw_matmul", self.context, queue, byref(problem), len(pending), wait_list, byref(done)
        )
        c.add_event(cl.Event.from_int_ptr(done.value, retain=False))
        return c


def main() -> int:
    queue = cl.CommandQueue(cl.create_some_context(interactive=False))
    tilewright = Tilewright(sys.argv[1] if len(sys.argv) > 1 else "libtilewright.so.0", queue)

    random = np.random.default_rng(1)
    inputs = random.standard_normal((300, 100), dtype=np.float32)
    weights = random.standard_normal((200, 100), dtype=np.float32)
    # The transpose is a view: Tilewright reads it as column-major.
    product = tilewright.matmul(
        cl_array.to_device(queue, inputs), cl_array.to_device(queue, weights).T
    )
    difference = np.abs(product.get() - inputs @ weights.T).max()
    tilewright.close()

    print(f"{queue.device.name}: the largest difference from NumPy is {difference:.1e}")
    return 0 if difference < 1e-4 else 1


if __name__ == "__main__":
    sys.exit(main())
