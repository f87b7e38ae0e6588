// mma.sync from the instruction's side: the lane (x) that holds an element, and where in its
// fragment (y).
INLINE uint2 matrix_lhs_holder(uint row, uint k, uint asking_lane) {
  const uint word = row / 8 + k / (TILE_K / 2) * 2;
  return (uint2)(row % 8 * 4 + k / LHS_RUN % 4, word * LHS_RUN + k % LHS_RUN);
}

INLINE uint2 matrix_rhs_holder(uint k, uint col, uint asking_lane) {
  const uint word = col / 8 * 2 + k / (TILE_K / 2);
  return (uint2)(col % 8 * 4 + k / RHS_RUN % 4, word * RHS_RUN + k % RHS_RUN);
}

// The element that a lane's nth sum stands for.
INLINE place matrix_sum_meaning(uint lane, uint nth) {
  return place_at((lane >> 2) + (nth & 2 ? 8 : 0), (lane & 3) * 2 + (nth & 1) + (nth & 4 ? 8 : 0));
}
