// Adds up each value over the lanes that are LANES_N apart, by shuffles.
INLINE void plane_sum(const worker *self, SUM *values) {
  UNROLL for (uint distance = LANES_N; distance < PLANE_DIM; distance *= 2) {
    UNROLL for (uint i = 0; i < UNIT_SUMS; i++) {
      union { SUM value; uint words[sizeof(SUM) / 4]; } other = {values[i]};
      UNROLL for (uint word = 0; word < sizeof(SUM) / 4; word++)
        __asm__ volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;"
                         : "+r"(other.words[word]) : "r"(distance));
      values[i] += other.value;
    }
  }
}
