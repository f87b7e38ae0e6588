"""Complex operands, and real ones that NumPy would promote to them."""

import numpy as np
import pytest
from support import assert_same, integers, matmul

import tilewright


def gaussian(*shape, dtype=np.complex64):
    return (integers(*shape) + 1j * integers(*shape)).astype(dtype)


A, B = gaussian(2, 5, 7), gaussian(7, 3)


@pytest.mark.parametrize(
    "a_type, b_type",
    [("c8", "c8"), ("c8", "c16"), ("f4", "c8"), ("c8", "f8"), ("i1", "c8"), ("c16", "f2")],
)
def test_types_are_promoted_as_in_numpy(place, a_type, b_type):
    a, b = (
        x.astype(to) if "c" in to else x.real.astype(to) for x, to in [(A, a_type), (B, b_type)]
    )
    assert_same(matmul(place(a), place(b)), a @ b)


def test_vectors_and_views(place):
    assert_same(matmul(place(A)[0, 1], place(B)[:, ::-1]), A[0, 1] @ B[:, ::-1])
    assert_same(matmul(place(A), place(B)[:, 1]), A @ B[:, 1])


def test_conjugates_need_no_copy():
    a, b = tilewright.to_device(A), tilewright.to_device(B)
    assert_same(matmul(a, b, conjugate_a=True), A.conj() @ B)
    assert_same(matmul(a, b, conjugate_a=True, conjugate_b=True), (A @ B).conj())
    assert not tilewright.explain(a, b, conjugate_b=True, target="cpu").copied


def test_complex_scalars_and_a_bias(place):
    c, bias = gaussian(2, 5, 3), gaussian(3)
    result = tilewright.matmul(place(A), B, c=c, alpha=2 - 1j, beta=3j, bias=bias)
    assert_same(result, (2 - 1j) * A @ B + 3j * c + bias)
    assert_same(tilewright.matmul(A.real, B.real, alpha=1j), np.complex64(1j) * (A.real @ B.real))


def test_what_would_lose_a_part_is_refused():
    with pytest.raises(TypeError, match="cannot be float32, since the product is complex64"):
        matmul(A, B, out_dtype=np.float32)
    with pytest.raises(ValueError, match="an activation takes real numbers"):
        matmul(A, B, activation="relu")
