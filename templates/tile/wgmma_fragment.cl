// A lane's four words of the tile of Lhs at this place in its partition.
INLINE void fetch_fragment(const worker *self, uint *words, stage_pair from, place at) {
#if LHS_LASTS_ROUND
  at.col += from.lhs_k;
#endif
  lhs_load_fragment(self, words, from.lhs, 0, lhs_place(plane_origin(self).row, 0), at, false);
#if LHS_SUMS_TAKE_ZERO_POINTS
  UNROLL for (uint nth = 0; nth < LHS_WORDS && from.is_of_ones; nth++) words[nth] = ONES;
#elif LHS_FRAGMENTS_TAKE_ZERO_POINTS
  UNROLL for (uint nth = 0; nth < LHS_WORDS; nth++) {
    const uint pair = as_uint(LHS_RUN_CODEC(encode)(from.zero_points[nth % 2]));
    words[nth] = subtract_pair(words[nth], pair, MULTIPLIES_BF16);
  }
#endif
}
