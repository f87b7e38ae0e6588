"""Runs a problem on a call's arrays."""

from __future__ import annotations

import operator
from threading import get_ident
from typing import TYPE_CHECKING, Any, overload

import numpy as np
import pyopencl as cl
from numpy.lib.stride_tricks import as_strided
from numpy.typing import ArrayLike
from pyopencl.array import Array

from . import _transfer as transfer
from ._arguments import Arrays, Keywords, Operand, Values, plain_problem, read_arguments
from ._devices import enter_driver, handles_of
from ._dtypes import C64, F32, F64, I32, DType
from ._library import exception_of, lib
from ._problem import Problem
from ._quantised import Quantised
from ._transfer import HostArray
from ._views import View

if TYPE_CHECKING:
    from typing_extensions import Unpack


@overload
def matmul(a: Operand, b: Operand, out: HostArray, **keywords: Unpack[Keywords]) -> HostArray: ...
@overload
def matmul(a: Operand, b: Operand, out: Array, **keywords: Unpack[Keywords]) -> Array: ...
@overload
def matmul(a: Array, b: Operand, out: None = None, **keywords: Unpack[Keywords]) -> Array: ...
@overload
def matmul(a: Operand, b: Array, out: None = None, **keywords: Unpack[Keywords]) -> Array: ...
@overload
def matmul(
    a: ArrayLike | Quantised,
    b: ArrayLike | Quantised,
    out: None = None,
    **keywords: Unpack[Keywords],
) -> HostArray: ...
def matmul(
    a: Operand, b: Operand, out: HostArray | Array | None = None, **keywords: Unpack[Keywords]
) -> HostArray | Array:
    """Gives `epilogue(activation(alpha * a @ b + beta * c + bias))`, as `numpy.matmul` would.

    If `a` or `b` is a PyOpenCL array, so is the result, and the call does not wait for it. Either
    may be `Quantised`. int8 and uint8 give int32, and the 8-bit floats give float32.

    Args:
        out: The array to write and return, of the result's shape.
        out_dtype: The result's type, to which it is rounded once.
        alpha: Scales the product.
        beta: Scales `c`, or else what `out` held. The default is 1 with a `c`, and otherwise 0.
        c: An array that broadcasts to the result.
        bias: A value for each column, of shape (n,), or for each row, of shape (m, 1).
        activation: "relu", "gelu", "gelu-tanh" or "silu".
        epilogue: OpenCL C that defines `float epilogue(float value, uint row, uint col)`.
        epilogue_args: More parameters of that function: numbers, arrays that broadcast to the
            result, or `BATCH_INDEX`. Other values compile nothing.
        conjugate_a, conjugate_b: Takes the operand's complex conjugate, with no copy.
        a_indices, b_indices: As `a[a_indices]`, with no copy; the operand is a row of matrices.
            Its scales, and a bias for its rows or columns, are indexed with it.
        precision: "tf32", "tf32x3", "f16", "bf16" or "i8" lets float32 be multiplied in fewer bits.
        a_scales, a_zero_points: An element of `a` stands for (stored - zero point) * scale. They
            hold a value for each block of `a`: shape () for all of it, (m, 1) for each row.
        a_block: A block's (rows, columns), where the blocks do not divide `a` evenly.
        b_scales, b_zero_points, b_block: The same for `b`.
        config: Pinned keys, such as "lhs.tiling=ordered,planes=4".
        device: As for `queue_of`. The default is the queue of the first PyOpenCL array among
            `a`, `b` and the others, and else that of `set_device`.
    """
    if keywords or out is not None or type(a) is not Array or type(b) is not Array:
        return _multiply(a, b, out, keywords)
    queue = a.queue
    if queue is None or a.offset % a.dtype.itemsize or b.offset % b.dtype.itemsize:
        return _multiply(a, b, out, keywords)
    # The usual call has little to read, and a new result already takes much of its time.
    enter_driver()
    problem = plain_problem(get_ident(), a.shape, a.strides, a.dtype, b.shape, b.strides, b.dtype)
    result = transfer.empty(queue, problem.shape, problem.dtype, None, a.allocator)
    _run(problem, {"a": a, "b": b, "out": result}, queue)
    return result


