// An operand's stage in local memory. A place in it comes as a base, which differs from unit to
// unit, plus a delta that is known at compile time and carries into no other tile or partition.
typedef local uchar *operand_stage;

INLINE local uchar *operand_buffer(const worker *self, ring_slot slot) {
  return self->memory + OPERAND_STAGE_AT +
         (OPERAND_BUFFERS > 1 ? slot.buffer : 0) * OPERAND_BUFFER_BYTES;
}

// In bytes, before the swizzle.
INLINE uint operand_locate(place at) {
  const uint nth = OPERAND_TILING(to_nth_tile)(OPERAND_SHAPE, tile_of(OPERAND_SHAPE, at));
  return element_offset(OPERAND_SHAPE, nth, at) * OPERAND_STAGE_BYTES;
}

INLINE local uchar *operand_address(local uchar *buffer, place base, place delta) {
  // Whole periods of the swizzle stay a constant offset.
  const uint near = OPERAND_SWIZZLE ? operand_locate(delta) % (128 << OPERAND_SWIZZLE) : 0;
  return buffer + swizzle(operand_locate(base) + near, OPERAND_SWIZZLE) +
         (operand_locate(delta) - near);
}

INLINE bool operand_needs_guard(operand_stage stage, place base, uint outer, uint depth) {
  return false;
}
