// RDNA3's wmma from the instruction's side. Each half of the plane reads its own copy.
INLINE uint2 matrix_lhs_holder(uint row, uint k, uint asking_lane) {
  return (uint2)((asking_lane & 16) | row, k);
}
INLINE uint2 matrix_rhs_holder(uint k, uint col, uint asking_lane) {
  return (uint2)((asking_lane & 16) | col, k);
}
INLINE place matrix_sum_meaning(uint lane, uint nth) {
  return place_at(nth << 1 | lane >> 4, lane & 15);
}
