// An 8-bit float's value, if it is finite. No step has a subnormal, which some devices flush.
INLINE codec_floats codec_expand(VECTOR(uint, CODEC_WIDTH) code, uint mantissa_bits, uint bias) {
  const codec_floats as_normal = REINTERPRET(float, CODEC_WIDTH)(
      ((code & 0x7fU) << (23 - mantissa_bits)) + ((127 - bias) << 23));
  const codec_floats size = min(as_normal, 2 * as_normal - as_float((128 - bias) << 23));
  return REINTERPRET(float, CODEC_WIDTH)(REINTERPRET(uint, CODEC_WIDTH)(size) | code >> 7 << 31);
}

// Rounds to an 8-bit float, to the nearest even. What is too large saturates; NaN stays NaN.
INLINE codec_line codec_round(codec_floats values, uint mantissa_bits, uint bias, float largest) {
  typedef VECTOR(uint, CODEC_WIDTH) words;
  const words bits = REINTERPRET(uint, CODEC_WIDTH)(values);
  const codec_floats size = fmin(REINTERPRET(float, CODEC_WIDTH)(bits & 0x7fffffffU), largest);
  const words exact = REINTERPRET(uint, CODEC_WIDTH)(size);
  const uint dropped = 23 - mantissa_bits;
  const words normal =
      ((exact + ((1U << (dropped - 1)) - 1) + (exact >> dropped & 1U)) >> dropped) -
      ((127 - bias) << mantissa_bits);
  const words subnormal =
      JOIN(CONVERT(uint, CODEC_WIDTH), _rte)(size * (float)(1U << (bias - 1 + mantissa_bits)));
  const words code = exact < (128 - bias) << 23 ? subnormal : normal;
  return CONVERT(uchar, CODEC_WIDTH)((isnan(values) ? (words)0x7f : code) | (bits >> 24 & 0x80U));
}
