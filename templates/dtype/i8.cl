// Signed bytes. Results round to the nearest even, and saturate.
#define codec_encode(values) JOIN(CONVERT(char, CODEC_WIDTH), _sat_rte)(values)

#if USES_PTX && !SUM_IS_INTEGER && CODEC_WIDTH > 1
// Converting is slow, but a byte in the mantissa of 2^23 reads as their sum.
INLINE codec_floats codec_decode(codec_line line) {
#if CODEC_WIDTH == 2
  uint words = as_ushort(line) ^ 0x8080U;
#else
  VECTOR(uint, CODEC_WORDS) words = REINTERPRET(uint, CODEC_WORDS)(line) ^ 0x80808080U;
#endif
  codec_floats values;
  UNROLL for (uint i = 0; i < CODEC_WIDTH; i++) {
    const uint raised = pick_bytes(PART(uint, words, i / 4), 0x4b000000, 0x7440 | i % 4);
    PART(float, values, i) = as_float(raised) - (0x1p23f + 128);
  }
  return values;
}
#else
#define codec_decode(line) (line)
#endif
