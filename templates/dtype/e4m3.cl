// e4m3: it has one NaN and no infinity.
INLINE codec_floats codec_decode(codec_line line) {
#if USES_PTX_FP8 && CODEC_WIDTH > 1
  VECTOR(ushort, CODEC_WIDTH) wide;
  UNROLL for (uint i = 0; i < CODEC_PAIRS; i++)
    PART(ushort2, wide, i) = f16_pair_of_e4m3(PART(ushort, line, i));
  return VECTOR(vload_half, CODEC_WIDTH)(0, (const half *)&wide);
#else
  const VECTOR(uint, CODEC_WIDTH) code = CONVERT(uint, CODEC_WIDTH)(line);
  return (code & 0x7fU) == 0x7fU ? (codec_floats)NAN : codec_expand(code, 3, 7);
#endif
}

#define codec_encode(values) codec_round(CONVERT(float, CODEC_WIDTH)(values), 3, 7, 448)
