// mfma from the instruction's side.
INLINE uint2 matrix_lhs_holder(uint row, uint k, uint asking_lane) {
  return (uint2)(k >> 2 << 4 | row, k & 3);
}
INLINE uint2 matrix_rhs_holder(uint k, uint col, uint asking_lane) {
  return (uint2)(k >> 2 << 4 | col, k & 3);
}
INLINE place matrix_sum_meaning(uint lane, uint nth) {
  return place_at(lane >> 4 << 2 | nth, lane & 15);
}
