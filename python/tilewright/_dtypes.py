"""NumPy's types as the library's, and the type of a product."""

import itertools
from typing import Any, TypeAlias

import ml_dtypes
import numpy as np

from ._library import lib, text_of

DType: TypeAlias = np.dtype[Any]

F32, F64, I32, I64, BYTE = map(np.dtype, ["float32", "float64", "int32", "int64", "uint8"])
C64, C128 = map(np.dtype, ["complex64", "complex128"])
TYPES: dict[DType, int] = {
    F32: lib.TW_F32,
    F64: lib.TW_F64,
    np.dtype(np.float16): lib.TW_F16,
    np.dtype(ml_dtypes.bfloat16): lib.TW_BF16,
    np.dtype(ml_dtypes.float8_e4m3fn): lib.TW_E4M3,
    np.dtype(ml_dtypes.float8_e5m2): lib.TW_E5M2,
    np.dtype(np.int8): lib.TW_I8,
    BYTE: lib.TW_U8,
    I32: lib.TW_I32,
    C64: lib.TW_C64,
    C128: lib.TW_C128,
}

_NAMES = itertools.takewhile(bool, map(lib.tw_dtype_name, itertools.count(lib.TW_F32)))
FORMATS = {text_of(name): value for value, name in enumerate(_NAMES, lib.TW_F32)}
PLAIN_FORMATS = {text_of(lib.tw_dtype_name(value)): dtype for dtype, value in TYPES.items()}


def native(dtype: DType) -> DType:
    return dtype if dtype.isnative else dtype.newbyteorder()


def is_integer(dtype: DType) -> bool:
    return dtype.kind in "iu"


def check_type(name: str, dtype: DType, *, is_operand: bool = False) -> None:
    if dtype in TYPES and not (is_operand and dtype == I32):
        return
    usable = ", ".join(str(each) for each in TYPES if not (is_operand and each == I32))
    raise TypeError(
        f"{name} is {dtype}; cast it, as with {name}.astype('float32'). The types are {usable}"
    )


def product_type(a: DType, b: DType, *, needs_floats: bool, is_complex: bool) -> DType:
    """NumPy's promotion, except that types of one byte give 32 bits."""
    if is_complex:
        return C128 if {F64, C128} & {a, b} else C64
    if F64 in (a, b):
        return F64
    if is_integer(a) and is_integer(b) and not needs_floats:
        return I32
    wide = {dtype for dtype in (a, b) if dtype.itemsize > 1}
    return wide.pop() if len(wide) == 1 else F32
