// NVIDIA's mma.sync, twice: a 16 x 16 tile. A quad of lanes shares a row of each 8 x 8 quarter.
#define LHS_WORDS 4
#define RHS_WORDS 4

INLINE place matrix_lhs_place(uint lane, uint word) {
  return place_at(lane / 4 + word % 2 * 8, (lane % 4 + word / 2 * 4) * LHS_RUN);
}

INLINE place matrix_rhs_place(uint lane, uint word) {
  return place_at((lane % 4 + word % 2 * 4) * RHS_RUN, lane / 4 + word / 2 * 8);
}

INLINE place matrix_sum_place(uint lane, uint run) {
  return place_at(lane / 4 + run % 2 * 8, lane % 4 * 2 + run / 2 * 8);
}
