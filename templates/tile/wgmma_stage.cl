// Where wgmma finds a tile of the stage.
INLINE ulong operand_descriptor(operand_stage stage, uint outer, place delta, uint part) {
  return wgmma_descriptor(shared_address(stage) + operand_locate(operand_place(outer, 0)),
#if SPLITS_TO_TF32
                          operand_locate(delta) + part * (OPERAND_BUFFER_BYTES / 2),
                          OPERAND_BOX_DISTANCE, OPERAND_SWIZZLE);
#else
                          operand_locate(delta), OPERAND_BOX_DISTANCE, OPERAND_SWIZZLE);
#endif
}
