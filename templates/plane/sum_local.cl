// Adds up each value over the lanes that are LANES_N apart, through local memory.
INLINE void plane_sum(const worker *self, SUM *values) {
#if PLANE_DIM > LANES_N
  local SUM *exchange = (local SUM *)(self->memory + EXCHANGE_AT);
  UNROLL for (uint i = 0; i < UNIT_SUMS; i++)
    exchange[i * PLANES * PLANE_DIM + self->unit] = values[i];
  plane_barrier();
  exchange += self->plane * PLANE_DIM + self->lane % LANES_N;
  UNROLL for (uint i = 0; i < UNIT_SUMS; i++) {
    values[i] = 0;
    for (uint lane = 0; lane < PLANE_DIM; lane += LANES_N)
      values[i] += exchange[i * PLANES * PLANE_DIM + lane];
  }
  plane_barrier();
#endif
}
