"""Copies of any view: to a device, from it, and within it."""

import math
import threading
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pyopencl as cl
from numpy.typing import ArrayLike, NDArray
from pyopencl.array import Array

from ._devices import Where, queue_of
from ._dtypes import DType, native
from ._views import Shape, gapless_strides, merged_axes

HostArray: TypeAlias = NDArray[Any]

# `axes` holds an extent and two strides for each axis, the fastest first.
COPY_KERNEL = """
kernel void copy_words(global WORD *to, long to_at, global const WORD *from, long from_at,
                       global const long *axes, int rank, long count) {
  long rest = get_global_id(0);
  if (rest >= count) return;
  for (; rank > 0; rank--, axes += 3) {
    to_at += rest % axes[0] * axes[1];
    from_at += rest % axes[0] * axes[2];
    rest /= axes[0];
  }
  to[to_at] = from[from_at];
}
"""
WORDS = {1: "uchar", 2: "ushort", 4: "uint", 8: "ulong"}
GROUP_SIZE = 64
READ_WRITE = cl.mem_flags.READ_WRITE

_kernel_lock = threading.Lock()


def _buffer(queue: cl.CommandQueue, size: int, data: HostArray | None = None) -> cl.Buffer:
    try:
        if data is None:
            return cl.Buffer(queue.context, READ_WRITE, size)
        return cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=_bytes_of(data))
    except cl.Error as cause:
        limit = queue.device.max_mem_alloc_size
        raise MemoryError(
            f"the device has no room for {size} bytes; its limit for one array is {limit}"
        ) from cause


def _bytes_of(gapless: HostArray) -> HostArray:
    """ml_dtypes' types are outside Python's buffer protocol, which PyOpenCL needs."""
    return gapless.reshape(-1).view(np.uint8)


def empty(
    queue: cl.CommandQueue, shape: Shape, dtype: DType, data: Any = None, allocator: Any = None
) -> Array:
    size = math.prod(shape)
    if data is None and size:
        nbytes = size * dtype.itemsize
        data = allocator(nbytes) if allocator else _buffer(queue, nbytes)
    # PyOpenCL's checks of a shape take longer than a whole warm call.
    return Array(
        None, shape, dtype, "C", allocator, data, 0, gapless_strides(shape, dtype.itemsize),
        _fast=True, _size=size, _context=queue.context, _queue=queue,
    )  # fmt: skip


def clear(queue: cl.CommandQueue, gapless: Array) -> None:
    if gapless.size:
        data: Any = gapless.base_data
        zero = np.zeros(1, np.uint8)
        gapless.add_event(cl.enqueue_fill_buffer(queue, data, zero, 0, gapless.nbytes))


def restrided(array: Array, shape: Shape, strides: Shape) -> Array:
    """Another view from the same first element, with the same list of events."""
    data, offset, events = array.base_data, array.offset, array.events
    home = array.queue or array.context
    return Array(home, shape, array.dtype, data=data, offset=offset, strides=strides, events=events)


def queue_for(device: Where, *arrays: object) -> cl.CommandQueue:
    """The one that the caller names, else that of the first array with one, else the default."""
    if device is None:
        for array in arrays:
            if isinstance(array, Array) and array.queue is not None:
                return queue_of(array.queue)
    return queue_of(device)


def check_usable(name: str, array: Array, queue: cl.CommandQueue) -> None:
    if array.context != queue.context:
        raise ValueError(f"{name} is in another OpenCL context than the queue of this call")
    if array.size and not isinstance(array.base_data, cl.MemoryObjectHolder):
        raise TypeError(f"{name} is in shared virtual memory, but Tilewright needs a buffer")


@lru_cache(maxsize=32)
def _copy_kernel(context: cl.Context, word: int) -> cl.Kernel:
    program = cl.Program(context, COPY_KERNEL).build([f"-DWORD={WORDS[word]}"])
    return cl.Kernel(program, "copy_words")


def copy_on_device(queue: cl.CommandQueue, to: Array, source: Array) -> None:
    """Between views of one shape and type. PyOpenCL itself copies only those with no gaps."""
    if not to.size:
        return
    size = to.dtype.itemsize
    word = math.gcd(max(WORDS), size, to.offset, source.offset, *to.strides, *source.strides)
    axes = merged_axes((*to.shape, size // word), [(*to.strides, word), (*source.strides, word)])
    rows = [(axis.extent, *(step // word for step in axis.strides)) for axis in reversed(axes)]
    table = np.array(rows or [(1, 0, 0)], np.int64)
    count = to.nbytes // word
    arguments: tuple[Any, ...] = (
        *(to.base_data, np.int64(to.offset // word)),
        *(source.base_data, np.int64(source.offset // word)),
        *(_buffer(queue, table.nbytes, table), np.int32(len(table)), np.int64(count)),
    )
    group = min(GROUP_SIZE, queue.device.max_work_group_size)
    sizes = (count + -count % group,), (group,)
    with _kernel_lock:
        kernel = _copy_kernel(queue.context, word)
        kernel.set_args(*arguments)
        done = cl.enqueue_nd_range_kernel(queue, kernel, *sizes, wait_for=to.events + source.events)
    to.add_event(done)


def gapless_copy(queue: cl.CommandQueue, array: Array) -> Array:
    copy = empty(queue, array.shape, array.dtype)
    copy_on_device(queue, copy, array)
    return copy


def to_device(array: ArrayLike, device: Where = None) -> Array:
    """Copies a NumPy array, or any view of one, to a new row-major PyOpenCL array.

    Unlike PyOpenCL's function of this name, it takes bfloat16 and the 8-bit floats.
    """
    queue = queue_of(device)
    if isinstance(array, Array):
        raise TypeError("the array is already on a device")
    host = np.asarray(array)
    if host.dtype.hasobject:
        raise TypeError("an array of Python objects cannot go to a device")
    host = np.asarray(host, native(host.dtype), order="C")
    data = _buffer(queue, host.nbytes, host) if host.size else None
    return empty(queue, host.shape, host.dtype, data)


def read_into(queue: cl.CommandQueue, to: HostArray, gapless: Array) -> None:
    if not to.size:
        return
    is_direct = to.flags.c_contiguous and to.dtype == gapless.dtype
    landing = to if is_direct else np.empty(to.shape, gapless.dtype)
    data: Any = gapless.base_data
    cl.enqueue_copy(
        queue, _bytes_of(landing), data, src_offset=gapless.offset, wait_for=gapless.events
    )
    if not is_direct:
        to[...] = landing


def to_host(array: Array) -> HostArray:
    """Waits for a PyOpenCL array, and copies it to a new NumPy array.

    Unlike the array's own `get`, it takes any view, and bfloat16 and the 8-bit floats.
    """
    if not isinstance(array, Array):
        raise TypeError(f"expected a PyOpenCL array, not {type(array).__name__}")
    queue = queue_for(None, array)
    check_usable("the array", array, queue)
    host = np.empty(array.shape, array.dtype)
    read_into(queue, host, array if array.flags.c_contiguous else gapless_copy(queue, array))
    return host
