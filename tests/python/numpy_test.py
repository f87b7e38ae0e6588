"""matmul gives what numpy.matmul does, for arrays on the host and on the device."""

import ml_dtypes
import numpy as np
import pyopencl as cl
import pyopencl.tools
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import mutually_broadcastable_shapes
from pyopencl.array import Array
from support import PLAIN, assert_same, integers, matmul

import tilewright

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=list(HealthCheck),
)


def shapes(min_side):
    signature = np.matmul.signature
    return mutually_broadcastable_shapes(
        signature=signature, max_dims=5, min_side=min_side, max_side=4
    )


@st.composite
def views(draw, shape, may_repeat=True):
    """A view with any order of axes, steps, reversals and broadcasts, and the array it is of."""
    choices = [1, 1, 1, 1, 1, 2, -1] + [0] * may_repeat
    steps = [draw(st.sampled_from(choices)) for _ in shape]
    order = draw(st.permutations(range(len(shape))) | st.just(range(len(shape))))
    margin = draw(st.integers(0, 1))
    lengths = [
        margin + max(extent * abs(step), 1) for extent, step in zip(shape, steps, strict=True)
    ]
    whole = integers(*(lengths[axis] for axis in order))
    index = [slice(margin, None) for _ in shape]
    view = whole.transpose(np.argsort(order))[(*index, ...)]
    view = view[(*(slice(None, None, step or 1) for step in steps), ...)]
    view = view[(*(slice(extent) for extent in shape), ...)]
    return (np.broadcast_to(view, shape) if 0 in steps else view), whole


def same_view_of(copy, view, whole):
    offset = view.ctypes.data - whole.ctypes.data
    fields = {"data": copy.base_data, "offset": offset, "strides": view.strides}
    return Array(copy.queue, view.shape, view.dtype, **fields)


def anywhere(data, shape):
    view, whole = data.draw(views(shape))
    if data.draw(st.booleans()):
        return view, view
    return view, same_view_of(tilewright.to_device(whole), view, whole)


@pytest.mark.parametrize("min_side", [0, 1, 2])
@seeded
@given(st.data())
def test_any_views_of_any_shapes(min_side, data):
    drawn = data.draw(shapes(min_side))
    (a, given_a), (b, given_b) = (anywhere(data, shape) for shape in drawn.input_shapes)
    result = matmul(given_a, given_b)
    is_on_device = isinstance(given_a, Array) or isinstance(given_b, Array)
    assert type(result) is (Array if is_on_device else type(a @ b))
    assert_same(result, a @ b)


@seeded
@given(st.data())
def test_out_is_any_view_and_nothing_beside_it_changes(data):
    drawn = data.draw(shapes(1))
    a, b = (integers(*shape) for shape in drawn.input_shapes)
    view, whole = data.draw(views(drawn.result_shape, may_repeat=False))
    beta = data.draw(st.sampled_from([0, 2]))
    on_device = tilewright.to_device(whole)
    out = same_view_of(on_device, view, whole)
    expected = a @ b + beta * view

    assert matmul(a, b, out=view, beta=beta) is view
    assert_same(view, expected)
    assert matmul(a, b, out=out, beta=beta) is out
    out.finish()
    assert_same(on_device, whole)


def test_batch_axes_that_do_not_merge_take_several_calls(place):
    a, b = integers(2, 1, 3, 1, 4, 5), integers(1, 5, 1, 2, 5, 3)
    assert_same(matmul(place(a), place(b)), a @ b)


def test_the_default_kernel_serves_a_larger_product():
    a, b = integers(70, 130), integers(130, 90)
    assert_same(tilewright.matmul(a, b), a @ b)


