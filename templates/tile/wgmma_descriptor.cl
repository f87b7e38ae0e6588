// Tells wgmma where a tile lies: its address, the distance between swizzled boxes across k, the
// distance between groups of eight slices, and the swizzle. Addresses count 16 bytes.
INLINE ulong operand_descriptor(operand_stage stage, uint outer, place delta, uint part) {
  const uint width = 16 << OPERAND_SWIZZLE;
  const bool several_boxes = OPERAND_STAGE_COL_MAJOR == OPERAND_IS_LHS &&
                             (OPERAND_IS_LHS ? TILE_M : TILE_N) * OPERAND_STAGE_BYTES > width;
  const uint box_distance =
      several_boxes ? operand_locate(operand_place(width / OPERAND_STAGE_BYTES, 0)) : 16;
  const uint start = shared_address(stage) + operand_locate(operand_place(outer, 0));
  const uint step = operand_locate(delta) + part * (OPERAND_BUFFER_BYTES / 2);
  return as_ulong((uint2)((start & 0x3ffff) / 16 + step / 16 + (box_distance / 16 << 16),
                          8 * width / 16 | (uint)(4 - OPERAND_SWIZZLE) << 30));
}
