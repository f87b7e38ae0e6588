"""Devices, their default queues, and the library's context for each."""

import atexit
import logging
import os
import threading
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import pyopencl as cl

from ._library import INSTALL_A_DRIVER, CData, Error, c_text, call, ffi, lib, sized, text_of

Where: TypeAlias = int | str | cl.Device | cl.CommandQueue | None

_lock = threading.RLock()
_default: Where = None
_options: dict[str, object] = {}
_has_driver = False
_is_forked = False


def _note_fork() -> None:
    global _is_forked
    _is_forked = _has_driver


os.register_at_fork(after_in_child=_note_fork)


def enter_driver() -> None:
    """Comes before any use of OpenCL, whose threads a fork does not copy."""
    global _has_driver
    if _is_forked:
        raise Error(
            "this process was forked after its parent used OpenCL, which does not survive that; "
            "start processes with multiprocessing's 'spawn' or 'forkserver'"
        )
    _has_driver = True


def devices() -> list[cl.Device]:
    """Lists the devices of all OpenCL platforms. Raises `Error` if there are none."""
    enter_driver()
    try:
        found = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    except cl.LogicError:
        found = []
    if not found:
        raise Error(f"no OpenCL device found; {INSTALL_A_DRIVER}")
    return found


def _rank(device: cl.Device) -> tuple[bool, bool, int]:
    is_gpu = bool(device.type & cl.device_type.GPU)
    return is_gpu, is_gpu and not device.host_unified_memory, device.max_compute_units


def _matches(which: int | str | None, index: int, device: cl.Device) -> bool:
    if not isinstance(which, str):
        return which is None or which == index
    if which.upper() in ("CPU", "GPU"):
        return bool(device.type & getattr(cl.device_type, which.upper()))
    return any(which.lower() in name.lower() for name in (device.name, device.platform.name))


@lru_cache
def _find(which: int | str | None) -> cl.Device:
    present = list(enumerate(devices()))
    matching = [device for index, device in present if _matches(which, index, device)]
    if not matching:
        names = ", ".join(f"{index}: {device.name}" for index, device in present)
        raise ValueError(f"no device matches {which!r}; the devices are {names}")
    return max(matching, key=_rank)


@lru_cache(maxsize=None)
def _own_queue(device: cl.Device) -> cl.CommandQueue:
    return cl.CommandQueue(cl.Context([device]))


def queue_of(device: Where = None) -> cl.CommandQueue:
    """Gives the queue that Tilewright uses for a device, or else for the default one.

    A device is an index into `devices()`, "cpu", "gpu", a part of its name or its platform's, a
    `pyopencl.Device`, or a `pyopencl.CommandQueue` of your own.
    """
    enter_driver()
    if device is None:
        device = _default
    if isinstance(device, cl.CommandQueue):
        return device
    if not isinstance(device, int | str | cl.Device | None):
        raise TypeError(f"device must be an index, a name, a Device or a queue, not {device!r}")
    with _lock:
        return _own_queue(device if isinstance(device, cl.Device) else _find(device))


def set_device(device: Where) -> None:
    """Chooses the default device of all threads, as for `queue_of`. None is the best one."""
    global _default
    _default = None if device is None else queue_of(device)


def configure(**options: bool | int | str | os.PathLike[str]) -> None:
    """Sets the fields of the C API's tw_context_options, such as `cache_dir`, for later calls.

    Those that are left out return to their defaults. Kernels are loaded or compiled anew.
    """
    fields: dict[str, object] = {}
    types = {name: field.type for name, field in ffi.typeof("tw_context_options").fields}
    names = [name for name in types if name not in ("struct_size", "log", "log_user")]
    for name, value in options.items():
        if name not in names:
            raise TypeError(f"unknown option {name!r}; use {', '.join(names)}")
        plain = os.fspath(value) if isinstance(value, os.PathLike) else value
        fields[name] = c_text(name, plain) if types[name].kind == "pointer" else plain
    sized("tw_context_options", **fields)  # refuses a wrong value now
    global _options
    with _lock:
        _options = fields
        _close_contexts()


@atexit.register
def _close_contexts() -> None:
    handles_of.cache_clear()
    _context_of.cache_clear()


def _log(_user: CData, _level: int, message: CData) -> None:
    logging.getLogger("tilewright").warning("%s", text_of(message))


_LOG = {"log": lib.forward_warnings, "log_user": ffi.callback("tw_log_function", _log)}


def _destroy(context: CData) -> None:
    if not _is_forked:
        lib.tw_context_destroy(context)


# These two keep their arguments alive, so a program that makes contexts without end needs a bound.
@lru_cache(maxsize=32)
def _context_of(opencl: cl.Context, device: cl.Device) -> CData:
    made = ffi.new("tw_context **")
    handles = ffi.cast("cl_context", opencl.int_ptr), ffi.cast("cl_device_id", device.int_ptr)
    call(lib.tw_context_create, *handles, sized("tw_context_options", **_LOG, **_options), made)
    return ffi.gc(made[0], _destroy)


@lru_cache(maxsize=64)
def handles_of(queue: cl.CommandQueue) -> tuple[CData, CData]:
    """The tw_context and the cl_command_queue."""
    with _lock:
        return _context_of(queue.context, queue.device), ffi.cast("cl_command_queue", queue.int_ptr)


class CacheStats(NamedTuple):
    """Where a device's kernels came from. Each miss is one compile."""

    memory_hits: int
    disk_hits: int
    misses: int
    compile_seconds: float


def cache_stats(device: Where = None) -> CacheStats:
    """Counts this process's lookups of kernels for a device."""
    stats = sized("tw_cache_stats")
    call(lib.tw_context_cache_stats, handles_of(queue_of(device))[0], stats)
    return CacheStats(*(getattr(stats, name) for name in CacheStats._fields))


def wait_for_compiles(device: Where = None) -> None:
    """With `configure(compile_in_background=True)`: waits until earlier calls' kernels serve."""
    call(lib.tw_context_wait_for_compiles, handles_of(queue_of(device))[0])
