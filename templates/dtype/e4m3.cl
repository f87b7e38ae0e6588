// e4m3: shifted into an f16, it is 256 times too small. It has one NaN and no infinity.
INLINE codec_floats codec_decode(codec_line line) {
#if USES_PTX_FP8 && CODEC_WIDTH > 1
  VECTOR(ushort, CODEC_WIDTH) wide;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++)
    PART(ushort2, wide, i) = f16_pair_of_e4m3(PART(ushort, line, i));
  return VECTOR(vload_half, CODEC_WIDTH)(0, (const half *)&wide);
#else
  typedef VECTOR(uint, CODEC_WIDTH) words;
  const words code = CONVERT(uint, CODEC_WIDTH)(line);
  const words size = (code & 0x7fU) == 0x7fU ? (words)0x7e00 : (code & 0x7fU) << 7;
  const VECTOR(ushort, CODEC_WIDTH) wide = CONVERT(ushort, CODEC_WIDTH)(size | (code & 0x80U) << 8);
  return 256 * VECTOR(vload_half, CODEC_WIDTH)(0, (const half *)&wide);
#endif
}

#define codec_encode(values) codec_round(CONVERT(float, CODEC_WIDTH)(values), 3, 7, 448)
