// bf16: the upper half of an f32, rounded to the nearest even.
INLINE codec_floats codec_decode(codec_line line) {
  return REINTERPRET(float, CODEC_WIDTH)(CONVERT(uint, CODEC_WIDTH)(line) << 16);
}

INLINE codec_line codec_narrow(codec_floats values) {
#if USES_PTX_PAIRS && CODEC_WIDTH > 1
  codec_line line;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++)
    PART(ushort2, line, i) = bf16_pair(PART(float, values, 2 * i), PART(float, values, 2 * i + 1));
  return line;
#else
  const VECTOR(uint, CODEC_WIDTH) bits = REINTERPRET(uint, CODEC_WIDTH)(values);
  const VECTOR(uint, CODEC_WIDTH) rounded = bits + 0x7fffU + (bits >> 16 & 1U);
  return CONVERT(ushort, CODEC_WIDTH)((isnan(values) ? bits | 0x400000U : rounded) >> 16);
#endif
}

#define codec_encode(values) codec_narrow(CONVERT(float, CODEC_WIDTH)(values))
