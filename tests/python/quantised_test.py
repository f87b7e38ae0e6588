"""Quantised weights, against the values that the `gguf` package gives their bytes."""

import gguf
import numpy as np
import pytest
from support import RANDOM, assert_same, integers, on_host

import tilewright

Q4_0 = gguf.GGMLQuantizationType.Q4_0
WEIGHTS = RANDOM.standard_normal((2, 5, 64), np.float32)
X = integers(3, 64)


def assert_close(result, expected):
    assert (result.shape, result.dtype) == (expected.shape, np.float32)
    np.testing.assert_allclose(on_host(result), expected, atol=1e-4)


def test_the_tensors_of_a_gguf_file(tmp_path, place):
    writer = gguf.GGUFWriter(tmp_path / "model.gguf", "test")
    writer.add_tensor("experts", gguf.quantize(WEIGHTS, Q4_0), raw_dtype=Q4_0)
    writer.add_tensor("halves", WEIGHTS[0].astype(np.float16))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()

    tensors = gguf.GGUFReader(tmp_path / "model.gguf").tensors
    weights = [tilewright.Quantised.from_gguf(tensor) for tensor in tensors]
    assert [(each.format, each.shape) for each in weights] == [
        ("q4_0", (2, 5, 64)),
        ("f16", (5, 64)),
    ]
    for each, tensor in zip(weights, tensors, strict=True):
        values = gguf.dequantize(tensor.data, tensor.tensor_type)
        assert each.nbytes == tensor.n_bytes
        assert_close(tilewright.matmul(place(X), each.T), X @ values.swapaxes(-1, -2))


def test_raw_blocks_serve_as_a_and_are_not_copied(place):
    blocks = gguf.quantize(WEIGHTS[0], Q4_0)
    weights = tilewright.Quantised(place(blocks), "Q4_0")
    assert_close(tilewright.matmul(weights, X[0]), gguf.dequantize(blocks, Q4_0) @ X[0])
    assert tilewright.explain(weights, X[0]).copied == ["b"]


def test_quantise_keeps_each_weight_within_a_step():
    weights = tilewright.quantise(WEIGHTS[0], "q4_0")
    decoded = np.stack([tilewright.matmul(weights, row) for row in np.eye(64, dtype=np.float32)])
    assert 0 < np.abs(decoded.T - WEIGHTS[0]).max() <= np.abs(WEIGHTS[0]).max() / 8


def test_four_bit_codes_with_their_own_scales_and_zero_points():
    codes = RANDOM.integers(0, 16, (5, 64), np.uint8)
    scales = integers(5, 2, dtype=np.float16)
    blocks = codes[:, ::2] | codes[:, 1::2] << 4
    weights = tilewright.Quantised(blocks, "u4", scales=scales, zero_points=8)
    values = (codes - np.float32(8)) * scales.repeat(32, 1)
    assert weights.T.shape == (64, 5)
    assert_same(tilewright.matmul(X, weights.T), X @ values.T)


@pytest.mark.parametrize(
    "call, error, words",
    [
        (lambda: tilewright.quantise(X, "q9"), ValueError, "q9.*q4_k"),
        (lambda: tilewright.quantise(X[:, :40], "q4_0"), ValueError, r"\(3, 40\).*32"),
        (lambda: tilewright.quantise(X * 100, "i4"), ValueError, "i4"),
        (lambda: tilewright.Quantised(X, "q4_0"), TypeError, "float32.*uint8"),
        (lambda: tilewright.Quantised(np.zeros(18, "u1"), "q4_0"), ValueError, "reshape"),
        (lambda: tilewright.Quantised(np.zeros((2, 20), "u1"), "q4_0"), ValueError, "18 bytes"),
        (
            lambda: tilewright.Quantised(np.zeros((2, 18), "u1"), "q4_0", scales=1),
            ValueError,
            "own",
        ),
        (lambda: tilewright.matmul(X.T, tilewright.quantise(X, "q4_0")), ValueError, r"w\.T"),
        (lambda: tilewright.matmul(X, tilewright.quantise(X, "q4_0")), ValueError, r"\(3, 64\)"),
    ],
)
def test_refusals(call, error, words):
    with pytest.raises(error, match=words):
        call()
