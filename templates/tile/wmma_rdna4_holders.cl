// RDNA4's wmma from the instruction's side: bit 2 of k picks the half of the plane.
INLINE uint2 matrix_lhs_holder(uint row, uint k, uint asking_lane) {
  return (uint2)((k & 4) << 2 | row, (k & 8) >> 1 | (k & 3));
}

INLINE uint2 matrix_rhs_holder(uint k, uint col, uint asking_lane) {
  return matrix_lhs_holder(col, k, asking_lane);
}
INLINE place matrix_sum_meaning(uint lane, uint nth) {
  return place_at(lane >> 4 << 3 | nth, lane & 15);
}
