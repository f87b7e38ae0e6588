// dpas from the instruction's side.
INLINE uint2 matrix_lhs_holder(uint row, uint k, uint asking_lane) {
  const uint share = TILE_K / PLANE_DIM;
  return (uint2)(k / share, row * share + k % share);
}

INLINE uint2 matrix_rhs_holder(uint k, uint col, uint asking_lane) { return (uint2)(col, k); }
INLINE place matrix_sum_meaning(uint lane, uint nth) { return place_at(nth, lane); }
