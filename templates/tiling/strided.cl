// Strided: slice after slice, as in global memory. Its shape is that of one tile as large as the
// stage, so there is nothing to order.
INLINE uint strided_to_nth_tile(stage_shape shape, place tile) { return 0; }
INLINE place strided_to_row_col(stage_shape shape, uint nth) { return place_at(0, 0); }
INLINE uint strided_nth_slice(stage_shape shape, uint nth) { return nth * tile_stride(shape); }
