INLINE void operand_store_bits(operand_stage stage, place base, place delta,
    OPERAND_STAGE(line) line) {
#if OPERAND_PIECE == OPERAND_LINE
  *(local OPERAND_STAGE(line) *)operand_address(stage, base, delta) = line;
#else
  // The stage transposes, swizzles or pads the line, so it goes in pieces.
  typedef VECTOR(OPERAND_STAGE_STORAGE, OPERAND_PIECE) piece;
  UNROLL for (uint nth = 0; nth < OPERAND_LINE / OPERAND_PIECE; nth++) {
    const place step = place_in_slice(0, nth * OPERAND_PIECE, OPERAND_COL_MAJOR);
#if OPERAND_WALK_IS_REGULAR
    local uchar *to = operand_address(stage, base, place_add(delta, step));
#else
    local uchar *to = operand_address(stage, place_add(base, step), delta);
#endif
    *(local piece *)to = PART(piece, line, nth);
  }
#endif
}

#if ROUNDS_TO_TF32 || SPLITS_TO_TF32
INLINE void operand_store_line(operand_stage stage, place base, place delta,
    OPERAND_STAGE(line) line) {
  OPERAND_STAGE(line) high;
  UNROLL for (uint i = 0; i < OPERAND_LINE; i++)
    PART(float, high, i) = round_to_tf32(PART(float, line, i));
#if SPLITS_TO_TF32
  operand_store_bits(stage + OPERAND_BUFFER_BYTES / 2, base, delta, line - high);
#endif
  operand_store_bits(stage, base, delta, high);
}
#else
#define operand_store_line operand_store_bits
#endif
