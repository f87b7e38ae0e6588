// A plane's 16 rows of Lhs, where they come from registers. A quad of lanes shares two rows.
#define LHS_WORDS 4

INLINE place matrix_lhs_place(uint lane, uint word) {
  return place_at(lane / 4 + word % 2 * 8, (lane % 4 + word / 2 * 4) * LHS_RUN);
}