@overload
def grouped_matmul(
    a: Array, b: Operand, ends: Values, out: Array | None = None, **keywords: Unpack[Keywords]
) -> Array: ...
@overload
def grouped_matmul(
    a: Operand,
    b: Operand,
    ends: Values,
    out: HostArray | Array | None = None,
    **keywords: Unpack[Keywords],
) -> Any: ...
def grouped_matmul(
    a: Operand,
    b: Operand,
    ends: Values,
    out: HostArray | Array | None = None,
    **keywords: Unpack[Keywords],
) -> HostArray | Array:
    """Multiplies each group of the rows of `a` by its own matrix, as a mixture of experts does.

    `a` is (m, k), `b` is (groups, k, n), and `ends` holds each group's last row plus one. Ends on
    the device are int32, and are never read back. Rows past the last end are 0, or stay as they
    are in `out`. The keywords are those of `matmul`; a `bias` may also be (groups, n).
    """
    if ends is None:
        raise TypeError("ends is None; give each group's last row plus one")
    return _multiply(a, b, out, keywords, ends)


def _multiply(
    a: Operand,
    b: Operand,
    out: HostArray | Array | None,
    keywords: Keywords,
    ends: Values | None = None,
) -> HostArray | Array:
    problem, arrays = read_arguments(a, b, out, keywords, ends)
    may_skip = problem.pickers and _may_skip(problem, arrays)
    queue = transfer.queue_for(keywords.get("device"), *arrays.values())
    if out is not None:
        _run(problem, arrays, queue)
        return out
    like = a if isinstance(a, Array) else b if isinstance(b, Array) else None
    allocator = None if like is None else like.allocator
    result = arrays["out"] = transfer.empty(queue, problem.shape, problem.dtype, None, allocator)
    if may_skip:
        transfer.clear(queue, result)
    _run(problem, arrays, queue)
    return result if like is not None else transfer.to_host(result)[()]


def _may_skip(problem: Problem, arrays: Arrays) -> bool:
    """Whether a part of the result may stay unwritten. Ends and indices on the host are checked."""
    may_skip = False
    for name in problem.pickers:
        values = arrays[name]
        if isinstance(values, Array):
            may_skip = True
        elif name == "ends":
            bounds = np.concatenate([[0], values, problem.shape[:1]])
            if (np.diff(bounds) < 0).any():
                raise ValueError(f"ends must rise from 0 to at most {bounds[-1]:.0f}, not {values}")
            may_skip |= bounds[-2] < bounds[-1]
        elif ((values < 0) | (values >= problem.counts[name[0]])).any():
            raise ValueError(f"{name} must lie in range({problem.counts[name[0]]}), not {values}")
    return may_skip


def _run(problem: Problem, arrays: Arrays, queue: cl.CommandQueue) -> None:
    if 0 in problem.shape:
        return
    used: Any = _stage(problem, arrays, queue) if problem.has_copies else arrays
    written = used["out"]
    earlier = written.events[:]
    places: list[int] = []
    pending: list[cl.Event] = []
    try:
        for slot in problem.slots:
            array = used[slot.name]
            data = array.base_data
            places += 0 if data is None else data.int_ptr, array.offset // slot.itemsize
            pending += array.events
        enqueue = _enqueue_each if problem.outer_axes else _enqueue
        done = enqueue(problem, queue, places, pending)
    except (AttributeError, ValueError):
        _check_arrays(arrays, queue)  # only now, since it takes longer than the call
        raise
    if earlier:
        _record(written, done, earlier)
    else:
        written.events.append(done)
    if problem.result.staged:
        _unstage(written, arrays["out"], problem.result.staged, queue)


