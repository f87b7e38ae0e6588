"""The compiled library, with its errors and its names in Python's terms."""

from collections.abc import Callable
from typing import Any, TypeAlias

INSTALL_A_DRIVER = (
    "install your GPU's OpenCL driver, or PoCL for the CPU (on Debian or Ubuntu: pocl-opencl-icd)"
)

try:
    import _tilewright
except ImportError as cause:
    if "libOpenCL" not in str(cause):
        raise
    raise ImportError(f"OpenCL's loader, libOpenCL.so.1, is missing; {INSTALL_A_DRIVER}") from cause

CData: TypeAlias = Any  # a pointer or a struct of the library's
ffi = _tilewright.ffi
lib = _tilewright.lib


class Error(RuntimeError):
    """The device or its driver could not do what was asked."""


class CompileError(Error, ValueError):
    """The driver refused a kernel, most often for its `epilogue`. The message has the log."""


EXCEPTIONS = {
    lib.TW_INVALID_ARGUMENT: ValueError,
    lib.TW_INVALID_CONFIG: ValueError,
    lib.TW_OUT_OF_MEMORY: MemoryError,
    lib.TW_COMPILE_FAILED: CompileError,
    lib.TW_IO_FAILED: OSError,
}


def text_of(characters: CData) -> str:
    return str(ffi.string(characters), errors="replace")


VERSION = text_of(lib.tw_version())


def c_text(name: str, text: object) -> CData:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be a str, not {type(text).__name__}")
    if "\0" in text:
        raise ValueError(f"{name} holds a null character")
    return ffi.new("char[]", text.encode(errors="surrogateescape"))


def sized(struct: str, **fields: object) -> CData:
    return ffi.new(f"{struct} *", {"struct_size": ffi.sizeof(struct), **fields})


def exception_of(error: CData, subject: str = "") -> Exception:
    return EXCEPTIONS.get(error.status, Error)(text_of(error.message) + subject)


def call(function: Callable[..., int], *arguments: object, subject: str = "") -> None:
    """Calls a function whose last argument is a tw_error. The GIL is released meanwhile."""
    error = ffi.new("tw_error *")
    if function(*arguments, error):
        raise exception_of(error, subject)


def create(kind: str, function: Callable[..., int], *arguments: object, subject: str = "") -> CData:
    """Calls a function that makes a `kind`, which is destroyed with its last reference."""
    made = ffi.new(f"{kind} **")
    call(function, *arguments, made, subject=subject)
    return ffi.gc(made[0], getattr(lib, f"{kind}_destroy"))


def enum_value(keyword: str, name: object) -> int:
    """Looks a name up in the enum tw_<keyword>, where TW_GELU_TANH is "gelu-tanh"."""
    values: dict[str, int] = {
        constant.lower().removeprefix("tw_").removeprefix(f"{keyword}_").replace("_", "-"): value
        for value, constant in sorted(ffi.typeof(f"tw_{keyword}").elements.items())
    }
    value = values.get(str(name).lower().replace("_", "-"))
    if value is None:
        raise ValueError(f"unknown {keyword} {name!r}; use one of {', '.join(values)}")
    return value
