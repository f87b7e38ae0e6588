"""A wrong call raises one of Python's own errors, which names the cause."""

import numpy as np
import pyopencl as cl
import pytest
from support import assert_same, integers, matmul

import tilewright

A, B = integers(2, 3), integers(3, 4)
BYTES = {"a": A.astype(np.int8), "b": B.astype(np.int8)}


@pytest.mark.parametrize(
    "arguments, words",
    [
        ({"b": A}, r"\(2, 3\) and \(2, 3\).*3 columns.*2 rows"),
        ({"b": 2.0}, "scalar"),
        ({"a": integers(2, 2, 3), "b": integers(5, 3, 4)}, r"\(2,\) and \(5,\) do not broadcast"),
        ({"out": integers(4, 2)}, r"out has shape \(4, 2\).*\(2, 4\)"),
        ({"out": np.broadcast_to(np.float32(0), (2, 4))}, "read-only"),
        ({"beta": 1}, "neither a c nor an out"),
        ({"c": integers(3)}, r"c has shape \(3,\).*\(2, 4\)"),
        ({"bias": integers(2)}, r"bias has shape \(2,\).*\(2, 4\)"),
        ({"bias": integers(2, 4)}, r"\(4,\) or \(2, 1\)"),
        ({"activation": "tanh"}, "'tanh'.*none, relu, gelu, gelu-tanh, silu"),
        ({"precision": "half"}, "'half'.*full, tf32, tf32x3"),
        ({"b_scales": integers(3)}, "give b_block"),
        ({"b_scales": integers(3), "b_block": (3, 2)}, r"b_scales has shape \(3,\).*\(1, 2\)"),
        ({"b_scales": 1, "b_block": (-1, 1)}, "rows, columns"),
        ({"a_block": (1, 3)}, "needs a_scales"),
        ({"config": "planes=many"}, "planes"),
        ({"config": "planes=1\0,tile=none"}, "null character"),
        ({"device": "no such thing"}, "no device matches.*0: "),
        ({"device": 99}, "no device matches 99"),
        (BYTES | {"alpha": 0.5}, r"alpha is 0\.5.*int8 \(2, 3\)"),
        (BYTES | {"bias": 2**31}, "bias.*int32"),
        ({"a": np.broadcast_to(np.float32(0), (2**31, 3))}, "limit"),
    ],
)
def test_value_errors(arguments, words):
    with pytest.raises(ValueError, match=words):
        tilewright.matmul(**{"a": A, "b": B} | arguments)


@pytest.mark.parametrize(
    "arguments, words",
    [
        ({"a": A.astype(np.int32)}, r"a is int32.*astype"),
        ({"a": [[1, 2, 3]]}, r"a is int64.*astype"),
        ({"b": B > 0}, r"b is bool.*astype"),
        ({"b": ["text"] * 3}, "b is <U4"),
        ({"alpha": "2"}, "alpha must be a number"),
        ({"out": [0]}, "not list"),
        ({"out": np.zeros((2, 4), np.int64)}, "out is int64"),
        ({"out": integers(2, 4), "out_dtype": "float16"}, "float32.*float16"),
        ({"out_dtype": "int16"}, "int16"),
        ({"epilogue": 3}, "epilogue must be a str"),
        ({"device": 1.5}, "device must be"),
        ({"transpose": True}, "'transpose'.*bias"),
    ],
)
def test_type_errors(arguments, words):
    with pytest.raises(TypeError, match=words):
        tilewright.matmul(**{"a": A, "b": B} | arguments)


def test_a_wrong_epilogue_gives_the_compilers_words_and_leaves_out_alone(place):
    out = place(np.ones((2, 4), np.float32))
    source = "float epilogue(float value, uint row, uint col) { return missing; }"
    with pytest.raises(ValueError, match="missing") as caught:
        matmul(A, B, out, epilogue=source)
    assert isinstance(caught.value, tilewright.CompileError)
    assert_same(out, np.ones((2, 4), np.float32))


@pytest.mark.parametrize("step", [1, -1])
def test_arrays_of_two_contexts(step):
    elsewhere = cl.CommandQueue(cl.Context([tilewright.queue_of().device]))
    with pytest.raises(ValueError, match="b is in another OpenCL context"):
        matmul(tilewright.to_device(A), tilewright.to_device(B, elsewhere)[::step])


def test_a_result_too_large_for_the_device():
    side = np.ones(2**21, np.float32)
    with pytest.raises(MemoryError, match=f"{2**44} bytes"):
        matmul(side[:, None], side[None])
