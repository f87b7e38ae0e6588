// Ordered: a plane's tiles are contiguous, in the order in which it multiplies them.
INLINE uint ordered_to_nth_tile(stage_shape shape, place tile) {
  const uint group_rows = shape.rows / shape.planes;
  return tile.row / group_rows * group_rows * shape.cols + tile.col * group_rows +
         tile.row % group_rows;
}

INLINE place ordered_to_row_col(stage_shape shape, uint nth) {
  const uint group_rows = shape.rows / shape.planes;
  const uint group_tiles = group_rows * shape.cols;
  return place_at(nth / group_tiles * group_rows + nth % group_rows,
                  nth % group_tiles / group_rows);
}
