// For the simd tile: prefetches the nth slice of the next stage, whose packing then need not wait.
INLINE void operand_prefetch(window source, uint nth) {
  const window next = operand_move(source, operand_place(0, STAGE_K));
  if (nth >= clamp(next.slices_left, 0, OPERAND_SLICES)) return;
  const int length = min(next.along_left, OPERAND_SLICE_LENGTH) * OPERAND_STORAGE.block_bytes;
  NO_UNROLL for (int at = 0; at < length / (int)OPERAND_STORAGE.block_elements + 63; at += 64)
    prefetch_line(next.address + nth * next.pitch + at);
}

// How deep a tile that ends at `outer` may read with no guard. Past the edge of a slice lie the
// later slices, and the sums that those spoil are dropped.
INLINE int operand_unguarded_depth(window source, int outer) {
#if OPERAND_IS_DIRECT_ACROSS_K
  if (outer <= source.along_left) return STAGE_K;
#if OPERAND_HAS_SCALES || OPERAND_HAS_ZERO_POINTS || OPERAND_BLOCK_ELEMENTS > 1 || OPERAND_IS_COMPLEX
  return 0;
#else
  const uint overhang = (outer - source.along_left) * OPERAND_BLOCK_BYTES;
  const int spare = overhang <= source.pitch ? 1 : overhang / max((uint)source.pitch, 1U) + 1;
  return max(source.slices_left - spare, 0);
#endif
#else
  return STAGE_K;
#endif
}
