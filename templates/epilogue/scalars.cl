// What the epilogue takes from the extras.
INLINE RESULT scalar_at(const worker *self, uint nth) {
#if RESULT_IS_F64
  return as_double(self->sizes->extras[nth]);
#else
  return as_float2(self->sizes->extras[nth]).x;
#endif
}

// That extra has the number of the panel's first product, and the whole batch's inner extent.
INLINE uint batch_index_at(const worker *self, uint nth, uint2 product) {
  const uint2 pair = as_uint2(self->sizes->extras[nth]);
  return pair.x + product.x * pair.y + product.y;
}
