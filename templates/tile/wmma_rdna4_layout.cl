// AMD's wmma, on RDNA4: a 16 x 16 tile. Each half of the plane holds half of k, and half of the
// rows of sums. The instruction deals k out in fours; a sum does not mind its order so long as Lhs
// and Rhs agree, so a lane reads eight in a row.
#define LHS_WORDS 1
#define RHS_WORDS 1

INLINE place matrix_lhs_place(uint lane, uint word) { return place_at(lane % 16, lane / 16 * 8); }
INLINE place matrix_rhs_place(uint lane, uint word) { return place_at(lane / 16 * 8, lane % 16); }
INLINE place matrix_sum_place(uint lane, uint run) {
  return place_at(lane / 16 * 8 + run, lane % 16);
}
