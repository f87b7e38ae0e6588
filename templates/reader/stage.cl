// An operand's stage in local memory.
typedef local uchar *operand_stage;

#if OPERAND_REALIGNS
// How far one of the first eight slices starts past a multiple of 16 bytes, here as in memory.
INLINE uint operand_skew_of(window at, uint slice) { return ((uint)(ulong)at.address + slice * (uint)at.pitch) % 16; }

// They lie at equal steps, forwards or backwards, so that their lanes meet in no bank. This is how
// far that moves one from its own place.
INLINE int operand_shift_of(window at, uint slice) {
  const bool is_backwards = at.pitch % 16 < 8;
  const uint nth = is_backwards ? 7 - slice : slice, room = OPERAND_SLICE_LENGTH + OPERAND_SHAPE.padding;
  const uint step = is_backwards ? room - at.pitch % 16 : room - 16 + at.pitch % 16;
  return operand_skew_of(at, is_backwards ? 7 : 0) + nth * step - slice * room;
}

#endif
INLINE operand_stage operand_stage_of(const worker *self, window at, ring_slot slot) {
#if OPERAND_LASTS_ROUND
  slot.buffer = slot.phase;
#endif
#if OPERAND_REALIGNS
  return self->memory + OPERAND_STAGE_AT + (OPERAND_BUFFERS > 1) * slot.buffer * OPERAND_BUFFER_BYTES +
         operand_shift_of(at, self->lane / 4);
#elif OPERAND_IS_SKEWED
  // A box starts at a multiple of 16 bytes, and the stage's blocks so far into it.
  return self->memory + OPERAND_STAGE_AT + (OPERAND_BUFFERS > 1) * slot.buffer * OPERAND_BUFFER_BYTES +
         along_of(at.at, OPERAND_COL_MAJOR) % 16;
#elif OPERAND_BUFFERS > 1
  return self->memory + OPERAND_STAGE_AT + slot.buffer * OPERAND_BUFFER_BYTES;
#else
  return self->memory + OPERAND_STAGE_AT;
#endif
}

// In bytes, before any swizzle.
INLINE uint operand_locate(place at) {
  const uint nth = OPERAND_TILING(to_nth_tile)(OPERAND_SHAPE, tile_of(OPERAND_SHAPE, at));
  return element_offset(OPERAND_SHAPE, nth, at) * OPERAND_ELEMENT_BYTES;
}

// A place comes as a base, which differs from unit to unit, plus a delta that is known at compile
// time and carries into no other tile or partition.
INLINE local uchar *operand_address(operand_stage stage, place base, place delta) {
#if OPERAND_SWIZZLE
  // Whole periods of the swizzle stay a constant offset.
  const uint near = operand_locate(delta) % (128 << OPERAND_SWIZZLE);
  return stage + swizzle(operand_locate(base) + near, OPERAND_SWIZZLE) +
         (operand_locate(delta) - near);
#else
  return stage + operand_locate(base) + operand_locate(delta);
#endif
}

#define operand_needs_guard(stage, base, outer, depth) false
