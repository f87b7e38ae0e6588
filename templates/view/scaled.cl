// Scaled: an element is (code - zero point) * scale, with one of each to a block of the operand.
typedef VECTOR(SUM, OPERAND_LINE) operand_values;

typedef struct {
  OPERAND_GLOBAL(line) codes;
  operand_values scales, zero_points;  // zero past the edge
} operand_raw;

// A block's extent of 0 spans the operand.
INLINE ulong operand_block_index(strides array, window line, uint along) {
  const place at = place_add(line.at, place_in_slice(0, along, OPERAND_COL_MAJOR));
  const place block = place_at(OPERAND_SCALE_ROWS ? at.row / max(OPERAND_SCALE_ROWS, 1) : 0,
                               OPERAND_SCALE_COLS ? at.col / max(OPERAND_SCALE_COLS, 1) : 0);
  return matrix_offset(array, line.matrix) + slice_of(block, OPERAND_COL_MAJOR) * array.pitch +
         along_of(block, OPERAND_COL_MAJOR);
}

INLINE operand_raw operand_fetch(window line, bool guarded) {
  const bool shared =
      (OPERAND_COL_MAJOR ? OPERAND_SCALE_ROWS : OPERAND_SCALE_COLS) % OPERAND_LINE == 0;
  const worker *self = line.owner;
  const int count = line_count(line, OPERAND_LINE, guarded);
  operand_raw raw = {operand_fetch_codes(line, guarded), 0, 0};
  SUM scale = 1, zero_point = 0;
  UNROLL for (int i = 0; i < OPERAND_LINE; i++) {
    if (i < count && (i == 0 || !shared)) {
#if OPERAND_HAS_SCALES
      scale = OPERAND_SCALE(decode)(
          ((global const OPERAND_SCALE(bits) *)
               self->operand_scales)[operand_block_index(self->sizes->operand_scales, line, i)]);
#endif
#if OPERAND_HAS_ZERO_POINTS
      zero_point = OPERAND_ZERO_POINT(decode)(
          ((global const OPERAND_ZERO_POINT(bits) *)self->operand_zero_points)
              [operand_block_index(self->sizes->operand_zero_points, line, i)]);
#endif
    }
    PART(SUM, raw.scales, i) = i < count ? scale : 0;
    PART(SUM, raw.zero_points, i) = zero_point;
  }
  return raw;
}

INLINE OPERAND_STAGE(line) operand_to_stage(operand_raw raw) {
  const operand_values codes = CONVERT(SUM, OPERAND_LINE)(OPERAND_GLOBAL(decode)(raw.codes));
  return OPERAND_STAGE(encode)((codes - raw.zero_points) * raw.scales);
}
