"""Quantised matrices that stay on the device."""

import copy
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from pyopencl.array import Array

from ._devices import Where
from ._dtypes import BYTE, F32, F64, FORMATS, I64, PLAIN_FORMATS, TYPES, check_type
from ._library import call, ffi, lib
from ._transfer import queue_for, restrided, to_device
from ._views import Shape


class Packing(NamedTuple):
    """How an array of bytes stands for a matrix."""

    format: str
    is_transposed: bool  # the packed axis is the last but one

    def shape_of(self, byte_shape: Shape) -> Shape:
        dtype, shape = FORMATS[self.format], list(byte_shape)
        axis = -2 if self.is_transposed else -1
        length = lib.tw_dtype_block_length(dtype)
        blocks, rest = divmod(shape[axis], lib.tw_dtype_size(dtype, length))
        if rest:
            raise ValueError(
                f"the blocks have shape {byte_shape}, but a row of {self.format} is a multiple "
                f"of {lib.tw_dtype_size(dtype, length)} bytes"
            )
        shape[axis] = blocks * length
        return tuple(shape)


def _format_named(name: str) -> str:
    if str(name).lower() not in FORMATS:
        raise ValueError(f"unknown format {name!r}; use one of {', '.join(FORMATS)}")
    return name.lower()


def _transposed(array: Array) -> Array:
    *batch, rows, cols = array.shape
    *steps, down, across = array.strides
    return restrided(array, (*batch, cols, rows), (*steps, across, down))


class Quantised:
    """A matrix in one of the library's formats, or a batch of them, on a device.

    Its rows are the packed axis, as in a GGUF file. So weights `w` of n rows of k serve as
    `matmul(x, w.T)`, or as `matmul(w, x)`.

    `blocks` has a row of bytes for each row of the matrix, and `format` is a name such as "q4_k"
    or "i4". Formats other than ggml's take `scales`, `zero_points` and `block`, as in `matmul`.
    """

    def __init__(
        self,
        blocks: ArrayLike | Array,
        format: str,
        *,
        scales: ArrayLike | Array | None = None,
        zero_points: ArrayLike | Array | None = None,
        block: tuple[int, int] | None = None,
        device: Where = None,
    ) -> None:
        self._packing = Packing(_format_named(format), is_transposed=False)
        data = blocks if isinstance(blocks, Array) else np.asarray(blocks)
        if data.dtype != BYTE:
            raise TypeError(f"the blocks are {data.dtype}; give their bytes, with .view('uint8')")
        if data.ndim < 2:
            raise ValueError(f"the blocks have shape {data.shape}; reshape them to (rows, bytes)")
        self._packing.shape_of(data.shape)
        if self.format in PLAIN_FORMATS:
            data = data.view(PLAIN_FORMATS[self.format])
        queue = queue_for(device, data)
        self._blocks = data if isinstance(data, Array) else to_device(data, queue)
        self._block = None if block is None else tuple(block)
        self._scaling: dict[str, Array] = {}
        for name, given in {"scales": scales, "zero_points": zero_points}.items():
            if given is None:
                continue
            if lib.tw_dtype_has_scales(FORMATS[self.format]):
                raise ValueError(f"{self.format} holds its own scales, so it takes no {name}")
            if not isinstance(given, Array):
                host = np.asarray(given)
                given = to_device(host.astype(F32) if host.dtype in (F64, I64) else host, queue)
            check_type(name, given.dtype)
            lacking = max(2 - given.ndim, 0)
            shape, strides = (1,) * lacking + given.shape, (0,) * lacking + given.strides
            self._scaling[name] = restrided(given, shape, strides)

    @classmethod
    def from_gguf(cls, tensor: Any, *, device: Where = None) -> "Quantised":
        """Uploads one of the `tensors` of a `gguf.GGUFReader`, as it lies in the file."""
        return cls(tensor.data.view(BYTE), tensor.tensor_type.name, device=device)

    @property
    def format(self) -> str:
        """The library's name for its type."""
        return self._packing.format

    @property
    def shape(self) -> Shape:
        """In elements."""
        shape = self._blocks.shape
        return shape if self.format in PLAIN_FORMATS else self._packing.shape_of(shape)

    @property
    def nbytes(self) -> int:
        """Of its blocks, scales and zero points."""
        return sum(array.nbytes for array in (self._blocks, *self._scaling.values()))

    @property
    def T(self) -> "Quantised":
        """A view with the last two axes swapped."""
        view = copy.copy(self)
        view._packing = Packing(self.format, not self._packing.is_transposed)
        view._blocks = _transposed(self._blocks)
        view._block = self._block and self._block[::-1]
        view._scaling = {name: _transposed(array) for name, array in self._scaling.items()}
        return view

    def __repr__(self) -> str:
        return f"<Quantised {self.format} of shape {self.shape}>"

    def _join(self, side: str, arrays: dict[str, Any], settings: dict[str, Any]) -> None:
        """Becomes the operand "a" or "b" of a call."""
        arrays[side] = self._blocks
        if self.format not in PLAIN_FORMATS:
            settings[f"{side}_packing"] = self._packing
        for name, array in self._scaling.items():
            if arrays.setdefault(f"{side}_{name}", array) is not array:
                raise ValueError(f"{side}_{name} is given, but {side} has {name} of its own")
        if self._block:
            settings[f"{side}_block"] = self._block


def quantise(array: ArrayLike, format: str, *, device: Where = None) -> Quantised:
    """Encodes each row of a NumPy array in a format such as "q4_0", and uploads the result.

    ggml's formats get scales that fit each block's extremes. Any other must hold the values as
    they are, after rounding if it is a float.
    """
    if isinstance(array, Array):
        raise TypeError("quantise works on the host; give it tilewright.to_host(array)")
    values, dtype = np.asarray(array, order="C"), FORMATS[_format_named(format)]
    check_type("array", values.dtype)
    length = lib.tw_dtype_block_length(dtype)
    if values.ndim < 2 or values.shape[-1] % length:
        raise ValueError(
            f"the array has shape {values.shape}, but {format} needs a matrix whose rows are a "
            f"multiple of {length} long"
        )
    blocks = np.empty((*values.shape[:-1], lib.tw_dtype_size(dtype, values.shape[-1])), BYTE)
    source, target = ffi.from_buffer(values.view(BYTE)), ffi.from_buffer(blocks)
    call(lib.tw_convert, TYPES[values.dtype], source, dtype, target, values.size)
    return Quantised(blocks, format, device=device)
