// Single values that go with the operand, by their place in one of its matrices.

// A block's extent of 0 spans the operand.
INLINE ulong operand_block_index(strides array, uint2 matrix, place at) {
  const place block = place_at(OPERAND_SCALE_ROWS ? at.row / max(OPERAND_SCALE_ROWS, 1) : 0,
                               OPERAND_SCALE_COLS ? at.col / max(OPERAND_SCALE_COLS, 1) : 0);
  return matrix_offset(array, matrix) + slice_of(block, OPERAND_SOURCE_COL_MAJOR) * array.pitch +
         along_of(block, OPERAND_SOURCE_COL_MAJOR);
}

INLINE float operand_scale_at(const worker *self, uint2 matrix, place at) {
#if OPERAND_HAS_SCALES
  const ulong nth = operand_block_index(self->sizes->operand_scales, matrix, at);
  return OPERAND_SCALE(decode)(((global const OPERAND_SCALE(bits) *)self->operand_scales)[nth]);
#elif OPERAND_LEAVES_BLOCK_SCALES
  const strides array = self->sizes->operand;
  return OPERAND_SCALE(scale)(
      self->operand + matrix_offset(array, matrix) + slice_of(at, OPERAND_COL_MAJOR) * array.pitch +
      along_of(at, OPERAND_COL_MAJOR) / OPERAND_BLOCK_ELEMENTS * (ulong)OPERAND_BLOCK_BYTES);
#else
  return 1;
#endif
}

INLINE OPERAND_ZERO_POINT_TYPE operand_zero_point_at(const worker *self, uint2 matrix, place at) {
#if OPERAND_HAS_ZERO_POINTS
  const ulong nth = operand_block_index(self->sizes->operand_zero_points, matrix, at);
  return OPERAND_ZERO_POINT(decode)(
      ((global const OPERAND_ZERO_POINT(bits) *)self->operand_zero_points)[nth]);
#else
  return 0;
#endif
}

// Of an operand in one of the language's own types.
INLINE OPERAND_GLOBAL(bits) operand_code_at(const worker *self, uint2 matrix, place at) {
  const strides array = self->sizes->operand;
  const uint slice = slice_of(at, OPERAND_COL_MAJOR), along = along_of(at, OPERAND_COL_MAJOR);
  global const OPERAND_GLOBAL(bits) *codes =
      (global const OPERAND_GLOBAL(bits) *)self->operand + matrix_offset(array, matrix);
#if OPERAND_IS_COMPLEX
  const OPERAND_GLOBAL(bits) part = codes[part_index(array.pitch, slice, along, OPERAND_IS_EXPANDED)];
  return OPERAND_IS_EXPANDED && part_signs(self->sizes, slice, along) & 1 ? -part : part;
#else
  return codes[slice * array.pitch + along];
#endif
}

INLINE float operand_value_at(const worker *self, uint2 matrix, place at) {
  return ((float)operand_code_at(self, matrix, at) - operand_zero_point_at(self, matrix, at)) *
         operand_scale_at(self, matrix, at);
}
