// AMD's mfma, on CDNA: a 16 x 16 tile for 64 lanes. Each 16 of them hold a quarter of k, and a
// quarter of the rows of sums.
#define LHS_WORDS 1
#define RHS_WORDS 1

INLINE place matrix_lhs_place(uint lane, uint word) { return place_at(lane % 16, lane / 16 * 4); }
INLINE place matrix_rhs_place(uint lane, uint word) { return place_at(lane / 16 * 4, lane % 16); }
INLINE place matrix_sum_place(uint lane, uint run) {
  return place_at(lane / 16 * 4 + run, lane % 16);
}
