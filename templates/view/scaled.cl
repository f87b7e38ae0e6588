// Scaled: an element is (code - zero point) * scale, with one of each to a block of the operand.
typedef VECTOR(SUM, OPERAND_LINE) operand_values;

typedef struct UNPADDED {
  OPERAND_GLOBAL(line) codes;
  operand_values scales, zero_points;  // zero past the edge
} operand_raw;

INLINE operand_raw operand_fetch(window line, bool guarded) {
  const bool shared =
      (OPERAND_COL_MAJOR ? OPERAND_SCALE_ROWS : OPERAND_SCALE_COLS) % OPERAND_LINE == 0;
  const int count = line_count(line, OPERAND_LINE, guarded);
  const OPERAND_GLOBAL(line) codes = operand_fetch_codes(line, guarded);
  operand_values scales = 0, zero_points = 0;
  SUM scale = 1, zero_point = 0;
  UNROLL for (int i = 0; i < OPERAND_LINE; i++) {
    if (i < count && (i == 0 || !shared)) {
      const place at = place_add(line.at, place_in_slice(0, i, OPERAND_COL_MAJOR));
#if OPERAND_HAS_SCALES && !OPERAND_SUMS_TAKE_SCALES
      scale = operand_scale_at(line.owner, line.matrix, at);
#endif
#if OPERAND_HAS_ZERO_POINTS && SUM_IS_INTEGER
      zero_point = convert_int_sat(operand_zero_point_at(line.owner, line.matrix, at));
#elif OPERAND_HAS_ZERO_POINTS
      zero_point = operand_zero_point_at(line.owner, line.matrix, at);
#endif
    }
    PART(SUM, scales, i) = i < count ? scale : 0;
    PART(SUM, zero_points, i) = zero_point;
  }
  return (operand_raw){codes, scales, zero_points};
}

INLINE OPERAND_STAGE(line) operand_to_stage(operand_raw raw) {
  const operand_values codes = CONVERT(SUM, OPERAND_LINE)(OPERAND_GLOBAL(decode)(raw.codes));
  return OPERAND_STAGE(encode)((codes - raw.zero_points) * raw.scales);
}
