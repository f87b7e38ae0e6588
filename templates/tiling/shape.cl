// The geometry of one buffer of a stage. Shared with the host, like every tiling.
typedef struct {
  uint tile_rows, tile_cols;  // elements in a tile
  uint rows, cols;            // tiles in the stage
  uint col_major;
  uint padding;  // elements after each slice of a tile
  uint planes;   // partitions along the rows
} stage_shape;

INLINE uint tile_stride(stage_shape shape) {
  return (shape.col_major ? shape.tile_rows : shape.tile_cols) + shape.padding;
}

// A dimension of one tile needs no division, which keeps a deep loop's addresses linear.
INLINE place tile_of(stage_shape shape, place element) {
  return place_at(shape.rows == 1 ? 0 : element.row / shape.tile_rows,
                  shape.cols == 1 ? 0 : element.col / shape.tile_cols);
}

// `nth` is the place of the element's tile in the tiling's order.
INLINE uint element_offset(stage_shape shape, uint nth, place element) {
  const place within = place_at(shape.rows == 1 ? element.row : element.row % shape.tile_rows,
                                shape.cols == 1 ? element.col : element.col % shape.tile_cols);
  const uint slices = shape.col_major ? shape.tile_cols : shape.tile_rows;
  return nth * slices * tile_stride(shape) + slice_of(within, shape.col_major) * tile_stride(shape) +
         along_of(within, shape.col_major);
}

// XORs `bits` bits of a byte offset, from bit 7 up, into the bits from 4 up.
INLINE uint swizzle(uint offset, uint bits) {
  return offset ^ (offset >> 7 & ((1U << bits) - 1)) << 4;
}
