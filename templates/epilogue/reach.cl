// How large an element can be, in so many rows of Lhs or columns of Rhs. It is infinite unless all
// of their zero points are whole numbers.
INLINE float operand_reach(const worker *self, uint2 matrix, uint first, uint count) {
#if OPERAND_HAS_ZERO_POINTS && IS_INDEXED
  matrix = operand_matrix(self, matrix);
#endif
#if OPERAND_HAS_ZERO_POINTS
  const place block = place_at(OPERAND_SCALE_ROWS, OPERAND_SCALE_COLS);
  const uint across = slice_of(block, !OPERAND_IS_LHS), deep = along_of(block, !OPERAND_IS_LHS);
  const uint last = across ? (first + count - 1) / max(across, 1U) : 0;
  const uint depth = deep ? self->sizes->k / max(deep, 1U) : 1;
  float reach = 0;
  NO_UNROLL for (uint outer = across ? first / max(across, 1U) : 0; outer <= last; outer++) {
    NO_UNROLL for (uint k = 0; k < depth; k++) {
      const float zero =
          operand_zero_point_at(self, matrix, operand_place(outer * across, k * deep));
      const float size = fmax(OPERAND_HIGHEST_CODE - zero, zero - (OPERAND_HIGHEST_CODE - 255));
      reach = zero == rint(zero) ? fmax(reach, size) : INFINITY;
    }
  }
  return reach;
#else
  return OPERAND_HIGHEST_CODE == 255 ? 255 : 128;
#endif
}
