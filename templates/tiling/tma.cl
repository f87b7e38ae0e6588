// TMA: tiles in the order opposite to their own layout, so that one bulk copy fills a run of them.
INLINE uint tma_to_nth_tile(stage_shape shape, place tile) {
  return shape.col_major ? tile.row * shape.cols + tile.col : tile.col * shape.rows + tile.row;
}

INLINE place tma_to_row_col(stage_shape shape, uint nth) {
  return shape.col_major ? place_at(nth / shape.cols, nth % shape.cols)
                         : place_at(nth % shape.rows, nth / shape.rows);
}