def _record(array: Array, done: cl.Event, awaited: list[cl.Event]) -> None:
    """The new event stands for those that it waited for. PyOpenCL blocks once they pile up."""
    events = array.events
    array.add_event(done)
    for event in awaited:
        if type(event) is cl.Event:  # dropping the event of a transfer would wait for it
            try:
                events.remove(event)
            except ValueError:
                pass  # another thread has, through a view of the same array


def _check_arrays(arrays: Arrays, queue: cl.CommandQueue) -> None:
    for name, array in arrays.items():
        if isinstance(array, Array):
            transfer.check_usable(name, array, queue)


def _enqueue(
    problem: Problem, queue: cl.CommandQueue, places: list[int], pending: list[cl.Event]
) -> cl.Event:
    context, handle = handles_of(queue)
    waits = [event.int_ptr for event in pending]
    done = lib.enqueue_matmul(
        context, handle, problem.struct, len(problem.slots), problem.fields, places,
        len(waits), waits, problem.error,
    )  # fmt: skip
    if not done:
        raise exception_of(problem.error, problem.subject)
    return cl.Event.from_int_ptr(done, False)


def _enqueue_each(
    problem: Problem, queue: cl.CommandQueue, places: list[int], pending: list[cl.Event]
) -> cl.Event:
    origins = places[1::2]
    for offsets in problem.outer_offsets():
        places[1::2] = map(operator.add, origins, offsets)
        pending = [_enqueue(problem, queue, places, pending)]
    return pending[0]


def _stage(problem: Problem, arrays: Arrays, queue: cl.CommandQueue) -> Arrays:
    """Puts a copy in the place of each array that a kernel cannot use as it lies."""
    _check_arrays(arrays, queue)
    used = dict(arrays)
    for slot in problem.slots:
        array, view = arrays[slot.name], slot.staged
        if view is None:
            continue
        if slot is problem.result and not problem.pickers:
            used[slot.name] = transfer.empty(queue, view.shape, slot.dtype)
        elif isinstance(array, Array):
            copy = transfer.gapless_copy(queue, transfer.restrided(array, view.shape, view.strides))
            used[slot.name] = _converted(copy, slot.dtype)
        else:
            values = _host_view(array, view).astype(slot.dtype, order="C", copy=False)
            if slot.dtype == I32 != array.dtype and (values != _host_view(array, view)).any():
                raise ValueError(f"{slot.name} holds a value that does not fit int32")
            used[slot.name] = transfer.to_device(values, queue)
    return used


def _host_view(array: HostArray, view: View) -> HostArray:
    # as_strided forgets ml_dtypes' types.
    words = array.view(f"V{array.itemsize}")
    return as_strided(words, view.shape, view.strides).view(array.dtype)


def _converted(gapless: Array, dtype: DType) -> Any:
    """An empty product converts its c, from types that PyOpenCL has no kernels for too."""
    if gapless.dtype == dtype:
        return gapless
    size = gapless.size
    queue = transfer.queue_for(None, gapless)
    row = transfer.restrided(gapless, (size,), (gapless.dtype.itemsize,))
    if dtype.kind != "c":
        converted = transfer.empty(queue, (size,), dtype)
        return matmul(np.empty(0, F32), np.empty((0, size), F32), converted, c=row)
    part = F32 if dtype == C64 else F64
    if row.dtype.kind == "c":
        return _converted(row.view(F32 if row.dtype == C64 else F64), part).view(dtype)
    pairs = transfer.empty(queue, (2 * size,), part)
    transfer.clear(queue, pairs)
    transfer.copy_on_device(queue, pairs[::2], _converted(row, part))
    return pairs.view(dtype)


def _unstage(written: Array, out: HostArray | Array, view: View, queue: cl.CommandQueue) -> None:
    if isinstance(out, Array):
        transfer.copy_on_device(queue, transfer.restrided(out, view.shape, view.strides), written)
    else:
        transfer.read_into(queue, _host_view(out, view), written)
