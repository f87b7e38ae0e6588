// The copy engine is very slow over slices that lie wholly past m or n, the `outer` extent. Where
// they run along k and are many, a second tensor map has a box of only the last ones; else of none.
INLINE box_shape cut_box(box_shape box, uint outer, bool is_last) {
  const uint last = outer % box.slices;
  box.nth_map += is_last;
  if (is_last) box.slices = (box.slices - last) * 16 > outer ? last : 0;
  return box;
}

// The issuer's plane builds the first map, and the next plane but one the second.
INLINE void prepare_boxes(const worker *self, box_shape whole, input buffer, strides array,
                          place size, uint issuer) {
  NO_UNROLL for (uint nth = 0; nth < 1 + whole.is_along_k; nth++) {
    const box_shape box = cut_box(whole, slice_of(size, whole.col_major), nth);
    const uint builder = (issuer + 2 * nth * PLANE_DIM) % (GROUP_UNITS - FIRST_LOAD_UNIT);
    if (load_unit(self) - self->lane == builder && box.slices > 0)
      build_tensor_map(self, box, buffer, array, size);
  }
}

// A stage is `count` boxes side by side, but for those past the edge.
INLINE void load_boxes(const worker *self, box_shape whole, uint count, local uchar *stage,
                       strides array, uint outer, window view, uint gate) {
  const uint left = outer - slice_of(view.at, whole.col_major == whole.is_along_k);
  const bool is_last = whole.is_along_k && left == cut_box(whole, outer, true).slices;
  const box_shape box = cut_box(whole, outer, is_last);
  const uint inside = box.is_along_k ? count : min((left - 1) / box.length + 1, count);
  const uint slice_bytes = box.length * box.element_bytes;
  gate_expect(gate, inside * box.slices * slice_bytes);
  UNROLL for (uint nth = 0; nth < count; nth++) {
    const place at = place_add(view.at, place_in_slice(0, nth * box.length, box.col_major));
    if (nth < inside)
      load_box(shared_address(stage) + nth * whole.slices * slice_bytes, tensor_map(self, box),
               box_corner(box, array, view.matrix, at), gate);
  }
}
