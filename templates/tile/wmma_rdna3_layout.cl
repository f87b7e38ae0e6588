// AMD's wmma, on RDNA3: a 16 x 16 tile. Both halves of the plane hold all of Lhs and Rhs, and they
// take turns with the rows of sums.
#define LHS_WORDS 2
#define RHS_WORDS 2

INLINE place matrix_lhs_place(uint lane, uint word) { return place_at(lane % 16, word * 8); }
INLINE place matrix_rhs_place(uint lane, uint word) { return place_at(word * 8, lane % 16); }
INLINE place matrix_sum_place(uint lane, uint run) {
  return place_at(run * 2 + lane / 16, lane % 16);
}
