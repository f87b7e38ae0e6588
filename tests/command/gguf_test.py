"""ggml's formats against the values that its own `gguf` package gives the same bytes.

usage: gguf_test.py COMMAND LIBRARY
"""

import ctypes
import itertools
import os
import sys
import unittest
from pathlib import Path

import numpy as np
from command_case import DEVICE, CommandCase

sys.path.append(str(Path(__file__).parents[2] / "build-gguf"))
try:
    import gguf
except ModuleNotFoundError as missing:
    sys.exit(f"{missing}; `tools/dev test` installs it")

LIBRARY = ctypes.CDLL(str(Path(sys.argv.pop(1)).resolve()))
LIBRARY.tw_dtype_name.restype = ctypes.c_char_p
LIBRARY.tw_dtype_has_scales.restype = ctypes.c_bool
IS_FULL = os.environ.get("TILEWRIGHT_TEST_FULL") == "1"
RANDOM = np.random.default_rng(1)
DEPTH, COLUMNS = 512, 45

NAMES = itertools.takewhile(bool, map(LIBRARY.tw_dtype_name, itertools.count(1)))
DTYPES = {name.decode(): dtype for dtype, name in enumerate(NAMES, 1)}
FORMATS = [name for name, dtype in DTYPES.items() if LIBRARY.tw_dtype_has_scales(dtype)]


def sample(first, every):
    return FORMATS if IS_FULL else FORMATS[first::every]


def type_of(name):
    return gguf.GGMLQuantizationType[name.upper()]


def random_weights(name):
    """Rows of blocks, and ggml's values for them. Any bytes will do whose values suit f16."""
    elements, size = gguf.GGML_QUANT_SIZES[type_of(name)]
    count = COLUMNS * DEPTH // elements
    blocks = RANDOM.integers(0, 256, (100 * count, size), np.uint8)
    with np.errstate(all="ignore"):
        largest = abs(gguf.dequantize(blocks, type_of(name))).max(axis=1)
        blocks = blocks[(largest > 0.1) & (largest < 100)][:count].reshape(COLUMNS, -1)
    return blocks, gguf.dequantize(blocks, type_of(name))


def sizes_of(values):
    """About the manual's size of each element, in which a minimum does not cancel its code."""
    largest = abs(values).reshape(COLUMNS, -1, 32).max(axis=2)
    return 3 * np.repeat(largest, 32, axis=1).astype(np.float64)


def convert(array, from_name, to_name, result):
    source, target = (ctypes.c_void_p(each.ctypes.data) for each in (array, result))
    count = ctypes.c_size_t(COLUMNS * DEPTH)
    status = LIBRARY.tw_convert(DTYPES[from_name], source, DTYPES[to_name], target, count, None)
    assert status == 0, f"{from_name} to {to_name}"
    return result


class OnTheHost(unittest.TestCase):
    def test_every_format_is_met(self):
        self.assertGreaterEqual(len(FORMATS), 13)

    def test_blocks_have_ggmls_values(self):
        for name in FORMATS:
            blocks, values = random_weights(name)
            ours = convert(blocks, name, "f32", np.empty_like(values))
            np.testing.assert_array_equal(ours, values, name)

    def test_ggml_reads_the_blocks_that_we_make(self):
        for name in FORMATS:
            blocks, values = random_weights(name)
            convert(RANDOM.normal(size=values.shape), "f64", name, blocks)
            ours = convert(blocks, name, "f32", values)
            np.testing.assert_array_equal(gguf.dequantize(blocks, type_of(name)), ours, name)


class OnTheDevice(CommandCase):
    def check(self, name, a, rounding):
        blocks, values = random_weights(name)
        np.save(self.directory / "a.npy", a)
        np.save(self.directory / "b.npy", blocks)
        words = f"run a.npy b.npy -o c.npy --rhs-format {name} --out-dtype f32".split()
        self.call(*words, *DEVICE)
        a = a.astype(np.float64)
        products = np.count_nonzero(a, axis=-1).max()
        allowed = ((products + 2) * 2**-23 + 2**-19 + rounding) * abs(a) @ sizes_of(values).T
        errors = abs(np.load(self.directory / "c.npy") - a @ values.T)
        self.assertEqual(np.argwhere(~(errors <= allowed))[:5].tolist(), [], name)

    def test_many_rows_get_each_weight(self):
        for name in sample(2, 7):
            self.check(name, np.eye(DEPTH, dtype=np.float32), 0)

    def test_many_rows_of_f16_get_each_weight(self):
        for name in sample(8, 13):
            self.check(name, np.eye(DEPTH, dtype=np.float16), 2**-10)

    def test_a_few_rows_of_f16_meet_every_weight(self):
        rows = np.tile(np.eye(16), DEPTH // 16) * RANDOM.uniform(1, 2, DEPTH)
        for name in sample(10, 13):
            self.check(name, rows.astype(np.float16), 2**-10)

    def test_one_row_meets_every_weight(self):
        for name in sample(7, 5):
            self.check(name, RANDOM.uniform(1, 2, (1, DEPTH)).astype(np.float32), 0)


if __name__ == "__main__":
    unittest.main()
