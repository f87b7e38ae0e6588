// Column-major: contiguous tiles, column after column.
INLINE uint col_major_to_nth_tile(stage_shape shape, place tile) {
  return tile.col * shape.rows + tile.row;
}

INLINE place col_major_to_row_col(stage_shape shape, uint nth) {
  return place_at(nth % shape.rows, nth / shape.rows);
}
