// Which of the array's matrices a product takes. Only a job that is not idle has one in range.
INLINE uint operand_index(const worker *self, uint2 product) {
#if OPERAND_HAS_INDICES
  const ulong nth = matrix_offset(self->sizes->operand_indices, product);
  return self->sizes->jobs > 0 ? ((global const uint *)self->operand_indices)[nth] : 0;
#else
  return product.x;
#endif
}

INLINE bool operand_has_matrix(const worker *self, uint2 product) {
  return operand_index(self, product) < self->sizes->extras[OPERAND_COUNT_AT];
}

INLINE uint2 operand_matrix(const worker *self, uint2 product) {
  const uint last = self->sizes->extras[OPERAND_COUNT_AT] - 1;
  return (uint2)(min(operand_index(self, product), last), product.y);
}