@pytest.mark.parametrize(
    "a_type, b_type, result_type",
    [
        ("float32", "float64", "float64"),
        ("float16", "float64", "float64"),
        ("int8", "float16", "float16"),
        ("int8", "uint8", "int32"),
        ("bfloat16", "bfloat16", "bfloat16"),
        ("bfloat16", "float16", "float32"),
        ("float8_e4m3fn", "float8_e5m2", "float32"),
    ],
)
def test_types_promote(place, a_type, b_type, result_type):
    a, b = integers(3, 8, dtype=np.dtype(a_type)), integers(8, 5, dtype=np.dtype(b_type))
    expected = (a.astype(np.float64) @ b.astype(np.float64)).astype(result_type)
    assert_same(matmul(place(a), place(b)), expected)


def test_bytes_do_not_wrap():
    a, b = np.full((2, 100), -128, np.int8), np.full((100, 3), 255, np.uint8)
    assert_same(matmul(a, b), np.full((2, 3), -128 * 255 * 100, np.int32))


def test_lists_other_byte_orders_and_unaligned_arrays_are_read():
    assert matmul(np.float32([1, 2]), [3.0, 4.0]) == 11
    a, b = integers(3, 4), integers(4, 2)
    out = np.zeros((3, 2), ">f4")
    matmul(a.astype(">f4"), b, out)
    np.testing.assert_array_equal(out, a @ b)
    shifted = tilewright.to_device(np.frombuffer(b"\0" + a.tobytes(), np.uint8))
    unaligned = Array(shifted.queue, a.shape, a.dtype, data=shifted.base_data, offset=1)
    assert_same(matmul(unaligned, b), a @ b)


def test_out_may_be_an_operand(place):
    a = integers(6, 6)
    square = place(a.copy())
    assert_same(matmul(square, square, out=square), a @ a)


def test_views_that_strides_express_are_not_copied():
    whole = tilewright.to_device(integers(4, 6, 8, 8))

    def copied(a, b, out=None):
        return tilewright.explain(a, b, out, target="cpu").copied

    assert copied(whole[::2, 1:, ::2, 1:5], whole[0, 0, :3, 2:6].T) == []
    assert copied(whole[0, 0], whole[0, 1, :, 3], whole[1, 0, :, 0]) == []
    assert copied(whole[0, 0, ::-1], whole[0, 1, :, ::2]) == ["a", "b"]


def test_the_result_stays_on_the_operands_queue_and_allocator():
    queue = cl.CommandQueue(cl.Context([tilewright.queue_of().device]))
    pool = pyopencl.tools.MemoryPool(pyopencl.tools.ImmediateAllocator(queue))
    a = integers(4, 4)
    operand = cl.array.to_device(queue, a, allocator=pool)
    result = matmul(operand, a)
    assert result.queue == queue and pool.active_blocks == 2
    np.testing.assert_array_equal(result.get(), a @ a)


@pytest.mark.parametrize("step", [1, -1])
def test_events_are_awaited_and_recorded(step):
    queue = tilewright.queue_of()
    other_queue = cl.CommandQueue(queue.context)
    a, b = integers(4, 4), integers(4, 4)
    late = tilewright.to_device(np.zeros_like(a))
    matmul(late[::step], b).finish()  # so that nothing is left to compile

    gate = cl.UserEvent(queue.context)
    source = tilewright.to_device(a)
    late.add_event(cl.enqueue_copy(other_queue, late.data, source.data, wait_for=[gate]))
    try:
        result = tilewright.matmul(late[::step], b, config=PLAIN)
        for _ in range(20):  # more than PyOpenCL lets pile up before it blocks
            tilewright.matmul(late[::step], b, result, config=PLAIN)
        statuses = [event.command_execution_status for event in result.events]
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert len(statuses) == 1 and statuses[0] != cl.command_execution_status.COMPLETE
    np.testing.assert_array_equal(result.get(cl.CommandQueue(queue.context)), a[::step] @ b)


def test_copies_keep_types_that_pyopencl_lacks():
    a = integers(3, 4, dtype=ml_dtypes.bfloat16)
    assert_same(tilewright.to_device(a[::-1])[:, ::2], a[::-1, ::2])
