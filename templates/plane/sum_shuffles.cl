// Adds up each value over the lanes that are LANES_N apart, by shuffles.
INLINE void plane_sum(const worker *self, SUM *values) {
  UNROLL for (uint distance = LANES_N; distance < PLANE_DIM; distance *= 2) {
    UNROLL for (uint i = 0; i < UNIT_SUMS; i++) {
      union { SUM value; uint words[sizeof(SUM) / 4]; } other = {values[i]};
      UNROLL for (uint word = 0; word < sizeof(SUM) / 4; word++)
        other.words[word] = from_opposite_lane(other.words[word], distance);
      values[i] += other.value;
    }
  }
}
