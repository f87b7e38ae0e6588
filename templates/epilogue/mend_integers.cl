// Sums in i32 take zero points to be whole numbers, and near enough to the codes that no sum
// overflows. The host cannot see them, so where that is not so, the output is made plainly.
INLINE bool sums_are_sound(const worker *self, region out) {
  if (self->sizes->k == 0 || out.size.row == 0) return true;
  return lhs_reach(self, out.matrix, out.at.row, out.size.row) *
             rhs_reach(self, out.matrix, out.at.col, out.size.col) * self->sizes->k < 0x1.ffffp30f;
}

// alpha * sum + added: exactly and saturating where the sum is whole, and else in f32.
INLINE long plain_result(const worker *self, uint2 matrix, place at, long added) {
#if IS_INDEXED
  const uint2 of_lhs = lhs_matrix(self, matrix), of_rhs = rhs_matrix(self, matrix);
#else
  const uint2 of_lhs = matrix, of_rhs = matrix;
#endif
  ulong whole = 0;
  float sum = 0, size = 0;
  NO_UNROLL for (uint k = 0; k < self->sizes->k; k++) {
    const place lhs = lhs_place(at.row, k), rhs = rhs_place(at.col, k);
    const LHS_ZERO_POINT_TYPE lhs_zero = lhs_zero_point_at(self, of_lhs, lhs);
    const RHS_ZERO_POINT_TYPE rhs_zero = rhs_zero_point_at(self, of_rhs, rhs);
    whole += ((ulong)(long)lhs_code_at(self, of_lhs, lhs) - convert_long_sat(lhs_zero)) *
             ((ulong)(long)rhs_code_at(self, of_rhs, rhs) - convert_long_sat(rhs_zero));
    const float product = lhs_value_at(self, of_lhs, lhs) * rhs_value_at(self, of_rhs, rhs);
    const bool is_whole = (float)lhs_zero == rint((float)lhs_zero) &&
                          (float)rhs_zero == rint((float)rhs_zero);
    sum += product;
    size += is_whole ? fabs(product) : INFINITY;
  }
  return size < 0x1p62f ? mad_sat(self->alpha, as_long(whole), added)
                        : convert_long_sat_rte(self->alpha * sum + added);
}

// Writes every `step`th element of the region, from the `first` on.
INLINE void write_plainly(const worker *self, region out, uint first, uint step) {
  NO_UNROLL for (uint nth = first; nth < out.size.row * out.size.col; nth += step) {
    const place at = place_at(nth / out.size.col, nth % out.size.col);
    const output to = move_output(open_output(self, out), at);
    long added = self->beta != 0 ? self->beta * *to.c : 0;
#if HAS_BIAS
    added += *to.bias;
#endif
    const place in_matrix = place_add(out.at, at);
    const int result = convert_int_sat(plain_result(self, out.matrix, in_matrix, added));
    *to.out = HAS_ACTIVATION ? max(result, 0) : result;
  }
}
