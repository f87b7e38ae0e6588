"""Groups, indices, and the arguments of an epilogue."""

import functools
import re
from pathlib import Path

import numpy as np
import pytest
from support import PLAIN, assert_same, integers, matmul

import tilewright

grouped = functools.partial(tilewright.grouped_matmul, config=PLAIN)
A, B = integers(9, 32), integers(3, 32, 4)


def by_group(ends, b=B, bias=None):
    result = np.zeros((9, 4), np.float32)
    for nth, (first, end) in enumerate(zip([0, *ends], ends, strict=False)):
        result[first:end] = A[first:end] @ b[nth] + (0 if bias is None else bias[nth])
    return result


@pytest.mark.parametrize("ends", [[2, 5, 9], [0, 9, 9], [1, 1, 6], [0, 0, 0]])
def test_each_group_has_its_matrix_and_bias(place, ends):
    bias = integers(3, 4)
    result = grouped(place(A), B, place(np.int32(ends)), bias=place(bias))
    assert_same(result, by_group(ends, bias=bias))


def test_rows_past_the_last_end_stay_in_out(place):
    out = place(np.full((9, 8), 7, np.float32))[:, ::2]
    expected = by_group([2, 2, 5])
    expected[5:] = 7
    assert_same(grouped(A, B, [2, 2, 5], out), expected)


def test_groups_of_quantised_weights():
    b = integers(3, 4, 32)
    b[..., 0] = -8  # which makes each block's scale 1
    weights = tilewright.quantise(b, "q4_0")
    assert_same(grouped(A, weights.T, [4, 4, 9]), by_group([4, 4, 9], b.swapaxes(1, 2)))


def test_bad_ends_are_refused():
    for ends in ([5, 2, 9], [2, 5, 10], [-1, 5, 9]):
        with pytest.raises(ValueError, match="ends must rise from 0 to at most 9"):
            grouped(A, B, ends)
    with pytest.raises(ValueError, match=r"\(9, 32\) and \(3, 32, 4\) with ends of shape \(2,\)"):
        grouped(A, B, [2, 9])
    with pytest.raises(TypeError, match="ends is int64; cast it"):
        grouped(A, B, tilewright.to_device(np.int64([2, 5, 9])))


@pytest.mark.parametrize("indices", [[2, 0, 2, 1], [[1, 2], [0, 0]], 2])
def test_indices_choose_matrices_and_their_bias(place, indices):
    indices, bias = np.array(indices, np.int32), integers(3, 1, 4)
    result = matmul(A, place(B), b_indices=place(indices), bias=bias)
    assert_same(result, A @ B[indices] + bias[indices])


def test_indices_of_both_operands_broadcast(place):
    a, of_a, of_b = integers(2, 1, 32), np.int32([[1], [0]]), np.int32([2, 0, 1])
    assert_same(matmul(a, B, a_indices=place(of_a), b_indices=place(of_b)), a[of_a] @ B[of_b])


def test_an_index_out_of_range_is_refused_or_on_the_device_gives_zeros():
    with pytest.raises(ValueError, match=r"b_indices must lie in range\(3\)"):
        matmul(A, B, b_indices=[0, 3])
    result = matmul(A, B, b_indices=tilewright.to_device(np.int32([3, 1])))
    assert_same(result, np.stack([0 * A @ B[0], A @ B[1]]))


def test_an_epilogue_takes_numbers_arrays_and_the_batch_index(place):
    source = """float epilogue(float value, uint row, uint col, float scale, float of_row,
                               float of_col, float kept, uint nth) {
      return kept != 0 ? scale * value + of_row * of_col + nth : -1;
    }"""
    misses = []
    for scale in (2, -0.5):
        rows, cols, kept = integers(9, 1), integers(3, 1, 4), integers(9, 4) > 0
        given = [scale, place(rows), place(cols), place(kept), tilewright.BATCH_INDEX]
        nth = np.arange(3).reshape(3, 1, 1)
        expected = np.where(kept, scale * A @ B + rows * cols + nth, -1).astype(np.float32)
        assert_same(matmul(A, B, epilogue=source, epilogue_args=given), expected)
        misses.append(tilewright.cache_stats()[1:3])
    assert misses[0] == misses[1]


def test_the_manuals_three_epilogues():
    page = (Path(__file__).parents[2] / "docs/inference.md").read_text()
    gated, causal, residual = re.findall(r"(?s)```opencl\n(.*?)```", page)
    x, other = A @ B[0], integers(9, 4)
    result = matmul(A, B[0], activation="silu", epilogue=gated, epilogue_args=[other])
    np.testing.assert_allclose(result, x / (1 + np.exp(-x)) * other, atol=1e-4)
    result = matmul(A, B[0], epilogue=causal, epilogue_args=[1])
    assert_same(result, np.where(np.tri(9, 4, 1, bool), x, -np.inf))
    assert_same(matmul(A, B[0], epilogue=residual, epilogue_args=[other, 2]), 2 * x + other)
