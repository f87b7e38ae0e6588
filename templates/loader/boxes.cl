// An operand as the copy engine sees it. A stage is `count` boxes side by side.
typedef struct {
  box_shape box;
  input buffer;
  strides steps;
  place size;
  uint count, issuer;
} boxed_array;

// The engine is very slow over slices that lie wholly past m or n. Where they run along k and are
// many, a second tensor map has a box of only the last ones; else of none.
INLINE box_shape cut_box(boxed_array of, bool is_last) {
  const uint all = slice_of(of.size, of.box.col_major), last = all % of.box.slices;
  of.box.nth_map += is_last;
  if (is_last) of.box.slices = (of.box.slices - last) * 16 > all ? last : 0;
  return of.box;
}

// The issuer's plane builds the first map, and the next plane but one the second, if they have a use.
INLINE void prepare_boxes(const worker *self, boxed_array of) {
  const uint last = of.box.is_along_k ? cut_box(of, true).slices : 0;
  UNROLL for (uint nth = 0; nth < 2; nth++) {
    const uint builder = (of.issuer + 2 * nth * PLANE_DIM) % (GROUP_UNITS - FIRST_LOAD_UNIT);
#if IS_GROUPED
    // A group's block may start at any slice, so it needs the first map even where all would fit the second.
    if (load_unit(self) - self->lane == builder && (nth == 0 || last > 0))
#else
    if (load_unit(self) - self->lane == builder && last != (nth ? 0 : slice_of(of.size, of.box.col_major)))
#endif
      build_tensor_map(self, cut_box(of, nth), of.buffer, of.steps, of.size);
  }
}

// Boxes past m or n are left out.
INLINE void load_boxes(const worker *self, boxed_array of, window view, local uchar *stage, uint gate) {
  const bool along_k = of.box.is_along_k, is_of_cols = of.box.col_major == along_k;
  const uint left = slice_of(of.size, is_of_cols) - slice_of(view.at, is_of_cols);
  const box_shape box = cut_box(of, along_k && left == cut_box(of, true).slices);
  const uint inside = along_k ? of.count : min((left - 1) / box.length + 1, of.count);
  gate_expect(gate, inside * box.slices * box.length * box.element_bytes);
  UNROLL for (uint nth = 0; nth < of.count; nth++) {
    const place at = place_add(view.at, place_in_slice(0, nth * box.length, box.col_major));
    const uint to = shared_address(stage) + nth * of.box.slices * box.length * box.element_bytes;
    if (nth < inside) load_box(self, box, box_corner(box, of.steps, view.matrix, at), to, gate);
  }
}

// The units that multiply bring the same with no tensor map, each a line of every few slices.
INLINE void copy_boxes(const worker *self, boxed_array of, window view, local uchar *stage) {
  const uint bytes = of.box.element_bytes, lines = of.box.length * bytes / 16, step = FIRST_LOAD_UNIT / lines;
#if LHS_KEEPS_BLOCKS
  if (self->unit >= step * lines) return;
#endif
  const uint first = slice_of(view.at, of.box.col_major), end = slice_of(of.size, of.box.col_major);
  UNROLL for (uint nth = 0; nth < of.count; nth++) {
    const uint along = along_of(view.at, of.box.col_major) + (nth * lines + self->unit % lines) * 16 / bytes;
    const uint left = min(sub_sat(along_of(of.size, of.box.col_major), along), 16 / bytes) * bytes;
    uint slice = first + self->unit / lines, to = swizzle(self->unit * 16, of.box.swizzle_bits);
    input from = of.buffer + (matrix_offset(of.steps, view.matrix) + slice * of.steps.pitch + along) * bytes;
    NO_UNROLL for (; slice < first + of.box.slices; slice += step, to += 16 * step * lines) {
      copy_16_bytes(shared_address(stage) + nth * of.box.slices * lines * 16 + to, from, slice < end ? left : 0);
      from += step * of.steps.pitch * bytes;
    }
  }
}
