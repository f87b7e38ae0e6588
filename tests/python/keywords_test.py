"""Each of matmul's keywords, against the same arithmetic in NumPy."""

import ml_dtypes
import numpy as np
import pytest
from support import PLAIN, assert_same, integers, matmul, on_host

import tilewright

A, B = integers(2, 6, 8), integers(8, 4)


def test_alpha_and_beta_update_out(place):
    before = integers(2, 6, 4)
    out = place(before.copy())
    assert_same(matmul(A, B, out, alpha=2, beta=-3), 2 * A @ B - 3 * before)


def test_with_no_beta_out_is_not_read(place):
    assert_same(matmul(A, B, place(np.full((2, 6, 4), np.nan, np.float32))), A @ B)


@pytest.mark.parametrize("shape", [(2, 6, 4), (6, 4), (4,), ()])
def test_c_is_added_and_kept(place, shape):
    c = integers(*shape)
    given = place(c)
    assert_same(matmul(A, B, c=given), A @ B + c)
    assert_same(given, c)


def test_c_may_lie_otherwise_than_out():
    c = integers(4, 6)
    assert_same(matmul(A, B, c=tilewright.to_device(c).T, beta=2), A @ B + 2 * c.T)


@pytest.mark.parametrize("shape", [(4,), (2, 1, 4), (6, 1), (2, 6, 1), ()])
def test_the_bias_lines_up_with_the_result(place, shape):
    bias = integers(*shape)
    result = matmul(A, B, bias=place(bias), activation="relu")
    assert_same(result, np.maximum(A @ B + bias, 0))


def test_the_bias_of_a_product_with_a_vector(place):
    bias = integers(6)
    result = matmul(A, B[:, 0], bias=place(bias), activation="relu")
    assert_same(result, np.maximum(A @ B[:, 0] + bias, 0))


def test_pythons_numbers_do_not_widen_the_result():
    expected = np.maximum(A @ B + np.float32([1, 2, 3, 4]), 0)
    assert_same(matmul(A, B, bias=[1.0, 2.0, 3.0, 4.0], activation="relu"), expected)
    assert_same(matmul(A, B, bias=[1, 2, 3, 4], activation="relu"), expected)


def test_an_activation_is_named_as_in_the_command():
    x = A @ B / 8
    expected = x / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (x + 0.044715 * x**3)))
    result = matmul(A, B, alpha=1 / 8, activation="gelu-tanh")
    np.testing.assert_allclose(result, expected, atol=2e-5)


def test_an_epilogue_and_the_results_type():
    causal = "float epilogue(float value, uint row, uint col) { return col > row ? 0 : value; }"
    result = matmul(A, B, epilogue=causal, out_dtype=ml_dtypes.bfloat16)
    assert_same(result, np.tril(A @ B).astype(ml_dtypes.bfloat16))


def test_precision_and_config_reach_the_kernel():
    a = np.empty((1024, 1024), np.float32)

    def config(**keywords):
        return tilewright.explain(a, a, target="h100", **keywords).config

    assert "mma" in config(precision="tf32") and "mma" not in config()
    assert "schedule=col" in config(config="schedule=col") and "schedule=col" not in config()


@pytest.mark.parametrize(
    "a_counts, b_counts",
    [((), ()), ((6, 1), (4,)), ((2, 6, 2), (2, 4)), ((3, 2), (2, 2))],
)
def test_scales_and_zero_points_cover_blocks(place, a_counts, b_counts):
    def spread(values, like):
        values = np.atleast_2d(values)
        for axis in (-2, -1):
            values = values.repeat(like.shape[axis] // values.shape[axis], axis)
        return values

    a_scales, b_scales, zeros = integers(*a_counts), integers(*b_counts), integers(*b_counts)
    result = matmul(
        place(A.astype(np.int8)),
        B.astype(np.int8),
        a_scales=place(a_scales),
        b_scales=place(b_scales),
        b_zero_points=place(zeros),
    )
    assert_same(result, (A * spread(a_scales, A)) @ ((B - spread(zeros, B)) * spread(b_scales, B)))


def test_a_stated_block_may_be_short_at_the_end_and_follows_the_layout(place):
    scales = integers(2, 2)
    result = matmul(A, place(B.T.copy()).T, b_scales=place(scales), b_block=(4, 3))
    np.testing.assert_array_equal(on_host(result), A @ (B * scales.repeat(4, 0)[:, [0, 0, 0, 1]]))


def test_integers_stay_exact_with_whole_extras_and_else_give_floats():
    a, b = A.astype(np.int8), B.astype(np.int8)
    expected = (A @ B).astype(np.int32) + 2**30 + 1
    assert_same(matmul(a, b, bias=2**30 + 1), expected)
    assert_same(tilewright.matmul(a, b, bias=0.5, config=PLAIN), A @ B + np.float32(0.5))
