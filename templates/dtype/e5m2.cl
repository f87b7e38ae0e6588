// e5m2: the upper byte of an f16.
INLINE codec_floats codec_decode(codec_line line) {
#if USES_PTX
  const VECTOR(ushort, CODEC_WIDTH) wide = CONVERT(ushort, CODEC_WIDTH)(line) << 8;
  return VECTOR(vload_half, CODEC_WIDTH)(0, (const half *)&wide);
#else
  const VECTOR(uint, CODEC_WIDTH) code = CONVERT(uint, CODEC_WIDTH)(line);
  const codec_floats endless =
      REINTERPRET(float, CODEC_WIDTH)(code >> 7 << 31 | 0x7f800000U | (code & 3U) << 21);
  return (code & 0x7cU) == 0x7cU ? endless : codec_expand(code, 2, 15);
#endif
}

#define codec_encode(values) codec_round(CONVERT(float, CODEC_WIDTH)(values), 2, 15, 57344)
