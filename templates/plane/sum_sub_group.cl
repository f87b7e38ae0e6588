// Adds up each value over the whole plane.
INLINE void plane_sum(const worker *self, SUM *values) {
  UNROLL for (uint i = 0; i < UNIT_SUMS; i++) values[i] = sub_group_reduce_add(values[i]);
}
