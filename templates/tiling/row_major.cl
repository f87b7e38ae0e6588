// Row-major: contiguous tiles, row after row.
INLINE uint row_major_to_nth_tile(stage_shape shape, place tile) {
  return tile.row * shape.cols + tile.col;
}

INLINE place row_major_to_row_col(stage_shape shape, uint nth) {
  return place_at(nth / shape.cols, nth % shape.cols);
}
