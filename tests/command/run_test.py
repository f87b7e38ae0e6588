"""`tilewright run` against NumPy. Small odd shapes share a few kernels."""

import unittest

import numpy as np
from command_case import DEVICE, QUICK, CommandCase

RANDOM = np.random.default_rng(1)


def integers(*shape, dtype=np.float32):
    return RANDOM.integers(-4, 5, shape).astype(dtype)


class RunTest(CommandCase):
    def save(self, name, array, version=None):
        with open(self.directory / name, "wb") as file:
            np.lib.format.write_array(file, np.asanyarray(array), version)
        return name

    def run_on(self, a, b, *options, version=None, **expected):
        names = self.save("a.npy", a, version), self.save("b.npy", b, version)
        self.call("run", *names, "-o", "c.npy", *DEVICE, *options, **expected)

    def check(self, a, b, *options, expected=None, version=None):
        expected = np.matmul(a, b) if expected is None else expected
        self.run_on(a, b, "--config", QUICK, *options, version=version)
        result = np.load(self.directory / "c.npy")
        self.assertEqual((result.shape, result.dtype), (expected.shape, expected.dtype))
        np.testing.assert_array_equal(result, expected)

    def refuse(self, a, b, *options, says):
        output = self.directory / "c.npy"
        output.write_text("precious")
        self.run_on(a, b, *options, status=1, says=says)
        self.assertEqual(output.read_text(), "precious")

    def test_every_way_of_saving_gives_the_same_product(self):
        a, b = integers(37, 29), integers(29, 41)
        for version in (1, 0), (2, 0), (3, 0):
            self.check(a, b, version=version)
        self.check(a.astype(">f4"), b, expected=a @ b)
        self.check(np.asfortranarray(a), np.asfortranarray(b.astype(">f4")), expected=a @ b)
        self.check(np.asfortranarray(integers(2, 3, 37, 29)), b)

    def test_vectors_lose_their_dimension(self):
        for a, b in ((29,), (29, 41)), ((37, 29), (29,)), ((29,), (29,)), ((29,), (3, 29, 41)):
            self.check(integers(*a), integers(*b))
        self.check(integers(3, 37, 29), integers(29))

    def test_batches_of_any_rank_broadcast(self):
        for a, b in [
            ((3,), (3,)),
            ((), (2, 3)),
            ((2, 1), (3,)),
            ((1, 1), (1,)),
            ((2, 1, 3), (1, 2, 1)),
            ((2, 3, 1, 2, 1, 2), (2, 3, 2, 1, 1, 2)),
        ]:
            self.check(integers(*a, 37, 29), integers(*b, 29, 41))

    def test_empty_dimensions_give_what_numpy_gives(self):
        for a, b in [
            ((0, 5), (5, 3)),
            ((3, 5), (5, 0)),
            ((0, 3, 5), (1, 5, 3)),
            ((37, 0), (0, 41)),
            ((2, 37, 0), (2, 0, 41)),
        ]:
            self.check(integers(*a), integers(*b))

    def test_types_promote_as_in_numpy(self):
        for pair in "f2 f2", "f8 f8", "f2 f4", "f4 f8", "i1 f2", "i2 f2", "f4 i8", "? f4", "u1 f4":
            a, b = pair.split()
            self.check(abs(integers(37, 29)).astype(a), integers(29, 41, dtype=b))

    def test_complex_arrays_in_any_order_promote_too(self):
        a, b = (integers(*shape) + 1j * integers(*shape) for shape in ((37, 29), (29, 41)))
        self.check(a.astype("c8"), b.astype(">c8"), "--bias", self.save("bias.npy", b[0].real),
                   expected=(a @ b + b[0].real).astype("c8"))
        self.check(a.real.astype("f8"), np.asfortranarray(b.astype("c8")))
        self.refuse(a, b, "--dtype", "f32", says="would lose its imaginary parts")

    def test_int8_sums_in_int32(self):
        a, b = (RANDOM.integers(-128, 128, shape, np.int8) for shape in ((37, 29), (29, 41)))
        self.check(a, b, expected=a.astype(np.int32) @ b)

    def test_dtype_rounds_the_inputs_first(self):
        a, b = integers(37, 29, dtype=np.int64), integers(29, 41, dtype=np.float64)
        self.check(a, b * (1 + 1e-12), "--dtype", "f32", expected=(a @ b).astype(np.float32))

    def test_a_bias_lines_up_as_in_numpy(self):
        a, b = integers(37, 29), integers(29, 37)
        for bias in integers(37), integers(1, 37), integers(37, 1):
            options = "--bias", self.save("bias.npy", bias), "--activation", "relu"
            self.check(a, b, *options, expected=np.maximum(a @ b + bias, 0))

    def test_ggml_blocks_are_read_as_they_lie(self):
        codes = RANDOM.integers(0, 16, (2, 41, 3, 32), np.uint8)
        scales = RANDOM.choice([0.5, -1, 2], (2, 41, 3, 1)).astype("<f2")
        blocks = np.concatenate([scales.view(np.uint8), codes[..., :16] | codes[..., 16:] << 4], -1)
        weights = (scales * (codes.astype(np.float32) - 8)).reshape(2, 41, 96)
        a = integers(3, 96)
        expected = a @ weights.swapaxes(1, 2)
        self.check(a, blocks.reshape(2, 41, 54), "--rhs-format", "q4_0", expected=expected)

    def test_scales_cover_blocks_of_k(self):
        a, codes, scales = integers(3, 96), integers(41, 96, dtype=np.int8), integers(41, 3)
        options = "--rhs-format", "i8", "--scales", self.save("scales.npy", scales)
        self.check(a, codes, *options, expected=a @ (codes * scales.repeat(32, 1)).T)

    def test_a_refusal_names_the_cause_and_keeps_the_output(self):
        a, b = integers(3, 64), integers(64, 5)
        self.refuse(a, integers(63, 5), says="A has 64 columns, but B has 63 rows")
        self.refuse(integers(2, 3, 64), integers(4, 64, 5), says="2 and 4 do not broadcast")
        self.refuse(np.float32(1), b, says="scalar")
        self.refuse(a.astype("U3"), b, says="a.npy: its type '<U3'")
        self.refuse(a.astype(np.int64), b.astype(np.int64), says="--dtype")
        self.refuse(a + 0.5, b, "--dtype", "i8", says="a.npy: element 0")
        self.refuse(a, b, "--out-dtype", "bf16", says="cannot hold bf16")
        self.refuse(a, b, "--bias", self.save("bias.npy", integers(3)), says="(5,) for each column")
        self.refuse(a, b, "--bias", "missing.npy", says="missing.npy: No such file")
        self.refuse(a, b, "--config", "pipeline=naive,loader=sync-full-cyclic", says="naive")
        q4_0 = "--rhs-format", "q4_0"
        self.refuse(a, b, *q4_0, says="uint8")
        self.refuse(a, np.zeros((5, 35), np.uint8), *q4_0, says="takes 36 bytes")
        self.refuse(a[:, :60], np.zeros((5, 36), np.uint8), *q4_0, says="60")

    def test_bytes_are_never_read_as_other_numbers(self):
        a, codes = integers(3, 96), integers(41, 96, dtype=np.int8)
        codes[0, 0] = -3
        self.refuse(a, codes, "--rhs-format", "u8", says="int8 and holds -3, which")
        self.refuse(a, codes.view(np.uint8), "--rhs-format", "i8", says="would read as -3")
        for fp8 in "e4m3", "e5m2":
            self.refuse(a, abs(codes), "--rhs-format", fp8, says="as codes")
        options = "--rhs-format", "i8", "--scales", self.save("scales.npy", np.ones((41, 3)))
        self.check(a, abs(codes).view(np.uint8), *options, expected=a @ abs(codes).T)

    def test_no_input_saturates(self):
        a, b = np.ones((3, 4)), np.ones((4, 5))
        for dtype, value, becomes in [
            ("e4m3", np.inf, "448"),
            ("e4m3", -1000, "-448"),
            ("e5m2", -np.inf, "-57344"),
            ("f16", 70000, "inf"),
            ("bf16", 1e39, "inf"),
            ("f32", 1e39, "inf"),
            ("i8", 128, "127"),
            ("u8", -1, "0"),
            ("i8", np.nan, "0"),
        ]:
            wrong = np.full(b.shape, value)
            self.refuse(a, wrong, "--dtype", dtype, says=f"which would become {becomes} in {dtype}")
        a, huge = a.astype(np.float32), self.save("huge.npy", np.full(5, 1e39))
        self.refuse(a, b.astype(np.float32), "--bias", huge, says="huge.npy: element 0")
        codes = np.ones((5, 4), np.int8)
        self.refuse(a, codes, "--rhs-format", "i8", "--scales", huge, says="huge.npy: element 0")
        bias = self.save("bias.npy", np.full(5, 2**31))
        self.refuse(a.astype(np.int8), codes.T, "--bias", bias, says="bias.npy: element 0")

    def test_an_infinity_that_the_type_holds_is_multiplied(self):
        a, b = np.ones((37, 29)), np.ones((29, 41))
        a[0, 0] = np.inf
        self.check(a, b, "--dtype", "f32", expected=(a @ b).astype(np.float32))

    def test_the_library_s_refusals_name_options(self):
        a, blocks = integers(3, 32), np.zeros((5, 18), np.uint8)
        scales = "--scales", self.save("scales.npy", integers(5))
        self.refuse(a, blocks, "--rhs-format", "q4_0", *scales, says="--scales is set")
        self.refuse(a, a.T, "--dtype", "i32", says="A (--dtype) cannot be i32")
        self.refuse(integers(2**30, 0), integers(0, 2**20), says="the result takes")
        a = np.zeros((8, 65536), np.float32)
        keys = "split_k=4096,stage_m=256,stage_n=128,stage_k=16"
        self.refuse(a, a.T, "--config", keys, says="split_k in --config")

    def test_a_damaged_file_is_named(self):
        self.save("a.npy", integers(3, 3))
        whole = (self.directory / "a.npy").read_bytes()
        for contents, why in (whole[:-1], "cut off"), (b"", "empty"), (b"1,2\n", "not a .npy"):
            (self.directory / "b.npy").write_bytes(contents)
            self.call("run", "a.npy", "b.npy", "-o", "c.npy", status=1, says=f"b.npy: it is {why}")
        self.assertEqual(list(self.directory.glob("c*")), [])

    def test_the_output_may_replace_an_input(self):
        a, b = integers(37, 29), integers(29, 41)
        self.call("run", self.save("a.npy", a), self.save("b.npy", b), "-o", "a.npy", *DEVICE)
        np.testing.assert_array_equal(np.load(self.directory / "a.npy"), a @ b)


if __name__ == "__main__":
    unittest.main()
