"""Matrix multiplication for OpenCL, on NumPy and PyOpenCL arrays. Start at `matmul`."""

from ._devices import (
    CacheStats,
    cache_stats,
    configure,
    devices,
    queue_of,
    set_device,
    wait_for_compiles,
)
from ._kernels import Explanation, Tuning, dump, explain, tune
from ._library import VERSION as __version__
from ._library import CompileError, Error
from ._matmul import grouped_matmul, matmul
from ._problem import BatchIndex as _BatchIndex
from ._quantised import Quantised, quantise
from ._transfer import to_device, to_host

BATCH_INDEX = _BatchIndex.BATCH_INDEX

__all__ = [
    "BATCH_INDEX",
    "CacheStats",
    "CompileError",
    "Error",
    "Explanation",
    "Quantised",
    "Tuning",
    "__version__",
    "cache_stats",
    "configure",
    "devices",
    "dump",
    "explain",
    "grouped_matmul",
    "matmul",
    "quantise",
    "queue_of",
    "set_device",
    "to_device",
    "to_host",
    "tune",
    "wait_for_compiles",
]
