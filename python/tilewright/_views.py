"""The geometry of strided arrays, with no data."""

from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ._dtypes import DType

Shape: TypeAlias = tuple[int, ...]


@lru_cache(maxsize=1024)
def gapless_strides(shape: Shape, step: int) -> Shape:
    strides = []
    for extent in reversed(shape):
        strides.append(step)
        step *= max(extent, 1)
    return tuple(reversed(strides))


class View(NamedTuple):
    """Strides count bytes. Once a view is a batch of matrices, those are its last two axes."""

    shape: Shape
    strides: Shape
    dtype: DType
    is_reachable: bool  # a kernel could use its memory: it is on the device, and aligned

    def with_axis(self, position: int) -> "View":
        """Adds an axis of one element, which becomes the last (-1) or the one before it (-2)."""
        at = len(self.shape) + position + 1
        shape, strides = self.shape, self.strides
        return View((*shape[:at], 1, *shape[at:]), (*strides[:at], 0, *strides[at:]), *self[2:])

    def transposed(self) -> "View":
        *batch, rows, cols = self.shape
        *steps, down, across = self.strides
        return View((*batch, cols, rows), (*steps, across, down), *self[2:])

    def broadcast(self, shape: Shape, name: str) -> "View":
        added = len(shape) - len(self.shape)
        pairs = list(zip(self.shape, shape[added:], strict=False))
        if added < 0 or any(own not in (1, wanted) for own, wanted in pairs):
            raise ValueError(f"{name} has shape {self.shape}, which does not broadcast to {shape}")
        kept = (0 if own == 1 else step for own, step in zip(self.shape, self.strides, strict=True))
        return View(shape, (0,) * added + tuple(kept), *self[2:])

    def with_matrix(self, rows: int, cols: int) -> "View":
        return self._replace(shape=(*self.shape[:-2], rows, cols))

    def row_stride(self) -> int | None:
        """In elements, if the library can take the matrices as row-major where they lie."""
        size = self.dtype.itemsize
        steps = [step for extent, step in zip(self.shape, self.strides, strict=True) if extent > 1]
        rows, cols = self.shape[-2:]
        down = self.strides[-2] if rows > 1 else cols * size
        if not self.is_reachable or any(step < 0 or step % size for step in steps):
            return None
        if down < cols * size or (cols > 1 and self.strides[-1] != size):
            return None
        return down // size

    def without_repeats(self) -> "View":
        """Keeps one of the matrices that a broadcast repeats."""
        batch = zip(self.shape[:-2], self.strides, strict=False)
        extents = (extent if step else min(extent, 1) for extent, step in batch)
        return self._replace(shape=(*extents, *self.shape[-2:]))

    def reach(self) -> tuple[int, int]:
        """The bytes that it touches, as a range from the first element's."""
        spans = [(extent - 1) * step for extent, step in zip(self.shape, self.strides, strict=True)]
        below = sum(span for span in spans if span < 0)
        return below, sum(spans) - below + self.dtype.itemsize


class Axis(NamedTuple):
    extent: int
    strides: Shape  # one for each array


def merged_axes(shape: Shape, strides_of_arrays: list[Shape]) -> list[Axis]:
    """The fewest axes that walk several arrays of one shape, in the same order."""
    axes: list[Axis] = []
    for extent, strides in zip(shape, zip(*strides_of_arrays, strict=True), strict=True):
        if extent == 1:
            continue
        if axes and axes[-1].strides == tuple(extent * step for step in strides):
            extent *= axes.pop().extent
        axes.append(Axis(extent, strides))
    return axes
