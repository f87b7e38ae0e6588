// A line goes in pieces where the stage transposes, swizzles or pads it.
INLINE void operand_store_pieces(local uchar *buffer, place base, place delta,
                                 OPERAND_STAGE(line) line) {
  typedef VECTOR(OPERAND_STORED_BITS, OPERAND_PIECE) piece;
  UNROLL for (uint nth = 0; nth < OPERAND_LINE / OPERAND_PIECE; nth++) {
    const place step = place_in_slice(0, nth * OPERAND_PIECE, OPERAND_GLOBAL_COL_MAJOR);
    local uchar *to = OPERAND_WALK_IS_REGULAR
                          ? operand_address(buffer, base, place_add(delta, step))
                          : operand_address(buffer, place_add(base, step), delta);
    *(local piece *)to = PART(piece, line, nth);
  }
}

INLINE void operand_store_line(local uchar *buffer, place base, place delta,
                               OPERAND_STAGE(line) line) {
#if ROUNDS_TO_TF32 || SPLITS_TO_TF32
  OPERAND_STAGE(line) high, low;
  UNROLL for (uint i = 0; i < OPERAND_LINE; i++) {
    const float value = PART(float, line, i);
    PART(float, high, i) = SPLITS_TO_TF32 ? tf32_high_part(value) : round_to_tf32(value);
    PART(float, low, i) = value - PART(float, high, i);
  }
  if (SPLITS_TO_TF32) operand_store_pieces(buffer + OPERAND_BUFFER_BYTES / 2, base, delta, low);
  line = high;
#endif
  operand_store_pieces(buffer, base, delta, line);
}
