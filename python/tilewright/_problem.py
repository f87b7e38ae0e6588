"""From the shapes, strides and types of a call's arrays to a tw_problem. It touches no data."""

import enum
import itertools
import math
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from . import _dtypes as dtypes
from ._dtypes import C128, F32, F64, FORMATS, I32, I64, TYPES, DType
from ._library import CData, c_text, call, enum_value, ffi, lib, sized
from ._quantised import Packing
from ._views import Shape, View, gapless_strides, merged_axes

ROW_MAJOR, COL_MAJOR = lib.TW_ROW_MAJOR, lib.TW_COL_MAJOR
# Arrays with an int32 for each product.
PICKERS = ("ends", "a_indices", "b_indices")


class BatchIndex(enum.Enum):
    """Among `epilogue_args`: a uint, the product's number in the flattened batch, or its group."""

    BATCH_INDEX = enum.auto()


class Slot(NamedTuple):
    """One array's place in the tw_problem."""

    name: str
    field: CData  # a tw_matrix or a tw_array
    dtype: DType
    itemsize: int
    # If the array cannot serve as it lies: the view of it whose row-major copy does.
    staged: View | None
    batch_strides: Shape  # in elements, for each axis of the broadcast


class Problem:
    """All that calls with the same views and settings share. They fill in buffers and scalars."""

    def __init__(self, views: dict[str, View], settings: dict[str, Any]) -> None:
        self.struct = sized("tw_problem", alpha=1)
        self.error = ffi.new("tw_error *")
        self.slots: list[Slot] = []
        self._views, self._settings = views, settings
        self._kept: list[CData] = []  # what the struct points to
        self._packings: dict[str, Packing] = {
            side: settings[f"{side}_packing"] for side in "ab" if f"{side}_packing" in settings
        }
        self._indexed: list[tuple[CData, int]] = []  # fields, and the steps between their matrices
        self._take_settings()
        self._find_shapes()
        self._find_types()
        self._place_operand("a")
        self._place_operand("b")
        self._place_result()
        self._place_bias()
        self._place_epilogue_args()
        self._place_pickers()
        self._place_batch()
        self.fields = ffi.new("array_fields[]", [_fields_of(slot.field) for slot in self.slots])
        self.has_copies = any(slot.staged for slot in self.slots)
        size = ffi.new("size_t *")
        call(lib.tw_problem_buffer_size, self.struct, lib.TW_ROLE_C, size, subject=self.subject)

    @property
    def subject(self) -> str:
        """Follows the library's messages."""
        a, b = (
            f"{self._packings[side].format if side in self._packings else self._views[side].dtype}"
            f" {self._shape_of(side)}"
            for side in "ab"
        )
        return f" [a is {a}, b is {b}]"

    def outer_offsets(self) -> Iterator[list[int]]:
        """Batch axes beyond the library's two take a call for each index, at these offsets."""
        for index in itertools.product(*(range(axis.extent) for axis in self.outer_axes)):
            steps = zip(*(axis.strides for axis in self.outer_axes), strict=True)
            yield [sum(at * step for at, step in zip(index, each, strict=True)) for each in steps]

    def _annex(self, field: str) -> CData:
        """One of the structs that a problem points to."""
        if not getattr(self.struct, field):
            self._kept.append(sized(f"tw_{field}"))
            setattr(self.struct, field, self._kept[-1])
        return getattr(self.struct, field)

    def _take_settings(self) -> None:
        for keyword in ("conjugate_a", "conjugate_b"):
            setattr(self.struct, keyword, bool(self._settings.get(keyword)))
        for keyword in ("activation", "precision"):
            if keyword in self._settings:
                setattr(self.struct, keyword, enum_value(keyword, self._settings[keyword]))
        for keyword, field in {"epilogue": "epilogue_source", "config": "config"}.items():
            if keyword in self._settings:
                self._kept.append(c_text(keyword, self._settings[keyword]))
                setattr(self.struct, field, self._kept[-1])

    def _shape_of(self, side: str) -> Shape:
        shape = self._views[side].shape
        return self._packings[side].shape_of(shape) if side in self._packings else shape

    def _find_shapes(self) -> None:
        a, b = self._shape_of("a"), self._shape_of("b")
        refusal = f"cannot multiply shapes {a} and {b}: "
        if not a or not b:
            raise ValueError(refusal + "a scalar is no operand; use `*` or `alpha`")
        rows, cols = a[-2:-1], b[1:][-1:]
        m, k, depth, n = math.prod(rows), a[-1], b[-2:][0], math.prod(cols)
        if k != depth:
            raise ValueError(refusal + f"a has {k} columns, but b has {depth} rows")
        self.counts = {
            side: self._count_of(side) for side in "ab" if f"{side}_indices" in self._views
        }
        batches = [
            self._views[f"{side}_indices"].shape if side in self.counts else shape[:-2]
            for side, shape in (("a", a), ("b", b))
        ]
        try:
            self._batch = np.broadcast_shapes(*batches)
        except ValueError:
            raise ValueError(refusal + f"{batches[0]} and {batches[1]} do not broadcast") from None
        self._is_grouped = "ends" in self._views
        if self._is_grouped and (len(a), len(b), self._views["ends"].shape) != (2, 3, b[:1]):
            raise ValueError(
                f"cannot multiply shapes {a} and {b} with ends of shape "
                f"{self._views['ends'].shape}: they must be (m, k), (groups, k, n) and (groups,)"
            )
        self.shape: Shape = (m, n) if self._is_grouped else (*self._batch, *rows, *cols)
        self.struct.m, self.struct.n, self.struct.k = m, n, k
        self._matrix_shapes = {"a": (m, k), "b": (k, n)}
        self._lost_axes = [axis for axis, kept in [(-1, cols), (-2, rows)] if not kept]

    def _count_of(self, side: str) -> int:
        shape = self._shape_of(side)
        if len(shape) != 3 or not shape[0]:
            raise ValueError(
                f"{side} has shape {shape}, but {side}_indices needs a row of matrices"
            )
        return shape[0]

    def _batch_of(self, side: str) -> Shape:
        """That of an operand and of what goes with it."""
        return (self.counts[side],) if side in self.counts else self._batch

    def _find_types(self) -> None:
        types = {name: dtypes.native(view.dtype) for name, view in self._views.items()}
        for side in "ab":
            dtypes.check_type(side, types[side], is_operand=True)
        needs_floats = (
            bool(self._packings)
            or not types.keys().isdisjoint(["a_scales", "b_scales"])
            or any(not dtypes.is_integer(types[name]) for name in ("bias", "c") if name in types)
            or self.struct.activation not in (lib.TW_ACTIVATION_NONE, lib.TW_RELU)
            or "epilogue" in self._settings
        )
        asked = self._settings.get("out_dtype", types.get("out"))
        kinds = {dtype.kind for dtype in (*types.values(), np.dtype(asked))}
        self.is_complex = "c" in kinds or "has_complex_scalars" in self._settings
        product = dtypes.product_type(
            types["a"], types["b"], needs_floats=needs_floats, is_complex=self.is_complex
        )
        self.dtype: DType = product if asked is None else np.dtype(asked)
        if types.setdefault("out", self.dtype) != self.dtype:
            raise TypeError(f"out is {types['out']}, but out_dtype is {self.dtype}")
        if self.is_complex and self.dtype not in (product, C128):
            raise TypeError(f"the result cannot be {self.dtype}, since the product is {product}")
        self._types = {name: self._type_for(name, dtype, product) for name, dtype in types.items()}
        self._types |= {side: self._views[side].dtype for side in self._packings}

    def _type_for(self, name: str, dtype: DType, product: DType) -> DType:
        """The one in which the library gets an array."""
        is_on_host = not self._views[name].is_reachable if name in self._views else False
        if name in PICKERS:
            is_empty = 0 in self._views[name].shape  # NumPy takes [] for floats
            if dtype == I32 or (is_on_host and (dtypes.is_integer(dtype) or is_empty)):
                return I32
            raise TypeError(f"{name} is {dtype}; cast it, as with {name}.astype('int32')")
        is_wide = F64 in (product, self.dtype)
        # Python's own numbers come in 64 bits, which are not meant to widen the product.
        if name not in ("a", "b", "out") and is_on_host and dtype in (F64, I64):
            dtype = F64 if is_wide else I32 if dtype == I64 and product == I32 else F32
        dtypes.check_type(name, dtype)
        if self.is_complex and name in ("a", "b", "c", "bias"):
            return self.dtype
        return F32 if is_wide and name != "out" and dtype != F64 else dtype

    def _place(
        self, name: str, field: CData, view: View, layouts: list[int], *, is_matrix: bool = False
    ) -> int:
        """Takes the first layout that the view has, else a copy in the first. Returns which."""
        dtype = self._types[name]
        keeps_repeats = name == "out" or name in PICKERS
        oriented = {each: view.transposed() if each == COL_MAJOR else view for each in layouts}
        for layout in layouts:
            lying = oriented[layout]
            ld = lying.row_stride() if dtype == view.dtype else None
            if ld is not None and (is_matrix or ld == lying.shape[-1]):
                staged, steps = None, tuple(step // dtype.itemsize for step in view.strides)
                break
        else:
            layout, ld = layouts[0], 0
            staged = oriented[layout] if keeps_repeats else oriented[layout].without_repeats()
            copy = View(staged.shape, gapless_strides(staged.shape, 1), dtype, True)
            steps = copy.broadcast(oriented[layout].shape, name).strides
        field.dtype = TYPES[dtype]
        if is_matrix:
            field.ld, field.layout = ld, layout
        self.slots.append(Slot(name, field, dtype, dtype.itemsize, staged, steps[:-2]))
        return layout

    def _follow_indices(self, side: str) -> None:
        """The slot that was placed last steps by that operand's indices, if it has any."""
        if side in self.counts:
            slot = self.slots[-1]
            self._indexed.append((slot.field, slot.batch_strides[0]))
            self.slots[-1] = slot._replace(batch_strides=(0,) * len(self._batch))

    def _place_operand(self, side: str) -> None:
        view, along_k = self._views[side], ROW_MAJOR if side == "a" else COL_MAJOR
        is_vector = len(view.shape) == 1
        if is_vector:
            view = view.with_axis(-2 if side == "a" else -1)
        view = view.broadcast((*self._batch_of(side), *view.shape[-2:]), side)
        if side in self.counts and self.counts[side] > 1 and not view.strides[0]:
            raise ValueError(f"{side} repeats one matrix, so {side}_indices has none to choose")
        layouts = _likely_layouts(view, along_k)
        packing = self._packings.get(side)
        if packing:
            layouts = [COL_MAJOR if packing.is_transposed else ROW_MAJOR]
            if layouts != [along_k] and lib.tw_dtype_has_scales(FORMATS[packing.format]):
                raise ValueError(
                    f"{packing.format} is packed along the axis that is summed, so it serves as "
                    f"matmul(w, x) or matmul(x, w.T){self.subject}"
                )
        layout = self._place(side, getattr(self.struct, side), view, layouts, is_matrix=True)
        self._follow_indices(side)
        if packing:
            getattr(self.struct, side).dtype = FORMATS[packing.format]
        self._place_scaling(side, layout, is_column=is_vector and side == "b")

    def _place_scaling(self, side: str, layout: int, *, is_column: bool) -> None:
        names = [name for name in (f"{side}_scales", f"{side}_zero_points") if name in self._views]
        block = self._settings.get(f"{side}_block")
        if not names:
            if block is not None:
                raise ValueError(f"{side}_block needs {side}_scales or {side}_zero_points")
            return
        views = {name: self._views[name] for name in names}
        if is_column:
            views = {name: view.with_axis(-1) for name, view in views.items()}
        extents = self._matrix_shapes[side]
        if block is None:
            counts = np.broadcast_shapes((1, 1), *(view.shape for view in views.values()))[-2:]
            block = _even_block(extents, counts)
            if block is None:
                raise ValueError(
                    f"{names[0]} has {counts} blocks, which do not divide {side}'s {extents} "
                    f"evenly; give {side}_block"
                )
        elif len(block) != 2 or not all(0 <= length < 2**32 for length in block):
            raise ValueError(f"{side}_block is {block}, but must be a block's (rows, columns)")
        counts = tuple(
            -(-extent // length) if length else 1
            for extent, length in zip(extents, block, strict=True)
        )
        scaling = getattr(self.struct, f"{side}_scaling")
        scaling.block_rows, scaling.block_cols = block
        for name, view in views.items():
            blocks = view.broadcast((*self._batch_of(side), *counts), name)
            self._place(name, getattr(scaling, name[2:]), blocks, [layout])
            self._follow_indices(side)

    def _beside_result(self, name: str, view: View) -> View:
        """Lines an array up with the result, and gives back the axes that a vector lacks."""
        if self._is_grouped:
            groups = self._batch if len(view.shape) > 2 and name != "c" else (1,)
            return view.broadcast((*groups, *self.shape), name)
        view = view.broadcast(self.shape, name)
        for axis in self._lost_axes:
            view = view.with_axis(axis)
        return view

    def _place_result(self) -> None:
        strides = gapless_strides(self.shape, self.dtype.itemsize)
        out = self._views.get("out", View(self.shape, strides, self.dtype, True))
        if out.shape != self.shape:
            raise ValueError(
                f"out has shape {out.shape}, but the result {self.shape}{self.subject}"
            )
        out = self._beside_result("out", out)
        c = self._views.get("c")
        # A complex operand is read twice if the output lies along its outer axis.
        layouts = _likely_layouts(
            out, COL_MAJOR if self.is_complex and out.shape[-2] == 1 else ROW_MAJOR
        )
        layout = self._place(
            "out", self.struct.d if c else self.struct.c, out, layouts, is_matrix=True
        )
        self.result = self.slots[-1]
        if c:
            self._place("c", self.struct.c, self._beside_result("c", c), [layout], is_matrix=True)

    def _place_bias(self) -> None:
        if "bias" not in self._views:
            return
        given = self._views["bias"]
        side = "a" if given.shape[-1:] == (1,) and math.prod(given.shape[-2:]) > 1 else "b"
        if self._is_grouped and given.shape == (*self._batch, self.struct.n):
            given = given.with_axis(-2)
        if side in self.counts:
            bias = given.broadcast((self.counts[side], self.struct.m, self.struct.n), "bias")
        else:
            bias = self._beside_result("bias", given)
        (m, n), (down, across) = bias.shape[-2:], bias.strides[-2:]
        if down and across and 0 not in self.shape:
            raise ValueError(
                f"bias has shape {self._views['bias'].shape}, but needs ({n},) or ({m}, 1); "
                "give a whole matrix as c"
            )
        self.struct.bias_axis = lib.TW_BIAS_PER_ROW if down else lib.TW_BIAS_PER_COL
        line = bias.with_matrix(m, 1) if down else bias.with_matrix(1, n)
        self._place("bias", self.struct.bias, line, [ROW_MAJOR])
        if self.counts and side != ("a" if down else "b"):
            raise ValueError(f"beside indices, a bias needs its own shape, not {given.shape}")
        self._follow_indices(side)

    def _place_epilogue_args(self) -> None:
        kinds = self._settings.get("epilogue_args", ())
        if len(kinds) > len(ffi.new("tw_epilogue_arguments *").list):
            raise ValueError(f"there are {len(kinds)} epilogue_args, and the limit is 8")
        for nth, name in enumerate(kinds):
            arguments = self._annex("epilogue_arguments")
            arguments.count, argument = nth + 1, arguments.list[nth]
            if name not in self._views:
                argument.kind = getattr(lib, f"TW_ARGUMENT_{name.upper()}")
                continue
            view = self._beside_result(name, self._views[name])
            (m, n), (down, across) = view.shape[-2:], view.strides[-2:]
            if down and across:
                argument.kind = lib.TW_ARGUMENT_PER_ELEMENT
                layouts = _likely_layouts(view, ROW_MAJOR)
                self._place(name, argument.array, view, layouts, is_matrix=True)
            else:
                argument.kind = lib.TW_ARGUMENT_PER_ROW if down else lib.TW_ARGUMENT_PER_COL
                line = view.with_matrix(m, 1) if down else view.with_matrix(1, n)
                self._place(name, argument.array, line, [ROW_MAJOR])

    def _place_pickers(self) -> None:
        self.pickers = [name for name in PICKERS if name in self._views]
        for name in self.pickers:
            if name == "ends":
                field = self._annex("groups").ends
            else:
                index = getattr(self._annex("indexing"), name[0])
                field, index.count = index.indices, self.counts[name[0]]
            view = self._views[name].broadcast(self._batch, name).with_axis(-1).with_axis(-1)
            # The library takes strides that are all 0 for no gaps, so repeats are written out.
            pairs = zip(view.shape, view.strides, strict=True)
            if any(extent > 1 and not step for extent, step in pairs):
                view = view._replace(is_reachable=False)
            self._place(name, field, view, [ROW_MAJOR])

    def _place_batch(self) -> None:
        axes = merged_axes(self._batch, [slot.batch_strides for slot in self.slots])
        if len(axes) > 2:
            axes.sort(key=attrgetter("extent"))
        self.outer_axes, inner = axes[:-2], axes[-2:]
        if self.outer_axes and "batch_index" in self._settings.get("epilogue_args", ()):
            raise ValueError(
                f"a batch of {self._batch} broadcasts in too many ways for BATCH_INDEX"
            )
        self.struct.batch_rank = len(inner)
        for nth, axis in enumerate(inner):
            self.struct.batch[nth] = axis.extent
            for slot, stride in zip(self.slots, axis.strides, strict=True):
                slot.field.batch_strides[nth] = max(stride, 0)  # an empty axis may have any
        for field, stride in self._indexed:
            field.batch_strides[0] = stride


def _fields_of(struct: CData) -> tuple[CData, CData]:
    return ffi.addressof(struct, "buffer"), ffi.addressof(struct, "offset")


def _likely_layouts(view: View, for_vectors: int) -> list[int]:
    """Both layouts, and first the one that is nearer to the view's own."""
    down, across = map(abs, view.strides[-2:])
    is_vector = min(view.shape[-2:]) <= 1
    first = for_vectors if is_vector else COL_MAJOR if 0 < down < across else ROW_MAJOR
    return [first, ROW_MAJOR if first == COL_MAJOR else COL_MAJOR]


def _even_block(extents: Shape, counts: Shape) -> Shape | None:
    """The block that makes this many along each axis. A length of 0 spans the operand."""
    pairs = list(zip(extents, counts, strict=True))
    if any(extent % count if count else extent for extent, count in pairs):
        return None
    return tuple(extent // count if count > 1 else 0 for extent, count in pairs)
