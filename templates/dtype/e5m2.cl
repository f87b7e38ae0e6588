// e5m2: the upper byte of an f16.
INLINE codec_floats codec_decode(codec_line line) {
  const VECTOR(ushort, CODEC_WIDTH) wide = CONVERT(ushort, CODEC_WIDTH)(line) << 8;
  return VECTOR(vload_half, CODEC_WIDTH)(0, (const half *)&wide);
}

#define codec_encode(values) codec_round(CONVERT(float, CODEC_WIDTH)(values), 2, 15, 57344)
