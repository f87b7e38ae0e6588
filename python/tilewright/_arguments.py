"""A call's keywords, and the problem that its arguments make."""

from collections.abc import Sequence
from functools import lru_cache
from threading import get_ident
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import ArrayLike, DTypeLike
from pyopencl.array import Array

from ._devices import Where
from ._problem import BatchIndex, Problem
from ._quantised import Quantised
from ._transfer import HostArray
from ._views import View

Values: TypeAlias = ArrayLike | Array
Operand: TypeAlias = Values | Quantised
Arrays: TypeAlias = dict[str, HostArray | Array]


class ArrayKeywords(TypedDict, total=False):
    c: Values | None
    bias: Values | None
    a_scales: Values | None
    b_scales: Values | None
    a_zero_points: Values | None
    b_zero_points: Values | None
    a_indices: Values | None
    b_indices: Values | None


class Settings(TypedDict, total=False):
    activation: str | None
    epilogue: str | None
    precision: str | None
    out_dtype: DTypeLike | None
    a_block: tuple[int, int] | None
    b_block: tuple[int, int] | None
    conjugate_a: bool
    conjugate_b: bool
    config: str | None


class Keywords(ArrayKeywords, Settings, total=False):
    """`matmul` describes these."""

    alpha: complex
    beta: complex | None
    epilogue_args: Sequence[Values | BatchIndex] | None
    device: Where


def read_arguments(
    a: Operand, b: Operand, out: object, keywords: Any, ends: Values | None = None
) -> tuple[Problem, Arrays]:
    """The problem is this thread's own, and has the call's scalars."""
    arrays: dict[str, Any] = {"a": a, "b": b} if ends is None else {"a": a, "b": b, "ends": ends}
    settings: dict[str, Any] = {}
    alpha: complex = 1.0
    beta: complex | None = None
    scalars: dict[int, complex] = {}
    for name, value in keywords.items():
        if name not in Keywords.__optional_keys__:
            known = ", ".join(Keywords.__annotations__)
            raise TypeError(f"unknown keyword {name!r}; the keywords are out, {known}")
        if value is None or name == "device":
            continue
        if name in ArrayKeywords.__optional_keys__:
            arrays[name] = value
        elif name == "alpha":
            alpha = _number(name, value)
        elif name == "beta":
            beta = _number(name, value)
        elif name == "epilogue_args":
            settings[name] = _read_epilogue_args(value, arrays, scalars)
        else:
            settings[name] = tuple(value) if isinstance(value, list) else value
    if isinstance(a, Quantised):
        a._join("a", arrays, settings)
    if isinstance(b, Quantised):
        b._join("b", arrays, settings)
    if beta is None:
        beta = float("c" in arrays)
    elif beta and "c" not in arrays:
        if out is None:
            raise ValueError(f"beta is {beta}, but there is neither a c nor an out for it to scale")
        arrays["c"] = out
    if alpha.imag or beta.imag:
        settings["has_complex_scalars"] = True

    views = []
    for name, array in arrays.items():
        if isinstance(array, Array):
            is_reachable = not array.offset % array.dtype.itemsize
        else:
            array = arrays[name] = np.asarray(array)
            is_reachable = False
        views.append((name, array.shape, array.strides, array.dtype, is_reachable))
    if isinstance(out, Array):
        is_reachable = not out.offset % out.dtype.itemsize and not _overlaps(out, arrays)
        views.append(("out", out.shape, out.strides, out.dtype, is_reachable))
        arrays["out"] = out
    elif isinstance(out, np.ndarray):
        if not out.flags.writeable:
            raise ValueError("out is read-only")
        views.append(("out", out.shape, out.strides, out.dtype, False))
        arrays["out"] = np.asarray(out)
    elif out is not None:
        raise TypeError(f"out must be a NumPy or a PyOpenCL array, not {type(out).__name__}")

    problem = _problem_of(get_ident(), tuple(views), tuple(settings.items()))
    struct = problem.struct
    struct.alpha, struct.beta = alpha.real, beta.real
    if problem.is_complex:
        struct.alpha_imaginary, struct.beta_imaginary = alpha.imag, beta.imag
    for nth, scalar in scalars.items():
        struct.epilogue_arguments.list[nth].scalar = scalar
    return problem, arrays


@lru_cache(maxsize=1024)
def plain_problem(_thread: int, *forms: Any) -> Problem:
    """For two aligned device arrays and nothing else, from each one's shape, strides and type."""
    a, b = ((*each, True) for each in (forms[:3], forms[3:]))
    return Problem({"a": View._make(a), "b": View._make(b)}, {})


def _number(name: str, value: object) -> complex:
    if isinstance(value, float | int):
        return value
    number = np.asarray(value)
    if number.ndim or not np.can_cast(number.dtype, np.complex128):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return complex(number) if number.dtype.kind == "c" else float(number)


def _read_epilogue_args(
    given: object, arrays: dict[str, Any], scalars: dict[int, complex]
) -> tuple[str, ...]:
    """Gives each one's kind, or for an array its name."""
    if not isinstance(given, list | tuple):
        raise TypeError(f"epilogue_args must be a list or a tuple, not {type(given).__name__}")
    kinds = []
    for nth, value in enumerate(given):
        name = f"epilogue_args[{nth}]"
        if isinstance(value, BatchIndex):
            kinds.append("batch_index")
        elif isinstance(value, Array) or np.ndim(value):
            array = value if isinstance(value, Array) else np.asarray(value)
            arrays[name] = array.view(np.uint8) if array.dtype == bool else array
            kinds.append(name)
        else:
            scalars[nth] = _number(name, value)
            if isinstance(scalars[nth], complex):
                raise TypeError(f"{name} is {value}, but an epilogue takes real numbers")
            kinds.append("scalar")
    return tuple(kinds)


@lru_cache(maxsize=1024)
def _problem_of(_thread: int, views: tuple[Any, ...], settings: tuple[Any, ...]) -> Problem:
    return Problem({name: View(*fields) for name, *fields in views}, dict(settings))


def _overlaps(out: Array, arrays: Arrays) -> bool:
    """Whether writing `out` might change an input. It may be the very same view as c."""
    data = out.base_data
    for name, array in arrays.items():
        if not isinstance(array, Array) or array.base_data is not data:
            continue
        if name == "c" and (array is out or _place_of(array) == _place_of(out)):
            continue
        (begin, end), (out_begin, out_end) = _bytes_of(array), _bytes_of(out)
        if begin < out_end and out_begin < end:
            return True
    return False


def _place_of(array: Array) -> tuple[object, ...]:
    return array.offset, array.shape, array.strides, array.dtype


def _bytes_of(array: Array) -> tuple[int, int]:
    begin, end = View(array.shape, array.strides, array.dtype, True).reach()
    return array.offset + begin, array.offset + end
