// Scales that do not change along k wait for the epilogue. Past an edge this reads the last one.
INLINE VECTOR(RESULT, SUM_RUN) operand_end_scales(const worker *self, uint2 matrix, place run) {
#if IS_INDEXED
  matrix = operand_matrix(self, matrix);
#endif
  VECTOR(RESULT, SUM_RUN) scales;
  UNROLL for (uint i = 0; i < SUM_RUN; i++) {
    const uint outer = OPERAND_IS_LHS ? min(run.row, self->sizes->m - 1)
                                      : min(run.col + i, self->sizes->n - 1);
    PART(RESULT, scales, i) =
        self->sizes->k ? operand_scale_at(self, matrix, operand_place(outer, 0)) : 0;
  }
  return scales;
}
